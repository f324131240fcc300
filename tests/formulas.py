"""Writes formulas.tsv, with values from mpmath: python3 tests/formulas.py > tests/formulas.tsv"""

import random
import re

import mpmath
from mpmath import mp

RANDOM = random.Random(2026)
FUNCTIONS = ["sqrt", "sqrt", "exp", "ln", "ln", "sin", "sin", "cos", "cos", "tan", "asin", "acos", "atan", "sinh", "cosh", "tanh", "asinh", "acosh", "atanh", "cbrt", "log10", "log2", "gamma", "abs"]
IDENTITIES = [
    "sqrt(A)^2 - A",
    "exp(ln(A)) - A",
    "ln(exp(A)) - A",
    "sin(A)^2 + cos(A)^2 - 1",
    "tan(A) - sin(A)/cos(A)",
    "cosh(A)^2 - sinh(A)^2 - 1",
    "(A + B) - B - A",
    "(A * B) / B - A",
    "sqrt(A) * sqrt(B) - sqrt(A * B)",
    "ln(A * B) - ln(A) - ln(B)",
    "(sqrt(A) + sqrt(B))^2 - A - B - 2 * sqrt(A * B)",
    "atan(A) + atan(1/A) - pi/2",
    "gamma(A + 1) - A * gamma(A)",
]


def leaf():
    return RANDOM.choice(
        [
            str(RANDOM.randint(1, 12)),
            str(RANDOM.randint(2, 999)),
            f"0.{RANDOM.randint(1, 999)}",
            f"{RANDOM.randint(1, 30)}.{RANDOM.randint(1, 99)}",
            f"({RANDOM.randint(1, 40)}/{RANDOM.randint(3, 40)})",
            f"radians({RANDOM.randint(1, 89)})",
            RANDOM.choice(["pi", "e", "phi"]),
        ]
    )


def ordinary(depth):
    if depth == 0:
        return leaf()
    a, b = ordinary(depth - 1), ordinary(RANDOM.randrange(depth))
    return RANDOM.choice(
        4 * [f"{RANDOM.choice(FUNCTIONS)}({a})"]
        + [f"({a} {operator} {b})" for operator in "+-*/"]
        + [f"({a}^{RANDOM.choice(['2', '3', '(-2)', '0.5', '1.7', '(1/12)', leaf()])})"]
        + [f"{RANDOM.choice(['atan2', 'log', 'hypot'])}({a}, {b})"]
    )


def cancelling():
    a, b, f = ordinary(RANDOM.randrange(2)), ordinary(1), RANDOM.choice(FUNCTIONS)
    tiny = f"1e-{RANDOM.choice([5, 9, 14, 20, 35, 60, 120])}"
    identity = RANDOM.choice(IDENTITIES).replace("A", a).replace("B", b)
    whole = ordinary(2)
    return RANDOM.choice(
        [
            lambda: f"{f}({a} + {tiny}) - {f}({a})",
            lambda: f"({f}({a} + {tiny}) - 2 * {f}({a}) + {f}({a} - {tiny})) / {tiny}^2",
            lambda: f"{whole} - ({mpmath.nstr(value(whole, 80), RANDOM.randint(5, 40))})",
            lambda: f"{f}(1 {RANDOM.choice('+-')} {tiny} * {a})",
            lambda: f"{f}({tiny} * {a}) - {tiny} * {a}",
            lambda: f"sin({a} * 1e{RANDOM.randint(10, 60)})",
            lambda: identity,
            lambda: f"{identity} + {tiny}",
            lambda: f"floor({identity} + 7 {RANDOM.choice(['', '- ' + tiny, '+ ' + tiny])})",
        ]
    )()


def real(function):
    """The function, refusing results that are complex or absurdly large."""

    def checked(*arguments):
        if any(abs(x) > 1e70 for x in arguments):
            raise ValueError
        result = function(*arguments)
        if not isinstance(result, mpmath.mpf) or not mpmath.isfinite(result):
            raise ValueError
        return result

    return checked


def value(code, digits):
    mp.dps = digits
    names = {name: real(getattr(mp, name)) for name in FUNCTIONS if hasattr(mp, name)}
    names |= {name: real(getattr(mp, name)) for name in ["atan2", "hypot", "radians"]}
    names |= {"pi": +mp.pi, "e": +mp.e, "phi": +mp.phi, "n": mp.mpf}
    names["log"] = real(lambda x, base: mp.ln(x) / mp.ln(base) / (base > 0))
    names["log2"] = real(lambda x: mp.log(x, 2))
    # An identity's noise must not tip a whole number over.
    names["floor"] = real(lambda x: mp.floor(x + mp.mpf("1e-400")))
    python = re.sub(r"(?<![a-z\d])(\d+\.?\d*(e[-+]?\d+)?)", r"n('\1')", code).replace("^", "**")
    return real(lambda: eval(python, names))()


def row(kind, code):
    rough, fine = value(code, 700), value(code, 1000)
    if abs(rough) < mp.mpf("1e-600") and abs(fine) < mp.mpf("1e-900"):
        if "tanh" in code:  # It comes closer to 1 than these digits can show.
            raise ValueError
        fine = mp.zero
    elif abs(rough - fine) > abs(fine) * mp.mpf("1e-60") or abs(mp.log10(abs(fine))) > 3000:
        raise ValueError
    # Python would take the other branch of a negative number's power, or stop on an edge.
    if abs(value(code, 701) - fine) > abs(fine) * mp.mpf("1e-60") + mp.mpf("1e-600"):
        raise ValueError
    return f"{kind}\t{code}\t{mpmath.nstr(fine, 50, strip_zeros=False, min_fixed=0, max_fixed=0)}"


def main():
    print(f"# kind, formula, and its value to 50 digits by mpmath {mpmath.__version__}")
    rows = set()
    for kind, make in [("ordinary", lambda: ordinary(RANDOM.randint(1, 3))), ("hard", cancelling)]:
        wanted = len(rows) + 1500
        while len(rows) < wanted:
            try:
                text = row(kind, make())
            except (ValueError, ZeroDivisionError, OverflowError, TypeError):
                continue
            if text not in rows:
                rows.add(text)
                print(text)


main()
