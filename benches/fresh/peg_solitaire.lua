-- Counts by backtracking the ways to win triangular peg solitaire after a fixed opening jump.
local size, jumps = 5, {}
local function on_board(r, c) return 0 <= c and c <= r and r < size end
local function hole(r, c) return r * (r + 1) // 2 + c + 1 end
for r = 0, size - 1 do
  for c = 0, r do
    for _, d in ipairs({{0, 1}, {0, -1}, {1, 0}, {-1, 0}, {1, 1}, {-1, -1}}) do
      local dr, dc = d[1], d[2]
      if on_board(r + 2 * dr, c + 2 * dc) then
        jumps[#jumps + 1] = {hole(r, c), hole(r + dr, c + dc), hole(r + 2 * dr, c + 2 * dc)}
      end
    end
  end
end
local positions = 0
local function wins(board, pegs)
  positions = positions + 1
  if pegs == 1 then return 1 end
  local total = 0
  for _, jump in ipairs(jumps) do
    local source, over, landing = jump[1], jump[2], jump[3]
    if board[source] and board[over] and not board[landing] then
      board[source], board[over], board[landing] = false, false, true
      total = total + wins(board, pegs - 1)
      board[source], board[over], board[landing] = true, true, false
    end
  end
  return total
end
local board = {}
for i = 1, 15 do board[i] = i ~= 8 and i ~= 12 end
local total = wins(board, 13)
print(total .. " wins in " .. positions .. " positions")
