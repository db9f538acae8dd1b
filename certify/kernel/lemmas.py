"""Sign lemmas: a few signs that hold together nowhere in Θ, with the evidence for it."""

from math import gcd, prod
from typing import Literal

from flint import fmpq, fmpq_poly

from .bounds import enclosure, nowhere_positive
from .budget import poly_height, size, spend
from .errors import Rejected, at
from .family import HIGH, LOW, RING, ZERO, Point, Poly
from .reader import Record, number, polynomial
from .solver import SignClaim
from .walls import Walls

Alternatives = list[list[tuple[fmpq_poly, bool]]]
"""For z3: each factor is positive, unless the side condition of an even power fails."""


class Split(Record, frozen=True, tag_field="rule", tag="split"):
    variable: Literal["u1", "u2", "alpha"]
    at: str


class Product(Record, frozen=True, tag_field="rule", tag="product"):
    factors: list[tuple[int | None, ...]]
    identity: tuple[str, str] | None = None


class Sum(Record, frozen=True, tag_field="rule", tag="sum"):
    terms: list[tuple[int, str]]


class Lemma(Record, frozen=True):
    signs: list[int]
    evidence: list[Split | Product | Sum]


def _require(condition: object, failure: str) -> None:
    if not condition:
        raise Rejected("lemma", failure)


def _in_alpha(p: Poly) -> fmpq_poly:
    _require(max(p.degrees()[:3]) <= 0, "a polynomial in α alone is due")
    result = fmpq_poly([])
    for monomial, c in p.terms():
        result[int(monomial[3])] = c
    return result


class Evidence:
    """The rules of evidence. Each closes a box, or raises."""

    def __init__(self, walls: Walls) -> None:
        self.walls = walls
        self._bounds: dict[int, tuple[int, bool, int, fmpq_poly]] = {}

    def check(self, lemma: Lemma) -> SignClaim:
        signs = set(lemma.signs)
        _require(signs and all(s in self.walls.oriented for s in signs), "a sign is not listed")
        _require(len(set(map(abs, signs))) == len(lemma.signs), "a polynomial is cited twice")
        boxes = [(LOW, HIGH)]
        without_u: Alternatives = []
        for entry in lemma.evidence:
            with at(rule=type(entry).__name__.lower()):
                _require(boxes, "evidence is left over")
                low, high = boxes.pop()
                if isinstance(entry, Split):
                    v, cut = RING.names().index(entry.variable), number(entry.at)
                    _require(low[v] < cut < high[v], "the cut is outside the box")
                    boxes.append(((*low[:v], cut, *low[v + 1 :]), high))
                    boxes.append((low, (*high[:v], cut, *high[v + 1 :])))
                elif isinstance(entry, Product):
                    without_u += self._product(entry, signs, low[3], high[3])
                else:
                    self._sum(entry, signs, low, high)
        _require(not boxes, "the evidence leaves a box open")
        stated = [[(self.walls.oriented[s], self.walls.is_member(s))] for s in lemma.signs]
        # The factors alone exclude only the boxes that products close.
        return SignClaim(stated, [] if Sum in map(type, lemma.evidence) else without_u)

    def _product(self, rule: Product, signs: set[int], a: fmpq, b: fmpq) -> Alternatives:
        """Factors that the signs make positive cannot have a product that is ≤ 0."""
        _require(len(rule.factors) in (1, 2), "a product has one or two factors")
        factors: list[fmpq_poly] = []
        used: Alternatives = []
        for cited in rule.factors:
            given = [sign for sign in cited if sign is not None]
            _require(given and len(cited) <= 2, "a factor cites one or two signs")
            _require(all(s in signs for s in given), "a factor cites a sign outside the lemma")
            _require(all(map(self.walls.is_member, given)), "a factor cites a weak sign")
            if len(cited) == 1:
                factor, unless = _in_alpha(self.walls.oriented[given[0]]), list[fmpq_poly]()
            else:
                factor, unless = self._without_u(*cited)
            _require(all(nowhere_positive(p, a, b) for p in unless), "an even power needs p ≥ 0")
            factors.append(factor)
            used.append([(p, True) for p in (factor, *unless)])
        rest = prod(factors[1:], start=factors[0])
        if rule.identity:
            root, stated = (_in_alpha(polynomial(text)) for text in rule.identity)
            spend(len(root) + len(stated), poly_height(root) + poly_height(stated))
            _require(rest == root * root * stated, "the identity is false")
            rest = stated
        _require(nowhere_positive(rest, a, b), f"the bound fails for {a} ≤ α ≤ {b}")
        return used

    def _without_u(self, lower: int | None, upper: int | None) -> tuple[fmpq_poly, list[fmpq_poly]]:
        """From u^j > p and u^k < q: a polynomial that is positive, unless a listed one is."""
        u, is_lower, j, p = self._bound(lower) if lower else (0, True, 1, fmpq_poly([LOW[1]]))
        v, is_also, k, q = self._bound(upper) if upper else (0, False, 1, fmpq_poly([HIGH[1]]))
        _require(is_lower and not is_also, "a lower and then an upper bound are due")
        _require(u == v or not u * v, "the bounds are on different tracks")
        j, k = j // gcd(j, k), k // gcd(j, k)
        for base, n in ((p, k), (q, j)):
            spend(base.degree() * n + 1, poly_height(base) * n)
        return q**j - p**k, [-p] if k % 2 == 0 else []

    def _bound(self, sign: int) -> tuple[int, bool, int, fmpq_poly]:
        """A sign read as u_i^j > p or u_i^j < p: i, whether it is the former, j and p."""
        if sign not in self._bounds:
            whole = self.walls.oriented[sign]
            with_u = [(m, c) for m, c in whole.terms() if m[1] or m[2]]
            _require(len(with_u) == 1 and with_u[0][0][3] == 0, "a sign is not c·u^j + p(α)")
            monomial, c = with_u[0]
            i = 1 if monomial[1] else 2
            rest = _in_alpha(RING.from_dict({monomial: 1}) - whole / c)
            self._bounds[sign] = i, c > 0, int(monomial[i]), rest
        return self._bounds[sign]

    def _sum(self, rule: Sum, signs: set[int], low: Point, high: Point) -> None:
        """Terms that the signs make ≥ 0 have no sum < 0; if one is > 0, no sum ≤ 0."""
        total, strict = ZERO, False
        for sign, text in rule.terms:
            multiplier = polynomial(text)
            _require(sign in signs, "a term cites a sign outside the lemma")
            _require(multiplier.degrees()[0] <= 0, "a multiplier mentions N")
            least, _ = enclosure(multiplier, low, high)
            _require(least >= 0, "a multiplier may be negative")
            terms, bits = size((total, multiplier, self.walls.oriented[sign]))
            spend(terms * (len(multiplier) + 1), 2 * bits)
            total += multiplier * self.walls.oriented[sign]
            strict = strict or (least > 0 and self.walls.is_member(sign))
        _, greatest = enclosure(total, low, high)
        _require(greatest < 0 or (greatest == 0 and strict), "the bound on the sum fails")
