"""Compares stackcalc's integrals, roots, slopes and extremes of random functions with Arb's.

    python3 tests/calculus.py BINARY COUNT [SEED]    prints each disagreement, and a tally
    python3 tests/calculus.py                        writes calculus.tsv, a sample for the tests

It needs python-flint and mpmath. Nothing here uses stackcalc's methods: integrals are mpmath's, by two
rules that must agree; the rest comes from Arb's values of the function at many places.
"""

import random
import subprocess
import sys
from collections import Counter
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise
from pathlib import Path

import mpmath
from flint import arb, ctx
from mpmath import inf, mp, mpf

mp.dps, ctx.prec = 40, 400
CONSTANTS = ["1", "1", "2", "2", "3", "5", "0.5", "0.3", "1.5", "0.1", "10", "pi", "(1/3)", "sqrt(2)"]
SMOOTH = ["sin", "cos", "exp", "atan", "sinh", "cosh", "tanh", "erf", "asinh"]
ROUGH = ["sqrt", "ln", "abs", "tan", "cbrt", "floor", "asin", "sign", "acosh", "atanh", "gamma"]
POWERS = ["2", "2", "3", "4", "-1", "-2", "(1/2)", "(-1/2)", "(1/3)", "(3/2)", "(-3/2)"]
ENDS = ["-3", "-2", "-1", "0", "0", "0", "0.3", "0.5", "1", "1", "2", "pi", "5"]

Tree = str | tuple[str, "Tree"] | tuple[str, "Tree", "Tree"] | tuple[str, "Tree", "Tree", "Tree"]


class NoValue(Exception):
    pass


def grow(depth: int) -> Tree:
    roll = random.random()
    if depth == 0 or roll < 0.08:
        return "x" if random.random() < 0.7 else random.choice(CONSTANTS)
    if roll < 0.55:
        return (random.choice("++--**/"), grow(depth - 1), grow(random.randrange(depth)))
    if roll < 0.65:
        return ("^", grow(depth - 1), random.choice(POWERS))
    if roll < 0.69:
        return (random.choice(["min", "max"]), grow(depth - 1), grow(depth - 1))
    if roll < 0.72:
        return ("if", ("-", grow(depth - 1), random.choice(CONSTANTS)), grow(depth - 1), grow(0))
    return (random.choice(SMOOTH if roll < 0.87 else ROUGH), grow(depth - 1))


def text(tree: Tree) -> str:
    if isinstance(tree, str):
        return tree
    name, *parts = tree[0], *map(text, tree[1:])
    if name == "if":
        return f"(if {parts[0]} < 0 {{ {parts[1]} }} else {{ {parts[2]} }})"
    return f"(({parts[0]}) {name} ({parts[1]}))" if name in "+-*/^" else f"{name}({', '.join(parts)})"


def constant(word: str) -> arb:
    if word in ("pi", "sqrt(2)"):
        return arb.pi() if word == "pi" else arb(2).sqrt()
    number = Fraction(word.strip("()"))
    return arb(number.numerator) / number.denominator


def sign(x: arb) -> int:
    """What Arb cannot tell from zero is taken for it."""
    return int(x > 0) - int(x < 0)


def power(base: arb, exponent: Fraction) -> arb:
    if sign(base) == 0 and exponent > 0:
        return arb(0)
    if sign(base) == 0 or (base < 0 and exponent.denominator % 2 == 0):
        raise NoValue
    size = abs(base) ** constant(str(exponent))
    return -size if base < 0 and exponent.numerator % 2 else size


def value(tree: Tree, x: arb) -> arb:
    if isinstance(tree, str):
        return x if tree == "x" else constant(tree)
    name, a, rest = tree[0], value(tree[1], x), tree[2:]
    if name == "if":
        return value(rest[0 if a < 0 else 1], x)
    if name in ("^", "sqrt", "cbrt"):
        return power(a, Fraction(text(rest[0]).strip("()")) if rest else Fraction(1, 2 + (name == "cbrt")))
    if rest:
        b = value(rest[0], x)
        if name in ("min", "max"):
            return a if (a < b) == (name == "min") else b
        return a + b if name == "+" else a - b if name == "-" else a * (b if name == "*" else power(b, Fraction(-1)))
    if name in ("abs", "sign", "floor"):
        nearest = (a.mid() + 0.5).floor()
        whole = nearest if a.overlaps(nearest) else a.mid().floor()
        return abs(a) if name == "abs" else arb(sign(a)) if name == "sign" else whole
    if name in ("asin", "acosh") and abs(a).overlaps(arb(1)):
        a = arb(sign(a))
    if name in ("exp", "sinh", "cosh", "gamma", "sin", "cos", "tan") and not abs(a) < 1e14:
        if name == "exp" and a < 0:
            return arb(2) ** -(10**14)
        raise OverflowError
    result = getattr(a, "log" if name == "ln" else name)()
    if not result.is_finite():
        raise NoValue
    return result


def at(tree: Tree, x: mpf) -> mpf | None:
    try:
        y = value(tree, arb(x))
    except NoValue:
        return None
    if not y.is_finite() or y.rad() > 1e-30 * max(1, abs(y.mid())):
        raise OverflowError
    return mpf(y.mid()) if sign(y) else mpf(0)


def place(word: str) -> mpf:
    return mpf(word) if "inf" in word else mpf(constant(word).mid())


@dataclass
class Problem:
    kind: str
    tree: Tree
    ends: list[str]

    def code(self) -> str:
        return f"{self.kind}(x => {text(self.tree)}, {', '.join(self.ends)})"

    def grid(self, count: int = 600) -> list[mpf]:
        """Places that are no simple fractions, evenly spaced or, towards infinity, ever wider."""
        low, high = map(place, self.ends) if len(self.ends) == 2 else (-inf, inf)
        shares = [(k + mpmath.euler) / count for k in range(count)]
        if inf not in (high, -low):
            return [low + (high - low) * share for share in shares]
        return [x for x in (mpmath.sinh(14 * share - 7) for share in shares) if low < x < high]


def invent() -> Problem:
    tree = grow(random.choice([2, 3, 3, 4]))
    while "x" not in text(tree).replace("exp", "").replace("max", ""):
        tree = grow(3)
    kind = random.choice(["integrate"] * 4 + ["solve_all"] * 3 + ["solve", "derivative", "minimize"])
    ends = sorted(random.sample(sorted(set(ENDS)), 2), key=place)
    if kind in ("solve", "derivative"):
        ends = [random.choice(ENDS)]
    elif kind == "integrate" and random.random() < 0.3:
        ends[1] = "inf"
        decay = [("exp", ("-", "0", "x")), ("^", ("+", "2", ("^", "x", "2")), "-1"), ("^", "x", "-2"), "1"]
        tree = ("*", tree, random.choice(decay))
    return Problem(kind, tree, ends)


def bisect(test, low: mpf, high: mpf) -> mpf:  # type: ignore[no-untyped-def]
    first = test(low)
    for _ in range(125):
        middle = (low + high) / 2
        low, high = (middle, high) if test(middle) == first else (low, middle)
    return high


def parts(tree: Tree) -> list[Tree]:
    """What changes sign where the function has a kink, a jump, a pole or an edge."""
    if isinstance(tree, str):
        return []
    name, a = tree[0], tree[1]
    own: dict[str, list[Tree]] = {"/": [tree[-1]], "tan": [("cos", a)], "min": [("-", a, tree[-1])]}
    own |= {"max": own["min"], "floor": [("sin", ("*", "pi", a))], "gamma": [("sin", ("*", "pi", a))]}
    own |= {it: [("-", ("^", a, "2"), "1")] for it in ("asin", "acosh", "atanh")}
    own |= {it: [a] for it in ("if", "^", "sqrt", "cbrt", "ln", "abs", "sign")}
    return own.get(name, []) + [it for operand in tree[1:] for it in parts(operand)]


def crossings(tree: Tree, grid: list[mpf]) -> list[mpf]:
    def side(x: mpf) -> mpf | None:
        y = at(tree, x)
        return y and mpmath.sign(y)

    pairs = pairwise(zip(grid, map(side, grid)))
    return [bisect(side, a, b) for (a, first), (b, last) in pairs if first != last]


def integral(problem: Problem) -> mpf | None:
    """`None` if two rules do not agree."""
    low, high = map(place, problem.ends)
    kinks = [x for part in parts(problem.tree) for x in crossings(part, problem.grid(200))]
    cuts = sorted({low, high, *kinks[:60], *(mpf(x) for x in (0, 1, 10, 60) if low < x < high)})

    def f(x: mpf) -> mpf:
        return at(problem.tree, x) or mpf(0)

    halved = sorted(cuts + [(2 * a + b) / 3 if b < inf else 2 * abs(a) + 3 for a, b in pairwise(cuts)])
    first, second = mpmath.quad(f, cuts, maxdegree=5), mpmath.quad(f, halved, maxdegree=6)
    return second if abs(first - second) <= 1e-17 * abs(second) + 1e-32 else None


def near(a: mpf, b: mpf) -> bool:
    return bool(abs(a - b) <= 1e-14 * abs(b) + 1e-28)


def is_root(tree: Tree, x: mpf) -> bool:
    """Whether the function shrinks towards a place of which 30 digits are known."""
    step = max(abs(x), mpf(10) ** -200)
    close, further = ([at(tree, x + side * step * size) for side in (-1, 0, 1)] for size in (1e-28, 1e-4))
    sizes = [min((abs(y) for y in ys if y is not None), default=inf) for ys in (close, further[::2])]
    # At a step, or where the function has a value at one place alone, 30 digits show nothing.
    is_step = ("sign" in text(tree) and close[0] != close[2]) or close == [None] * 3 == further
    return bool(is_step or sizes[0] == 0 or sizes[0] < sizes[1] * 0.3)


def roots(problem: Problem) -> list[mpf]:
    """Those at which it changes sign, as far as the grid shows."""

    def is_crossing(x: mpf) -> bool:
        sides = [at(problem.tree, x + step) for step in (-(mpf(10) ** -30), mpf(10) ** -30)]
        is_small = all(y is not None and 0 < abs(y) < 1e-20 for y in sides)
        is_regular = all(abs(at(part, x) or 0) > 1e-25 for part in parts(problem.tree))
        return is_small and is_regular and sides[0] * sides[1] < 0 and abs(x) > 1e-25

    return [x for x in crossings(problem.tree, problem.grid()) if is_crossing(x)]


def slope(problem: Problem) -> mpf | None:
    x = constant(problem.ends[0])
    try:
        steps = [arb(side) / arb(10) ** digits for digits in (25, 50) for side in (-1, 1)]
        chords = [mpf(((value(problem.tree, x + h) - value(problem.tree, x)) / h).mid()) for h in steps]
    except NoValue:
        return None
    if all(abs(it) < 1e-3 for it in chords) and all(abs(b) <= abs(a) * 0.1 + 1e-60 for a, b in zip(chords, chords[2:])):
        return mpf(0)
    return chords[3] if all(abs(it - chords[3]) <= 1e-5 * abs(it) for it in chords) else None


def diverges(tree: Tree, problem: Problem, where: mpf) -> bool:
    """Whether the function times the distance to a place fails to die away, on one side."""
    if abs(where) == inf:
        return all(max(abs((at(tree, x * k) or 0) * x) for k in (1, 1.1, 1.3)) > 1e-3 for x in (mpf(1e3), mpf(1e9)))
    grid = [where + max(1e-5 * abs(where), 1e-9) * side for side in (-1, 1)]
    poles = [x for part in parts(tree) for x in crossings(part, grid)] + [where, *map(place, problem.ends)]
    poles += [mpmath.pi * mpmath.nint(6 * where / mpmath.pi) / 6]
    weights = [[abs((at(tree, x + side * d) or 0) * d) for d in (mpf(10) ** -12, mpf(10) ** -24)]
               for x in poles if abs(x) < inf for side in (-1, 1)]  # fmt: skip
    return any(closer > further * 0.2 > 0 for further, closer in weights)


def judge(problem: Problem, answer: list[mpf], error: str) -> bool | None:
    """Whether an answer or an error is right; `None` if there is no telling."""
    tree, kind, last = problem.tree, problem.kind, error.split(",")[0].split(" ")[-1]
    if "diverges" in error:
        return diverges(tree, problem, mpf(last))
    if "has none near" in error or "zero all along" in error:
        where = mpf(error.split("near ")[1].split(",")[0])
        beside = [at(tree, where + step * (abs(where) + 1e-9)) for step in (-1e-5, 0, 1e-5)]
        return (None if "none" in error else 0) in beside
    if kind == "derivative":
        truth = slope(problem)
        return truth is None if error else truth is not None and near(answer[0], truth)
    if kind == "minimize":
        values = [y for x in problem.grid() if (y := at(tree, x)) is not None]
        if error:
            return not values if "anywhere" in error else None
        close = [y for step in (-1e-28, 0, 1e-28) if (y := at(tree, answer[0] * (1 + mpf(step)))) is not None]
        return min(close) <= min(values, default=inf) + 1e-9 * (1 + abs(min(close)))
    if kind == "integrate":
        if any(at(tree, x) is None for x in problem.grid()):
            return False
        truth = integral(problem)
        return None if truth is None else near(answer[0], truth)
    found = roots(problem)
    if kind == "solve" and answer:
        guess = place(problem.ends[0])
        found = [x for x in found if abs(x - guess) < abs(answer[0] - guess) * (1 - 1e-12)]
    return all(is_root(tree, x) for x in answer[:50]) and all(any(near(x, it) for it in answer) for x in found)


def compare(binary: str, problem: Problem) -> tuple[str, str]:
    code = f"for x in flatten([{problem.code()}]) {{ print(if x == 0 {{ '0' }} else {{ f'{{x:.31e}}' }}) }}"
    try:
        done = subprocess.run([binary, "-e", code], capture_output=True, text=True, timeout=20, check=False)
    except subprocess.TimeoutExpired:
        return "SLOW", ""
    said = [line for line in done.stderr.splitlines() if line[:1].isalpha() and "agree to" not in line]
    error = "".join(said[:1])
    if done.returncode not in (0, 1):
        return "CRASHED", error
    if any(words in error for words in ("note:", "found", "seems", "limit", "precision", "no proof")):
        return "unproved", error
    try:
        is_right = judge(problem, [mpf(x) for x in done.stdout.split()], error)
    except (OverflowError, ValueError):
        is_right = None
    verdict = {True: "right", False: "WRONG", None: "unjudged"}[is_right]
    return verdict + (" (no value)" if error else ""), (" ".join(done.stdout.split()) or error)[:150]


def expected(problem: Problem) -> str | None:
    """For the sample, an answer that is plain enough to be found without stackcalc."""
    values = [at(problem.tree, x) for x in problem.grid()]
    if problem.kind == "derivative":
        return "none" if (truth := slope(problem)) is None else mpmath.nstr(truth, 20)
    if None in values or 0 in values:
        return None
    if problem.kind == "integrate":
        return None if (truth := integral(problem)) is None else mpmath.nstr(truth, 20)
    return " ".join(mpmath.nstr(x, 20) for x in roots(problem)) or None if problem.kind == "solve_all" else None


def write_sample() -> None:
    random.seed(1)
    with open(Path(__file__).parent / "calculus.tsv", "w") as out:
        for problem in (invent() for _ in range(500)):
            try:
                if answer := expected(problem):
                    print(problem.code(), answer, sep="\t", file=out)
            except (OverflowError, ValueError):
                continue


def main(binary: str, count: str, seed: str = "1") -> None:
    tally: Counter[str] = Counter()
    for index in range(int(count)):
        random.seed(f"{seed} {index}")
        verdict, said = compare(binary, problem := invent())
        tally[verdict] += 1
        if not verdict.startswith("right"):
            print(verdict, problem.code(), said, sep="\t", flush=True)
    print(tally)


if sys.argv[1:]:
    main(*sys.argv[1:])
else:
    write_sample()
