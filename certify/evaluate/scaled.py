"""An activation on integers over one denominator, without a fraction for each."""

from bisect import bisect_right
from collections.abc import Callable, Sequence
from typing import TypeVar

from flint import fmpq_poly, fmpz

from certify.algebra.numbers import check_power, common_multiple
from certify.language.activations import Piecewise

Integer = TypeVar("Integer", int, fmpz)


def place_starts(activation: Piecewise, denominator: int | fmpz) -> list[fmpz]:
    """The least numerator of each place but the first.

    Place 2i is the open interval before breakpoint i, and place 2i + 1 the breakpoint itself.
    """
    points = (point * denominator for point in activation.breakpoints)
    return [start for point in points for start in (point.ceil(), point.floor() + 1)]


def rule_at(activation: Piecewise, place: int) -> fmpq_poly:
    number, at_breakpoint = divmod(place, 2)
    return fmpq_poly([activation.values[number]]) if at_breakpoint else activation.pieces[number]


def activate_scaled(
    activation: Piecewise,
    numerators: Sequence[Integer],
    denominator: Integer,
    reserve: Callable[[int], None] = lambda bits: None,
) -> tuple[list[Integer], Integer]:
    """σ(x / denominator) for each x, again over one denominator, in the same type of integer.

    `reserve` is told the bits of the longest result before any is computed, and may refuse.
    """
    integer = type(denominator)
    starts = list(map(integer, place_starts(activation, denominator)))
    places = [bisect_right(starts, x) for x in numerators]

    rules: dict[int, fmpq_poly] = {}
    for place in set(places):
        rule = rule_at(activation, place)
        if rule.degree() > 1:
            lengths = (
                x.bit_length() for x, at in zip(numerators, places, strict=True) if at == place
            )
            bits = max(denominator.bit_length(), *lengths)
            check_power(bits, rule.degree())
            reserve(bits * rule.degree())
        rules[place] = rule(fmpq_poly([0, 1]) / denominator)

    common = common_multiple(rule.denom() for rule in rules.values())
    whole = {place: (rule * common).numer() for place, rule in rules.items()}
    reserve(max(rule.height_bits() for rule in whole.values()))
    if any(rule.degree() > 1 for rule in whole.values()):
        results = [integer(whole[at](x)) for x, at in zip(numerators, places, strict=True)]
    else:
        lines = {place: (integer(rule[1]), integer(rule[0])) for place, rule in whole.items()}
        pairs = zip(numerators, map(lines.__getitem__, places), strict=True)
        results = [slope * x + offset for x, (slope, offset) in pairs]
    return results, integer(common)
