local function counter()
  local count = 0
  return function(step) count = count + step; return count end
end
local function adder(n) return function(x) return x + n end end
local function map(xs, f)
  local out = {}
  for i = 1, #xs do out[i] = f(xs[i]) end
  return out
end
local function filter(xs, f)
  local out = {}
  for i = 1, #xs do if f(xs[i]) then out[#out + 1] = xs[i] end end
  return out
end
local function reduce(xs, a, f)
  for i = 1, #xs do a = f(a, xs[i]) end
  return a
end
local tick, total, xs = counter(), 0, {}
for i = 1, 3000000 do total = total + tick(1) % 3 end
for i = 1, 500000 do total = total + adder(i)(1) % 5 end
for i = 1, 1000 do xs[i] = i end
for pass = 1, 1000 do
  local kept = filter(map(xs, function(x) return x * pass end), function(x) return x % 3 == 0 end)
  total = total + reduce(kept, 0, function(a, b) return a + b end) % 7
end
print(total)
