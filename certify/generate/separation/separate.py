"""`certify.separate`: a certificate that no eventually constant expression defines a query.

The simplest families come first: the paper's, then hub families with small stars. Then come those
that are built for the query's own sums, and last the random changes to all of these.
"""

from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, islice

from flint import fmpq

from certify.families.family import Family
from certify.families.paper import PAPER
from certify.families.stated import version_of
from certify.generate.certificate import Certificate
from certify.generate.entries import require_affine_tails
from certify.generate.equivalence.express import QUICK, express
from certify.generate.separation.explore import SWEEP_WORK, Explorer, Found
from certify.generate.separation.fragment import built_plans
from certify.generate.separation.plans import Planner, family_of
from certify.generate.separation.sweep import NoFlip, find_flip
from certify.generate.separation.wall import SeparatingWall
from certify.inputs import Source, as_expression
from certify.language.expression import Expression, has_total
from certify.support.errors import NoClaim
from certify.support.progress import Progress, silent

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
    return separation_certificate(query, *find_separation(query, progress, total=False))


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
    query: Expression,
    progress: Progress = silent,
    features: int = 1,
    total: bool = True,
    thorough: bool = True,
) -> Found:
    """A family with at least these features, and a wall on it.

    Unless `total` is asked for, the family may cover only rivals without it (`Family.total`). That
    is a last resort, and only for a query that has no `total` itself. Unless it is
    `thorough`, it only tries what takes a fraction of a second.
    """
    query.provenance.require_threshold()
    if query.eventually_constant:
        raise NoClaim(
            "no certificate found, and none exists: every activation is eventually constant, "
            "so the query is expressible, by the input itself"
        )
    require_affine_tails(query)
    features, searched = max([features, *query.features]), list[str]()
    explorer, total = Explorer(query), total or any(map(has_total, query.steps))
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
