"""`certify.separate`: a certificate that no eventually constant expression defines a query.

The simplest families come first: the paper's, then hub families with small stars. Then come those
that are built for the query's own sums, and last the random changes to all of these.

Values at one huge N show where a hub-side value moves with u and changes its sign as t grows. Only
then is a plan walked exactly. Plans that behave in a new way are kept, and changed at random.
"""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain, filterfalse, islice, product, repeat
from random import Random
from typing import NamedTuple

from flint import fmpq, fmpz
from msgspec.structs import replace

from certify.algebra.numbers import simplest_between
from certify.algebra.polynomials import ALPHA, RING, N, Poly, is_cylindrical, value_at
from certify.evaluate.quotient import OnInstances, Units
from certify.families.family import Family, Instance, Theta
from certify.families.paper import PAPER
from certify.families.stated import version_of
from certify.generate.certificate import Certificate
from certify.generate.entries import require_affine_tails
from certify.generate.equivalence.express import QUICK, express
from certify.generate.separation.at_point import (
    CellFinder,
    InductionAtPoint,
    flip_on_wall,
    walls_and_shifts,
)
from certify.generate.separation.fragment import built_plans
from certify.generate.separation.plans import Plan, Planner, T, family_of, recounted, without
from certify.generate.separation.sweep import NoFlip, find_flip
from certify.generate.separation.wall import SeparatingWall, reaching
from certify.inputs import Source, as_expression
from certify.language.activations import Piecewise
from certify.language.expression import Expression, Linear, has_total
from certify.support.errors import InputError, NoClaim
from certify.support.progress import Progress, silent

Found = tuple[Family, SeparatingWall]

SWEEP_WORK = 300_000
"""The budget for one sweep, in estimated microseconds."""
_TRACKS = [(fmpq(k, 103), fmpq(10 * k + 1, 1031)) for k in (47, 3)]
_TRACKS.append((1 - fmpq(1, 3 << 20), 1 - fmpq(2, 3 << 20)))
"""The values of u1 and u2 that are probed."""
_ALPHA = fmpq(59, 107)
_PLAIN, _IMPROVING_WORK = 60, 1_000_000
_POWERS = 4
"""t is probed at N^(1/2), N^(3/2), and so on."""


class _Probe(OnInstances):
    """It keeps the arguments of the activations."""

    def __init__(self, family: Family, instances: list[Instance]) -> None:
        super().__init__(family, instances)
        self.arguments: list[Units[fmpq]] = []

    def activate(self, activation: Piecewise, value: Units[fmpq]) -> Units[fmpq]:
        self.arguments.append(value)
        return super().activate(activation, value)


class _Seen(NamedTuple):
    score: tuple[int, ...]
    plan: Plan


class Explorer:
    def __init__(self, query: Expression) -> None:
        self.query = query
        self.work = self.tried = self.walked = 0
        terms = (term for step in query.steps if isinstance(step, Linear) for term in step.terms)
        self._root = fmpz(1) << 64 + 2 * max((c.height_bits() for c, _ in terms), default=0)
        n = self._root**2
        self._probes = [
            Instance(n, (n * u1).floor(), (n * u2).floor(), self._root * n**power)
            for power in range(_POWERS)
            for u1, u2 in _TRACKS
        ]
        self._kept: dict[object, _Seen] = {}
        self._given: set[str] = set()

    def offspring(self, planner: Planner) -> Iterator[Plan]:
        """Without end, and none twice. Plain plans come first."""
        plain = (planner.fresh() for _ in range(_PLAIN))
        return filter(self._is_new, chain(plain, map(self._changed, repeat(planner))))

    def _changed(self, planner: Planner) -> Plan:
        """A fresh plan or the best of some kept ones, after a few steps."""
        rng = planner.rng
        plan, changes = planner.fresh(), rng.choice((0, 1, 1, 2, 3))
        if self._kept and rng.random() < 0.6:
            rivals = rng.choices(list(self._kept.values()), k=rng.choice((1, 4, 16, 64)))
            plan, changes = max(rivals, key=lambda seen: seen.score).plan, max(changes, 1)
        for _ in range(changes):
            plan = planner.changed(plan)
        for k in range(3, len(plan)) if rng.random() < 0.2 else ():
            if without(plan, k) != plan and not plan[k].crossed and rng.random() < 0.7:
                with suppress(InputError):
                    plan = self._tuned(plan, k, rng)
        return plan

    def _tuned(self, plan: Plan, k: int, rng: Random) -> Plan:
        """With as many nodes in a part as bring some activation's argument to 0, where u is 0."""
        walks = []
        for more in 0, 1:
            changed = *plan[:k], plan[k]._replace(down=plan[k].down + more), *plan[k + 1 :]
            walks.append(self._walk(family_of(changed, N * ALPHA), Theta(*_TRACKS[0], _ALPHA)))
        counts = []
        for (q, _), (after, _) in zip(*(walk.arguments for walk in walks), strict=True):
            if (rate := after - q) and rate.is_constant():
                terms = (q / rate).subs({"u1": 0, "u2": 0}).terms()
                excess = RING.from_dict({(i - j, 0, 0, j): c for (i, _, _, j), c in terms})
                counts.append(plan[k].down - excess + fmpq(rng.randrange(2), 2))
        return rng.choice([*filter(None, (recounted(plan, k, each) for each in counts))] or [plan])

    def _walk(self, family: Family, theta: Theta) -> InductionAtPoint:
        induction = InductionAtPoint(family, theta)
        induction.value(self.query)
        self.work += induction.work
        return induction

    def improved(self, plan: Plan, found: Found, planner: Planner) -> Found:
        """The smallest that some more steps find. They also leave out what is not needed."""
        stop = self.work + _IMPROVING_WORK
        while self.work < stop:
            fewer = [without(plan, k) for k in range(len(plan))]
            for other in filter(self._is_new, [*fewer, planner.changed(plan), planner.fresh()]):
                if (again := self.examine(other)) and _size(again) < _size(found):
                    plan, found = other, again
                    break
        return found

    def _is_new(self, plan: Plan) -> bool:
        self.work += 100
        known = len(self._given)
        self._given.add(str(plan))
        return len(self._given) > known

    def examine(self, plan: Plan) -> Found | None:
        self.tried += 1
        self.work += 60 * len(plan)
        with suppress(InputError):  # A value is past a limit.
            for (power, tracks), judged in self._leads(plan).items():
                self.walked += 1
                t, near = T * N**power, Theta(*_TRACKS[tracks], _ALPHA)
                if found := self._across(family_of(plan, t), judged, near):
                    return found
                if found := self._on_wall(plan, t, near):
                    return found
        return None

    def _leads(self, plan: Plan) -> dict[tuple[int, int], list[int]]:
        """By the power of N in t and by u: the classes whose verdict changes near a wall."""
        family, runs = family_of(plan), len(_TRACKS)
        probe = _Probe(family, self._probes)
        try:
            values = [probe.value(self.query), *probe.arguments[::-1]]
        finally:
            self.work += probe.work // 2
        hub_side = [x for x, role in enumerate(family.roles) if not role.track]
        rows = [
            (depth, by_class[x])
            for depth, value in enumerate(values)
            for by_class in map(probe.by_class, value)
            for x in hub_side
        ]
        verdicts = [[x > 0 for x in row] for _, row in rows[: len(hub_side)]]
        leads, depths, behaviour = {}, [len(values)], set()
        for depth, row in rows:
            signs = tuple(x > 0 for x in row)
            moves = [_moves(row[k : k + runs], self._root) for k in range(0, len(row), runs)]
            behaviour.add((depth, signs[::runs], any(moves)))
            depths += [depth] * any(moves)
            for power, tracks in product(range(_POWERS - 1), range(runs)) if any(moves) else ():
                low, high = power * runs + tracks, (power + 1) * runs + tracks
                if signs[low] != signs[high] and (moves[power] or moves[power + 1]):
                    flipped = zip(hub_side, verdicts, strict=True)
                    leads[power, tracks] = [x for x, row in flipped if row[low] != row[high]]
        both = any(len(set(row)) == 2 for row in verdicts)
        seen = _Seen((-min(depths), bool(leads) + both), plan)
        key = frozenset(behaviour)
        if key not in self._kept or len(plan) <= len(self._kept[key].plan):
            self._kept[key] = seen
        return {lead: each for lead, each in leads.items() if each} or dict([*leads.items()][:1])

    def _across(self, family: Family, classes: Iterable[int], near: Theta) -> Found | None:
        """Bisect α, and sweep if the wall that is met mentions u1 and u2."""
        for judged in classes:
            finder = CellFinder(self.query, replace(family, judged=judged))
            low, high = (near._replace(alpha=fmpq(self._root) ** sign) for sign in (-1, 1))
            below = finder.at(low).accepts
            flips = finder.at(high).accepts != below
            while flips and high.alpha - low.alpha > low.alpha / (1 << 48):
                middle = near._replace(alpha=_between(low.alpha, high.alpha))
                low, high = (middle, high) if finder.at(middle).accepts == below else (low, middle)
            self.work += finder.work
            tops = filterfalse(is_cylindrical, finder.at(low).consulted + finder.at(high).consulted)
            flips &= any(value_at(p, low) * value_at(p, high) <= 0 for p in tops)
            if flips and (found := self.swept(finder.family, high.alpha, SWEEP_WORK, high)):
                return found
        return None

    def swept(
        self, family: Family, alpha: fmpq, work: int | None = None, hint: Theta | None = None
    ) -> Found | None:
        region = replace(family, box=tuple(reaching(alpha)))
        try:
            return family, find_flip(self.query, region, silent, work, hint)
        except NoFlip as failure:
            self.work += failure.work
            return None

    def _on_wall(self, plan: Plan, t: Poly, near: Theta) -> Found | None:
        induction = self._walk(family_of(plan, t), near)
        shifts = {str(pair): pair for pair in walls_and_shifts(induction, t)}
        for alpha, shifted in list(shifts.values())[:6]:
            self.work += 3 * induction.work
            family = family_of(plan, shifted)
            if found := flip_on_wall(self.query, family, alpha, near):
                return replace(family, judged=found[0]), found[1]
        return None


def _size(found: Found) -> tuple[bool, fmpz]:
    """Small graphs have no u near 0 or 1, so a wall there is the worst."""
    (family, wall), n = found, fmpz(100)
    at_wall = Instance(n, n // 2, n // 2, (2 * n * wall.alpha).ceil())
    return not 1 < 10 * wall.u2 < 9, family.graph_size(at_wall)[1]


def _moves(values: list[fmpq], large: fmpz) -> bool:
    """Whether their leading terms differ."""
    spread = max(values) - min(values)
    return bool(spread > large and spread * 2**32 > abs(values[0]))


def _between(low: fmpq, high: fmpq) -> fmpq:
    if high > 4 * low:
        return low * (high / low).floor().isqrt()
    return simplest_between((2 * low + high) / 3, (low + 2 * high) / 3)


WORK, STARS_WORK = 5_000_000, 150_000
"""The budgets for all plans and for the stars, in estimated microseconds."""
ALWAYS_TRIED, MOST_STARS = 4, 64
"""The families with leaves are tried at any cost."""


class NotSeparated(NoClaim):
    """`searched` has a line for the paper's family, and one for the others."""

    def __init__(self, searched: list[str]) -> None:
        lines = [
            "no certificate found",
            *searched,
            "no flip of the verdict was found at a wall that mentions both u1 and u2",
            "the test is sound but not complete, so this shows nothing about the query",
        ]
        super().__init__("\n  ".join(lines))
        self.searched = searched


def separate(source: Source, *, progress: Progress = silent) -> Certificate:
    """Find a family, a box and a wall that meet the criterion, or raise NoClaim."""
    query = as_expression(source)
    return separation_certificate(query, *find_separation(query, progress))


def separation_certificate(query: Expression, family: Family, wall: SeparatingWall) -> Certificate:
    positive, other = wall.values
    on_wall = wall.solved is not None
    body = {
        "wall": str(wall.polynomial),
        "low": [str(low) for low, _ in wall.box],
        "high": [str(high) for _, high in wall.box],
        "positive": str(positive),
        **({"solved": "alpha", "zero": str(other)} if on_wall else {"negative": str(other)}),
    }
    return Certificate.about("separation", query, body, family=family, version=3 if on_wall else 1)


def find_separation(
    query: Expression, progress: Progress = silent, features: int = 1, thorough: bool = True
) -> Found:
    """A family with at least these features, and a wall on it.

    The family may cover only rivals without `total` (`Family.total`). That is a last resort, and
    only for a query that has no `total` itself. Unless the search is `thorough`, it only tries what
    takes a fraction of a second.
    """
    query.provenance.require_threshold()
    if query.eventually_constant:
        raise NoClaim(
            "no certificate found, and none exists: every activation is eventually constant, "
            "so the query is expressible, by the input itself"
        )
    require_affine_tails(query)
    features, searched = max([features, *query.features]), list[str]()
    explorer, total = Explorer(query), any(map(has_total, query.steps))
    if features == 1:
        try:
            return PAPER, find_flip(query, PAPER, progress, None if thorough else SWEEP_WORK)
        except NoFlip as failure:
            searched.append(f"on the paper's family: {failure}")
    by_chance = _by_chance(explorer, features, total) if thorough else ()
    for found in chain(_on_stars(explorer, features), _on_built(explorer, features), by_chance):
        if found:
            return found
        progress("families", min(explorer.work, WORK), WORK)
    if explorer.tried:
        searched.append(
            f"on other families: tried {explorer.tried:,}; on {explorer.walked:,} a value moved"
            " with u1 or u2 and changed its sign, and these were searched for a wall"
        )
    raise NotSeparated(searched)


def _on_stars(explorer: Explorer, features: int) -> Iterator[Found | None]:
    """One that needs more than 2Nα roots is no hub family, and waits for the others."""
    waiting = None
    for plan in islice(Planner(explorer.query.features, features, True).stars(), MOST_STARS):
        if explorer.tried < ALWAYS_TRIED or explorer.work < STARS_WORK:
            found = explorer.examine(plan)
            yield found if found and version_of(found[0]) < 3 else None
            waiting = waiting or found
    yield waiting


def _on_built(explorer: Explorer, features: int) -> Iterator[Found | None]:
    """With its roots alone, a built family is a hub family, and that often does."""
    for plan, t in built_plans(explorer.query, features):
        yield explorer.examine(tuple(part for part in plan if part.parent != 1))
        yield explorer.swept(family_of(plan, t), fmpq(2)) or explorer.examine(plan)


def _by_chance(explorer: Explorer, features: int, total: bool) -> Iterator[Found | None]:
    """Without a feature, only a shared part tells a track's two sides apart."""
    with suppress(NoClaim):
        express(explorer.query, QUICK)
        return  # Then no family has a wall.
    used = explorer.query.features
    for with_total in [True] * bool(used) + [False] * (not total):
        stop = WORK // 2 if with_total and not total else WORK
        planner = Planner(used, features, with_total)
        for plan in explorer.offspring(planner):
            if explorer.work > stop:
                break
            yield (found := explorer.examine(plan)) and explorer.improved(plan, found, planner)
