-- Plays Yahtzee turns by keeping the most common face, and counts the hands that result.
local seed = 2024
local function rand(n)
  seed = (seed * 1103515245 + 12345) % 2147483648
  return seed // 256 % n
end
local function roll(dice, n)
  for _ = 1, n do dice[#dice + 1] = rand(6) + 1 end
  return dice
end
local function tally(xs)
  local t = {}
  for _, x in ipairs(xs) do t[x] = (t[x] or 0) + 1 end
  return t
end
local function classify(dice)
  local counts = {}
  for _, n in pairs(tally(dice)) do counts[#counts + 1] = n end
  table.sort(counts, function(a, b) return a > b end)
  if counts[1] == 5 then return "yahtzee" end
  if counts[1] == 4 then return "four of a kind" end
  if counts[1] == 3 and counts[2] == 2 then return "full house" end
  if counts[1] == 3 then return "three of a kind" end
  if #counts == 5 and math.max(table.unpack(dice)) - math.min(table.unpack(dice)) == 4 then return "straight" end
  return "chance"
end
local turns, hands, points = 40000, {}, 0
for _ = 1, turns do
  local dice = roll({}, 5)
  for _ = 1, 2 do
    local hand = classify(dice)
    if hand == "yahtzee" or hand == "full house" or hand == "straight" then break end
    local face, best, kept = nil, 0, {}
    for d, n in pairs(tally(dice)) do
      if n * 10 + d > best then face, best = d, n * 10 + d end
    end
    for _, d in ipairs(dice) do if d == face then kept[#kept + 1] = d end end
    dice = roll(kept, 5 - #kept)
  end
  local hand = classify(dice)
  hands[hand] = (hands[hand] or 0) + 1
  for _, d in ipairs(dice) do points = points + d end
end
local names = {}
for name in pairs(hands) do names[#names + 1] = name end
table.sort(names)
for _, name in ipairs(names) do print(("%-16s%7d"):format(name, hands[name])) end
print("pips " .. points)
