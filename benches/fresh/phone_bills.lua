-- Parses a log of phone calls, prices each call by its tariff, and reports the biggest bills.
local seed = 2024
local function rand(n)
  seed = (seed * 1103515245 + 12345) % 2147483648
  return seed // 256 % n
end
local kinds = {"local", "mobile", "abroad"}
local cents_per_minute = {["local"] = 2, mobile = 9, abroad = 35}
local records = {}
for i = 1, 100000 do
  records[i] = ("555-%04d,%02d:%02d,%s,%d"):format(rand(800), rand(24), rand(60), kinds[rand(3) + 1], 1 + rand(900))
end
local accounts = {}
for _, line in ipairs(records) do
  local phone, when, kind, seconds = line:match("([^,]*),([^,]*),([^,]*),([^,]*)")
  local hour = tonumber(when:sub(1, 2))
  local minutes = (tonumber(seconds) + 59) // 60
  local price = minutes * cents_per_minute[kind]
  if hour < 7 or hour >= 20 then price = price // 2 end
  if not accounts[phone] then accounts[phone] = {phone = phone, calls = 0, minutes = 0, cents = 0} end
  local account = accounts[phone]
  account.calls = account.calls + 1
  account.minutes = account.minutes + minutes
  account.cents = account.cents + price
end
local ranked, total = {}, 0
for _, a in pairs(accounts) do ranked[#ranked + 1] = a; total = total + a.cents end
table.sort(ranked, function(a, b)
  if a.cents ~= b.cents then return a.cents > b.cents end
  return a.phone < b.phone
end)
for i = 1, 10 do
  local a = ranked[i]
  print(("%s %4d calls %5d min %4d.%02d"):format(a.phone, a.calls, a.minutes, a.cents // 100, a.cents % 100))
end
print("total cents " .. total)
