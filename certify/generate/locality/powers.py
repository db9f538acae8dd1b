"""A shortcut: a run of ◇ as one step, by the closed form of Dᵏ."""

from functools import partial

from certify.algebra.polynomials import Poly
from certify.families.paper import PowerOfD
from certify.generate.entries import Entries, check_room_to_aggregate
from certify.generate.locality.cases import across
from certify.generate.locality.vectors import Vector, distinct


def aggregate_many_times(value: Vector, times: int) -> Vector:
    """The same as `Induction.aggregate` that many times, for a vector of one unit."""
    check_room_to_aggregate((q for part in value for q in distinct(part).values()), times)
    power = PowerOfD(times)

    def on_hub(hub: Entries, first: Entries, second: Entries) -> Entries:
        return [power.on_hub(hub[0], _pair_sum(first), _pair_sum(second))]

    def on_track(track: int, hub: Entries, own: Entries, other: Entries) -> Entries:
        return power.on_track(track, hub[0], own[0], own[1], _pair_sum(other))

    hub, first, second = value
    return [
        across(on_hub, hub, first, second),
        across(partial(on_track, 1), hub, first, second),
        across(partial(on_track, 2), hub, second, first),
    ]


def _pair_sum(track: Entries) -> Poly:
    return track[0] + track[1]
