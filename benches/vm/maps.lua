local counts, state = {}, 1
for i = 1, 2000000 do
  state = state * 48271 % 2147483647
  local key = state % 5000
  counts[key] = (counts[key] or 0) + 1
end
local text = string.rep("the quick brown fox jumps over the lazy dog ", 1000)
local letters, sub = {}, string.sub
for pass = 1, 30 do
  for i = 1, #text do
    local c = sub(text, i, i)
    if c ~= " " then
      if letters[c] then letters[c] = letters[c] + 1 else letters[c] = 1 end
    end
  end
end
print(counts[42] .. " " .. letters["o"])
