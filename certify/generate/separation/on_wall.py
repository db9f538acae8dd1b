"""A verdict that differs on a wall, as that of an equality or a band does.

On the wall the leading terms cancel, and those left must meet the band. So t is shifted until they
put an activation's argument at one of its breakpoints.
"""

from collections.abc import Iterator
from functools import partial

from flint import fmpq

from certify.algebra.polynomials import ALPHA, RING, Poly, is_cylindrical, leading, value_at
from certify.algebra.roots import on_a_fine_enough_grid
from certify.families.family import Family, Theta
from certify.generate.separation.at_point import InductionAtPoint
from certify.generate.separation.wall import SeparatingWall, box_about, put, reaching, without
from certify.language.expression import Expression

_BESIDE = fmpq(1, 1 << 64)


def walls_and_shifts(induction: InductionAtPoint, t: Poly) -> Iterator[tuple[Poly, Poly]]:
    """After a walk: the α of each wall that was consulted, with a new t that may hit its band."""
    for q, activation in induction.arguments:
        factors = () if is_cylindrical(q) else leading(q).factor()[1]
        for wall, _ in factors:
            slope = wall.derivative("alpha")
            if is_cylindrical(wall) or not slope or not slope.is_constant():
                continue
            alpha = ALPHA - wall / slope
            if rate := put(q.derivative("alpha"), alpha):
                for point in activation.breakpoints:
                    shift = (point - put(q, alpha)) * t.derivative("alpha") // rate
                    whole = RING.from_dict({m: c.floor() for m, c in shift.terms()})
                    if max(shift.degrees()[1:]) < 1 and shift.degrees()[0] < t.degrees()[0]:
                        yield from ((alpha, t + whole + more) for more in (0, 1, -1))


def flip_on_wall(
    query: Expression, family: Family, alpha: Poly, near: Theta
) -> tuple[int, SeparatingWall] | None:
    """A hub-side class whose verdict on the wall α = `alpha` is unlike that on one side of it."""
    centre = near._replace(alpha=value_at(alpha, near))
    if centre.alpha <= 0:
        return None
    on = InductionAtPoint(family, centre, alpha)
    (on_wall,) = on.value(query)
    for side in (-1, 1):
        wall = (ALPHA - alpha) * side
        theta = centre._replace(alpha=centre.alpha * (1 + side * _BESIDE))
        beside = InductionAtPoint(family, theta)
        (values,) = beside.value(query)
        for x, role in enumerate(family.roles):
            if role.track or on.accepts(on_wall[x]) == beside.accepts(values[x]):
                continue
            tops = (top for each in (on, beside) for top, _ in each.consulted.values())
            clear = [
                wall.derivative("u1"),
                wall.derivative("u2"),
                *(without(wall, p) for p in tops),
            ]
            if all(value_at(p, centre) * value_at(p, theta) > 0 for p in clear):
                wall /= abs(wall.leading_coefficient())
                fitted = partial(box_about, centre, wall, clear, reaching(centre.alpha))
                box, both = on_a_fine_enough_grid(fitted), (values[x], on_wall[x])
                return x, SeparatingWall(wall, box, centre.u2, centre.alpha, both, alpha)
    return None
