"""Where a model goes wrong: exactly if it has a translation, and else as seen in floating point."""

import os
from collections.abc import Iterable
from math import inf
from typing import Any, NamedTuple

import numpy as np
from flint import fmpq

from certify.algebra.results import Enclosure
from certify.bridge.interface import Usage
from certify.bridge.model import TorchModel
from certify.bridge.read import fused, is_export, read_model
from certify.bridge.replay import verified_findings
from certify.circuit.refusals import Unsupported
from certify.datasets.sample import Judged, arrays_of, values_on
from certify.evaluate.values import eval as evaluate
from certify.families.family import Instance
from certify.generate.refutation.findings import OnClass
from certify.graphs.build import class_nodes, family_graph
from certify.graphs.simple import united
from certify.inputs import as_expression
from certify.language.expression import Expression
from certify.support.errors import NoClaim
from certify.support.progress import Progress, silent
from certify.target import Target


class _Seen(NamedTuple):
    graph: Any
    accepted: bool
    """By the target."""
    score: Any
    text: str


class Failures(NamedTuple):
    wrong: int
    """How many graphs are misclassified; for an open threshold, at the best one."""
    graphs: dict[Instance, dict[str, Any]]
    """Each with the keys that its record has in the split `failures`."""


def _failures(seen: list[_Seen], threshold: float | None) -> Failures:
    """Without a threshold they come in pairs that are out of order, so that one of each is wrong.

    There are as many as can be formed, which is the number of errors at the best threshold.
    """
    if threshold is not None:
        wrong = [each for each in seen if (each.score > threshold) != each.accepted]
        return Failures(len(wrong), {each.graph: {"model": each.text} for each in wrong})
    ascending = sorted(seen, key=lambda each: each.score)
    accepted = [each for each in ascending if each.accepted]
    paired: list[_Seen] = []
    for rejected in (each for each in ascending if not each.accepted):
        if accepted and accepted[0].score <= rejected.score:
            paired += [rejected, accepted.pop(0)]
    graphs = {each.graph: {"model": each.text, "pair": k // 2} for k, each in enumerate(paired)}
    return Failures(len(paired) // 2, graphs)


def _seen(graph: Any, truth: fmpq, value: Any) -> _Seen:
    """An enclosure's score is the end that is kinder to the model, so every error is proved."""
    if isinstance(value, Enclosure):
        return _Seen(graph, truth > 0, value.high if truth > 0 else value.low, str(value))
    return _Seen(graph, truth > 0, value, str(value))


class Exact:
    def __init__(self, model: Expression, target: Target) -> None:
        self.model, self.target, self.notes = model, target, model.notes
        self.threshold = None if model.provenance.open_threshold else 0

    def failures(self, graphs: Iterable[Instance]) -> Failures:
        graphs, family = list(dict.fromkeys(graphs)), self.target.family
        truths = values_on(self.target.query, family, graphs)
        values = values_on(self.model, family, graphs)
        return _failures(list(map(_seen, graphs, truths, values)), self.threshold)

    def wrong_on(self, split: list[Judged]) -> int:
        """How many judged nodes of small graphs it misclassifies."""
        values = evaluate(self.model, graph=united([each.graph for each in split]))
        judged = np.flatnonzero(arrays_of(split)["mask"]).tolist()
        truths = [each.values[each.node] for each in split]
        seen = map(_seen, judged, truths, map(values.__getitem__, judged))
        return _failures(list(seen), self.threshold).wrong

    def witnesses(self) -> list[Instance]:
        """The family's graphs in a refutation, which may lie far beyond the N of any split."""
        try:
            found = verified_findings(self.target.refute(self.model), self.model, self.target.query)
        except NoClaim:
            return []
        return [each.place.graph for each in found.values() if isinstance(each.place, OnClass)]


class Observed:
    """A graph is misclassified if any node of the judged class is."""

    def __init__(self, model: TorchModel, target: Target, progress: Progress = silent) -> None:
        from certify.bridge.comparison import threshold_of

        self.model, self.target, self.progress = model, target, progress
        self.threshold = threshold_of(model)
        above = "the best threshold" if self.threshold is None else f"{self.threshold:.3g}"
        self.rule = f"its output, or the second less the first of two, is above {above}"
        self.notes: tuple[str, ...] = (
            f"errors are observed in {model.precision}, and not proved",
            f"a node is accepted where {self.rule}",
        )

    def failures(self, graphs: Iterable[Instance]) -> Failures:
        graphs, family, seen = list(dict.fromkeys(graphs)), self.target.family, []
        truths = values_on(self.target.query, family, graphs)
        for number, (graph, truth) in enumerate(zip(graphs, truths, strict=True)):
            self.progress("running the model", number, len(graphs))
            built = family_graph(graph.theta, int(graph.n), family=family)
            scores = self.model.scores(built)[class_nodes(family, graph)[family.judged]]
            scores = np.where(np.isnan(scores), -inf, scores)  # No threshold accepts those.
            worst = float(scores.min() if truth > 0 else scores.max())
            seen.append(_Seen(graph, truth > 0, worst, f"{worst:.9g}"))
        return _failures(seen, self.threshold)


def judge_of(model: Any, usage: Usage, target: Target, progress: Progress) -> Exact | Observed:
    is_text_file = isinstance(model, os.PathLike) and not is_export(model)
    if is_text_file or isinstance(model, str | Expression):
        return Exact(as_expression(model), target)
    read = read_model(model, usage, evaluate=True)
    try:
        return Exact(fused(read).expression, target)
    except Unsupported as refusal:
        observed = Observed(read, target, progress)
        observed.notes += (str(refusal),)
        return observed
