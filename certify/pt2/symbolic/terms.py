"""Exact terms: sums of unknowns, with coefficients that are rationals times square roots.

A term is an integer, and the same integer is the same value. An *atom* is a weight, or a function
of terms about which nothing is assumed but that it is a function. The only laws used are those of
linear combinations, and that positive factors move out of products and powers.
"""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from fractions import Fraction
from functools import cache
from math import gcd, inf, prod, trunc
from typing import Any

import numpy as np
from flint import fmpz

from certify.circuit.gates import Array
from certify.pt2.program import Program
from certify.pt2.site import Handler, Site
from certify.pt2.tensors import Operand, Tensor
from certify.support import limits

ONE, ZERO, INFINITY, MINUS_INFINITY = range(4)

_Monomial = tuple[int, int]
"""An atom, and the square-free integer whose root multiplies it. The atom of a number is ONE."""

_Form = tuple[tuple[_Monomial, Fraction], ...]

_FACTORED_BITS = 128


class Terms:
    def __init__(self) -> None:
        self._forms: dict[int, _Form] = {ZERO: ()}
        """Of the terms that are not atoms."""
        self._terms: dict[_Form, int] = {(): ZERO}
        self._atoms: dict[Hashable, int] = {}
        self._count = MINUS_INFINITY + 1

    def atoms(self, key: Hashable, count: int) -> range:
        """Unknowns that are determined by the key."""
        if (key, count) not in self._atoms:
            self._atoms[key, count] = self._count
            self._count += count
        return range(self._atoms[key, count], self._atoms[key, count] + count)

    def atom(self, *key: Hashable) -> int:
        return self.atoms(key, 1)[0]

    def number(self, value: Fraction | float) -> int:
        if value in (inf, -inf):
            return INFINITY if value > 0 else MINUS_INFINITY
        return self._term([((ONE, 1), Fraction(value))])

    def rational(self, term: int) -> Fraction | None:
        if term in (INFINITY, MINUS_INFINITY):
            return None
        match self._form(term):
            case ():
                return Fraction(0)
            case ((monomial, value),) if monomial == (ONE, 1):
                return value
        return None

    def rank(self, term: int) -> Fraction | float | None:
        """x·|x| for a number x, which is rational and in the same order. None for other terms."""
        if term in (INFINITY, MINUS_INFINITY):
            return inf if term == INFINITY else -inf
        match self._form(term):
            case ():
                return Fraction(0)
            case (((atom, radicand), factor),) if atom == ONE:
                return factor * abs(factor) * radicand
        return None

    def sum(self, terms: Iterable[int]) -> int:
        counts = Counter(terms).items()
        return self._term((m, c * k) for term, k in counts for m, c in self._form(term))

    def mean(self, terms: list[int]) -> int:
        return self.product(self.number(Fraction(1, len(terms))), self.sum(terms))

    def product(self, a: int, b: int) -> int:
        if self.rank(a) is None and self.rank(b) is None:
            (size_a, a), (size_b, b) = self.split(a), self.split(b)
            a, b = self.product(size_a, size_b), self.atom("product", *sorted((a, b)))
        number, other = (a, b) if self.rank(a) is not None else (b, a)
        factors, summands = self._form(number), self._form(other)
        return self._term(
            ((atom, r * s // gcd(r, s) ** 2), c * d * gcd(r, s))
            for (_, r), c in factors
            for (atom, s), d in summands
        )

    def power(self, base: int, exponent: int) -> int:
        k = self.rational(exponent)
        if k is None or k.denominator > 2 or not 0 < abs(k) <= limits.PIECE_DEGREE:
            return self.atom("power", base, exponent)
        if base == ZERO:
            return ZERO if k > 0 else INFINITY
        size, rest = self.split(base)
        root = size if k.denominator == 1 else self._root(size)
        if root is None:
            return self.atom("power", base, exponent)
        result = ONE if rest == ONE else self.atom("power", rest, exponent)
        for _ in range(abs(k.numerator)):
            result = self.product(root if k > 0 else self.inverse(root), result)
        return result

    def extreme(self, terms: Iterable[int], sign: int) -> int:
        """The greatest for sign 1, and the least for −1."""
        ranks = {term: self.rank(term) for term in set(terms)}
        rivals = {term for term, rank in ranks.items() if rank is None}
        if numbers := [(sign * rank, term) for term, rank in ranks.items() if rank is not None]:
            rank, best = max(numbers)
            if rank > -inf or not rivals:
                rivals.add(best)
        return rivals.pop() if len(rivals) == 1 else self.atom("extreme", sign, frozenset(rivals))

    def cast(self, term: int, kind: str, bits: int) -> int:
        """To an integer type, in which arithmetic may wrap around, or to a truth value."""
        if kind == "b" and (rank := self.rank(term)) is not None:
            return ONE if rank else ZERO
        value = self.rational(term)
        if value is not None and abs(value) < 2 ** (bits - 1):
            return self.number(trunc(value))
        return self.atom("cast", kind, bits, term)

    def split(self, term: int) -> tuple[int, int]:
        """A positive number and a cofactor, which is the same for all positive multiples."""
        if term not in self._forms:
            self._form(term)  # It refuses an infinity.
            return ONE, term
        (_, radicand), factor = self._forms[term][0]
        size = self._term([((ONE, radicand), abs(factor))])
        return size, self.product(self.inverse(size), term)

    def inverse(self, number: int) -> int:
        (((_, radicand), factor),) = self._form(number)
        return self._term([((ONE, radicand), 1 / (factor * radicand))])

    def _root(self, number: int) -> int | None:
        """√(p/q) = √(pq)/q, for a positive rational that is short enough to factor."""
        value = self.rational(number)
        if value is None or (square := value.numerator * value.denominator) >> _FACTORED_BITS:
            return None
        primes = [(int(p), k) for p, k in fmpz(square).factor()]
        whole, radicand = (
            prod(p ** (k // 2) for p, k in primes),
            prod(p for p, k in primes if k % 2),
        )
        return self._term([((ONE, radicand), Fraction(whole, value.denominator))])

    def _form(self, term: int) -> _Form:
        if term in (INFINITY, MINUS_INFINITY):
            raise ArithmeticError("it computes with an infinity")
        return self._forms[term] if term in self._forms else (((term, 1), Fraction(1)),)

    def _term(self, summands: Iterable[tuple[_Monomial, Fraction]]) -> int:
        collected: dict[_Monomial, Fraction] = {}
        for monomial, c in summands:
            collected[monomial] = collected[monomial] + c if monomial in collected else c
        form = tuple(sorted((monomial, c) for monomial, c in collected.items() if c))
        match form:
            case (((atom, 1), 1),):
                return atom
        if form not in self._terms:
            bits = max((c.numerator * c.denominator).bit_length() for _, c in form)
            limits.within(bits, limits.BITS, "bits in a number")
            self._terms[form], self._forms[self._count] = self._count, form
            self._count += 1
        return self._terms[form]


class TermCall(Site):
    """What every operator on terms may do. A tensor's `data` is terms, at its full size."""

    def __init__(
        self, program: Program, operators: Mapping[str, Handler], terms: Terms, nodes: int
    ) -> None:
        super().__init__(program, operators)
        self.terms, self.nodes = terms, nodes

    def converted(self, operand: Operand) -> Tensor:
        return Tensor(data=self.read(operand))  # The machine casts every result to its type.

    def alike(self, tensors: Sequence[Tensor]) -> tuple[Tensor, list[Array]]:
        return tensors[0], [tensor.data for tensor in tensors]

    def number_in(self, tensor: Tensor) -> float | None:
        value = self.terms.rational(tensor.data.item())
        return None if value is None else float(value)

    def numbers(self, values: Array) -> Array:
        return entrywise(self.terms.number, values)

    def read(self, operand: Any) -> Array:
        """A tensor's terms, or a number of the code as torch casts it."""
        if isinstance(operand, Tensor):
            return operand.data
        if not isinstance(operand, int | float) or abs(operand) > self.largest:
            self.refuse_operands(operand)
        return self.numbers(np.asarray(operand).astype(self.dtype))

    def factor(self, operand: Any, of: Array) -> Array:
        """As `read`, but a number of the code is an unknown, since it may have been a weight.

        It keeps its value where it only scales other numbers, as in `A + 2 * eye`.
        """
        entries = self.read(operand)
        if isinstance(operand, Tensor) or (entries != ZERO and self.all_numbers(of)):
            return entries
        return np.asarray(self.terms.atom("factor", self.node.outputs[0], operand))

    def all_numbers(self, entries: Array) -> bool:
        return all(self.terms.rank(term) is not None for term in set(entries.ravel().tolist()))

    def indices(self, tensor: Tensor) -> Array:
        """Positions or a mask, which must be the same for all weights and features."""
        if not self.all_numbers(tensor.data):
            self.refuse("it selects entries by a feature or a weight")
        return entrywise(self.terms.rational, tensor.data).astype(tensor.meta.dtype)


def entrywise(rule: Callable[..., Any], *arrays: Array) -> Array:
    """The rule is applied once to each distinct choice of entries."""
    return np.asarray(np.frompyfunc(cache(rule), len(arrays), 1)(*arrays)).astype(np.int64)


def fibrewise(rule: Callable[[tuple[int, ...]], Any], entries: Array, axes: Sequence[int]) -> Array:
    """The rule takes all the entries along these axes. What it gives lies along the last axis."""
    moved = np.moveaxis(entries, axes, range(-len(axes), 0))
    outer = moved.shape[: moved.ndim - len(axes)]
    fibres = map(tuple, moved.reshape(int(np.prod(outer)), -1).tolist())
    return np.array(list(map(cache(rule), fibres)), np.int64).reshape(*outer, -1)


def key_of(argument: Any) -> Any:
    """All that an operator can see of an argument."""
    if isinstance(argument, Tensor):
        return argument.data.shape, argument.data.tobytes()
    return tuple(map(key_of, argument)) if isinstance(argument, list) else repr(argument)
