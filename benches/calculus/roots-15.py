from mpmath import cos, findroot, mp, mpf

mp.dps = 15
for k in range(1, 501):
    print(f"{float(findroot(lambda x, k=k: cos(x) - x * (1 + mpf(k) / 500), 0.6)):.12f}")
