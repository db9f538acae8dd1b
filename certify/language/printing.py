"""An expression as the text of an expression file, which reads back as the same function."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from itertools import chain, count
from typing import assert_never

from flint import fmpq

from certify.algebra.polynomials import polynomial_text
from certify.algebra.reals import CONSTANT_FUNCTIONS
from certify.language.activations import (
    SMOOTH_NAMES,
    Piecewise,
    RealFactor,
    Unknown,
    built_in,
    is_factor,
)
from certify.language.conditions import Conditions, sum_text
from certify.language.expression import (
    Activate,
    Aggregate,
    Expression,
    Feature,
    Layer,
    Linear,
    One,
    Step,
    Total,
    cited,
    width,
)
from certify.language.parser import RESERVED
from certify.language.tokens import FEATURE, NAME, OPERATOR_WORDS
from certify.language.unfolding import without_layers
from certify.support.errors import InputError

_DEEPEST = 6
"""A step that is used once is written in place, up to this depth.

Any but a neighbour sum may lie twice as deep, so that the steps of a condition stay together.
"""
_SHORT = 8
"""So is one of this length, such as `agg(1)`, however often it is used."""
_LONGEST_NAME = 40
_LONGEST_READ = 1000
_WIDE = 8
"""A longer sum may be written over one denominator."""


class _Names:
    """Names are taken as they come if they are well formed and free, in any letter case."""

    def __init__(self) -> None:
        self.taken = {"p", "pi", *RESERVED, *OPERATOR_WORDS, *SMOOTH_NAMES, *CONSTANT_FUNCTIONS}
        self.numbers = count(1)

    def claim(self, name: str) -> bool:
        free = len(name) <= _LONGEST_NAME and name.lower() not in self.taken
        if free and NAME.fullmatch(name) and not FEATURE.fullmatch(name):
            self.taken.add(name.lower())
            return True
        return False

    def fresh(self, stem: str) -> str:
        return next(filter(self.claim, (f"{stem}{number}" for number in self.numbers)))


def as_text(expression: Expression) -> str:
    """The file. That of a torch model begins with comments on how the two are related."""
    lines = "".join(f"{line}\n" for line in as_lines(expression))
    return expression.provenance.as_comments() + lines


def as_read(expression: Expression) -> str:
    """For a verdict: one line that shows how an input was understood, or else how large it is."""
    layers = [step for step in expression.steps if isinstance(step, Layer)]
    activations = ", ".join(dict.fromkeys(used.name for used in expression.activations)) or "none"
    if layers:
        units = ", ".join(str(width(layer)) for layer in layers)
        return f"a network (units: {units:.200}; activations: {activations:.200})"
    if sum(len(cited(step)) for step in expression.steps) < _LONGEST_READ:
        text = "; ".join(as_lines(expression))
        if len(text) <= _LONGEST_READ:
            return text
    return f"an expression of {len(expression.steps):,} steps (activations: {activations:.200})"


def as_lines(expression: Expression) -> list[str]:
    """Their size is linear in the expression's. A layer takes a line for each unit."""
    expression = without_layers(expression)
    names, lines = _Names(), []
    calls: dict[str, str] = {}  # With {} for the argument; or else the factor.
    for unknown in expression.unknowns:
        name = unknown.name if names.claim(unknown.name) else names.fresh("w")
        lines.append(f"{unknown.role} {name}")
        calls[unknown.key] = name if is_factor(unknown) else f"{name}({{}})"
    chosen = {number: name for number, name in expression.names.items() if names.claim(name)}
    for activation in expression.activations:
        if isinstance(activation, Piecewise) and not _is_built_in(activation):
            name = activation.name if names.claim(activation.name) else names.fresh("f")
            lines.append(f"{name}(x) = {_clauses(activation)}")
            calls[activation.key] = f"{name}({{}})"
        elif isinstance(activation, RealFactor):
            calls[activation.key] = str(activation.constant)
        elif not isinstance(activation, Unknown):
            arguments = ", ".join(["{}", *map(str, activation.arguments)])
            calls[activation.key] = f"{activation.name}({arguments})"

    citations = list(map(cited, expression.steps))
    uses = Counter(chain.from_iterable(citations))
    texts: list[str] = []
    factors: list[str] = []  # The same texts, with brackets around a sum.
    depths: list[int] = []
    conditions = Conditions(expression.steps, factors)
    for number, step in enumerate(expression.steps):
        condition = conditions.of(number)
        text = condition or _formula(step, texts, factors, calls)
        depth = 1 + max(map(depths.__getitem__, citations[number]), default=-1)
        deepest = _DEEPEST * (1 if isinstance(step, Aggregate) else 2)
        in_place = len(text) <= _SHORT or (uses[number] == 1 and depth <= deepest)
        if uses[number] and (number in chosen or not in_place):
            name = chosen.get(number) or names.fresh("h")
            lines.append(f"{name} = {text}")
            text, depth = name, 0
            conditions.named.add(number)
        texts.append(text)
        factors.append(f"({text})" if depth and (condition or isinstance(step, Linear)) else text)
        depths.append(depth)
    # A last line that starts with a sign could be taken for the rest of the line before.
    last = f"({text})" if lines and text.startswith("-") else text
    return [*lines, last]


def _formula(
    step: Step, texts: Sequence[str], factors: Sequence[str], calls: dict[str, str]
) -> str:
    match step:
        case One():
            return "1"
        case Feature(index):
            return "P" if index == 1 else f"P{index}"
        case Linear(terms):
            return _linear([c for c, _ in terms], [factors[index] for _, index in terms])
        case Aggregate(arg, times):
            return f"{'agg(' * times}{texts[arg]}{')' * times}"
        case Total(arg):
            return f"total({texts[arg]})"
        case Activate(activation, arg) if is_factor(activation):
            factor = calls[activation.key]
            return factor if texts[arg] == "1" else f"({factor}*{factors[arg]})"
        case Activate(activation, arg):
            return calls[activation.key].format(texts[arg])
        case Layer():
            raise TypeError("a layer must be unfolded first")
        case _:
            assert_never(step)


def _linear(weights: Sequence[fmpq], texts: Sequence[str]) -> str:
    """Weights that were floats share a power of two, which need not be repeated."""
    if len(weights) > _WIDE and max(map(fmpq.height_bits, weights)) < 256:
        bottoms = [int(c.q) for c in weights]
        if (common := max(bottoms)) > 1 and not any(common % q for q in set(bottoms)):
            numerators = [int(c.p) * (common // q) for c, q in zip(weights, bottoms, strict=True)]
            return f"({sum_text(zip(numerators, texts, strict=True))})/{common}"
    return sum_text(zip(weights, texts, strict=True))


def _is_built_in(activation: Piecewise) -> bool:
    with suppress(InputError):
        return built_in(activation.name, activation.arguments).key == activation.key
    return False


def _clauses(activation: Piecewise) -> str:
    clauses, pieces = [], activation.pieces
    texts = [polynomial_text(piece, "x") for piece in pieces]
    for i, (x, y) in enumerate(zip(activation.breakpoints, activation.values, strict=True)):
        closed = pieces[i](x) == y
        clauses.append(f"{texts[i]} if x {'<=' if closed else '<'} {x}")
        if not closed and pieces[i + 1](x) != y:
            clauses.append(f"{y} if x == {x}")
    return ", ".join([*clauses, texts[-1] + (" otherwise" if clauses else "")])
