"""`certify.separate`: a certificate that no eventually constant expression defines a query.

After the paper's family, hub families are tried, the simplest first. A colour is a value for each
feature. The tracks have two colours, red on their plus sides and blue on the others. A good tree is
one whose root makes the query's summand negative, so the roots get leaves of the two colours in
many proportions. Values at one huge N then say where to sweep.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import combinations, count, islice, product
from random import Random

from flint import fmpq, fmpz
from msgspec import Struct
from msgspec.structs import replace

from certify.evaluate.instances import OnInstances
from certify.families.family import Family, Instance
from certify.families.hub import Branch, hub_family
from certify.families.paper import PAPER
from certify.generate.certificate import Certificate
from certify.generate.entries import require_affine_tails
from certify.generate.separation.sweep import NoFlip, find_flip
from certify.generate.separation.wall import FARTHEST, Flip
from certify.inputs import Source, as_expression
from certify.language.expression import Expression
from certify.support.errors import InputError, NoClaim
from certify.support.progress import Progress, silent

WORK, SWEEP_WORK = 2_000_000, 400_000
"""The budgets for all families and for one, in estimated microseconds."""
ALWAYS_TRIED, MOST_FAMILIES = 4, 2_000
"""The families with leaves are tried at any cost."""

_N = fmpz(3) << 160
_NEAR_0 = fmpq(1, 3 << 24)
_TRACKS = [(_NEAR_0, 2 * _NEAR_0), (fmpq(47, 103), fmpq(53, 101)), (1 - _NEAR_0, 1 - 2 * _NEAR_0)]
_REACHES = (FARTHEST, FARTHEST**2, FARTHEST**5)
"""How far a sweep may go in α."""
_ALPHAS = (_NEAR_0**2, fmpq(59, 107), *(reach * fmpq(112, 113) for reach in _REACHES))
_PROBES = [
    Instance(_N, (_N * u1).floor(), (_N * u2).floor(), (2 * _N * alpha).floor())
    for alpha in _ALPHAS
    for u1, u2 in _TRACKS
]
Colour = tuple[int, ...]
_STARS = [
    *((red, leaves - red) for leaves in range(4) for red in range(leaves + 1)),
    *(star for many in (6, 16, 100) for star in ((many, 0), (0, many), (many, many))),
    *((red, blue) for red in range(1, 7) for blue in range(1, 7) if red + blue > 3),
]
"""The numbers of red and of blue leaves at a root."""
_MOST_PALETTES = 28
"""All pairs of colours, for up to three features."""
_COPIES = (1, 1, 1, 2, 2, 3, 4, 6, 10, 30)


class NotSeparated(NoClaim):
    """`searched` has a line for the paper's family, and one for the hub families."""

    def __init__(self, searched: list[str]) -> None:
        lines = [
            "no certificate found",
            *searched,
            "no flip of the verdict was found across a wall that mentions both u1 and u2",
            "the test is sound but not complete, so this shows nothing about the query",
        ]
        super().__init__("\n  ".join(lines))
        self.searched = searched


class _Body(Struct, frozen=True):
    wall: str
    low: list[str]
    high: list[str]
    positive: str
    negative: str


def separate(source: Source, *, progress: Progress = silent) -> Certificate:
    """Find a family, a box and a wall that meet the criterion, or raise NoClaim."""
    query = as_expression(source)
    return separation_certificate(query, *find_separation(query, progress))


def separation_certificate(query: Expression, family: Family, flip: Flip) -> Certificate:
    wall, positive, negative = flip
    body = _Body(
        wall=str(wall.polynomial),
        low=[str(low) for low, _ in wall.box],
        high=[str(high) for _, high in wall.box],
        positive=str(positive),
        negative=str(negative),
    )
    return Certificate.about("separation", query, body, family=family)


def find_separation(
    query: Expression, progress: Progress = silent, features: int = 1
) -> tuple[Family, Flip]:
    """On the paper's family if that will do, else on a hub family, with at least these features."""
    query.provenance.require_threshold()
    if query.eventually_constant:
        raise NoClaim(
            "no certificate found, and none exists: every activation is eventually constant, "
            "so the query is expressible, by the input itself"
        )
    require_affine_tails(query)
    features, searched = max([features, *query.features]), []
    if features == 1:
        try:
            return PAPER, find_flip(query, PAPER, progress)
        except NoFlip as failure:
            searched.append(f"on the paper's family: {failure}")
    if query.features:  # Without a feature, nothing tells a track's two sides apart.
        try:
            return find_on_hubs(query, features, progress)
        except NoClaim as failure:
            searched.append(str(failure))
    raise NotSeparated(searched)


def find_on_hubs(query: Expression, features: int, progress: Progress) -> tuple[Family, Flip]:
    """A hub family with that many features, and a flip on it. Raises NoClaim if it finds none."""
    work = tried = swept = 0
    for family in islice(hub_families(query.features, features), MOST_FAMILIES):
        if tried >= ALWAYS_TRIED and work > WORK:
            break
        tried += 1
        progress("hub families", min(work, WORK), WORK)
        algebra, promising = OnInstances(family, _PROBES), list[tuple[int, fmpq]]()
        with suppress(InputError):  # A value at this N is past a limit.
            promising = list(_promising(query, algebra))
        work += algebra.work
        for judged, reach in promising:
            swept += 1
            found = replace(family, judged=judged)
            region = replace(found, box=(*family.box[:2], (fmpq(0), reach)))
            try:
                return found, find_flip(query, region, silent, SWEEP_WORK)
            except NoFlip as failure:
                work += failure.work
    raise NoClaim(
        f"on hub families: tried {tried:,}; of their classes, {swept:,} had both verdicts while a"
        " step grew with u1 or u2, and were searched for a wall"
    )


def _promising(query: Expression, algebra: OnInstances) -> Iterator[tuple[int, fmpq]]:
    """The hub-side classes that get both verdicts, with the reach in α within which they do.

    Unless some step moves much with u on one of them, all behave as they would without ReLU.
    """
    hub_side = [x for x, role in enumerate(algebra.family.roles) if not role.track]
    moving: set[int] = set()
    for value in algebra.walk(query):
        for by_class in map(algebra.by_class, value):
            moving.update(x for x in hub_side if _moves_with_u(by_class[x]))
    for judged in sorted(hub_side, key=lambda x: x not in moving) if moving else ():
        for reach in _REACHES:
            within = len(_TRACKS) * sum(alpha < reach for alpha in _ALPHAS)
            if len({x > 0 for x in by_class[judged][:within]}) == 2:
                yield judged, reach
                break


def _moves_with_u(values: list[fmpq]) -> bool:
    """Each run of as many probes as there are in _TRACKS has one α."""
    first, *others = (values[start :: len(_TRACKS)] for start in range(len(_TRACKS)))
    far = _N.isqrt()
    return any(abs(x - y) > far for other in others for x, y in zip(first, other, strict=True))


def hub_families(used: Sequence[int], features: int) -> Iterator[Family]:
    """Without end. Each has that many features; only the `used` ones, by index, are ever 1."""
    rng = Random(0)
    colours = (_colour(values, used, features) for values in product((1, 0), repeat=len(used)))
    palettes = list(islice(combinations(islice(colours, _MOST_PALETTES), 2), _MOST_PALETTES))
    for reds, blues in _STARS:
        for red, blue in palettes:
            for hub, root in product((blue, red), repeat=2):
                leaves = [(copies, c) for copies, c in ((reds, red), (blues, blue)) if copies]
                branches = [Branch(1, copies) for copies, _ in leaves]
                yield _family(branches, [hub, red, blue, red, blue, root, *(c for _, c in leaves)])
            if len(used) > 1:  # Two colours may not be enough.
                yield _random_family(rng, used, features)
    for _ in count():
        yield _random_family(rng, used, features)


def _random_family(rng: Random, used: Sequence[int], features: int) -> Family:
    size = rng.randint(0, 3)
    branches = [Branch(rng.randint(1, k), rng.choice(_COPIES)) for k in range(1, size + 1)]
    hub, plus, minus, *tree = (
        _colour([rng.randrange(2) for _ in used], used, features) for _ in range(4 + size)
    )
    return _family(branches, [hub, plus, minus, plus, minus, *tree])


def _colour(values: Sequence[int], used: Sequence[int], features: int) -> Colour:
    by_index = dict(zip(used, values, strict=True))
    return tuple(by_index.get(index, 0) for index in range(1, features + 1))


def _family(branches: Sequence[Branch], colours: Sequence[Colour]) -> Family:
    return hub_family(branches, zip(*colours, strict=True))
