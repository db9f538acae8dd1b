"""Sign lemmas as docs/format.md has them, but with the generator's own signs and exact values."""

from typing import NamedTuple

from flint import fmpq

from certify.algebra.polynomials import Poly


class Split(NamedTuple):
    variable: str
    at: fmpq


class Product(NamedTuple):
    """A factor cites a sign in α alone, or a lower and an upper bound on u; None is Θ's edge."""

    factors: list[list[int | None]]
    identity: tuple[Poly, Poly] | None = None
    """h and r, where the product is h²·r."""


class Sum(NamedTuple):
    terms: list[tuple[int, Poly]]
    """Signs, each with its multiplier."""


Rule = Split | Product | Sum


class Lemma(NamedTuple):
    """The signs hold together nowhere in Θ. The evidence is a tree in prefix order."""

    signs: list[int]
    evidence: list[Rule]
