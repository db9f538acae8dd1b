"""`certify.refute`: a graph of the family on whose class O an expression misses its target.

The search only evaluates, so its cost follows the size of the expression. Budgets count work,
never time: the same input always gives the same certificate.
"""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from itertools import count
from random import Random
from typing import Any

from flint import fmpq, fmpz

from certify.evaluate.instances import OnInstances
from certify.families.paper import BOX, CRITICAL_PLANE, PAPER, estar
from certify.families.theta import Instance
from certify.generate.certificate import Certificate
from certify.generate.refutation.candidates import Crossing, Wall, all_graphs, crossings, scattered
from certify.inputs import Source, as_expression
from certify.language.expression import Expression
from certify.language.to_json import statement
from certify.support import limits
from certify.support.errors import InputError, NoClaim
from certify.support.progress import Progress, silent

ESTAR_WALL = Wall(CRITICAL_PLANE, BOX, fmpq(7, 24), fmpq(7, 12))

FIRST_N, ALWAYS_EXHAUSTED = 7, 10
EXHAUSTIVE_WORK, LEVEL_WORK, SHRINK_WORK, UNPROMISED_WORK = 250_000, 10_000, 60_000, 1_000_000
"""In the units of `OnInstances.work`: for all small graphs, for one N, for making a result smaller,
and for a search that no theorem promises to end."""
MOST_LINES = 6
MOST_DIGITS = limits.DIGITS - 10
"""Of N; the denominators of θ and the values need a few more."""

Pair = tuple[Instance, Instance]


def refute(
    source: Source, *, target: Source | None = None, progress: Progress = silent
) -> Certificate:
    """Find where the expression and the target, by default E⋆, give different verdicts on O.

    It raises NoClaim only if an activation is not eventually constant, or if `separate` does not
    certify the target.
    """
    expression = as_expression(source)
    query = estar() if target is None else as_expression(target)
    wall = ESTAR_WALL if target is None else _wall_of(query, progress)
    search = _Search(expression, query, wall, progress)
    least = search.exhaust()
    search.climb()
    pair = search.smaller_pair()
    graph = least or search.descend()
    if graph is None:
        if search.refusal and not search.values:
            raise InputError(f"on every graph tried, a value is {search.refusal}")
        raise NoClaim(search.account())
    # A pair with equal values refutes the model at every threshold.
    if expression.may_be_probability and not pair and 0 < search.values[graph] <= fmpq(1, 2):
        raise InputError(
            "the model's output lies in [0, 1], and whether it is wrong depends on its threshold; "
            "end the model with `> 0` or `> 0.5`"
        )
    body = {
        "target": statement(query),
        "graph": search.witness(graph),
        "pair": pair and {"minus": search.witness(pair[0]), "plus": search.witness(pair[1])},
    }
    remarks = {"least": graph.n <= search.exhausted + 1, "exhausted": str(search.exhausted)}
    return Certificate.about("refutation", expression, body, remarks)


def _wall_of(target: Expression, progress: Progress) -> Wall | None:
    from certify.generate.separation.sweep import find_flip

    try:
        return None if target.eventually_constant else find_flip(target, progress).wall
    except (NoClaim, InputError):
        return None


class _Values(dict[Instance, fmpq]):
    """An expression's values on O so far, the work that they took, and the latest per graph."""

    def __init__(self, expression: Expression) -> None:
        self.expression, self.work, self.price = expression, 0, 1

    def add(self, graphs: Iterable[Instance]) -> None:
        if new := [graph for graph in dict.fromkeys(graphs) if graph not in self]:
            algebra = OnInstances(PAPER, new)
            try:
                self.update(zip(new, algebra.judged(algebra.value(self.expression)), strict=True))
            finally:
                self.work += algebra.work
                self.price = algebra.work // len(new) + 1


class _Search:
    """`wrong` lists the misclassified graphs seen so far; none with N ≤ `exhausted` is missing."""

    def __init__(
        self, expression: Expression, target: Expression, wall: Wall | None, progress: Progress
    ) -> None:
        self.values, self.targets = _Values(expression), _Values(target)
        self.wall, self.progress, self.rng = wall, progress, Random(0)
        self.promised = bool(wall) and expression.eventually_constant
        self.exhausted = fmpz(FIRST_N - 1)
        self.wrong: list[Instance] = []
        self.pair: Pair | None = None
        self.refusal: InputError | None = None

    @property
    def work(self) -> int:
        return self.values.work + self.targets.work

    def exhaust(self) -> Instance | None:
        """Try every graph, by increasing N, while the budget lasts."""
        for n in map(fmpz, count(FIRST_N)):
            graphs = all_graphs(n)
            price = len(graphs) * (self.values.price + self.targets.price)
            if n > ALWAYS_EXHAUSTED and self.work + price > EXHAUSTIVE_WORK:
                break
            self.progress("small graphs", self.work, EXHAUSTIVE_WORK)
            try:
                wrong = self._try(graphs)
            except InputError:  # Larger graphs may saturate what has grown too long here.
                break
            self.exhausted = n
            if wrong:
                return max(wrong, key=self._margin)
        return None

    def climb(self) -> None:
        """Section 7: square N, with new base points each time, until a pair has equal values."""
        start, fits = self.work, 0
        for digits in (min(1 << k, MOST_DIGITS) for k in range(1, MOST_DIGITS.bit_length() + 1)):
            fits = digits if self._level(digits) else fits
            spent = self.work - start > (SHRINK_WORK if self.wrong else UNPROMISED_WORK)
            if self.pair or (spent and not self.promised):
                return
        if not self.promised:
            return
        # Squaring may have leapt from an N that is too small to one with values past the limit.
        too_long = min(2 * fits, MOST_DIGITS)
        while not self.pair and too_long - fits > 1 + fits // 64:
            digits = (fits + too_long) // 2
            fits, too_long = (digits, too_long) if self._level(digits) else (fits, digits)
        if not self.pair:
            reason = self.refusal or f"past the limit of {limits.DIGITS:,} digits in N"
            raise InputError(f"the pair of Section 7 needs an N or values {reason}")

    def _level(self, digits: int) -> bool:
        """Search at N = 10^digits. False if a number there is past a limit."""
        self.progress("digits of N", digits, MOST_DIGITS)
        n = fmpz(10) ** digits
        try:
            if not self._pair_at(n) and not self.wrong:
                self._wrong_at(n)
        except InputError as error:
            self.refusal = error
            return False
        return True

    def descend(self) -> Instance | None:
        """A small misclassified graph beyond the exhausted range, with a clear margin."""
        n, stop = self.exhausted + 1, self.work + EXHAUSTIVE_WORK
        low = self.exhausted
        while self.work < stop and not any(graph.n <= n for graph in self.wrong):
            with suppress(InputError):
                if self._wrong_at(n):
                    break
            low, n = n, _rounded(n * 3 // 2)
            if n.bit_length() > 64:
                break
        if not self.wrong:
            return None
        n = self._shrink(low, min(graph.n for graph in self.wrong), self._wrong_at, None)
        # Where errors begin their margin is slight, so a slightly larger graph is the better one.
        with suppress(InputError):
            self._wrong_at(_rounded(n * 9 // 8))
        return max((graph for graph in self.wrong if graph.n <= n * 9 // 8), key=self._margin)

    def smaller_pair(self) -> Pair | None:
        if self.pair:
            self._shrink(fmpz(FIRST_N), self.pair[0].n, self._pair_at, self.work + SHRINK_WORK)
        return self.pair

    def witness(self, graph: Instance) -> dict[str, Any]:
        return {
            "n": str(graph.n),
            "theta": list(map(str, graph.theta)),
            "value": str(self.values[graph]),
            "target": str(self.targets[graph]),
        }

    def account(self) -> str:
        """What a search without a result has tried."""
        larger = [graph.n for graph in self.values if graph.n > self.exhausted]
        where = "near the target's wall and elsewhere" if self.wall else "at random"
        reason = "not eventually constant, so Theorem 3.2 promises no counterexample"
        return "\n  ".join(
            [
                "no counterexample found; that does not show that the two are equivalent",
                f"searched on class O: every graph of the family with N ≤ {self.exhausted}, and "
                f"{len(larger):,} larger ones {where}, with N of up to "
                f"{len(str(max(larger, default=0))):,} digits",
                f"an activation is {reason}"
                if self.wall
                else "`separate` finds no certificate for the target, so no theorem promises one",
            ]
        )

    def _shrink(self, low: fmpz, high: fmpz, hit: Callable[[fmpz], bool], stop: int | None) -> fmpz:
        """Bisect log N between a miss and a hit."""
        while low * 17 < high * 16 and (stop is None or self.work + 4 * self.values.price < stop):
            n = _rounded((low * high).isqrt())
            if n <= low:
                break
            self.progress("digits of N", n.bit_length() * 3 // 10, high.bit_length() * 3 // 10)
            try:
                low, high = (low, n) if hit(n) else (n, high)
            except InputError:
                low = n
        return high

    def _try(self, graphs: Sequence[Instance]) -> list[Instance]:
        self.targets.add(graphs)
        self.values.add(graphs)
        wrong = [g for g in graphs if (self.values[g] > 0) != (self.targets[g] > 0)]
        self.wrong += wrong
        return wrong

    def _margin(self, graph: Instance) -> list[fmpq]:
        return sorted((abs(self.values[graph]), abs(self.targets[graph])))

    def _affordable(self, graphs_each: int) -> int:
        return max(1, min(MOST_LINES, LEVEL_WORK // (graphs_each * self.values.price)))

    def _lines(self, n: fmpz, graphs_each: int) -> list[Crossing]:
        return crossings(self.wall, n, self._affordable(graphs_each), self.rng) if self.wall else []

    def _flips(self, lines: Sequence[Crossing]) -> list[Pair]:
        """On each line, the nearest two graphs about the wall between which the target flips."""
        flips: list[Pair] = []
        waiting = [line.straddles() for line in lines]
        while tried := [(ends, rest) for rest in waiting if (ends := next(rest, None))]:
            self.targets.add(graph for ends, _ in tried for graph in ends)
            waiting = []
            for ends, rest in tried:
                minus, plus = sorted(ends, key=self.targets.__getitem__)
                if self.targets[minus] <= 0 < self.targets[plus]:
                    flips.append((minus, plus))
                else:
                    waiting.append(rest)
        return flips

    def _pair_at(self, n: fmpz) -> bool:
        flips = self._flips(self._lines(n, 2))
        self._try([graph for flip in flips for graph in flip])
        equal = [(minus, plus) for minus, plus in flips if self.values[minus] == self.values[plus]]
        if equal:
            self.pair = max(equal, key=lambda pair: self.targets[pair[0]] < 0)
        return bool(equal)

    def _wrong_at(self, n: fmpz) -> bool:
        lines = self._lines(n, 8)
        graphs = [graph for flip in self._flips(lines) for graph in flip]
        graphs += scattered(n, self._affordable(8) * (2 if lines else 8), self.rng)
        if self._affordable(8) > 1:
            graphs += [line.at(line.above - 1) for line in lines]
            graphs += [graph for line in lines for ends in line.straddles() for graph in ends]
        return bool(self._try(graphs))


def _rounded(n: fmpz) -> fmpz:
    """N with three significant digits, which is easier on the reader."""
    unit = fmpz(10) ** max(len(str(n)) - 3, 0)
    return n // unit * unit
