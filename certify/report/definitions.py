"""An expression's steps as formulas, written with the user's names where that is safe."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple, assert_never

from flint import fmpq

from certify.language.expression import (
    Activate,
    Aggregate,
    Expression,
    Feature,
    Layer,
    Linear,
    One,
    Total,
    activation_of,
    cited,
    width,
)
from certify.language.smooth import RealFactor
from certify.report import names
from certify.report.activations import Activations
from certify.report.detail import Detail
from certify.report.document import Listing, Row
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
    combination,
    count,
    feature_symbol,
    indexed,
    listed,
    number,
    power,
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
    """`features` is how many the rest of the document speaks of."""

    def __init__(
        self,
        expression: Expression,
        detail: Detail,
        letters: Letters | None = None,
        features: int = 1,
    ) -> None:
        self.steps, self.detail = expression.steps, detail
        self.last = len(self.steps) - 1
        self.features = max(1, features, *expression.features)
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

    def whole(self, step: int) -> Formula:
        """What stands for the step in other formulas: its label, or its own short formula."""
        return self._inline.get(step) or self.label(step)

    def _operand(self, step: int) -> Formula:
        made_of = self.steps[step]
        is_linear = isinstance(made_of, Linear) or isinstance(activation_of(made_of), RealFactor)
        return (
            bracketed(self.whole(step)) if is_linear and step in self._inline else self.whole(step)
        )

    def formula(self, index: int) -> Formula:
        match step := self.steps[index]:
            case One():
                return ONE
            case Feature(feature):
                return feature_symbol(feature, self.features)
            case Linear(terms):
                summands = (
                    (c, None if isinstance(self.steps[i], One) else self._operand(i))
                    for c, i in terms
                )
                return combination(summands, len(terms), self.detail)
            case Aggregate(arg, times):
                return group(power(DIAMOND, times), self._operand(arg))
            case Total(arg):
                return applied(TOTAL, self.whole(arg))
            case Activate(sigma, arg):
                return self.activations.applied(sigma, self.whole(arg))
            case Layer():
                return self._layer(step, index)
            case _:
                assert_never(step)

    def _layer(self, layer: Layer, index: int) -> Formula:
        inputs = layer.inputs
        if len(inputs) == 1:
            x = self._operand(inputs[0])
        else:
            shown = listed(map(self.whole, inputs), len(inputs), self.detail.units, "input")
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
