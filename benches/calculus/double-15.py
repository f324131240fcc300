from mpmath import cos, exp, quad

for k in range(1, 6):
    print(f"{float(quad(lambda x, y: exp(-x * y) * cos(x + y), [0, 1], [0, k])):.12f}")
