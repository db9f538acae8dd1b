"""Where a model goes wrong on the graphs of a data set, and on others."""

import os
from collections.abc import Sequence
from typing import Any

from certify.checking.decoding import verified_claim
from certify.checking.view import RefutationClaim
from certify.datasets.sample import values_on
from certify.datasets.target import Target
from certify.families.theta import Instance, admissible
from certify.inputs import as_expression
from certify.language.expression import Expression
from certify.support.errors import NoClaim
from certify.torch.model import is_export, read_model


def expression_of(model: Any, inputs: Sequence[str] | None) -> Expression:
    is_text_file = isinstance(model, os.PathLike) and not is_export(model)
    if is_text_file or isinstance(model, str | Expression):
        return as_expression(model)
    return read_model(model, inputs, evaluate=True).fused().expression


def misclassified(model: Expression, target: Target, graphs: list[Instance]) -> dict[Instance, str]:
    """Those graphs, each with the model's value."""
    values, truths = (values_on(each, target.family, graphs) for each in (model, target.query))
    rows = zip(graphs, values, truths, strict=True)
    return {graph: str(value) for graph, value, truth in rows if (value > 0) != (truth > 0)}


def witnesses(model: Expression, target: Target) -> list[Instance]:
    """The graphs of a refutation, which may lie far beyond the N of any split."""
    try:
        claim = verified_claim(target.refute(model)).claim
    except NoClaim:
        return []
    assert isinstance(claim, RefutationClaim)
    return [admissible(each.theta, each.n) for each in (claim.graph, *(claim.pair or ()))]
