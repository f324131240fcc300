"""Writes maths.tsv: complex functions, integrals and equations, with mpmath's answers.

A row is a kind, the digits, code that gives a list, and that list's numbers or `error`.
"""

import random
from decimal import Decimal
from pathlib import Path

import mpmath
from mpmath import (
    atan,
    cbrt,
    cos,
    e,
    erf,
    euler,
    exp,
    findroot,
    gamma,
    lambertw,
    ln,
    mp,
    mpc,
    mpf,
    pi,
    sin,
    sqrt,
    zeta,
)

mp.dps = 120
F = mpf

# Each integral's answer is a closed form.
INTEGRALS = [
    ("x^2", "0, 1", F(1) / 3), ("exp(x)", "0, 1", e - 1), ("sin(x)", "0, pi", 2),
    ("1/(1 + x^2)", "0, 1", pi / 4), ("exp(-x^2)", "0, 2", sqrt(pi) / 2 * erf(2)),
    ("1/x", "1, 1e6", ln(10**6)), ("x^50", "0, 1", F(1) / 51), ("cos(x)", "1, 0", -sin(1)),
    ("ln(1 + x)/(1 + x^2)", "0, 1", pi * ln(2) / 8), ("1/(2 + cos(x))", "0, 2pi", 2 * pi / sqrt(3)),
    ("(1 - cos(x))/x^2", "0, 1e-3", mpmath.si(F("1e-3")) - (1 - cos(F("1e-3"))) * 1000),
    ("sin(x)/x", "-1, 1", 2 * mpmath.si(1)), ("exp(-x)", "100, 101", exp(-100) - exp(-101)),
    # Singular ends and points.
    ("sqrt(x)", "0, 1", F(2) / 3), ("1/sqrt(x)", "0, 1", 2), ("ln(x)", "0, 1", -1),
    ("x^-0.9", "0, 1", 10), ("1/sqrt(9 - x^2)", "-3, 3", pi), ("sqrt(1 - x^2)", "-1, 1", pi / 2),
    ("ln(x)^2", "0, 1", 2), ("ln(x) * ln(1 - x)", "0, 1", 2 - zeta(2)),
    ("ln(sin(x))", "0, pi", -pi * ln(2)), ("sqrt(tan(x))", "0, pi/2", pi / sqrt(2)),
    ("1/sqrt(abs(x))", "-1, 1", 4), ("ln(-ln(x))", "0, 1", -euler),
    ("ln(abs(x - 1/3))", "0, 1", ln(F(1) / 3) / 3 + 2 * ln(F(2) / 3) / 3 - 1),
    # Infinite ends.
    ("exp(-x^2)", "-inf, inf", sqrt(pi)), ("1/(1 + x^2)", "0, inf", pi / 2), ("x^-1.5", "1, inf", 2),
    ("x^4 * exp(-x)", "0, inf", 24), ("exp(-x)/sqrt(x)", "0, inf", gamma(0.5)),
    ("x^3/(exp(x) - 1)", "0, inf", pi**4 / 15), ("exp(x)", "-inf, 1", e),
    ("exp(-x) * cos(x)", "0, inf", F(1) / 2), ("exp(-(x - 30)^2)", "-inf, inf", sqrt(pi)),
    # Narrow peaks.
    ("exp(-2x^2)", "0, 20000", sqrt(pi / 8)), ("exp(-(1e4 * (x - 0.3137))^2)", "0, 1", sqrt(pi) / 10**4),
    ("1 + exp(-(2e4 * (x - 0.7771))^2)", "0, 1", 1 + sqrt(pi) / 20000),
    ("1/(x^2 + 1e-10)", "-1, 2", 10**5 * (atan(10**5) + atan(2 * 10**5))),
    ("if 0.4321 < x < 0.4322 { 1 } else { 0 }", "0, 1", F("1e-4")),
    # Kinks and jumps.
    ("abs(x - 1)", "0, 3", 2.5), ("abs(sin(x))", "0, 10", 7 + cos(10)), ("floor(x)", "0, 5.5", 12.5),
    ("max(x, x^2)", "-1, 1.7", F(1) / 3 + F(1) / 2 + (F("1.7") ** 3 - 1) / 3),
    ("sign(x - 0.500001)", "0, 1", F("-2e-6")), ("sqrt(abs(x - 0.3))", "0, 1", (F("0.3") ** 1.5 + F("0.7") ** 1.5) * 2 / 3),
    # Oscillation and cancelling.
    ("sin(100x)", "0, 1", (1 - cos(100)) / 100), ("cos(1000x)", "0, 1", sin(1000) / 1000),
    ("sin(x)^2", "0, 100", 50 - sin(200) / 4), ("sin(x)", "0, 2pi", 0), ("x * exp(-x^2)", "-inf, inf", 0),
    ("sin(x) + 1e-25", "-1, 1", F("2e-25")),
    # These have no value.
    ("1/x", "0, 1", None), ("1/x", "-1, 1", None), ("1/(x - 1/3)^2", "0, 1", None), ("1/x", "1, inf", None),
    ("tan(x)", "0, 2", None), ("sqrt(x)", "-1, 1", None), ("1/(x - 1/3)", "0, 1", None),
]  # fmt: skip

EQUATIONS = [
    ("3x - 1", "-5, 5", [F(1) / 3]), ("x^2 - 2", "-5, 5", [-sqrt(2), sqrt(2)]), ("x^2 - 49", "-100, 100", [-7, 7]),
    ("x^3 - x", "-1e9, 1e9", [-1, 0, 1]), ("x^3 - 2x - 5", "0, 9", [findroot(lambda x: x**3 - 2 * x - 5, 2)]),
    ("cos(x) - x", "-9, 9", [findroot(lambda x: cos(x) - x, 1)]), ("exp(x) - 2", "-50, 50", [ln(2)]),
    ("x * exp(x) - 1", "-9, 9", [lambertw(1).real]), ("x^x - 27", "0.1, 9", [3]), ("ln(x) - 1", "-9, 9", [e]),
    ("2^x - x^2", "-9, 9", [findroot(lambda x: 2**x - x * x, -0.7), 2, 4]), ("x^20 - 3", "0, 5", [F(3) ** (F(1) / 20)]),
    ("sin(x)", "0, 10", [0, pi, 2 * pi, 3 * pi]), ("sin(x)", "pi, 2pi", [pi, 2 * pi]), ("x^2 + 1", "-9, 9", []),
    ("sin(50x)", "0.01, 1", [k * pi / 50 for k in range(1, 16)]), ("atan(1e6 * (x - 0.3))", "0, 1", [F("0.3")]),
    ("x - 1e-30", "-1, 1", [F("1e-30")]), ("x - 1e12 - pi", "0, 1e13", [10**12 + pi]), ("exp(-x^2)", "-50, 50", []),
    ("1e-200 * (x^3 - 2)", "0, 2", [cbrt(2)]), ("gamma(x) - 24", "1, 9", [5]), ("erf(x) - 0.5", "0, 1", [mpmath.erfinv(0.5)]),
    # Poles and jumps.
    ("1/x", "-1, 2", []), ("tan(x)", "1, 2", []), ("tan(x)", "1, 7", [pi, 2 * pi]), ("1/(x^2 - 2)", "0, 2", []),
    ("tan(x) - 1e6", "1, 2", [atan(10**6)]), ("1/(x - 1/3) - 1e7", "0, 1", [F(1) / 3 + F("1e-7")]),
    ("(x - 0.300001)/(x - 0.3)", "0, 1", [F("0.300001")]), ("floor(x) - 1.5", "0, 4", []),
    ("x^2/x", "-1, 1.5", []), ("if x > 1 { x - 1 } else { 1 }", "0, 3", []),
    # Edges of the domain.
    ("sqrt(x - 2)", "0, 5", [2]), ("3 - sqrt(9 - x) - x", "-20, 9", [0]), ("x * ln(x)", "-1, 2", [1]),
    ("ln(x) + 40", "-1, 1", [exp(-40)]), ("sqrt(2 - x^2)", "0, 3", [sqrt(2)]), ("asin(x) - 1.5707", "-3, 3", [sin(F("1.5707"))]),
    ("x - 3 - ln(x)", "-10, 10", [-lambertw(-exp(-3), k).real for k in (0, -1)]),
    # Double roots, and close pairs.
    ("(x - 1)^2", "-3, 4", [1]), ("(x^2 - 2)^2", "0, 3", [sqrt(2)]), ("1 - sin(x)", "0, 3", [pi / 2]),
    ("abs(x - 0.7)", "0, 1", [F("0.7")]), ("x^3 - 3x^2 + 3x - 1", "-2, 5", [1]), ("cbrt(x - 0.2)", "-1, 1", [F("0.2")]),
    ("(x - 1)^2 + 1e-20", "0, 3", []), ("(x - 1)^2 - 1e-20", "0, 3", [1 - F("1e-10"), 1 + F("1e-10")]),
    ("(x - 1) * (x - 1.000001)", "-9, 9", [1, F("1.000001")]), ("x^4", "-1, 2", [0]),
    ("(x - 0.1) * (x - 0.1001) * (x - 0.1002)", "-50, 50", [F("0.1"), F("0.1001"), F("0.1002")]),
    ("product(map(1..12, k => x - k))", "0, 13", list(range(1, 13))),
]  # fmt: skip


def written(x, digits):
    x = mpf(x)
    if abs(x) < F("1e-100"):
        return "0"
    mantissa, exponent = f"{Decimal(mpmath.nstr(x, 100)):.{digits - 1}e}".split("e")
    return f"{mantissa}e{int(exponent)}"


def rows():
    random.seed(1)
    tiny = "1e-20"
    cuts = [(x, y) for x in ("-2.5", "-0.5", "0.5", "2.5") for y in ("0", tiny, "-" + tiny)]
    for name in ["sqrt", "exp", "ln", "log10", "sin", "cos", "tan", "cot", "sec", "csc", "asin", "acos", "atan", "sinh", "cosh", "tanh", "asinh", "acosh", "atanh", "cbrt"]:
        spread = [(str(random.randint(-400, 400) / 100), str(random.randint(-400, 400) / 100)) for _ in range(4)]
        for x, y in spread + cuts + [(y, x) for x, y in cuts]:
            z = getattr(mpmath, name)(mpc(x, y))
            yield "complex", (15, 50), f"z = {name}(complex({x}, {y})); [re(z), im(z)]", [z.real, z.imag]
    for _ in range(20):
        a, b, c, d = (str(random.randint(-40, 40) / 10) for _ in range(4))
        z = mpc(a, b) ** mpc(c, d)
        yield "complex", (15, 50), f"z = complex({a}, {b})^complex({c}, {d}); [re(z), im(z)]", [z.real, z.imag]
    for x in ["1e-30", "0.3", "-1", "2.5", "6", "9", "10", "12", "15", "-12"]:
        yield "erf", (15, 50), f"[erf({x}), erfc({x})]", [erf(F(x)), mpmath.erfc(F(x))]
    for p in ["1e-40", "0.001", "0.3", "0.5001", "0.999"]:
        yield "erf", (15, 50), f"[normal_quantile({p})]", [sqrt(2) * mpmath.erfinv(2 * F(p) - 1)]
    for index, (f, ends, answer) in enumerate(INTEGRALS):
        digits = (15, 50) if index % 8 == 2 else (15,)
        yield "integral", digits, f"[integrate(x => {f}, {ends})]", None if answer is None else [answer]
    for index, (f, ends, roots) in enumerate(EQUATIONS):
        yield "equation", (15, 50) if index % 8 == 1 else (15,), f"solve_all(x => {f}, {ends})", roots


with open(Path(__file__).parent / "maths.tsv", "w") as out:
    for kind, precisions, code, numbers in rows():
        for digits in precisions:
            answer = "error" if numbers is None else " ".join(written(x, digits) for x in numbers)
            print(kind, digits, code, f"[{answer}]", sep="\t", file=out)
