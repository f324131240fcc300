-- Expands square roots as continued fractions and surveys the lengths of their periods.
local function period(n)
  local first = math.floor(math.sqrt(n))
  local terms = {}
  if first * first == n then return terms end
  local m, d, a = 0, 1, first
  while a ~= 2 * first do
    m = d * a - m
    d = (n - m * m) // d
    a = (first + m) // d
    terms[#terms + 1] = a
  end
  return terms
end
local odd, ones, longest = 0, 0, 0
for n = 2, 60000 do
  local terms = period(n)
  if #terms % 2 == 1 then odd = odd + 1 end
  for _, t in ipairs(terms) do if t == 1 then ones = ones + 1 end end
  if #terms > longest then
    longest = #terms
    print(("sqrt(%d): period %d, starts %s"):format(n, longest, table.concat(terms, " ", 1, math.min(6, #terms))))
  end
end
print(("%d odd periods, %d terms equal to 1"):format(odd, ones))
