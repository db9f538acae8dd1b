"""Where a model goes wrong: exactly if it has a translation, and else as seen in floating point."""

import os
from collections.abc import Iterable
from typing import Any

from flint import fmpq

from certify.algebra.enclosures import Enclosure
from certify.checking.check import check
from certify.datasets.sample import values_on
from certify.datasets.target import Target
from certify.evaluate.balls import classes_of, enclosures
from certify.families.theta import Instance
from certify.graphs.build import class_nodes, family_graph
from certify.graphs.witnesses import FamilyWitness, witnesses
from certify.inputs import as_expression
from certify.language.expression import Expression
from certify.pt2.refusals import Unsupported
from certify.support.errors import CertifyError, NoClaim
from certify.support.progress import Progress, silent
from certify.torch.interface import Usage
from certify.torch.model import TorchModel
from certify.torch.read import is_export, read_model

Failures = dict[Instance, str]
"""The misclassified graphs, each with the model's value."""


class Exact:
    def __init__(self, model: Expression, target: Target) -> None:
        self.model, self.target, self.notes = model, target, model.notes

    def failures(self, graphs: Iterable[Instance]) -> Failures:
        graphs, family = list(graphs), self.target.family
        truths = values_on(self.target.query, family, graphs)
        if not self.model.exact:
            found = (self._enclosed(graph) for graph in graphs)
            rows = zip(graphs, found, truths, strict=True)
            return {graph: str(value) for graph, value, truth in rows if _is_wrong(value, truth)}
        values = values_on(self.model, family, graphs)
        for value in values:
            self.model.thresholds.require_clear(value, value)
        exact = zip(graphs, values, truths, strict=True)
        return {graph: str(value) for graph, value, truth in exact if (value > 0) != (truth > 0)}

    def _enclosed(self, graph: Instance) -> Enclosure:
        family = self.target.family
        value = enclosures(self.model, classes_of(family, graph))[family.judged]
        self.model.thresholds.require_clear(value.low, value.high)
        return value

    def witnesses(self) -> list[Instance]:
        """The family's graphs in a refutation, which may lie far beyond the N of any split."""
        try:
            verdict = check(self.target.refute(self.model))
        except NoClaim:
            return []
        if not verdict:
            raise CertifyError(f"the kernel does not accept our refutation: {verdict}")
        found = (w for w in witnesses(verdict.facts).values() if isinstance(w, FamilyWitness))
        return [each.family.instance(each.theta, each.n) for each in found]


def _is_wrong(value: Enclosure, truth: fmpq) -> bool:
    """An enclosure that holds 0 decides nothing, and counts as no error."""
    return value.high <= 0 if truth > 0 else value.low > 0


class Observed:
    """A graph is misclassified if any node of the judged class is."""

    def __init__(self, model: TorchModel, target: Target, progress: Progress = silent) -> None:
        from certify.torch.observe import Observer

        self.observer, self.target, self.progress = Observer(model), target, progress
        self.notes: tuple[str, ...] = (
            f"errors are observed in {model.precision}, and not proved",
            f"a node is accepted where {self.observer.rule}",
        )

    def failures(self, graphs: Iterable[Instance]) -> Failures:
        graphs, family, found = list(graphs), self.target.family, {}
        truths = values_on(self.target.query, family, graphs)
        for number, (graph, truth) in enumerate(zip(graphs, truths, strict=True)):
            self.progress("running the model", number, len(graphs))
            built = family_graph(graph.theta, int(graph.n), family=family)
            scores = self.observer.scores(built)[class_nodes(family, graph)[family.judged]]
            wrong = scores[(scores > self.observer.threshold) != (truth > 0)]
            if wrong.size:
                found[graph] = f"{wrong[0]:.9g}"
        return found


def judge_of(model: Any, usage: Usage, target: Target, progress: Progress) -> Exact | Observed:
    is_text_file = isinstance(model, os.PathLike) and not is_export(model)
    if is_text_file or isinstance(model, str | Expression):
        return Exact(as_expression(model), target)
    read = read_model(model, usage, evaluate=True)
    try:
        return Exact(read.fused().expression, target)
    except Unsupported as refusal:
        observed = Observed(read, target, progress)
        observed.notes += (str(refusal),)
        return observed
