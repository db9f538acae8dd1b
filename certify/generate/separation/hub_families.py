"""The hub families to try for a query, the simplest first.

A colour is a value for each feature. The tracks have two colours, red on their plus sides and blue
on the others. A good tree is one whose root makes the query's summand negative, so the roots get
leaves of the two colours in many proportions.
"""

from collections.abc import Iterator, Sequence
from itertools import combinations, count, islice, product
from random import Random

from certify.families.family import Branch, Family
from certify.families.hub import hub_family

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
