local function grid(n, f)
  local rows = {}
  for i = 1, n do
    local row = {}
    for j = 1, n do row[j] = f and f(i - 1, j - 1) or 0 end
    rows[i] = row
  end
  return rows
end
local function times(a, b, n)
  local c = grid(n)
  for i = 1, n do
    for j = 1, n do
      local total = 0
      for k = 1, n do total = total + a[i][k] * b[k][j] end
      c[i][j] = total % 1009
    end
  end
  return c
end
local n, max = 160, math.max
local m = grid(n, function(i, j) return (i * j + 1) % 17 end)
m = times(times(m, m, n), m, n)
local size = 1500
local t = grid(size + 1)
for i = 1, size do
  for j = 1, size do
    if i % 7 == j % 5 then t[i + 1][j + 1] = t[i][j] + 1
    else t[i + 1][j + 1] = max(t[i][j + 1], t[i + 1][j]) end
  end
end
print(m[6][8] .. " " .. t[size + 1][size + 1])
