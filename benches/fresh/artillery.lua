-- Finds by bisection the launch angle that lands a ball on each target, with air drag and wind.
local gravity, drag, dt = 9.81, 0.004, 0.002
local function shoot(angle, speed, wind)
  local x, y, top = 0.0, 0.0, 0.0
  local vx, vy = speed * math.cos(angle), speed * math.sin(angle)
  while y >= 0 do
    local air = math.sqrt((vx - wind)^2 + vy^2)
    vx = vx - drag * air * (vx - wind) * dt
    vy = vy - (gravity + drag * air * vy) * dt
    x = x + vx * dt
    y = y + vy * dt
    if y > top then top = y end
  end
  return {distance = x, height = top}
end
local function aim(target, wind)
  local low, high = 0.0, 0.7
  while high - low > 1e-6 do
    local middle = (low + high) / 2
    if shoot(middle, 70, wind).distance < target then low = middle else high = middle end
  end
  return low
end
for wind = -8, 8, 2 do
  for target = 60, 180, 20 do
    local angle = aim(target, wind + 0.0)
    local shot = shoot(angle, 70, wind + 0.0)
    print(("wind %+3d target %3d: %6.2f deg, peak %5.1f"):format(wind, target, angle * 180 / math.pi, shot.height))
  end
end
