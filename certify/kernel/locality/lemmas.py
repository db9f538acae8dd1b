"""Sign lemmas: a few signs that hold together nowhere in Θ, with the evidence for it."""

from math import gcd, prod
from typing import NamedTuple, assert_never

from flint import fmpq, fmpq_poly

from ..core.errors import Rejected, at
from ..core.family import HIGH, LOW, RING, U_HIGH, U_LOW, ZERO, Point, Poly
from ..core.reader import number
from ..induction.arithmetic import add_product, power, times_square
from ..induction.bounds import enclosure, nowhere_positive
from ..induction.polynomials import mentions_n, polynomial
from .cells import Walls
from .records import Lemma, Product, Split, Sum


class Bound(NamedTuple):
    """u^exponent > limit(α) if it is a lower bound, and else u^exponent < limit(α)."""

    track: int | None
    is_lower: bool
    exponent: int
    limit: fmpq_poly


LOWER_EDGE = Bound(None, True, 1, fmpq_poly([U_LOW]))
UPPER_EDGE = Bound(None, False, 1, fmpq_poly([U_HIGH]))


def _require(condition: object, failure: str) -> None:
    if not condition:
        raise Rejected("lemma", failure)


class LemmaChecker:
    def __init__(self, walls: Walls) -> None:
        self.walls = walls
        self._bounds: dict[int, Bound] = {}

    def check(self, lemma: Lemma) -> None:
        """The evidence splits Θ's closure into boxes, and shows in each that the signs clash."""
        signs = set(lemma.signs)
        _require(signs and signs <= self.walls.oriented.keys(), "a sign is not listed")
        _require(len(set(map(abs, signs))) == len(lemma.signs), "a polynomial is cited twice")
        boxes = [(LOW, HIGH)]
        for entry in lemma.evidence:
            with at(rule=type(entry).__name__.lower()):
                _require(boxes, "evidence is left over")
                low, high = boxes.pop()
                match entry:
                    case Split():
                        v, cut = RING.names().index(entry.variable), number(entry.at)
                        _require(low[v] < cut < high[v], "the cut is outside the box")
                        boxes.append(((*low[:v], cut, *low[v + 1 :]), high))
                        boxes.append((low, (*high[:v], cut, *high[v + 1 :])))
                    case Product():
                        self._check_product(entry, signs, low[3], high[3])
                    case Sum():
                        self._check_sum(entry, signs, low, high)
                    case _:
                        assert_never(entry)
        _require(not boxes, "the evidence leaves a box open")

    def _check_sum(self, rule: Sum, signs: set[int], low: Point, high: Point) -> None:
        """Terms that the signs make ≥ 0 have no sum < 0; if one is > 0, no sum ≤ 0."""
        total, strict = ZERO, False
        for sign, text in rule.terms:
            multiplier = polynomial(text)
            _require(sign in signs, "a term cites a sign outside the lemma")
            _require(not mentions_n(multiplier), "a multiplier mentions N")
            least, _ = enclosure(multiplier, low, high)
            _require(least >= 0, "a multiplier may be negative")
            total = add_product(total, multiplier, self.walls.oriented[sign])
            strict = strict or (least > 0 and self.walls.is_member(sign))
        _, greatest = enclosure(total, low, high)
        _require(greatest < 0 or (greatest == 0 and strict), "the bound on the sum fails")

    def _check_product(self, rule: Product, signs: set[int], a: fmpq, b: fmpq) -> None:
        """Factors that the signs make positive cannot have a product that is ≤ 0 for a ≤ α ≤ b."""
        _require(len(rule.factors) in (1, 2), "a product has one or two factors")
        factors = []
        for cited in rule.factors:
            given = [sign for sign in cited if sign is not None]
            _require(given and len(cited) <= 2, "a factor cites one or two signs")
            _require(signs.issuperset(given), "a factor cites a sign outside the lemma")
            _require(all(map(self.walls.is_member, given)), "a factor cites a weak sign")
            factor, *excuses = self.positive_factor(cited)
            _require(all(nowhere_positive(p, a, b) for p in excuses), "an even power needs p ≥ 0")
            factors.append(factor)
        product = prod(factors[1:], start=factors[0])
        if rule.identity:
            root, rest = (_in_alpha(polynomial(text)) for text in rule.identity)
            _require(product == times_square(rest, root), "the identity is false")
            product = rest
        _require(nowhere_positive(product, a, b), f"the bound fails for {a} ≤ α ≤ {b}")

    def positive_factor(self, cited: tuple[int | None, ...]) -> list[fmpq_poly]:
        """Polynomials in α. Where the cited signs hold, the first is positive unless another is."""
        if len(cited) == 1 and cited[0]:
            return [_in_alpha(self.walls.oriented[cited[0]])]
        lower = self._bound(cited[0]) if cited[0] else LOWER_EDGE
        upper = self._bound(cited[1]) if cited[1] else UPPER_EDGE
        _require(lower.is_lower and not upper.is_lower, "a lower and then an upper bound are due")
        _require({lower.track, upper.track} != {1, 2}, "the bounds are on different tracks")
        # With u > 0: u^j > p and u^k < q give p^k < u^(jk) < q^j, if k is odd or p ≥ 0.
        common = gcd(lower.exponent, upper.exponent)
        j, k = lower.exponent // common, upper.exponent // common
        factor = power(upper.limit, j) - power(lower.limit, k)
        return [factor] if k % 2 else [factor, -lower.limit]

    def _bound(self, sign: int) -> Bound:
        if sign not in self._bounds:
            self._bounds[sign] = _as_bound(self.walls.oriented[sign])
        return self._bounds[sign]


def _as_bound(positive: Poly) -> Bound:
    with_u = [(monomial, c) for monomial, c in positive.terms() if monomial[1] or monomial[2]]
    _require(len(with_u) == 1 and with_u[0][0][3] == 0, "a sign is not c·u^j + p(α)")
    monomial, c = with_u[0]
    track = 1 if monomial[1] else 2
    limit = _in_alpha(RING.from_dict({monomial: 1}) - positive / c)
    return Bound(track, c > 0, int(monomial[track]), limit)


def _in_alpha(p: Poly) -> fmpq_poly:
    _require(max(p.degrees()[:3]) <= 0, "a polynomial in α alone is due")
    result = fmpq_poly([])
    for monomial, c in p.terms():
        result[int(monomial[3])] = c
    return result
