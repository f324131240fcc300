-- Narrows a grey picture by repeatedly removing its lowest-energy vertical seam.
local seed = 2024
local function rand(n)
  seed = (seed * 1103515245 + 12345) % 2147483648
  return seed // 256 % n
end
local min, max, abs = math.min, math.max, math.abs
local height, width, image = 130, 160, {}
for y = 1, height do
  image[y] = {}
  for x = 1, width do image[y][x] = ((x - 1) * (y - 1) // 40 + rand(60)) % 256 end
end
local function energy(y, x)
  local dx = image[y][min(x + 1, width)] - image[y][max(x - 1, 1)]
  local dy = image[min(y + 1, height)][x] - image[max(y - 1, 1)][x]
  return abs(dx) + abs(dy)
end
local function cheapest(row, from, to)
  local best = from
  for k = from + 1, to do if row[k] < row[best] then best = k end end
  return best
end
local removed = 0
for _ = 1, 50 do
  local cost = {}
  for y = 1, height do
    cost[y] = {}
    for x = 1, width do cost[y][x] = energy(y, x) end
  end
  for y = 2, height do
    local above = cost[y - 1]
    for x = 1, width do
      cost[y][x] = cost[y][x] + min(above[max(x - 1, 1)], above[x], above[min(x + 1, width)])
    end
  end
  local x = cheapest(cost[height], 1, width)
  removed = removed + cost[height][x]
  for y = height, 1, -1 do
    table.remove(image[y], x)
    if y > 1 then x = cheapest(cost[y - 1], max(x - 1, 1), min(x + 1, width)) end
  end
  width = width - 1
end
local total = 0
for _, row in ipairs(image) do for _, v in ipairs(row) do total = total + v end end
print(("width %d, energy removed %d, brightness %d"):format(width, removed, total))
