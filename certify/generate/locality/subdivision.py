"""Signs that are not separated, as ReLU-like activations give: a search by subdivision.

Unlike the elimination of u it may end without an answer.
"""

from collections import deque
from collections.abc import Callable

from flint import fmpq

from certify.algebra.numbers import simplest_between
from certify.algebra.polynomials import RING, Box, Poly, bounds, is_cylindrical, value_at
from certify.families.paper import BOX
from certify.families.theta import Theta
from certify.generate.locality.evidence import Lemma, Rule, Split, Sum

BOXES_A_QUESTION = 300
BOXES_IN_ALL = 20_000
_ONE = RING.constant(1)

Conditions = dict[int, Poly]
"""Signs, each with the polynomial that it calls positive."""
_Path = tuple[bool, ...]
"""For each split on the way to a box, whether the upper half was taken."""


class Subdivision:
    def __init__(self) -> None:
        self.boxes_left = BOXES_IN_ALL

    def decide(
        self, conditions: Conditions, usable: Callable[[Theta], bool] = lambda theta: True
    ) -> Theta | Lemma | None:
        """A usable point where all the polynomials are positive, or a lemma against their signs."""
        self.boxes_left -= len(conditions)
        if closing := _sum_that_closes_theta(conditions):
            return _lemma([closing])
        varying = [v for v in range(3) if any(p.degrees()[v + 1] > 0 for p in conditions.values())]
        queue: deque[tuple[_Path, Box]] = deque([((), BOX)])
        rules: dict[_Path, Rule] = {}
        while queue and len(rules) < BOXES_A_QUESTION and self.boxes_left > 0:
            self.boxes_left -= 1
            path, box = queue.popleft()
            failing = (s for s, p in conditions.items() if _fails(p, box, is_cylindrical(p)))
            if sign := next(failing, 0):
                rules[path] = Sum([(sign, _ONE)])
                continue
            theta = Theta(*(_inside(*side) for side in box))
            holds = all(value_at(p, theta) > 0 for p in conditions.values())
            if holds and usable(theta):
                return theta
            # An unusable point may be on a wall in any variable, also one that is not varying.
            v = len(path) % 3 if holds else varying[len(path) % len(varying)]
            rules[path] = Split(Theta._fields[v], theta[v])
            for upper, side in ((False, (box[v][0], theta[v])), (True, (theta[v], box[v][1]))):
                queue.append(((*path, upper), (*box[:v], side, *box[v + 1 :])))
        return None if queue else _lemma([rules[path] for path in sorted(rules)])


def _inside(low: fmpq, high: fmpq) -> fmpq:
    third = (high - low) / 3
    return simplest_between(low + third, high - third)


def _fails(p: Poly, box: Box, strict: bool) -> bool:
    """Whether p > 0, or if it is not strict p ≥ 0, is false on all of the box."""
    _, greatest = bounds(p, box)
    return greatest < 0 or (greatest == 0 and strict)


def _sum_that_closes_theta(conditions: Conditions) -> Sum | None:
    """Looked for by dividing one condition by the others."""
    for first, rest in conditions.items():
        terms, strict = [(first, _ONE)], is_cylindrical(rest)
        for sign, p in conditions.items():
            multiplier = -(rest // p)
            if sign == first or not multiplier:
                continue
            least, _ = bounds(multiplier, BOX)
            if least >= 0:
                rest += multiplier * p
                terms.append((sign, multiplier))
                strict = strict or (least > 0 and is_cylindrical(p))
                if _fails(rest, BOX, strict):
                    return Sum(terms)
    return None


def _lemma(evidence: list[Rule]) -> Lemma:
    cited = {sign for rule in evidence if isinstance(rule, Sum) for sign, _ in rule.terms}
    return Lemma(sorted(cited, key=abs), evidence)
