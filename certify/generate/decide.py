"""`certify.decide`: what it takes to compute a query, to find a pattern, or to label a data set."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Any, Literal

from msgspec import Struct

from certify.generate.certificate import Certificate
from certify.inputs import Source, as_expression
from certify.language.caveats import caveats
from certify.language.expression import Expression, require_piecewise
from certify.support.errors import InputError, NoClaim
from certify.support.progress import Progress, silent


class Decision(Struct, frozen=True):
    """Each verdict but `unknown` has a certificate, which `certify.check` has yet to verify."""

    verdict: Literal["needs-relu", "expressible", "beyond-message-passing", "unknown"]
    reason: str
    certificate: Certificate | None = None
    ceiling: Fraction | None = None
    """For a data set, the best accuracy. It is computed exactly, but no certificate covers it."""
    notes: tuple[str, ...] = ()
    expression: str | None = None
    """For an expressible query, its eventually constant equivalent, as an expression file."""
    searched: tuple[str, ...] = ()
    """For a query whose verdict is unknown, a line on each search."""


def decide(
    query: Source | None = None,
    *,
    pattern: Any = None,
    data: Any = None,
    layers: int | None = None,
    labels: str | None = None,
    features: Sequence[str] | None = None,
    simplify: bool = False,
    progress: Progress = silent,
) -> Decision:
    """Give a query, a pattern or a data set (docs/deciding.md).

    The other options are for a data set: `labels` and `features` name attributes.
    `layers` is the networks' depth; by default it is any.
    """
    if sum(given is not None for given in (query, pattern, data)) != 1:
        raise InputError("give one of a query, --pattern and --data")
    if data is not None:
        return _decide_data(data, layers, labels, features, simplify, progress)
    if simplify or (layers, labels, features) != (None, None, None):
        raise InputError("--layers, --labels, --features and --simplify go with --data")
    if query is not None:
        return _decide_query(as_expression(query), progress)
    return _decide_pattern(pattern)


def _decide_query(query: Expression, progress: Progress) -> Decision:
    """An equivalent without ReLU is sought first, since that search fails fast."""
    from certify.generate.equivalence.express import express
    from certify.generate.separation.separate import NotSeparated, separate
    from certify.language.printing import as_text

    query.thresholds.require_one()
    if any(activation.tail_degree > 1 for activation in require_piecewise(query)):
        return Decision("unknown", "no search applies to an activation with a curved tail")
    try:
        equivalent, certificate = express(query)
    except NoClaim as error:
        searched = [f"for an equivalent: {error}"]
    else:
        reason = "this eventually constant expression accepts the same nodes of every graph"
        text = as_text(equivalent)
        return Decision("expressible", reason, certificate, notes=caveats(query), expression=text)
    try:
        certificate = separate(query, progress=progress)
    except NotSeparated as error:
        searched += [f"for a separation, {line}" for line in error.searched]
        reason = "no search found a certificate, which shows nothing about the query"
        return Decision("unknown", reason, notes=query.notes, searched=tuple(searched))
    reason = "no eventually constant expression, with any real coefficients, defines this query"
    return Decision("needs-relu", reason, certificate, notes=query.notes)


def _decide_pattern(pattern: Any) -> Decision:
    from certify.generate.indistinguishable.patterns import pattern_certificate

    try:
        certificate = pattern_certificate(pattern)
    except NoClaim as error:
        return Decision("unknown", str(error))
    size = certificate.data["graphs"][0]["nodes"]
    reason = (
        f"in two graphs of {size} nodes, no network tells a node in a copy of the pattern"
        " from a node in none"
    )
    return Decision("beyond-message-passing", reason, certificate)


def _decide_data(
    source: Any,
    layers: int | None,
    labels: str | None,
    features: Sequence[str] | None,
    simplify: bool,
    progress: Progress,
) -> Decision:
    from certify.generate.indistinguishable.ceiling import ceiling
    from certify.graphs.labelled import read_data_set

    if layers is not None and (not isinstance(layers, int) or layers < 0):
        raise InputError("the number of layers is a whole number, 0 or more")
    names = [features] if isinstance(features, str) else features
    data = read_data_set(source, labels, names, simplify)
    accuracy, certificate = ceiling(data, layers, progress)
    items, count = "graphs" if data.of_graphs else "nodes", len(data.labels)
    networks = "of any depth" if layers is None else f"of depth {layers}"
    if not data.of_graphs:
        networks += " without a sum over all nodes"
    notes = (
        f"labels: {data.label_name}, of the {items}",
        f"features of the nodes: {', '.join(data.feature_names) or 'none'}",
        *data.graph.notes,
    )
    if certificate is None:
        reason = f"a network {networks} can tell apart all {items} that have different labels"
        return Decision("unknown", reason, None, accuracy, notes)
    right = int(accuracy * count)
    reason = (
        f"a network {networks} labels at most {right:,} of the {count:,} {items} rightly,"
        " unless it reads labels or weights of edges"
    )
    notes += tuple(certificate.data["remarks"]["notes"])
    return Decision("beyond-message-passing", reason, certificate, accuracy, notes)
