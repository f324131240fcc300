-- Schedules random projects in dependency order and finds the tasks that have no slack.
local seed = 2024
local function rand(n)
  seed = (seed * 1103515245 + 12345) % 2147483648
  return seed // 256 % n
end
local function plan(size)
  local tasks = {}
  for i = 0, size - 1 do
    local needs = {}
    if i >= 5 then
      for k = 1, rand(4) + 1 do needs[k] = "T" .. (i - 1 - rand(math.min(i, 60))) end
    end
    tasks["T" .. i] = {length = 1 + rand(20), needs = needs, next = {}, waiting = #needs, start = 0}
  end
  local ready, head = {}, 1
  for name, task in pairs(tasks) do
    for _, need in ipairs(task.needs) do table.insert(tasks[need].next, name) end
    if task.waiting == 0 then ready[#ready + 1] = name end
  end
  local order, finish = {}, 0
  while head <= #ready do
    local task = tasks[ready[head]]
    head = head + 1
    order[#order + 1] = task
    finish = math.max(finish, task.start + task.length)
    for _, name in ipairs(task.next) do
      local after = tasks[name]
      after.start = math.max(after.start, task.start + task.length)
      after.waiting = after.waiting - 1
      if after.waiting == 0 then ready[#ready + 1] = name end
    end
  end
  for i = #order, 1, -1 do
    local task, deadline = order[i], finish
    for _, name in ipairs(task.next) do deadline = math.min(deadline, tasks[name].latest) end
    task.latest = deadline - task.length
  end
  local critical = 0
  for _, t in ipairs(order) do if t.latest == t.start then critical = critical + 1 end end
  return finish, critical
end
for project = 1, 30 do
  print(("project %2d: %d days, %d critical tasks"):format(project, plan(2500)))
end
