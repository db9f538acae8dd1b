"""Signs that are not separated, as ReLU-like activations give: a search by subdivision.

Unlike the method of shadows it may end without an answer.
"""

from collections import deque
from collections.abc import Callable, Iterator
from typing import Any

from flint import fmpq

from certify.algebra.numbers import simplest_between
from certify.algebra.polynomials import RING, Box, Poly, bounds, is_cylindrical, value_at
from certify.families.paper import BOX
from certify.families.theta import Theta
from certify.generate.locality.elimination import Evidence

BOXES_A_QUESTION = 300
BOXES_IN_ALL = 20_000
_ONE = RING.constant(1)


class Subdivision:
    def __init__(self) -> None:
        self.boxes_left = BOXES_IN_ALL

    def decide(
        self, conditions: dict[int, Poly], usable: Callable[[Theta], bool] = lambda theta: True
    ) -> Theta | tuple[list[int], Evidence] | None:
        """A usable point where all the polynomials are positive, or a lemma against their signs."""
        self.boxes_left -= len(conditions)
        for rule in _combinations(conditions):
            return _lemma([rule])
        varying = [v for v in range(3) if any(p.degrees()[v + 1] > 0 for p in conditions.values())]
        queue: deque[tuple[tuple[bool, ...], Box]] = deque([((), BOX)])
        entries: dict[tuple[bool, ...], dict[str, Any]] = {}
        while queue and len(entries) < BOXES_A_QUESTION and self.boxes_left > 0:
            self.boxes_left -= 1
            path, box = queue.popleft()
            failing = (s for s, p in conditions.items() if _fails(p, box, is_cylindrical(p)))
            if sign := next(failing, 0):
                entries[path] = {"rule": "sum", "terms": [[sign, _ONE]]}
                continue
            theta = Theta(*(_inside(*side) for side in box))
            holds = all(value_at(p, theta) > 0 for p in conditions.values())
            if holds and usable(theta):
                return theta
            v = len(path) % 3 if holds else varying[len(path) % len(varying)]
            entries[path] = {"rule": "split", "variable": Theta._fields[v], "at": str(theta[v])}
            for upper, side in ((False, (box[v][0], theta[v])), (True, (theta[v], box[v][1]))):
                queue.append(((*path, upper), (*box[:v], side, *box[v + 1 :])))
        return None if queue else _lemma([entries[path] for path in sorted(entries)])


def _inside(low: fmpq, high: fmpq) -> fmpq:
    third = (high - low) / 3
    return simplest_between(low + third, high - third)


def _fails(p: Poly, box: Box, strict: bool) -> bool:
    """Whether p > 0, or if it is not strict p ≥ 0, is false on all of the box."""
    _, greatest = bounds(p, box)
    return greatest < 0 or (greatest == 0 and strict)


def _combinations(conditions: dict[int, Poly]) -> Iterator[dict[str, Any]]:
    """Sums that close all of Θ, found by dividing one condition by the others."""
    for first, rest in conditions.items():
        terms, strict = [[first, _ONE]], is_cylindrical(rest)
        for sign, p in conditions.items():
            multiplier = -(rest // p)
            least, _ = bounds(multiplier, BOX)
            if sign != first and multiplier and least >= 0:
                rest += multiplier * p
                terms.append([sign, multiplier])
                strict = strict or (least > 0 and is_cylindrical(p))
                if _fails(rest, BOX, strict):
                    yield {"rule": "sum", "terms": terms}


def _lemma(evidence: Evidence) -> tuple[list[int], Evidence]:
    cited = {sign for rule in evidence for sign, _ in rule.get("terms", ())}
    return sorted(cited, key=abs), evidence
