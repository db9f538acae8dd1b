"""An expression's steps as formulas, written with the user's names where that is safe."""

from collections import Counter
from collections.abc import Iterator

from flint import fmpq

from certify.language.activations import Activation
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
from certify.report import names
from certify.report.notation import (
    Detail,
    combination,
    count,
    indexed,
    listed,
    number,
    power,
    univariate,
)
from certify.report.typeset import FUNCTIONS

_INLINE_ONCE, _INLINE_OFTEN = 48, 6
"""The longest formula that stands in for its nameless step, if that is cited once or often."""


class Formulas:
    """A `target` has letters of its own, for its steps, its weights and nameless activations."""

    def __init__(self, expression: Expression, detail: Detail, target: bool = False) -> None:
        self.steps, self.detail = expression.steps, detail
        self.last = len(self.steps) - 1
        given = {
            step: name
            for step, name in names.quotable(expression.names).items()
            if not isinstance(self.steps[step], One | Feature)
        }
        self._letter = "T" if target else names.free_letter(given)
        self._weights = ("K", "L", "M", "d") if target else ("A", "B", "C", "c")
        """The letters of a layer's three matrices and of its bias."""
        self.names = names.usable(given, self._letter)
        self.quoted = {s: name for s, name in given.items() if s not in self.names}
        """Names that are shown beside their steps, and never in a formula."""
        self.activations = expression.activations
        by_key = {
            sigma.key: FUNCTIONS.get(sigma.name) or indexed("τ" if target else "σ", i)
            for i, sigma in enumerate(self.activations)
        }
        used = filter(None, set(map(activation_of, self.steps)))
        self._functions = {sigma: by_key[sigma.key] for sigma in used}
        self._inline: dict[int, str] = {}
        uses = Counter(arg for step in self.steps for arg in cited(step))
        for i, step in enumerate(self.steps[:-1]):
            if i not in given and not isinstance(step, Layer):
                text = self.formula(i)
                if len(text) <= (_INLINE_ONCE if uses[i] == 1 else _INLINE_OFTEN):
                    self._inline[i] = text

    def label(self, step: int) -> str:
        return f"`{self.names[step]}`" if step in self.names else indexed(self._letter, step)

    def _whole(self, step: int) -> str:
        return self._inline.get(step) or self.label(step)

    def _operand(self, step: int) -> str:
        is_sum = step in self._inline and isinstance(self.steps[step], Linear)
        return f"({self._whole(step)})" if is_sum else self._whole(step)

    def _applied(self, sigma: Activation | None, argument: str) -> str:
        if sigma is None:
            return argument
        arguments = [argument, *(number(x, self.detail) for x in sigma.arguments)]
        return f"{self._functions[sigma]}({', '.join(arguments)})"

    def formula(self, index: int) -> str:
        match step := self.steps[index]:
            case One():
                return "1"
            case Feature():
                return "P"
            case Linear(terms):
                parts = (
                    (c, "" if isinstance(self.steps[i], One) else self._operand(i))
                    for c, i in terms
                )
                return combination(parts, len(terms), self.detail)
            case Aggregate(arg, times):
                return power("◇", times) + self._operand(arg)
            case Total(arg):
                return f"total({self._whole(arg)})"
            case Activate(sigma, arg):
                return self._applied(sigma, self._whole(arg))
            case Layer(inputs, own, neigh, total):
                x = listed(map(self._whole, inputs), len(inputs), self.detail.units, "input")
                x = self._operand(inputs[0]) if len(inputs) == 1 else f"[{x}]"
                a, b, c, bias = self._weights
                products = ((a, own, x), (b, neigh, f"◇{x}"), (c, total, f"total({x})"))
                terms_shown = [f"{indexed(m, index)}·{y}" for m, used, y in products if used]
                return self._applied(
                    step.activation, " + ".join([*terms_shown, indexed(bias, index)])
                )

    def weights(self, index: int) -> Iterator[str]:
        """Sentences that give a layer's matrices and bias, or their size if they are too many."""
        layer = self.steps[index]
        if not isinstance(layer, Layer):
            return
        units, columns = width(layer), sum(width(self.steps[i]) for i in layer.inputs)
        if max(units, columns) > self.detail.weights:
            size = f"{count(units, 'unit')} on {count(columns, 'input')}"
            yield f"a layer of {size}; its weights are in the certificate"
            return
        *letters, bias = self._weights
        for letter, matrix in zip(letters, (layer.own, layer.neigh, layer.total), strict=True):
            for i, row in enumerate(matrix.rows() if matrix else (), 1):
                yield (
                    f"row {i} of " * (units > 1) + f"${indexed(letter, index)} = {self._row(row)}$"
                )
        yield f"${indexed(bias, index)} = {self._row(list(layer.bias))}$"

    def _row(self, numbers: list[fmpq]) -> str:
        return f"[{', '.join(number(x, self.detail) for x in numbers)}]"

    def defined(self) -> list[int]:
        """The steps whose labels occur in formulas, and the last."""
        return [i for i in range(len(self.steps)) if i not in self._inline]

    def equation(self, step: int) -> str:
        return f"{self.label(step)} = {self.formula(step)}"

    def aside(self, step: int) -> str:
        """The user's name for a step that goes by its number."""
        return f"named “{self.quoted[step]}” in the file" if step in self.quoted else ""

    def activation(self, sigma: Activation) -> tuple[str, list[tuple[str, str]]]:
        """σ(x), and its clauses: each a value and where it holds."""
        clauses, low = [], ""
        rows = zip(sigma.pieces, sigma.breakpoints, sigma.values, sigma.pieces[1:], strict=False)
        for piece, at, value, following in rows:
            edge = number(at, self.detail)
            left = piece(at) == value
            right = not left and following(at) == value
            clauses.append(
                (univariate(piece, "x", self.detail), f"{low}x {'≤' if left else '<'} {edge}")
            )
            if not (left or right):
                clauses.append((number(value, self.detail), f"x = {edge}"))
            low = f"{edge} {'≤' if right else '<'} "
        last = f"x {'≥' if '≤' in low else '>'} {low[:-3]}" if low else "x ∈ ℝ"
        clauses.append((univariate(sigma.tail(1), "x", self.detail), last))
        return self._applied(sigma, "x"), clauses
