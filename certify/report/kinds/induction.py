"""What a locality certificate and a separation share: the induction, with each step's vector."""

from abc import abstractmethod
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from itertools import groupby, islice
from typing import TypeVar

from certify.checking.claims import Entry, Vector
from certify.families.family import Family
from certify.families.paper import PAPER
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
    activation_of,
    cited,
    has_total,
)
from certify.report.definitions import Definitions
from certify.report.detail import SUMMARY, Detail, Selection
from certify.report.document import Block, Have, Paragraph, Row, Steps, left_out
from certify.report.kinds.report import Report
from certify.report.math import Sentence, bracketed, commas, plain
from certify.report.notation import class_symbol, say, units
from certify.support.errors import InputError

_TUPLES, _TUPLE_CHARACTERS = 9, 80
"""So few vectors, this short, are written whole."""
_LARGE_TERMS = 20_000

Label = TypeVar("Label", bound=Hashable)


def runs(labels: Iterable[Label]) -> Iterator[tuple[Label, range]]:
    """Each stretch of cells with one label."""
    start = 0
    for label, same in groupby(labels):
        stop = start + len(list(same))
        yield label, range(start, stop)
        start = stop


def _by_label(labels: Iterable[Label]) -> dict[Label, list[range]]:
    cells = defaultdict(list)
    for label, run in runs(labels):
        cells[label].append(run)
    return cells


def has_many_terms(vectors: Sequence[Vector]) -> bool:
    values = (case for vector in vectors for entry in vector for case in entry.cases.values())
    return sum(len(p) for case in values for p in case) > _LARGE_TERMS


_OPERATIONS = {
    One: ("a constant", "base"),
    Feature: ("a feature", "base"),
    Linear: ("a linear combination", "linear"),
    Aggregate: ("aggregation", "aggregation"),
    Total: ("the sum over all nodes", ""),
    Activate: ("an activation", ""),
    Layer: ("a layer", "linear"),
}
"""What a step does, and its case of Lemma 8.1, apart from any activation."""

_PREFACE = (
    "By induction on the expression, as in Lemma 8.1. Its parts are the steps below, and one with "
    "no name goes by its number. Each has, on each {part}, a vector of its values on the classes "
    "{classes} for all large admissible {N}. Aggregation multiplies it by {matrix}. Under an "
    "activation, an entry that grows with {N} ends in the tail that the sign of its leading "
    "coefficient picks."
)


def under(label: str, texts: Sequence[Sentence]) -> list[Row]:
    """Rows of which the first has the label."""
    return [Row("" if i else label, text) for i, text in enumerate(texts)]


class InductionReport(Report):
    options = "--step K or --full"
    parts: range
    """The cells, or the sides of a wall, on each of which a step has a vector."""
    states_locality = True
    """Whether the certificate says which vectors are local."""

    def __init__(self, expression: Expression, family: Family) -> None:
        self.expression, self.family = expression, family
        self.classes = list(map(class_symbol, family.classes))

    @abstractmethod
    def is_local(self, step: int) -> bool | None:
        """Definition 6.2; None where that is not known."""

    @abstractmethod
    def reasons(self, step: int, selection: Selection) -> list[Row]:
        """What is shown of a step, after its weights."""

    def place(self, parts: list[range], detail: Detail) -> Sentence:
        """Where a case holds, given its stretches of parts."""
        return ""

    def in_the_lemma(self, step: int) -> bool:
        """Lemma 8.1 is about local vectors on the paper's family."""
        return self.family == PAPER and all(map(self.is_local, cited(self.expression.steps[step])))

    def case(self, step: int) -> str:
        """The rule that gives the step's vector."""
        made_of = self.expression.steps[step]
        if self.in_the_lemma(step):
            return _case_of_the_lemma(made_of)
        if self.family != PAPER:
            return _OPERATIONS[type(made_of)][0]
        if False in map(self.is_local, cited(made_of)):
            return f"beyond Lemma 8.1: {_OPERATIONS[type(made_of)][0]}, on a non-local vector"
        return "beyond Lemma 8.1: it cites a vector that need not be local"

    def definitions(self, detail: Detail) -> Definitions:
        return Definitions(self.expression, detail, features=len(self.family.features))

    def step_number(self, word: str) -> int:
        """The step with this number, or with this label or name as the explanation shows it."""
        definitions = self.definitions(SUMMARY)
        steps = range(definitions.last + 1)
        known = {name: step for step, name in (definitions.quoted | definitions.names).items()}
        known |= {plain(definitions.label(step)): step for step in steps}
        known |= {str(step): step for step in steps}
        if word not in known:
            raise InputError(
                f"there is no such step; give a name, or a number from 0 to {steps[-1]}"
            )
        return known[word]

    def induction(self, selection: Selection, part: str, goal: str) -> Iterator[Block]:
        """A step has a vector on each `part` of Θ, and `goal` is what the last one shows."""
        matrix = "the quotient matrix {D}"
        matrix += " of Lemma 5.1" if self.family == PAPER else " of the family's neighbour counts"
        classes = bracketed(commas(self.classes))
        yield Paragraph(say(_PREFACE, part=part, classes=classes, matrix=say(matrix)))
        steps = range(len(self.expression.steps))
        shown = steps[-selection.detail.steps :] if selection.step is None else [selection.step]
        if len(shown) < len(steps):
            first, last = shown[0], shown[-1]
            which = f"step {first} is" if first == last else f"steps {first}–{last} are"
            yield Paragraph(f"Of steps 0–{steps[-1]}, all verified, only {which} shown.")
        definitions = self.definitions(selection.detail)
        haves = [self._have(step, definitions, selection) for step in shown]
        yield Steps(haves, goal, definitions.result)

    def _have(self, step: int, definitions: Definitions, selection: Selection) -> Have:
        arguments = dict.fromkeys(cited(self.expression.steps[step]))
        return Have(
            step=step,
            label=definitions.label(step),
            formula=definitions.formula(step),
            local=self.is_local(step) if self.states_locality else None,
            case=self.case(step),
            cites=[(i, definitions.label(i)) for i in arguments],
            aside=definitions.aside(step),
            rows=under("where", list(definitions.weights(step))) + self.reasons(step, selection),
        )

    def vector_rows(self, vector: Vector, parts: range, detail: Detail) -> list[Row]:
        """Whole on each set of parts, if that is short, and else class by class."""
        if max(len(q.cases) for q in vector) <= _TUPLES:
            groups = {(0,) * len(vector): [parts]}
            if any(q.labels for q in vector):
                columns = (q.labels or [0] * len(parts) for q in vector)
                groups = _by_label(zip(*columns, strict=True))
            rows: list[Row] = []
            for labels, cells in islice(groups.items(), _TUPLES + 1):
                entries = (units(q.cases[k], detail) for q, k in zip(vector, labels, strict=True))
                whole = bracketed(commas(entries))
                rows.append(Row("" if rows else "vector", whole, self.place(cells, detail)))
            if len(rows) <= _TUPLES and all(len(row.text) <= _TUPLE_CHARACTERS for row in rows):
                return rows
        return [row for x, q in enumerate(vector) for row in self.on_class(x, q, parts, detail)]

    def on_class(self, x: int, entry: Entry, parts: range, detail: Detail) -> list[Row]:
        cases = _by_label(entry.labels) if entry.labels else {0: [parts]}
        rows = []
        for i, (label, cells) in enumerate(islice(cases.items(), detail.rows)):
            value, place = units(entry.cases[label], detail), self.place(cells, detail)
            rows.append(Row("" if i else ("on ", self.classes[x]), value, place))
        return rows + left_out(len(cases), detail.rows, "case")


def _case_of_the_lemma(step: Step) -> str:
    """What covers a step whose arguments have local vectors."""
    cases, sigma = [_OPERATIONS[type(step)][1]], activation_of(step)
    beyond = [_OPERATIONS[Total][0]] if has_total(step) else []
    if sigma and sigma.eventually_constant:
        cases.append("activation")
    elif sigma:
        beyond.append("an activation with affine tails")
    if isinstance(step, Layer):
        order = " then ".join(["aggregation", *cases] if step.neigh else cases)
        text = f"Lemma 8.1, {order} case, on each unit"
        return f"{text}; beyond it: {' and '.join(beyond)}" if beyond else text
    repeats = f" {step.times} times" if isinstance(step, Aggregate) and step.times > 1 else ""
    return f"beyond Lemma 8.1: {beyond[0]}" if beyond else f"Lemma 8.1, {cases[-1]} case{repeats}"
