"""The induction of Lemma 8.1 as it is shown: each step with its case and its vectors."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby, islice
from typing import Any

from certify.kernel.by_cell import Vector
from certify.kernel.paper_family import in_a
from certify.language.expression import (
    Activate,
    Aggregate,
    Expression,
    Layer,
    Linear,
    Step,
    Total,
    activation_of,
    cited,
)
from certify.report import notation
from certify.report.document import Have, Row, Text, left_out
from certify.report.formulas import Formulas
from certify.report.notation import CLASSES, SMALL, SUMMARY, Detail
from certify.report.typeset import plain
from certify.report.view import View
from certify.support.errors import InputError

_TUPLES, _TUPLE_CHARACTERS = 9, 90
"""So few vectors, this short, are written whole. Otherwise each class has its own cases."""
_LARGE_TERMS = 20_000


def _case(step: Step, from_local: bool) -> str:
    """The case of Lemma 8.1, or the rule that goes beyond the paper.

    Every case of the lemma takes local vectors, which makes each coefficient cylindrical.
    """
    if not from_local:
        rules = {
            Linear: "a linear combination of",
            Aggregate: "aggregation of",
            Total: "the sum over all nodes of",
            Activate: "an activation of",
        }
        return f"beyond Lemma 8.1: {rules.get(type(step), 'a layer on')} a non-local vector"
    sigma = activation_of(step)
    tails = "" if sigma is None or sigma.eventually_constant else "an activation with affine tails"
    match step:
        case Linear():
            return "Lemma 8.1, linear case"
        case Aggregate(times=times):
            return "Lemma 8.1, aggregation case" + f" {times} times" * (times > 1)
        case Total():
            return "beyond Lemma 8.1: the sum over all nodes"
        case Activate():
            return f"beyond Lemma 8.1: {tails}" if tails else "Lemma 8.1, activation case"
        case Layer(neigh=neigh, total=total):
            cases = ["aggregation"] * bool(neigh) + ["linear"]
            cases += ["activation"] * bool(sigma and not tails)
            beyond = " and ".join(filter(None, ["the sum over all nodes" * bool(total), tails]))
            text = f"Lemma 8.1, {' then '.join(cases)} case, on each unit"
            return f"{text}; beyond it: {beyond}" if beyond else text
    return "Lemma 8.1, base case"


def uses_total(expression: Expression) -> bool:
    """Whether it has a sum over all nodes, which the paper's language lacks."""
    return any(
        isinstance(step, Total) or (isinstance(step, Layer) and step.total is not None)
        for step in expression.steps
    )


def is_local(vector: Vector, cell: int) -> bool:
    """Definition 6.2, on one cell."""
    return all(
        all(map(in_a, (0, 1, 1, 2, 2, 0, 0), (*q, q[1] + q[2], q[3] + q[4])))
        for q in zip(*(entry.on(cell) for entry in vector), strict=True)
    )


def runs(labels: Sequence[Any]) -> Iterator[tuple[Any, range]]:
    """Each stretch of cells with one label."""
    start = 0
    for label, group in groupby(labels):
        stop = start + len(list(group))
        yield label, range(start, stop)
        start = stop


def _by_label(labels: Sequence[Any]) -> dict[Any, list[range]]:
    cells = defaultdict(list)
    for label, run in runs(labels):
        cells[label].append(run)
    return cells


class Trace:
    """The vectors are on so many `cells`. If those are a wall's two `sides`, they go by name."""

    def __init__(
        self,
        expression: Expression,
        vectors: Sequence[Vector],
        local: Sequence[bool],
        cells: int,
        sides: Sequence[str] = (),
    ) -> None:
        self.expression, self.vectors, self.cells, self.sides = expression, vectors, cells, sides
        self.local = local

    def from_local(self, step: int) -> bool:
        """Whether all the vectors that a step cites are local."""
        return all(self.local[i] for i in cited(self.expression.steps[step]))

    def case(self, step: int) -> str:
        return _case(self.expression.steps[step], self.from_local(step))

    @property
    def large(self) -> bool:
        values = (units for q in self.vectors for entry in q for units in entry.values.values())
        terms = (len(p) for units in values for p in units)
        return len(self.vectors) > SMALL.steps or sum(terms) > _LARGE_TERMS

    def labels(self, entry: Any) -> Sequence[int]:
        """For each cell, the key of one class's value in `entry.values`."""
        if not entry.partition or (self.sides and entry.on(0) == entry.on(1)):
            return [next(iter(entry.values))] * self.cells
        labels: Sequence[int] = list(map(ord, entry.partition.characters))
        return labels

    def find(self, word: str) -> int:
        """The step with this number, or with this label or name as the explanation shows it."""
        formulas = Formulas(self.expression, SUMMARY)
        steps = range(formulas.last + 1)
        known = {name: step for step, name in (formulas.quoted | formulas.names).items()}
        known |= {plain(formulas.label(step)): step for step in steps}
        known |= {str(step): step for step in steps}
        if word not in known:
            raise InputError(
                f"there is no such step; give a name, or a number from 0 to {steps[-1]}"
            )
        return known[word]

    def shown(self, view: View) -> Sequence[int]:
        return range(len(self.vectors))[-view.detail.steps :] if view.step is None else [view.step]

    def preface(self, view: View) -> Iterator[Text]:
        shown, where = self.shown(view), "side of the wall" if self.sides else "cell"
        yield Text(
            f"By induction on the expression, as in Lemma 8.1. Each step has, on each {where}, a "
            f"vector of its values on the classes $({', '.join(CLASSES)})$ for all large "
            "admissible $N$. Aggregation multiplies it by the quotient matrix $D$ of Lemma 5.1. "
            "Under an activation, an entry that grows with $N$ ends in the tail that the sign of "
            "its leading coefficient picks."
        )
        if len(shown) < len(self.vectors):
            which = (
                f"step {shown[0]} is" if len(shown) == 1 else f"steps {shown[0]}–{shown[-1]} are"
            )
            yield Text(f"Of steps 0–{len(self.vectors) - 1}, all verified, only {which} shown.")

    def have(
        self, step: int, formulas: Formulas, view: View, adds: Sequence[str], signs: Sequence[str]
    ) -> Have:
        """`signs` says what settles an activation's tails. It is shown where Lemma 8.1 does not."""
        rows = [Row("" if i else "where", text) for i, text in enumerate(formulas.weights(step))]
        rows += [Row("" if i else "adds", text) for i, text in enumerate(adds)]
        made_of = self.expression.steps[step]
        if activation_of(made_of) and not self.from_local(step):
            rows += [Row("" if i else "signs", text) for i, text in enumerate(signs)]
        rows += self.vector(step, view.detail, view.cell)
        local = None if self.sides else self.local[step]
        cites = [(i, formulas.label(i)) for i in dict.fromkeys(cited(made_of))]
        label, formula, aside = formulas.label(step), formulas.formula(step), formulas.aside(step)
        return Have(step, label, formula, local, self.case(step), cites, aside, rows)

    def vector(self, step: int, detail: Detail, cell: int | None, classes: int = 5) -> list[Row]:
        """A step's vector on every cell, or on one. Case by case, only so many `classes`."""
        vector = self.vectors[step]
        columns = [self.labels(entry) for entry in vector]
        groups: dict[Any, list[range]] = {}
        if cell is not None:
            groups = {tuple(labels[cell] for labels in columns): [range(cell, cell + 1)]}
        elif not any(entry.partition for entry in vector):
            groups = {tuple(labels[0] for labels in columns): [range(self.cells)]}
        elif max(len(entry.values) for entry in vector) <= _TUPLES:
            groups = _by_label(list(zip(*columns, strict=True)))
        if 0 < len(groups) <= _TUPLES:
            entries = [
                [notation.entry(q.values[i], detail) for q, i in zip(vector, labels, strict=True)]
                for labels in groups
            ]
            places = [self._where(cells, detail) for cells in groups.values()]
            if all(sum(map(len, texts)) <= _TUPLE_CHARACTERS for texts in entries):
                return [
                    Row("" if i else "vector", f"$({', '.join(texts)})$", place)
                    for i, (texts, place) in enumerate(zip(entries, places, strict=True))
                ]
            if len(groups) == 1:
                texts = zip(CLASSES, entries[0], strict=True)
                return [Row(f"on ${name}$", f"${text}$", places[0]) for name, text in texts]
        rows = []
        for name, entry, labels in zip(CLASSES[:classes], vector, columns, strict=False):
            cases = _by_label(labels)
            for i, (label, cells) in enumerate(islice(cases.items(), detail.rows)):
                value = f"${notation.entry(entry.values[label], detail)}$"
                rows.append(Row("" if i else f"on ${name}$", value, self._where(cells, detail)))
            rows += left_out(len(cases), detail.rows, "case")
        return rows

    def _where(self, cells: list[range], detail: Detail) -> str:
        size = sum(map(len, cells))
        if self.sides:
            return self.sides[cells[0][0]] if size == 1 else ""
        if size == self.cells:
            return "on every cell" if size > 1 else ""
        shown = cells[: detail.rows]
        texts = [f"{run[0]}–{run[-1]}" if len(run) > 1 else str(run[0]) for run in shown]
        rest = size - sum(map(len, shown))
        return f"on cell{'s' * (size > 1)} {', '.join(texts)}" + f" and {rest:,} more" * (rest > 0)
