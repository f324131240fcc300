"""The cheapest way across a grid of costs, with a heap."""

import heapq
import math


def cheapest(size: int) -> float:
    cost = [[(r * 31 + c * 17 + r * c) % 9 + 1 for c in range(size)] for r in range(size)]
    best = [[math.inf] * size for _ in range(size)]
    best[0][0] = 0
    steps = [(0, 1), (1, 0), (0, -1), (-1, 0)]
    waiting = [(0, 0, 0)]
    while waiting:
        so_far, r, c = heapq.heappop(waiting)
        if so_far > best[r][c]:
            continue
        for dr, dc in steps:
            nr, nc = r + dr, c + dc
            if 0 <= nr < size and 0 <= nc < size:
                total = so_far + cost[nr][nc]
                if total < best[nr][nc]:
                    best[nr][nc] = total
                    heapq.heappush(waiting, (total, nr, nc))
    return best[-1][-1]


print(cheapest(500))
