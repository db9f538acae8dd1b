"""`certify.decide`: what it takes to compute a query, to find a pattern, or to label a data set."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import TYPE_CHECKING, Any, Literal

from msgspec import Struct
from msgspec.structs import replace

from certify.checking.check import check_own
from certify.checking.verdict import Settled
from certify.generate.certificate import Certificate
from certify.inputs import Source, as_expression
from certify.language.activations import is_factor
from certify.language.expression import Expression, require_piecewise
from certify.language.printing import as_read, as_text
from certify.support.errors import InputError, NoClaim
from certify.support.progress import Progress, silent

if TYPE_CHECKING:
    from certify.graphs.raw import Reading


class Decision(Struct, frozen=True):
    """Each verdict but `unknown` has a certificate, which the kernel has verified."""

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
    query: str | None = None
    """The query as it was read."""
    signs: Settled | None = None
    """What z3 said of the certificate's sign claims."""


def decide(
    query: Source | None = None,
    *,
    pattern: Any = None,
    data: Any = None,
    pair: Any = None,
    layers: int | None = None,
    labels: str | None = None,
    features: Sequence[str] | Mapping[str, str] | None = None,
    unlabelled: object = None,
    split: int | None = None,
    simplify: bool = False,
    header: bool | None = None,
    ends: Sequence[str] | None = None,
    progress: Progress = silent,
) -> Decision:
    """Give a query, a pattern, a data set, or a pair of graphs (docs/commands.md).

    `layers` is the depth of the networks on a data set or a pair; by default it is any. The options
    after it say how to read the graphs, as for `train` (docs/graphs.md).
    """
    if sum(given is not None for given in (query, pattern, data, pair)) != 1:
        raise InputError("give one of a query, --pattern, --data and --pair")
    if data is None and any(option is not None for option in (labels, unlabelled, split)):
        raise InputError("options for labels go with --data")
    if data is None and pair is None and (simplify or (layers, features) != (None, None)):
        raise InputError("--layers, --simplify and options for features go with --data or --pair")
    if layers is not None and (not isinstance(layers, int) or layers < 0):
        raise InputError("the number of layers is a whole number, 0 or more")
    if query is not None:
        if header is not None or ends is not None:
            raise InputError("--header and --ends go with --data, --pair or --pattern")
        expression = as_expression(query)
        decision = _verified(_decide_query(expression, progress), expression, progress)
        return replace(decision, query=as_read(expression))
    from certify.graphs.raw import Reading

    reading = Reading(features, simplify, header, ends, labels, unlabelled, split)
    if pattern is not None:
        return _verified(_decide_pattern(pattern, reading), None, progress)
    if pair is not None:
        return _verified(_decide_pair(pair, layers, reading, progress), None, progress)
    return _verified(_decide_data(data, layers, reading, progress), None, progress)


def _verified(decision: Decision, query: Expression | None, progress: Progress) -> Decision:
    if decision.certificate is None:
        return decision
    return replace(decision, signs=check_own(decision.certificate, query, None, progress).signs)


def _decide_query(query: Expression, progress: Progress) -> Decision:
    """Each search gets a short turn before either gets a long one."""
    from certify.generate.equivalence.derivation import Spent
    from certify.generate.equivalence.express import QUICK, THOROUGH
    from certify.generate.separation.separate import NotSeparated

    query.provenance.require_threshold()
    if query.symbolic and all(is_factor(a) or a.eventually_constant for a in query.activations):
        from certify.generate.locality.symbolic import prove_symbolically

        reason = "its activations are eventually constant already, and coefficients may be real"
        certificate, notes = prove_symbolically(query), query.provenance.caveats
        return Decision("expressible", reason, certificate, notes=notes, expression=as_text(query))
    if any(activation.tail_degree > 1 for activation in require_piecewise(query)):
        return Decision("unknown", "no search applies to an activation with a curved tail")
    obstacle: NoClaim | None = None
    for thorough in (False, True):
        try:
            if obstacle is None or isinstance(obstacle, Spent):
                return _expressible(query, THOROUGH if thorough else QUICK)
        except NoClaim as error:
            obstacle = error
        try:
            return _separated(query, progress, thorough)
        except NotSeparated as error:
            searched = [f"for a separation, {line}" for line in error.searched]
    searched.insert(0, f"for an equivalent: {obstacle}")
    reason = "no search found a certificate, which shows nothing about the query"
    return Decision("unknown", reason, notes=query.notes, searched=tuple(searched))


def _expressible(query: Expression, budget: int) -> Decision:
    from certify.generate.equivalence.express import express

    equivalent, certificate = express(query, budget)
    reason = "this eventually constant expression accepts the same nodes of every undirected graph"
    text, notes = as_text(equivalent), query.provenance.caveats
    return Decision("expressible", reason, certificate, notes=notes, expression=text)


def _separated(query: Expression, progress: Progress, thorough: bool) -> Decision:
    from certify.generate.separation.separate import find_separation, separation_certificate

    family, flip = find_separation(query, progress, thorough=thorough)
    rival = "eventually constant expression" + ("" if family.total else " without `total`")
    reason = f"no {rival}, with any real coefficients, defines this query"
    certificate = separation_certificate(query, family, flip)
    return Decision("needs-relu", reason, certificate, notes=query.notes)


def _decide_pattern(source: Any, reading: "Reading") -> Decision:
    from certify.generate.indistinguishable.patterns import pattern_certificate, read_pattern

    pattern = read_pattern(source, reading)
    if pattern.star_query is not None:
        reason = (
            "the pattern is a star, and this eventually constant expression accepts the nodes"
            " that lie in a copy of it, induced or not"
        )
        note = "the certificate is about the expression; that this is the star's query is argued"
        decision = _decide_query(as_expression(pattern.star_query), silent)
        return replace(decision, reason=reason, notes=(note,))
    certificate = pattern_certificate(pattern)
    size = certificate.data["graphs"][0]["nodes"]
    reason = (
        f"in two graphs of {size} nodes, no network tells a node in a copy of the pattern"
        " from a node in none"
    )
    return Decision("beyond-message-passing", reason, certificate)


def _decide_pair(
    source: Any, layers: int | None, reading: "Reading", progress: Progress
) -> Decision:
    from certify.generate.indistinguishable.ceiling import ceiling, twins_certificate
    from certify.graphs.labelled import read_data_set

    data = read_data_set(source, reading, as_pair=True)
    found, notes = ceiling(data, layers, progress), data.graph.notes
    network = "network" if layers is None else f"network of depth {layers}"
    if found.twins is None:
        if found.without_degrees < found.right:
            network += " whose layers read their neighbours' degrees, as GCN's do,"
        reason = f"some {network} tells the two apart, as colour refinement does; no certificate"
        return Decision("unknown", reason, ceiling=found.accuracy, notes=notes)
    certificate = twins_certificate(data, found.twins, found.colours, layers)
    reason = f"no {network} tells the two graphs apart, unless it reads labels or weights of edges"
    return Decision("beyond-message-passing", reason, certificate, notes=notes)


def _decide_data(
    source: Any, layers: int | None, reading: "Reading", progress: Progress
) -> Decision:
    from certify.generate.indistinguishable.ceiling import ceiling, twins_certificate
    from certify.graphs.labelled import read_data_set

    data = read_data_set(source, reading)
    found = ceiling(data, layers, progress)
    items = f"{found.total:,} {'graphs' if data.of_graphs else 'nodes'}"
    network = "network of any depth" if layers is None else f"network of depth {layers}"
    if not data.of_graphs:
        network += " without a sum over all nodes"
    notes = data.graph.notes
    if layers:
        notes += ("a layer may read its neighbours' degrees, as GCN's does",)
    if found.without_degrees < found.right:
        tighter = f"at most {found.without_degrees:,} of the {items} are right"
        notes += (f"with layers that do not, such as GIN's, {tighter}",)
    if found.twins is None:
        reason = (
            f"some {network.replace('any', 'enough')} labels all {items} rightly, so message"
            " passing is no obstacle on this data. That says nothing of training or of other data,"
            " and has no certificate"
        )
        return Decision("unknown", reason, None, found.accuracy, notes)
    reason = (
        f"a {network} labels at most {found.right:,} of the {items} rightly,"
        " unless it reads labels or weights of edges"
    )
    try:
        certificate = twins_certificate(data, found.twins, found.colours, layers)
    except NoClaim as error:
        return Decision("unknown", f"{reason}; but {error}", None, found.accuracy, notes)
    notes += tuple(certificate.data["remarks"]["notes"])
    return Decision("beyond-message-passing", reason, certificate, found.accuracy, notes)
