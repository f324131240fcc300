-- Parses and evaluates a tiny Lisp with closures, and runs two recursive programs in it.
local tokens, pos = {}, 1
local function parse()
  local token = tokens[pos]
  pos = pos + 1
  if token ~= "(" then return tonumber(token) or token end
  local form = {}
  while tokens[pos] ~= ")" do form[#form + 1] = parse() end
  pos = pos + 1
  return form
end
local function evaluate(x, env)
  if type(x) == "number" then return x end
  if type(x) == "string" then
    while env.vars[x] == nil do env = env.parent end
    return env.vars[x]
  end
  local head = x[1]
  if head == "if" then return evaluate(evaluate(x[2], env) and x[3] or x[4], env) end
  if head == "lambda" then return {params = x[2], body = x[3], env = env} end
  if head == "define" then env.vars[x[2]] = evaluate(x[3], env); return nil end
  local f, given = evaluate(head, env), {}
  for i = 2, #x do given[i - 1] = evaluate(x[i], env) end
  if type(f) == "function" then return f(given[1], given[2]) end
  local vars = {}
  for i, name in ipairs(f.params) do vars[name] = given[i] end
  return evaluate(f.body, {vars = vars, parent = f.env})
end
local top = {vars = {
  ["+"] = function(a, b) return a + b end,
  ["-"] = function(a, b) return a - b end,
  ["<"] = function(a, b) return a < b end,
}}
local source = [[
(define paths (lambda (r c) (if (< r 1) 1 (if (< c 1) 1 (+ (paths (- r 1) c) (paths r (- c 1)))))))
(define tak (lambda (x y z) (if (< y x) (tak (tak (- x 1) y z) (tak (- y 1) z x) (tak (- z 1) x y)) z)))
(paths 8 8) (tak 18 12 6)
]]
for token in source:gsub("[()]", " %0 "):gmatch("%S+") do tokens[#tokens + 1] = token end
while pos <= #tokens do
  local result = evaluate(parse(), top)
  if result ~= nil then print(result) end
end
