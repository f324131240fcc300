local xs = { 5, 3, 8, 1, 9, 2, 7, 4 }
local grid = { xs, xs, xs, xs, xs, xs, xs, xs }
local words = { "pear", "fig", "plum", "kiwi", "lime", "date", "yuzu", "sloe" }
local text = "the quick brown fox jumps"
local point = { x = 1, y = 2 }
local ages = { pear = 3, fig = 5, plum = 7 }
local seen = {}
for _, n in ipairs(xs) do seen[n] = true end
local function twice(n) return 2 * n end
local function both(n) return n, n + 1 end
local function scaled(n, by, plus) return n * (by or 2) + (plus or 0) end
local function depth(n) if n == 0 then return 0 else return 1 + depth(n - 1) end end
local results = {}
local function known(a, b)
  local key = a * 1000 + b
  results[key] = results[key] or a + b
  return results[key]
end
local function map(list, f)
  local all = {}
  for k, item in ipairs(list) do all[k] = f(item) end
  return all
end
