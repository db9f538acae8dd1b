"""Plans for families: trees of classes, on which Lemma 8.1 holds whatever their counts and colours.

Part 0 is the hub O. Part 1 and all below it are the tracks: each of those parts stands for a plus
class and a minus class in either track, which form a group. A colour is a value for each feature.
"""

from collections.abc import Iterator, Sequence
from itertools import combinations, islice, product
from math import prod
from random import Random
from typing import NamedTuple

from certify.algebra.numbers import common_multiple
from certify.algebra.polynomials import ALPHA, RING, U1, U2, ZERO, N, Poly
from certify.families.family import Family, Role
from certify.families.stated import BOX
from certify.generate.separation.wall import put

ONE, T, GROWING = RING.constant(1), 2 * N * ALPHA, ALPHA
"""In a plan the variable GROWING stands for a count t that holds α, by default T."""
Colour = tuple[int, ...]

_TRACK_NAMES = "WUVLMKJHGFEDCB"
_MOST_PARTS, _MOST_PALETTES = 9, 28
_COPIES = (1, 1, 1, 2, 2, 3, 4, 6, 10, 30)
_FACTORS, _POWERS = (1, *_COPIES, 100, 300), (0, 0, 0, 1, 1, 2, 2, 3)
_CHANGES = {"add": 6, "drop": 2, "down": 5, "up": 1, "loop": 1, "grows": 1, "colours": 3}
"""With their odds."""


class Part(NamedTuple):
    parent: int
    colours: tuple[Colour, Colour]
    """On the plus and the minus side. The hub side has the first."""
    down: Poly = ONE
    """The neighbours that a node of the parent has in this class."""
    up: Poly = ONE
    """Those that a node of this class has in the parent."""
    loop: Poly = ZERO
    """Those that it has in its own class."""
    crossed: bool = False
    """In a track: down·(1 + u) on the parent's like side and down·(1 − u) across, both ways."""
    shared: int = 1
    """In a track: the plus side has this multiple of `down`, and the minus side of `up`.

    The sides then differ in degree, but not in returning walks. Only `total` can tell.
    """


Plan = tuple[Part, ...]
"""If no part is crossed, part 1 is crossed with itself, as in the paper."""


def in_tracks(plan: Plan, number: int) -> bool:
    return number == 1 or (number > 1 and in_tracks(plan, plan[number].parent))


def family_of(plan: Plan, t: Poly = T) -> Family:
    """Its classes are O, the sides of part 1, the hub side, and the rest of the tracks."""
    names, roles, colours = ["O"], [Role(0, 0)], [plan[0].colours[0]]
    sizes = [prod((part.up * part.shared for part in plan), start=2 * N)]
    quotient, places = {(0, 0): plan[0].loop}, {(0, 0, 0): 0}
    tracks = [k for k in range(len(plan)) if in_tracks(plan, k)]
    hub_side = [k for k in range(2, len(plan)) if k not in tracks]
    for k in [1, *hub_side, *tracks[1:]]:
        part = plan[k]
        for track, side in product((1, 2), (0, 1)) if k in tracks else [(0, 0)]:
            x, y = places[(part.parent, track, side) if k > 1 else (0, 0, 0)], len(names)
            places[k, track, side] = y
            skew = (part.shared, 1)[side]
            down, up = put(part.down, t) * skew, part.up * part.shared / skew
            name = f"{_TRACK_NAMES[tracks.index(k)]}{track}{'+-'[side]}" if track else None
            names.append(name or f"T{hub_side.index(k) + 1}")
            roles.append(Role(track, y - side, roles[x].weight * skew))
            colours.append(part.colours[side])
            sizes.append(sizes[x] if part.crossed else sizes[x] * down / up)
            quotient |= {(x, y): down, (y, x): up, (y, y): part.loop}
    crossings = [(plan[k].parent, k, plan[k].down) for k in tracks if plan[k].crossed]
    for (a, b, width), track, i, j in product(crossings or [(1, 1, N)], (1, 2), (0, 1), (0, 1)):
        x, y, u = places[a, track, i], places[b, track, j], (U1, U2)[track - 1]
        quotient[x, y] = quotient[y, x] = width * (1 + u if i == j else 1 - u)
    quotient = {pair: count for pair, count in quotient.items() if count}
    # Each class outgrows the counts into it. The paper's N(1 ± u) fit into 2N nodes as they are.
    fitting = [N * (1 + sign * u) for sign in (1, -1) for u in (U1, U2)]
    lacks = (
        d.degrees()[0] - sizes[y].degrees()[0] + (d not in fitting)
        for (_, y), d in quotient.items()
    )
    room = N ** max(0, *lacks)
    return Family(
        classes=tuple(names),
        class_sizes=tuple(size * room for size in sizes),
        quotient=quotient,
        roles=tuple(roles),
        features=tuple(zip(*colours, strict=True)),
        judged=0,
        box=BOX,
        total=all(part.shared == 1 for part in plan),
    )


class Planner:
    """Its colours have that many features, and only the `used` ones, by index, are ever 1.

    With `total`, Lemma 8.1 must hold for sums over all nodes too, so no part is shared.
    """

    def __init__(self, used: Sequence[int], features: int, total: bool) -> None:
        self.used, self.features, self.total, self.rng = used, features, total, Random(0)

    def colour(self, values: Sequence[int]) -> Colour:
        by_index = dict(zip(self.used, values, strict=True))
        return tuple(by_index.get(index, 0) for index in range(1, self.features + 1))

    def stars(self) -> Iterator[Plan]:
        """Hub families, the simplest first: the tracks have two colours, and roots a few leaves."""
        colours = map(self.colour, product((1, 0), repeat=len(self.used)))
        palettes = list(islice(combinations(islice(colours, _MOST_PALETTES), 2), _MOST_PALETTES))
        stars = [(red, leaves - red) for leaves in range(4) for red in range(leaves + 1)]
        for star, (red, blue) in product(stars, palettes):
            leaves = [(1, k, c) for k, c in zip(star, (red, blue), strict=True) if k]
            yield from (
                _hub(hub, red, blue, root, leaves) for hub, root in product((blue, red), repeat=2)
            )
            if len(self.used) > 1:  # Two colours may not be enough.
                size = range(self.rng.randint(0, 3))
                tree = [(self.rng.randint(1, k + 1), self.rng.choice(_COPIES)) for k in size]
                hub, plus, minus, root = (self._colour() for _ in range(4))
                yield _hub(hub, plus, minus, root, [(*branch, self._colour()) for branch in tree])

    def fresh(self) -> Plan:
        """Of one colour, but for the classes between which u chooses."""
        rng, plain = self.rng, (self._colour(),) * 2
        hub, root = Part(0, plain), Part(0, plain, GROWING)
        far = Part(1, (self._colour(), self._colour()), N, crossed=True)
        if not self.total:
            uneven = Part(3, plain, N, shared=rng.choice((3, 4, 10, 10, 100)))
            down, up = rng.choice(_FACTORS) * N * N, rng.choice((1, 1, 2)) * ONE
            leaves = [Part(1, (self._colour(),) * 2, down, up), Part(2, plain, 30 * GROWING)]
            return hub, hub, root, far, uneven, *leaves[: rng.randint(1, 2)]
        if rng.random() < 0.3:  # Far from O, each node is as in a regular graph of that colour.
            return hub, hub, root._replace(loop=N), far, Part(3, plain, N**3, loop=N)
        return hub, hub, root, far

    def changed(self, plan: Plan) -> Plan:
        """One step away, at random."""
        rng, k = self.rng, self.rng.randrange(len(plan))
        part, colours = plan[k], (self._colour(), self._colour())
        match rng.choices(list(_CHANGES), list(_CHANGES.values()))[0]:
            case "add" if len(plan) < _MOST_PARTS:
                return *plan, Part(k, rng.choice([colours, plan[0].colours]), self._count())
            case "drop":
                return without(plan, k)
            case "down" if k:
                scale = N if part.crossed else GROWING if k == 2 and rng.random() < 0.9 else 1
                part = part._replace(down=self._count() * scale)
            case "up" if k and not part.crossed:
                part = part._replace(up=rng.choice([ONE, 2 * ONE, N, N * N]))
            case "colours" if part.shared > 1:
                part = part._replace(shared=rng.choice((2, 3, 4, 10)))
            case "loop":
                part = part._replace(loop=rng.choice([ZERO, self._count()]))
            case "grows" if k > 1 and not in_tracks(plan, k):
                part = part._replace(down=rng.choice(_FACTORS) * GROWING)
            case _:
                part = part._replace(colours=colours)
        return *plan[:k], part, *plan[k + 1 :]

    def _colour(self) -> Colour:
        return self.colour([self.rng.randrange(2) for _ in self.used])

    def _count(self) -> Poly:
        return self.rng.choice(_FACTORS) * N ** self.rng.choice(_POWERS)


def _hub(
    hub: Colour, plus: Colour, minus: Colour, root: Colour, tree: list[tuple[int, int, Colour]]
) -> Plan:
    branches = (Part(parent + 1, (c, c), ONE * copies) for parent, copies, c in tree)
    return Part(0, (hub, hub)), Part(0, (plus, minus)), Part(0, (root, root), GROWING), *branches


def recounted(plan: Plan, k: int, count: Poly) -> Plan | None:
    """With that count in one part, if it grows for every t. N and t are scaled to make it whole."""
    top = count.total_degree()
    if top < 1 or any(c < 0 and (i == top or j) for (i, _, _, j), c in count.terms()):
        return None
    count += count[0, 0, 0, 0].floor() - count[0, 0, 0, 0]
    counts = [count if n == k else part.down for n, part in enumerate(plan)]
    m = common_multiple(c.q for c in count.coeffs())
    scaled = (each.compose(m * N, U1, U2, m * GROWING) for each in counts)
    return tuple(part._replace(down=down) for part, down in zip(plan, scaled, strict=True))


def without(plan: Plan, k: int) -> Plan:
    """The plan itself, if it needs that part."""
    if k < 3 or any(part.parent == k for part in plan):
        return plan
    return tuple(p._replace(parent=p.parent - (p.parent > k)) for p in (*plan[:k], *plan[k + 1 :]))
