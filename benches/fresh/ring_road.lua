-- Simulates traffic jams on a ring road (Nagel-Schreckenberg) at several densities.
local seed = 2024
local function rand(n)
  seed = (seed * 1103515245 + 12345) % 2147483648
  return seed // 256 % n
end
local road, limit, steps = 1000, 5, 1000
local function simulate(n)
  local cars = {}
  for i = 1, n do cars[i] = {place = (i - 1) * road // n, speed = 0} end
  local travelled, stopped = 0, 0
  for _ = 1, steps do
    for i, car in ipairs(cars) do
      local ahead = cars[i % n + 1]
      local gap = (ahead.place - car.place - 1) % road
      car.speed = math.min(car.speed + 1, limit, gap)
      if car.speed > 0 and rand(100) < 25 then car.speed = car.speed - 1 end
    end
    for _, car in ipairs(cars) do
      car.place = (car.place + car.speed) % road
      travelled = travelled + car.speed
      if car.speed == 0 then stopped = stopped + 1 end
    end
  end
  return travelled, stopped
end
for n = 50, 300, 50 do
  local travelled, stopped = simulate(n)
  print(("%3d cars: %7d cells, %6d stops %s"):format(n, travelled, stopped, ("#"):rep(travelled // 20000)))
end
