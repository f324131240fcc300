-- Corrects typos by trying every one-letter edit against a table of word frequencies.
local seed = 2024
local function rand(n)
  seed = (seed * 1103515245 + 12345) % 2147483648
  return seed // 256 % n
end
local letters, syllables, freq = "abcdefghijklmnopqrstuvwxyz", {}, {}
for s in ("ba con de er fi gra in lo ment na or pre re sta ti un"):gmatch("%S+") do syllables[#syllables + 1] = s end
local function make_word()
  local parts = {}
  for i = 1, 2 + rand(3) do parts[i] = syllables[rand(#syllables) + 1] end
  return table.concat(parts)
end
for _ = 1, 20000 do local w = make_word(); freq[w] = (freq[w] or 0) + 1 end
local function edits(word)
  local out = {}
  for i = 0, #word do
    local left, right = word:sub(1, i), word:sub(i + 1)
    if #right > 0 then out[#out + 1] = left .. right:sub(2) end
    if #right > 1 then out[#out + 1] = left .. right:sub(2, 2) .. right:sub(1, 1) .. right:sub(3) end
    for c in letters:gmatch(".") do
      if #right > 0 then out[#out + 1] = left .. c .. right:sub(2) end
      out[#out + 1] = left .. c .. right
    end
  end
  return out
end
local function correct(word)
  if freq[word] then return word end
  local best
  for _, w in ipairs(edits(word)) do
    if freq[w] and (not best or freq[w] > freq[best]) then best = w end
  end
  return best
end
local fixed, wrong, unknown = 0, 0, 0
for trial = 1, 3000 do
  local word = make_word()
  local at = rand(#word)
  local k = rand(26) + 1
  local typo = word:sub(1, at) .. letters:sub(k, k) .. word:sub(at + 2)
  local guess = correct(typo)
  if not guess then unknown = unknown + 1 elseif guess == word then fixed = fixed + 1 else wrong = wrong + 1 end
  if trial <= 3 then print(("%s -> %s"):format(typo, guess)) end
end
print(("fixed %d, wrong %d, unknown %d"):format(fixed, wrong, unknown))
