"""A shortcut: a run of ◇ as one step, by the closed form of Dᵏ.

With wᵢ and dᵢ the sum and the difference on track i, D scales w1 − w2 by 2N and dᵢ by 2N·uᵢ.
It mixes q_O and w1 + w2 by the matrix M = [[2Nα, 1], [4, 2N]].
"""

from functools import partial

from certify.algebra.polynomials import ALPHA, U1, U2, ZERO, N, Poly
from certify.generate.entries import Entries, check_room_to_aggregate
from certify.generate.locality.vectors import Vector, across, distinct, pair_sums


def aggregate_many_times(value: Vector, k: int) -> Vector:
    """The same as `Induction.aggregate` k ≥ 1 times, for a vector of one unit."""
    check_room_to_aggregate((q for part in value for q in distinct(part).values()), k)
    # By Cayley–Hamilton, Mᵏ = now·M − det·before, where both follow one recurrence.
    trace, det = 2 * N * ALPHA + 2 * N, 4 * N * N * ALPHA - 4
    before, now = ZERO, ZERO + 1
    for _ in range(k - 1):
        before, now = now, trace * now - det * before
    o_to_o, w_to_w = now * 2 * N * ALPHA - det * before, now * 2 * N - det * before
    scale = (2 * N) ** k

    def on_hub(hub: Entries, first: Entries, second: Entries) -> Entries:
        w1, w2 = pair_sums([*first, *second])
        return [o_to_o * hub[0] + now * (w1 + w2)]

    def on_track(u: Poly, hub: Entries, track: Entries, other_track: Entries) -> Entries:
        own, other = pair_sums([*track, *other_track])
        even = now * hub[0] + w_to_w * ((own + other) / 4) + scale * ((own - other) / 4)
        odd = scale * u**k * (track[0] - track[1]) / 2
        return [even + odd, even - odd]

    hub, first, second = value
    return [
        across(on_hub, hub, first, second),
        across(partial(on_track, U1), hub, first, second),
        across(partial(on_track, U2), hub, second, first),
    ]
