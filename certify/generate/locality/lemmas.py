"""Sign lemmas as in docs/format.md, but with the generator's own numbers for the signs."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import pairwise
from math import inf
from typing import NamedTuple

from flint import fmpq

from certify.algebra.numbers import simple_middle, simplest_between
from certify.algebra.polynomials import Poly
from certify.algebra.roots import Intervals, Line

Factor = tuple[int, ...]
"""One sign, or a lower and an upper bound on u. Θ's edge stands as 0."""


class Split(NamedTuple):
    variable: str
    at: fmpq


class Product(NamedTuple):
    factors: Sequence[Factor]
    identity: tuple[Poly, Poly] | None = None
    """h and r, where the product is h²·r."""


class Sum(NamedTuple):
    terms: list[tuple[int, Poly]]
    """Signs, each with its multiplier."""


Rule = Split | Product | Sum


class Lemma(NamedTuple):
    """The signs hold together nowhere in Θ. The evidence is a tree in prefix order."""

    signs: list[int]
    evidence: list[Rule]


class TooManyPieces(Exception):
    """A polynomial that touches zero may need pieces without end."""


class _Gap(NamedTuple):
    """Between two keys, the factor does not hold."""

    start: int
    end: int
    factor: Factor


def covering(
    line: Line,
    variable: str,
    gaps: Mapping[Factor, Intervals],
    close: Callable[[Sequence[Factor], fmpq, fmpq], Rule | None],
    most_pieces: float = inf,
) -> Lemma:
    """Against a few of the factors, whose gaps together cover the variable's range.

    Each piece of the range is split off from the rest, and is so short that `close` has a rule
    for it: by one factor, or by two whose gaps meet.
    """
    every = [_Gap(*ends, factor) for factor, intervals in gaps.items() for ends in intervals]
    chain: list[_Gap] = []
    reached = line.low
    while reached < line.high:
        chain.append(max((gap for gap in every if gap.start <= reached), key=lambda gap: gap.end))
        reached = chain[-1].end
    evidence: list[Rule] = []
    start = line.ends[0]
    for factors, end in _stretches(line, chain):
        candidates: list[Sequence[Factor]] = [*pairwise(factors), *([x] for x in factors)]
        ends, pieces = [end], 1
        while ends:
            if rule := next(filter(None, (close(c, start, ends[-1]) for c in candidates)), None):
                start = ends.pop()
                evidence += [Split(variable, start), rule]
            elif (pieces := pieces + 1) > most_pieces:
                raise TooManyPieces
            else:
                ends.append(simple_middle(start, ends[-1]))
    del evidence[-2]  # The last piece is all that is left.
    return Lemma(sorted({sign for gap in chain for sign in gap.factor if sign}, key=abs), evidence)


def _stretches(line: Line, chain: list[_Gap]) -> Iterator[tuple[list[Factor], fmpq]]:
    """The factors up to each cut. Gaps are cut apart, unless they share one irrational point."""
    factors = [chain[0].factor]
    for left, right in pairwise(chain):
        cut = line.rational.get(left.end)
        if right.start < left.end:
            cut = simplest_between(line.above(right.start), line.below(left.end))
        if cut:
            yield factors, cut
            factors = []
        factors.append(right.factor)
    yield factors, line.ends[1]
