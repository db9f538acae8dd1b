"""The search for a misclassified graph, and for the pair of Section 7.

It only evaluates, so its cost follows the size of the expression. Budgets count work, never
time: the same input always gives the same certificate.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import count, pairwise, product
from random import Random
from typing import NamedTuple

from flint import fmpq, fmpz, fmpz_poly

from certify.algebra.numbers import common_multiple
from certify.algebra.polynomials import Box, Poly, along, value_at
from certify.evaluate.balls import InBalls
from certify.evaluate.quotient import OnInstances, classes_of
from certify.families.family import Family, Instance, Theta, admissible
from certify.families.paper import PAPER
from certify.generate.refutation.findings import (
    Enclosed,
    Errors,
    Finding,
    NotFound,
    OnClass,
    enclose,
)
from certify.generate.separation.wall import SeparatingWall, region_of, restriction
from certify.language.expression import Expression, has_total
from certify.support import limits
from certify.support.errors import InputError
from certify.support.progress import Progress

Span = tuple[fmpz, fmpz]
"""The least and the greatest of a run of integers."""


class Crossing(NamedTuple):
    """The graphs that differ in a1 alone. The wall is strictly between `below` and `above`.

    If those are equal, that graph is on the wall, and the target's verdict differs there.
    """

    n: fmpz
    below: fmpz
    above: fmpz
    a2: fmpz
    t: fmpz
    a1_span: Span
    """The a1 that the family allows."""

    def straddles(self) -> Iterator[tuple[Instance, Instance]]:
        """Two graphs at equal distances from the wall, the nearest first.

        A target may flip at a distance like N^(2/3) from its wall, so there are distances that
        are small powers of 2, and distances that are such fractions of N.
        """
        powers = [1 << k for k in range(self.n.bit_length().bit_length())]
        distances = {fmpz(0), *(fmpz(1) << k - 1 for k in powers), *(self.n >> k for k in powers)}
        least, greatest = self.a1_span
        for distance in sorted(distances):
            if least <= self.below - distance and self.above + distance <= greatest:
                ends = [self.below - distance, self.above + distance]
                stops = sorted({*ends, self.below}) if self.below == self.above else ends
                yield from pairwise(map(self.at, stops))

    def at(self, a1: fmpz) -> Instance:
        return Instance(self.n, a1, self.a2, self.t)


def all_graphs(family: Family, n: fmpz) -> list[Instance]:
    """Every G_N of the region, up to exchanging the tracks, which are alike in our families."""
    runs = (map(fmpz, range(low, high + 1)) for low, high in _spans(n, region_of(family)))
    return [Instance(n, a1, a2, t) for a1, a2, t in product(*runs) if a1 <= a2]


def has_graphs(family: Family, n: fmpz) -> bool:
    return all(low <= high for low, high in _spans(n, region_of(family)))


def scattered(family: Family, n: fmpz, count: int, rng: Random) -> list[Instance]:
    """Graphs from all over the region."""
    if not has_graphs(family, n):
        return []
    spans = _spans(n, region_of(family))
    drawn = [Instance(n, *(_draw(rng, span) for span in spans)) for _ in range(count)]
    return existing(family, drawn)


def existing(family: Family, graphs: Sequence[Instance]) -> list[Instance]:
    """The paper's family has all its graphs. Another may lack some at a small N."""
    return list(graphs if family is PAPER else filter(family.has_graph, graphs))


def crossings(
    family: Family, wall: SeparatingWall, n: fmpz, count: int, rng: Random
) -> list[Crossing]:
    """Random lines across the wall: `count` within its box, if N has them, and some elsewhere.

    As N grows, ever fewer of them meet the wall near one of the candidate's own walls.
    """
    region = region_of(family)
    if wall.solved is not None:
        boxes = [wall.box, region] * count
        found = [_crossing_on(wall.solved, n, box, region, rng) for box in boxes]
    else:
        found = [_crossing_near(wall, n, region, rng) for _ in range(count)]
        if wall.box != region:
            found += [_crossing(wall.polynomial, n, region, region, rng) for _ in range(count)]
    lines = dict.fromkeys(filter(None, found))
    return [line for line in lines if existing(family, [line.at(line.below)])]


def _spans(n: fmpz, box: Box) -> list[Span]:
    """The a1 = N·u1, a2 = N·u2 and t = 2Nα of the graphs strictly inside the box."""
    sides = zip((n, n, 2 * n), box, strict=True)
    return [((low * m).floor() + 1, (high * m).ceil() - 1) for m, (low, high) in sides]


def _draw(rng: Random, span: Span) -> fmpz:
    return span[0] + rng.randrange(int(span[1] - span[0]) + 1)


def _crossing_near(wall: SeparatingWall, n: fmpz, region: Box, rng: Random) -> Crossing | None:
    """A steep wall meets few lines of its box, so this closes in on the line that it does meet."""
    for halvings in (0, 0, 0, *(1 << k for k in range(n.bit_length().bit_length()))):
        sides = zip((wall.u2, wall.alpha), wall.box[1:], strict=True)
        shrink = fmpz(1) << halvings
        near = [(x + (low - x) / shrink, x + (high - x) / shrink) for x, (low, high) in sides]
        if found := _crossing(wall.polynomial, n, [wall.box[0], *near], region, rng):
            return found
    return None


def _crossing_on(alpha: Poly, n: fmpz, box: Box, region: Box, rng: Random) -> Crossing | None:
    """A random graph on the wall α = `alpha`. Its N is at most n, and such that t is whole."""
    factor, degree = common_multiple(c.q for c in (2 * alpha).coeffs()), int(alpha.total_degree())
    denominator = (n // factor).root(degree)
    spans = _spans(denominator, box)[:2]
    if not denominator or any(least > greatest for least, greatest in spans):
        return None
    u1, u2 = (fmpq(_draw(rng, span), denominator) for span in spans)
    theta = Theta(u1, u2, value_at(alpha, (u1, u2, u2)))
    n, a1, a2, t = admissible(theta, factor * denominator**degree)
    return Crossing(n, a1, a1, a2, t, _spans(n, region)[0]) if t > 0 else None


def _crossing(wall: Poly, n: fmpz, box: Box, region: Box, rng: Random) -> Crossing | None:
    """Where a random line of the box meets the wall, if it does."""
    (low, high), *others = spans = _spans(n, box)
    if any(least > greatest for least, greatest in spans):
        return None
    a2, t = (_draw(rng, span) for span in others)
    in_u1 = along(wall, [fmpq(a2, n), fmpq(t, 2 * n)]).numer().coeffs()
    in_a1 = fmpz_poly([c * n ** (len(in_u1) - 1 - k) for k, c in enumerate(in_u1)])
    if in_a1(low) * in_a1(high) >= 0:
        return None
    last = _last_before_rise(in_a1 if in_a1(high) > 0 else -in_a1, low, high)
    below = last - 1 if in_a1(last) == 0 else last
    return Crossing(n, below, last + 1, a2, t, _spans(n, region)[0])


def _last_before_rise(p: fmpz_poly, low: fmpz, high: fmpz) -> fmpz:
    """An x with p(x) ≤ 0 < p(x + 1). N may have thousands of digits, hence Newton's method."""
    derivative, x = p.derivative(), (low + high) // 2
    while high - low > 1:
        value, slope = p(x), derivative(x)
        low, high = (low, x) if value > 0 else (x, high)
        guess = x - value // slope if slope > 0 else low - 1
        x = min(max(guess, low + 1), high - 1) if low <= guess <= high else (low + high) // 2
    return low


# Budgets, in the units of `OnInstances.work`.
EXHAUSTIVE_WORK = 250_000  # For all small graphs.
LEVEL_WORK = 10_000  # For one N.
SHRINK_WORK = 60_000  # For making a result smaller.
UNPROMISED_WORK = 1_000_000  # For a search that no theorem promises to end.

ALWAYS_TRIED = 5
"""So many of the smallest graphs are tried at any cost: in the paper's family, up to N = 10."""
MOST_LINES = 6
MOST_DIGITS = limits.DIGITS - 10
"""Of N; the denominators of θ and the values need a few more."""

Pair = tuple[Instance, Instance]
"""A graph that the target rejects, and one that it accepts."""


class Values(dict[Instance, fmpq]):
    """An expression's values on the judged class, on the graphs tried so far.

    Where it has no exact ones, they are the middles of `enclosures`, and choose the clearest error.
    """

    def __init__(self, expression: Expression, family: Family) -> None:
        self.expression, self.family, self.exact = expression, family, expression.exact
        self.enclosures: dict[Instance, Enclosed | None] = {}
        self._balls = InBalls(expression)
        self.work = 0
        self.price = 1
        """The work for one graph, in the latest batch."""

    def evaluate(self, graphs: Iterable[Instance]) -> None:
        new = [graph for graph in dict.fromkeys(graphs) if graph not in self]
        if not self.exact:
            for graph in new:
                self._enclose(graph)
        elif new:
            self._evaluate_exactly(new)

    def _enclose(self, graph: Instance) -> None:
        try:
            (found,) = enclose(self._balls, classes_of(self.family, graph), [self.family.judged])
        finally:
            self.price, self.work = self._balls.work - self.work + 1, self._balls.work
        self.enclosures[graph] = found
        self[graph] = (found.low + found.high) / 2 if found else fmpq(0)

    def _evaluate_exactly(self, new: Sequence[Instance]) -> None:
        algebra = OnInstances(self.family, new)
        try:
            self.update(zip(new, algebra.judged(self.expression), strict=True))
        finally:
            self.work += algebra.work
            self.price = algebra.work // len(new) + 1


class Search:
    """Its stages are `exhaust`, `climb`, `smaller_pair` and `descend`, in that order."""

    def __init__(
        self,
        family: Family,
        expression: Expression,
        target: Expression,
        wall: SeparatingWall | None,
        progress: Progress,
        share: int = 1,
    ) -> None:
        """It has 1/share of the budgets for searches that need not succeed."""
        self.family, self.wall, self.progress, self.share = family, wall, progress, share
        self.values, self.targets = Values(expression, family), Values(target, family)
        self.covered = family.total or not any(map(has_total, expression.steps))
        self.promised = wall is not None and expression.eventually_constant and self.covered
        """Whether the proof of Theorem 3.2 says that there is a pair."""
        self.first_n = next(n for n in map(fmpz, count(1)) if has_graphs(family, n))
        self.exhausted = self.first_n - 1
        """Up to this N, every graph of the region has been tried."""
        # That pair defeats every threshold by itself.
        self.errors = Errors(expression.provenance.open_threshold and not self.promised)
        self.wrong: dict[Instance, Finding] = {}
        self.pair: Pair | None = None
        self.refusal: InputError | None = None
        """The latest limit that a value on a large graph was past."""
        self._rng = Random(0)

    @property
    def work(self) -> int:
        return self.values.work + self.targets.work

    def exhaust(self) -> Instance | None:
        """Try every graph, by increasing N, while the budget lasts."""
        while True:
            graphs = all_graphs(self.family, self.exhausted + 1)
            price = len(graphs) * (self.values.price + self.targets.price)
            optional = len(self.values) + len(graphs) > ALWAYS_TRIED
            if optional and self.work + price > EXHAUSTIVE_WORK // self.share:
                return None
            self.progress("small graphs", self.work, EXHAUSTIVE_WORK)
            try:
                wrong = self._try(graphs)
            except InputError:  # Larger graphs may saturate what has grown too long here.
                return None
            self.exhausted += 1
            if wrong:
                return max(wrong, key=self._margin)

    def climb(self) -> None:
        """Section 7: square N, with new base points each time, until a pair has equal values."""
        start, fits = self.work, 0
        for squarings in range(1, MOST_DIGITS.bit_length() + 1):
            digits = min(1 << squarings, MOST_DIGITS)
            if self._level(digits):
                fits = digits
            spent = self.work - start > (
                SHRINK_WORK if self.wrong else UNPROMISED_WORK // self.share
            )
            if self.pair or (spent and not self.promised):
                return
        if self.promised:
            self._climb_above(fits)

    def _climb_above(self, fits: int) -> None:
        """Squaring may have leapt from an N that is too small to one with values past the limit."""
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

    def smaller_pair(self) -> list[Finding]:
        """The findings at both ends of the pair, if there is one."""
        if self.pair:
            self._shrink(self.first_n, self.pair[0].n, self._pair_at, self.work + SHRINK_WORK)
        return list(filter(None, map(self._finding, self.pair or ())))

    def descend(self) -> Instance | None:
        """A small misclassified graph beyond the exhausted range, with a clear margin."""
        missed, n = self.exhausted, self.exhausted + 1
        stop = self.work + EXHAUSTIVE_WORK // self.share
        while self.work < stop and not any(graph.n <= n for graph in self.wrong):
            with suppress(InputError):
                if self._wrong_at(n):
                    break
            missed, n = n, max(_rounded(n * 3 // 2), n + 1)
            if n.bit_length() > 64:
                break
        if not self.wrong:
            return None
        n = self._shrink(missed, min(graph.n for graph in self.wrong), self._wrong_at, None)
        # Where errors begin their margin is slight, so a slightly larger graph is the better one.
        larger = n * 9 // 8
        with suppress(InputError):
            self._wrong_at(_rounded(larger))
        return max((graph for graph in self.wrong if graph.n <= larger), key=self._margin)

    def is_least(self, graph: Instance) -> bool:
        """Whether every graph with a smaller N was seen to be classified correctly."""
        unclear = (other.n for other, found in self.values.enclosures.items() if found is None)
        return bool(graph.n <= min([self.exhausted + 1, *unclear]))

    def failure(self) -> NotFound:
        """What a search without a result has tried. It raises if no graph could be evaluated."""
        if self.refusal and not self.values:
            raise InputError(f"on every graph tried, a value is {self.refusal}")
        larger = [graph.n for graph in self.values if graph.n > self.exhausted]
        if self.wall:
            where = "near the target's wall and elsewhere"
            uncovered = "the target's family says nothing of `total`"
            obstacle = "an activation is not eventually constant" if self.covered else uncovered
            reason = f"{obstacle}, so Theorem 3.2 promises no counterexample"
        else:
            where = "at random"
            reason = "`separate` finds no certificate for the target, so no theorem promises one"
        searched = (
            f"searched on class {self.family.classes[self.family.judged]}: every graph of the "
            f"family{restriction(self.family)} with N ≤ {self.exhausted}, and {len(larger):,} "
            f"larger ones {where}, with N of up to {len(str(max(larger, default=0))):,} digits"
        )
        headline = "no counterexample found; that does not show that the two are equivalent"
        return NotFound(f"{headline}\n  {searched}\n  {reason}", searched)

    def _shrink(self, low: fmpz, high: fmpz, hit: Callable[[fmpz], bool], stop: int | None) -> fmpz:
        """Bisect log N between a miss and a hit, until they are within a sixteenth."""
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

    def _pair_at(self, n: fmpz) -> bool:
        if not self.values.exact:  # Balls cannot show that two values are equal.
            return False
        flips = self._flips(self._lines(n, graphs_each=2))
        self._try([graph for flip in flips for graph in flip])
        equal = [(minus, plus) for minus, plus in flips if self.values[minus] == self.values[plus]]
        if equal:
            self.pair = max(equal, key=lambda pair: self.targets[pair[0]] < 0)
        return bool(equal)

    def _wrong_at(self, n: fmpz) -> bool:
        lines = self._lines(n, graphs_each=8)
        graphs = [graph for flip in self._flips(lines) for graph in flip]
        affordable = self._affordable_lines(graphs_each=8)
        graphs += scattered(self.family, n, affordable * (2 if lines else 8), self._rng)
        if affordable > 1:
            graphs += [line.at(line.above - 1) for line in lines]
            graphs += [graph for line in lines for ends in line.straddles() for graph in ends]
        return bool(self._try(graphs))

    def _lines(self, n: fmpz, graphs_each: int) -> list[Crossing]:
        if self.wall is None:
            return []
        return crossings(self.family, self.wall, n, self._affordable_lines(graphs_each), self._rng)

    def _affordable_lines(self, graphs_each: int) -> int:
        return max(1, min(MOST_LINES, LEVEL_WORK // (graphs_each * self.values.price)))

    def _flips(self, lines: Sequence[Crossing]) -> list[Pair]:
        """On each line, the nearest two graphs about the wall between which the target flips."""
        flips: list[Pair] = []
        waiting = [line.straddles() for line in lines]
        while tried := [(ends, rest) for rest in waiting if (ends := next(rest, None))]:
            self.targets.evaluate(graph for ends, _ in tried for graph in ends)
            waiting = []
            for ends, rest in tried:
                minus, plus = sorted(ends, key=self.targets.__getitem__)
                if self.targets[minus] <= 0 < self.targets[plus]:
                    flips.append((minus, plus))
                else:
                    waiting.append(rest)
        return flips

    def _try(self, graphs: Sequence[Instance]) -> list[Instance]:
        """Those of the graphs that are misclassified. They are also kept in `wrong`."""
        graphs = existing(self.family, graphs)
        self.targets.evaluate(graphs)
        self.values.evaluate(graphs)
        errors = self.errors.among([found for graph in graphs if (found := self._finding(graph))])
        wrong = {error.place.graph: error for error in errors if isinstance(error.place, OnClass)}
        self.wrong |= wrong
        return list(wrong)

    def _finding(self, graph: Instance) -> Finding | None:
        """For a graph that has been tried."""
        value = self.values.enclosures.get(graph, self.values[graph])
        place = OnClass(self.family, graph)
        return None if value is None else Finding(place, value, self.targets[graph])

    def _margin(self, graph: Instance) -> list[fmpq]:
        return sorted((abs(self.values[graph]), abs(self.targets[graph])))


def _rounded(n: fmpz) -> fmpz:
    """N with three significant digits, which is easier on the reader."""
    unit = fmpz(10) ** max(len(str(n)) - 3, 0)
    return n // unit * unit
