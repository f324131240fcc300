for i = 1, 2000000 do
  local first = { i }
  first[2] = { first }
end
