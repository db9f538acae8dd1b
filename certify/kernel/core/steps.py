"""An expression as the kernel holds it: steps, each of which cites earlier ones by number."""

from bisect import bisect_left
from collections.abc import Sequence
from typing import assert_never

from flint import fmpq, fmpq_mat, fmpq_poly, fmpz, fmpz_mat
from msgspec import Struct

from .budget import poly_height, spend
from .errors import Rejected


class PiecewisePolynomial(Struct, frozen=True, eq=False):
    """It is `values[i]` at `breakpoints[i]`, and `pieces[i]` on the open interval before that."""

    breakpoints: Sequence[fmpq]
    values: Sequence[fmpq]
    pieces: Sequence[fmpq_poly]


class Smooth(Struct, frozen=True, eq=False):
    """A function such as tanh, by its name in docs/format.md."""

    name: str
    arguments: Sequence[fmpq]


class RealFactor(Struct, frozen=True, eq=False):
    """x ↦ c·x, for a real constant c in postfix order."""

    postfix: Sequence[fmpq | str]


class Unknown(Struct, frozen=True, eq=False):
    """x ↦ w·x for any real w, or else any eventually constant function."""

    is_weight: bool
    number: int


Activation = PiecewisePolynomial | Smooth | RealFactor | Unknown


def piecewise(sigma: Activation) -> PiecewisePolynomial:
    """The one gate before all that is exact."""
    if not isinstance(sigma, PiecewisePolynomial):
        raise Rejected("inexact", "a smooth function, real factor or unknown has no exact values")
    return sigma


class Matrix(Struct, frozen=True, eq=False):
    """Row i stands for row i of `numerators` over the positive `denominators[i]`."""

    numerators: fmpz_mat
    denominators: Sequence[fmpz]
    bits: int
    """Of an average entry, for the budget."""


class One(Struct, frozen=True):
    """The constant 1."""


class Feature(Struct, frozen=True):
    """The Boolean feature P1, which is the paper's P, or P2, P3, ..."""

    index: int


class Linear(Struct, frozen=True):
    coefficients: Sequence[fmpq]
    args: Sequence[int]


class Aggregate(Struct, frozen=True):
    """◇, that many times."""

    arg: int
    times: int


class Total(Struct, frozen=True):
    """The sum over all nodes."""

    arg: int


class Activate(Struct, frozen=True):
    activation: Activation
    arg: int


class Layer(Struct, frozen=True):
    """σ(own·x + neigh·◇x + total·total(x) + bias), where x joins the units of `inputs`.

    A missing matrix is zero, and a missing activation is the identity.
    """

    inputs: Sequence[int]
    own: Matrix | None
    neigh: Matrix | None
    total: Matrix | None
    bias: Sequence[fmpq]
    activation: Activation | None


Step = One | Feature | Linear | Aggregate | Total | Activate | Layer


class Expression(Struct, frozen=True):
    """The last step is the expression. `ops` are the steps' tags in the file, for messages."""

    steps: Sequence[Step]
    ops: Sequence[str]
    activations: Sequence[Activation]
    digest: str


def cited(step: Step) -> Sequence[int]:
    match step:
        case Linear():
            return step.args
        case Aggregate() | Activate() | Total():
            return (step.arg,)
        case Layer():
            return step.inputs
        case One() | Feature():
            return ()
        case _:
            assert_never(step)


def width(step: Step) -> int:
    """Its number of units."""
    match step:
        case One() | Feature() | Linear() | Aggregate() | Total() | Activate():
            return 1
        case Layer():
            return len(step.bias)
        case _:
            assert_never(step)


def activation_of(step: Step) -> Activation | None:
    return step.activation if isinstance(step, Activate | Layer) else None


def tail_degree(sigma: Activation) -> int:
    """It is 0 exactly if σ is eventually constant (Definition 2.2)."""
    pieces = piecewise(sigma).pieces
    return max(pieces[0].degree(), pieces[-1].degree(), 0)


def activate_number(sigma: PiecewisePolynomial, x: fmpq) -> fmpq:
    place = bisect_left(sigma.breakpoints, x)
    if place < len(sigma.breakpoints) and sigma.breakpoints[place] == x:
        return sigma.values[place]
    piece = sigma.pieces[place]
    spend(4, len(piece) * x.height_bits() + poly_height(piece))
    return piece(x)


def integer_product(matrix: Matrix, x: fmpq_mat, bits: int) -> tuple[fmpz_mat, fmpz]:
    """The matrix's numerators times x, as integers and their denominator. x has that height."""
    units, inputs = len(matrix.denominators), x.nrows()
    spend(x.ncols() * (units * inputs // 16 + 4 * (units + inputs)), matrix.bits + bits)
    integers, common = x.numer_denom()
    return matrix.numerators * integers, common
