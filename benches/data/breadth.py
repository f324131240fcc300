"""A breadth-first search of a grid, with a queue and a map of distances."""

from collections import deque


def search(size: int) -> dict[tuple[int, int], int]:
    distance = {(0, 0): 0}
    waiting = deque([(0, 0)])
    while waiting:
        r, c = waiting.popleft()
        for nr, nc in [(r + 1, c), (r, c + 1), (r - 1, c), (r, c - 1)]:
            is_open = 0 <= nr < size and 0 <= nc < size and (nr * 7 + nc * 13) % 11 != 5
            if is_open and (nr, nc) not in distance:
                distance[nr, nc] = distance[r, c] + 1
                waiting.append((nr, nc))
    return distance


found = search(600)
print(len(found), max(found.values()))
