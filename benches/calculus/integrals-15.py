from mpmath import cos, exp, mp, mpf, quad

mp.dps = 15
for k in range(1, 100 + 1):
    print(f"{float(quad(lambda x: exp(-x * x) * cos(x), [0, 1 + mpf(k) / 100])):.12f}")
