"""An expression's steps as formulas, written with the user's names where that is safe."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple, assert_never

from flint import fmpq

from certify.algebra.reals import Real
from certify.language.activations import Activation, Piecewise
from certify.language.expression import (
    Activate,
    Aggregate,
    Expression,
    Feature,
    Layer,
    Linear,
    One,
    Total,
    cited,
    width,
)
from certify.language.smooth import RealFactor
from certify.report import names
from certify.report.detail import Detail
from certify.report.document import Listing, Row, left_out
from certify.report.math import (
    DOT,
    PLUS,
    Formula,
    Function,
    Name,
    Sentence,
    Symbol,
    applied,
    bracketed,
    commas,
    group,
    relation,
)
from certify.report.notation import (
    ONE,
    X,
    combination,
    count,
    indexed,
    listed,
    number,
    power,
    say,
    univariate,
)
from certify.report.typeset.text import plain

DIAMOND, TOTAL = Symbol("◇"), Function("total")
_INLINE_ONCE, _INLINE_OFTEN = 48, 6
"""The longest formula that stands in for its nameless step, if that is cited once or often."""


class Letters(NamedTuple):
    """For what has no name. Two expressions in one document must not share any."""

    step: str
    activation: str
    matrices: tuple[str, str, str]
    bias: str


SECOND = Letters("F", "τ", ("K", "L", "M"), "d")


class Definitions:
    def __init__(self, expression: Expression, detail: Detail, letters: Letters | None = None):
        self.steps, self.detail = expression.steps, detail
        self.last = len(self.steps) - 1
        self._several_features = max(expression.features, default=1) > 1
        given = {
            step: name
            for step, name in names.quotable(expression.names).items()
            if not isinstance(self.steps[step], One | Feature)
        }
        self._letters = letters or Letters(names.free_letter(given), "σ", ("A", "B", "C"), "c")
        self.names = names.usable(given, self._letters.step)
        self.quoted = {step: name for step, name in given.items() if step not in self.names}
        """Names that are shown beside their steps, and never in a formula."""
        self.activations = Activations(expression.activations, self._letters.activation, detail)
        self._inline: dict[int, Formula] = {}
        uses = Counter(arg for step in self.steps for arg in cited(step))
        for i, step in enumerate(self.steps[:-1]):
            if i not in given and not isinstance(step, Layer):
                formula = self.formula(i)
                if len(plain(formula)) <= (_INLINE_ONCE if uses[i] == 1 else _INLINE_OFTEN):
                    self._inline[i] = formula

    @property
    def result(self) -> Formula:
        """The label of the whole expression."""
        return self.label(self.last)

    def label(self, step: int) -> Formula:
        return Name(self.names[step]) if step in self.names else indexed(self._letters.step, step)

    def aside(self, step: int) -> str:
        """The user's name for a step that goes by its number."""
        return f"named “{self.quoted[step]}” in the file" if step in self.quoted else ""

    def _whole(self, step: int) -> Formula:
        return self._inline.get(step) or self.label(step)

    def _operand(self, step: int) -> Formula:
        is_sum = step in self._inline and isinstance(self.steps[step], Linear)
        return bracketed(self._whole(step)) if is_sum else self._whole(step)

    def formula(self, index: int) -> Formula:
        match step := self.steps[index]:
            case One():
                return ONE
            case Feature(feature):
                return indexed("P", feature) if self._several_features else Symbol("P")
            case Linear(terms):
                summands = (
                    (c, None if isinstance(self.steps[i], One) else self._operand(i))
                    for c, i in terms
                )
                return combination(summands, len(terms), self.detail)
            case Aggregate(arg, times):
                return group(power(DIAMOND, times), self._operand(arg))
            case Total(arg):
                return applied(TOTAL, self._whole(arg))
            case Activate(sigma, arg):
                return self.activations.applied(sigma, self._whole(arg))
            case Layer():
                return self._layer(step, index)
            case _:
                assert_never(step)

    def _layer(self, layer: Layer, index: int) -> Formula:
        inputs = layer.inputs
        if len(inputs) == 1:
            x = self._operand(inputs[0])
        else:
            shown = listed(map(self._whole, inputs), len(inputs), self.detail.units, "input")
            x = bracketed(shown, "[]")
        matrices = layer.own, layer.neigh, layer.total
        operands = x, group(DIAMOND, x), applied(TOTAL, x)
        parts: list[Formula] = []
        for letter, matrix, operand in zip(self._letters.matrices, matrices, operands, strict=True):
            if matrix:
                parts += [indexed(letter, index), DOT, operand, PLUS]
        argument = group(*parts, indexed(self._letters.bias, index))
        if layer.activation is None:
            return argument
        return self.activations.applied(layer.activation, argument)

    def weights(self, index: int) -> Iterator[Sentence]:
        """A layer's matrices and bias, or their size if they are too many."""
        layer = self.steps[index]
        if not isinstance(layer, Layer):
            return
        units, columns = width(layer), sum(width(self.steps[i]) for i in layer.inputs)
        if max(units, columns) > self.detail.weights:
            size = f"{count(units, 'unit')} on {count(columns, 'input')}"
            yield f"a layer of {size}; its weights are in the certificate"
            return
        matrices = layer.own, layer.neigh, layer.total
        for letter, matrix in zip(self._letters.matrices, matrices, strict=True):
            for i, row in enumerate(matrix.rows() if matrix else (), 1):
                yield f"row {i} of " if units > 1 else "", self._row(letter, index, row)
        yield self._row(self._letters.bias, index, list(layer.bias))

    def _row(self, letter: str, index: int, numbers: list[fmpq]) -> Formula:
        entries = commas(number(x, self.detail) for x in numbers)
        return relation(indexed(letter, index), "=", bracketed(entries, "[]"))

    def listings(self, weights: bool = False) -> Iterator[Listing]:
        """Each step that a formula mentions, before its first use; then the activations."""
        defined = [i for i in range(len(self.steps)) if i not in self._inline]
        shown = defined[-self.detail.steps :]
        rows = []
        if len(shown) < len(defined):
            rows.append(Row("…", count(len(defined) - len(shown), "earlier definition")))
        for step in shown:
            rows.append(Row(self.label(step), relation("=", self.formula(step)), self.aside(step)))
            if weights:
                rows += [Row("", line) for line in self.weights(step)]
        yield Listing(rows, equations=True)
        yield from self.activations.listings()


class Activations:
    """Activations go by what they are: a built-in one by its name, and any other by a letter."""

    def __init__(self, distinct: list[Activation], letter: str, detail: Detail) -> None:
        self.distinct = [sigma for sigma in distinct if isinstance(sigma, Piecewise)]
        self.detail = detail
        self._by_key: dict[str, Formula] = {}
        for i, sigma in enumerate(distinct):
            name = names.FUNCTIONS.get(sigma.name) if isinstance(sigma, Piecewise) else sigma.name
            self._by_key[sigma.key] = Function(name) if name else indexed(letter, i)
        self._known: dict[Activation, Formula] = {}

    def applied(self, sigma: Activation, argument: Formula) -> Formula:
        if isinstance(sigma, RealFactor):
            return group(self._constant(sigma.constant), bracketed(argument))
        if sigma not in self._known:
            self._known[sigma] = self._by_key[sigma.key]
        constants = (number(x, self.detail) for x in sigma.arguments)
        return applied(self._known[sigma], argument, *constants)

    def _constant(self, constant: Real) -> Formula:
        def leaf(word: str) -> Formula:
            if word == "pi":
                return Symbol("π")
            shown = number(fmpq(word), self.detail)
            return shown if word.isdigit() else bracketed(shown)

        def operation(word: str, first: Formula, *rest: Formula) -> Formula:
            if word == "^":
                return applied(Function("pow"), first, *rest)
            if rest:
                return bracketed(relation(first, {"*": "·", "-": "−"}.get(word, word), *rest))
            return applied(Function(word), first)

        return constant.fold(leaf, operation)

    def listings(self) -> Iterator[Listing]:
        limit, rows = self.detail.rows, []
        for sigma in self.distinct[:limit]:
            clauses = list(self._clauses(sigma))
            for i, (value, where) in enumerate(clauses[: 2 * limit]):
                label = "" if i else self.applied(sigma, X)
                rows.append(Row(label, relation("=", value), say("if {where}", where=where)))
            rows += left_out(len(clauses), 2 * limit, "piece")
        if rows:
            yield Listing(rows + left_out(len(self.distinct), limit, "activation"), equations=True)

    def _clauses(self, sigma: Piecewise) -> Iterator[tuple[Formula, Formula]]:
        """Each a value, and where it holds. A breakpoint joins a piece that has its value."""
        lower: tuple[Formula, str] | tuple[()] = ()
        for i, (at, value) in enumerate(zip(sigma.breakpoints, sigma.values, strict=True)):
            edge, piece = number(at, self.detail), sigma.pieces[i]
            joins_left = piece(at) == value
            joins_right = not joins_left and sigma.pieces[i + 1](at) == value
            where = relation(*lower, X, "≤" if joins_left else "<", edge)
            yield univariate(piece, X, self.detail), where
            if not (joins_left or joins_right):
                yield number(value, self.detail), relation(X, "=", edge)
            lower = edge, "≤" if joins_right else "<"
        if lower:
            where = relation(X, "≥" if lower[1] == "≤" else ">", lower[0])
        else:
            where = relation(X, "∈", Symbol("ℝ"))
        yield univariate(sigma.tail(1), X, self.detail), where
