"""`certify.decide`: what it takes to compute a pattern's query, or a data set's labels."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Any, Literal

from msgspec import Struct

from certify.generate.certificate import Certificate
from certify.support.errors import InputError, NoClaim
from certify.support.progress import Progress, silent


class Decision(Struct, frozen=True):
    """Each verdict but `unknown` has a certificate, which `certify.check` has yet to verify."""

    verdict: Literal["beyond-message-passing", "unknown"]
    reason: str
    certificate: Certificate | None = None
    ceiling: Fraction | None = None
    """For a data set, the best accuracy. It is computed exactly, but no certificate covers it."""
    notes: tuple[str, ...] = ()


def decide(
    *,
    pattern: Any = None,
    data: Any = None,
    layers: int | None = None,
    labels: str | None = None,
    features: Sequence[str] | None = None,
    simplify: bool = False,
    progress: Progress = silent,
) -> Decision:
    """Give a pattern or a data set (docs/beyond.md). The other options are for a data set.

    `labels` and `features` name attributes. `layers` is the networks' depth; by default it is any.
    """
    if (pattern is None) == (data is None):
        raise InputError("give one of --pattern and --data")
    if data is not None:
        return _decide_data(data, layers, labels, features, simplify, progress)
    if simplify or (layers, labels, features) != (None, None, None):
        raise InputError("--layers, --labels, --features and --simplify go with --data")
    return _decide_pattern(pattern)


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
    reason = f"a network {networks} labels at most {right:,} of the {count:,} {items} rightly"
    notes += tuple(certificate.data["remarks"]["notes"])
    return Decision("beyond-message-passing", reason, certificate, accuracy, notes)
