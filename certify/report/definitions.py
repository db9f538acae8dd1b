"""An expression's steps and activations as formulas, with the user's names where that is safe.

Nobody has checked those names, so none may pass for something else.
"""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple, assert_never

from flint import fmpq

from certify.language.activations import (
    Activation,
    Piecewise,
    RealFactor,
    Smooth,
    Unknown,
    is_factor,
)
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
    has_total,
    width,
)
from certify.language.printing import as_read
from certify.report.detail import Detail
from certify.report.document import Listing, Paragraph, Row, left_out
from certify.report.math import (
    ABOVE,
    ACCENTS,
    GREEK,
    Formula,
    Sentence,
    Verbatim,
    applied,
    bracketed,
    commas,
    plain,
    relation,
)
from certify.report.notation import (
    X,
    combination,
    count,
    cut,
    feature_symbol,
    indexed,
    listed,
    number,
    say,
    univariate,
)

FUNCTIONS = {
    "trrelu": "TrReLU",
    "relu6": "ReLU6",
    "relu": "ReLU",
    "leaky_relu": "LeakyReLU",
    "gelu": "GELU",
    "gelu_tanh": "GELUtanh",
    "silu": "SiLU",
    "elu": "ELU",
    **{name: name for name in ("tanh", "sigmoid", "erf", "softsign", "softplus", "mish")},
    **{name: name for name in ("bool", "sgn", "hardtanh", "hardsigmoid", "clamp", "abs")},
}
"""The built-in activations, as formulas write them."""
LONGEST = 40

_LETTER = re.compile(f"[0-9_{''.join(GREEK)}]|[A-Za-z][{''.join(ACCENTS)}]?")
_LOOK_ALIKES = str.maketrans("lIO", "110", "_" + "".join(ACCENTS))
_WORDS = (*FUNCTIONS, *FUNCTIONS.values(), "agg", "total", "alpha", "theta", "estar")
_WORDS += ("have", "local", "by", "π", "pow", "sqrt", "exp", "log", "sin", "cos")
_OURS = re.compile(r"[0-9]*|[0-9]*[PN]+[0-9]*|[BEQFTDfgtαθ]|[rb][12]|[puFWTABCKLMcdστφ][0-9]+|[στ]")
"""Skeletons of numerals, and of the symbols that an explanation uses for itself."""


def quotable(names: Mapping[int, str]) -> dict[int, str]:
    """Those that are one short word, and so can be quoted beside a step without saying more."""
    return {
        step: name
        for step, name in names.items()
        if len(name) <= LONGEST and name.isidentifier() and name.isprintable()
    }


def _skeleton(name: str) -> str:
    """Equal for names that a reader could take for each other."""
    return unicodedata.normalize("NFD", name).translate(_LOOK_ALIKES)


def _numbered(letter: str, skeleton: str) -> bool:
    return skeleton[:1] == letter and skeleton[1:].isdigit()


def free_letter(names: Mapping[int, str], letters: str = "hefk") -> str:
    """A letter to number things by: the paper's h, say, unless the user has an h1 or the like."""
    skeletons = list(map(_skeleton, quotable(names).values()))
    return next((c for c in letters if not any(_numbered(c, s) for s in skeletons)), letters[0])


def usable(names: Mapping[int, str], letter: str) -> dict[int, str]:
    """Those that can stand for their steps in formulas: legible, unique, and none of ours."""
    skeletons = {step: _skeleton(name) for step, name in quotable(names).items()}
    uses = Counter(skeletons.values())
    words = {_skeleton(word.lower()) for word in _WORDS}
    return {
        step: names[step]
        for step, skeleton in skeletons.items()
        if uses[skeleton] == 1
        and all(_LETTER.fullmatch(unicodedata.normalize("NFD", c)) for c in names[step])
        and not (_OURS.fullmatch(skeleton) or _numbered(letter, skeleton))
        and words.isdisjoint((_skeleton(names[step].lower()), skeleton.lower()))
    }


SMOOTH = {
    "sigmoid": "1/(1 + exp(−x))",
    "softsign": "x/(1 + abs(x))",
    "silu": "x/(1 + exp(−x))",
    "softplus": "log(1 + exp(x))",
    "mish": "x·tanh(log(1 + exp(x)))",
    "gelu": "x·(1 + erf(x/sqrt(2)))/2",
    "gelu_tanh": "x·(1 + tanh(sqrt(2/π)·(x + 0.044715·x³)))/2",
}
"""Everyone knows tanh and erf, and ELU has pieces."""


class Activations:
    """Activations go by what they are: a built-in one by its name, and any other by a letter."""

    def __init__(self, distinct: Sequence[Activation], letter: str, detail: Detail) -> None:
        self.distinct, self.detail = distinct, detail
        self._by_key: dict[str, str] = {}
        for i, sigma in enumerate(distinct):
            self._by_key[sigma.key] = FUNCTIONS.get(sigma.name) or indexed(letter, i)
            if isinstance(sigma, RealFactor):
                constant = str(sigma.constant).replace("pi", "π").replace("*", "·")
                self._by_key[sigma.key] = cut(constant, detail)

    def name_unknowns(self, steps: Mapping[int, str], letters: "Letters") -> None:
        """Each keeps its name, if that cannot be taken for a step's or for another symbol."""
        unknowns = {i: s for i, s in enumerate(self.distinct) if isinstance(s, Unknown)}
        names = {~step: name for step, name in steps.items()}
        names |= {i: sigma.name for i, sigma in unknowns.items()}
        kept, weight = usable(names, letters.step), free_letter(names, "wvz")
        for i, sigma in unknowns.items():
            is_plain = sigma.name in ("σ", "τ") and list(names.values()).count(sigma.name) == 1
            numbered = indexed(weight if is_factor(sigma) else letters.activation, i)
            is_kept = i in kept or is_plain
            self._by_key[sigma.key] = f"`{sigma.name}`" if is_kept else numbered

    def symbol(self, sigma: Activation) -> Formula:
        return Formula(self._by_key[sigma.key])

    def applied(self, sigma: Activation, argument: Formula) -> Formula:
        further = sigma.arguments if isinstance(sigma, Piecewise | Smooth) else ()
        constants = (number(x, self.detail) for x in further)
        return applied(self._by_key[sigma.key], argument, *constants)

    def listings(self, but: Sequence["Activations"] = ()) -> Iterator[Listing]:
        """The definitions, `but` for those that others have given under the same names."""
        limit, rows = self.detail.rows, []
        given = [item for other in but for item in other._by_key.items()]
        known = (s for s in self.distinct if not isinstance(s, Unknown))
        due = [s for s in known if (s.key, self._by_key[s.key]) not in given]
        for sigma in due[:limit]:
            clauses = self._clauses(sigma)
            for i, (value, where) in enumerate(clauses[: 2 * limit]):
                label = "" if i else self.applied(sigma, X)
                rows.append(Row(label, relation("=", value), ("if ", where) if where else ""))
            rows += left_out(len(clauses), 2 * limit, "piece")
        if rows:
            yield Listing(rows + left_out(len(due), limit, "activation"), equations=True)

    def _clauses(self, sigma: Activation) -> Sequence[tuple[Formula, Formula | None]]:
        match sigma:
            case Piecewise():
                return list(self._pieces(sigma))
            case Smooth("elu", (scale,)):
                below = combination([(scale, "(exp(x) − 1)")], 1, self.detail)
                return [(below, Formula("x ≤ 0")), (X, Formula("x > 0"))]
            case Smooth(name) if name in SMOOTH:
                return [(Formula(SMOOTH[name]), None)]
            case Smooth() | RealFactor() | Unknown():
                return []
            case _:
                assert_never(sigma)

    def _pieces(self, sigma: Piecewise) -> Iterator[tuple[Formula, Formula]]:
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
        sign = "≥" if "≤" in lower else ">"
        rest = relation(X, sign, lower[0]) if lower else Formula("x ∈ ℝ")
        yield univariate(sigma.tail(1), X, self.detail), rest


_INLINE_ONCE, _INLINE_OFTEN = 48, 6
"""The longest formula that stands in for its nameless step, if that is cited once or often."""
_PARTS = " what follows, where the lines above {name} only give names to its parts:"
_TOTAL = "{total(e)} is the sum of {e} over all nodes"
_LAYER = (
    "a layer has matrices {A} for a node's own inputs, {B} for their sum over its neighbours and "
    "{C} for that over all nodes, and a bias {c}; each bears the layer's number"
)


class Letters(NamedTuple):
    """For what has no name. Two expressions in one document must not share any."""

    result: str
    step: str
    activation: str
    matrices: tuple[str, str, str]
    bias: str


SECOND = Letters("F", "F", "τ", ("K", "L", "M"), "d")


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
            for step, name in quotable(expression.names).items()
            if not isinstance(self.steps[step], One | Feature)
        }
        self._letters = letters or Letters("Q", free_letter(given), "σ", ("A", "B", "C"), "c")
        self.names = usable(given, self._letters.step)
        if given.get(self.last) == self._letters.result:
            del given[self.last]
        self.quoted = {step: name for step, name in given.items() if step not in self.names}
        """Names that are shown beside their steps, and never in a formula."""
        self.activations = Activations(expression.activations, self._letters.activation, detail)
        self.activations.name_unknowns(given, self._letters)
        self._inline: dict[int, Formula] = {}
        top = self.steps[-1]
        uses = Counter(arg for step in self.steps for arg in cited(step))
        for i, step in enumerate(self.steps[:-1]):
            if i not in given and not isinstance(step, Layer):
                formula = self.formula(i)
                longest = _INLINE_ONCE if uses[i] == 1 else _INLINE_OFTEN
                # A query that reads Q = bool(h) would hide all that it says in h.
                if len(plain(formula)) <= longest or (isinstance(top, Activate) and top.arg == i):
                    self._inline[i] = formula

    @property
    def result(self) -> Formula:
        """The label of the whole expression."""
        return self.label(self.last)

    def label(self, step: int) -> Formula:
        if step in self.names:
            return bracketed(self.names[step], "``")
        letters = self._letters
        return Formula(letters.result) if step == self.last else indexed(letters.step, step)

    def aside(self, step: int) -> str:
        """The user's name for a step that goes by its number."""
        return f"named “{self.quoted[step]}” in the file" if step in self.quoted else ""

    def whole(self, step: int) -> Formula:
        """What stands for the step in other formulas: its label, or its own short formula."""
        return self._inline.get(step) or self.label(step)

    def _operand(self, step: int, of_a_sum: bool = False) -> Formula:
        made_of, whole = self.steps[step], self.whole(step)
        is_product = is_factor(activation_of(made_of)) and not of_a_sum
        is_loose = step in self._inline and (is_product or isinstance(made_of, Linear))
        return bracketed(whole) if is_loose else whole

    def formula(self, index: int) -> Formula:
        match step := self.steps[index]:
            case One():
                return Formula("1")
            case Feature(feature):
                return feature_symbol(feature, self.features)
            case Linear(terms):
                summands = (
                    (c, None if isinstance(self.steps[i], One) else self._operand(i, abs(c) == 1))
                    for c, i in terms
                )
                return combination(summands, len(terms), self.detail)
            case Aggregate(arg, times):
                power = str(times).translate(ABOVE) if times > 1 else ""
                return Formula(f"◇{power}{self._operand(arg)}")
            case Total(arg):
                return applied("total", self.whole(arg))
            case Activate(sigma, arg) if is_factor(sigma):
                factor, is_alone = self.activations.symbol(sigma), isinstance(self.steps[arg], One)
                return factor if is_alone else Formula(f"{factor}·{self._operand(arg, True)}")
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
        products = zip(self._letters.matrices, matrices, (x, f"◇{x}", f"total({x})"), strict=True)
        terms = [f"{indexed(letter, index)}·{of}" for letter, matrix, of in products if matrix]
        argument = Formula(" + ".join([*terms, indexed(self._letters.bias, index)]))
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

    def given(
        self, role: str, weights: bool = True, but: Sequence[Activations] = ()
    ) -> Iterator[Paragraph | Listing]:
        """Each step that a formula mentions, before its first use; then the activations."""
        defined = [i for i in range(len(self.steps)) if i not in self._inline]
        which = say(_PARTS, name=self.result) if len(defined) > 1 else ""
        yield Paragraph((f"Let the {role} ", self.result, " be given by", which))
        shown = defined[-self.detail.steps :]
        rows = []
        if len(shown) < len(defined):
            rows.append(Row("…", count(len(defined) - len(shown), "earlier definition")))
        for step in shown:
            rows.append(Row(self.label(step), relation("=", self.formula(step)), self.aside(step)))
            if weights:
                rows += [Row("", line) for line in self.weights(step)]
        yield Listing(rows, equations=True)
        yield from self.activations.listings(but)
        keys = [Row("where", say(_TOTAL))] if any(map(has_total, self.steps)) else []
        if any(isinstance(step, Layer) for step in self.steps):
            letters = map(Formula, (*self._letters.matrices, self._letters.bias))
            keys.append(Row("where", say(_LAYER, **dict(zip("ABCc", letters, strict=True)))))
        # Comparisons and connectives are hard to know again in their encoding by bool.
        elif sum(getattr(activation_of(step), "name", "") == "bool" for step in self.steps) > 1:
            typed = Verbatim(as_read(Expression(self.steps, {})))
            keys.append(Row(self.result, ("is, in certify's syntax, ", typed)))
        if keys:
            yield Listing(keys)
