"""The tables of operators against torch's own schemas, and what happens to an unknown member."""

import pickle
from collections import Counter

import pytest

from certify.circuit.fusion import fuse
from certify.circuit.gates import Circuit, Gate
from certify.circuit.refusals import Outside
from certify.pt2.operators import OPERATORS, TABLES
from certify.pt2.operators.views import CASTS, MAY_COPY, VIEWS
from certify.pt2.sizes import EDGE_ROWS, NODE_ROWS, Count, always_holds, evaluate


def test_no_operator_has_two_handlers():
    names = Counter(name for table in TABLES for names in table.values() for name in names)
    assert max(names.values()) == 1


@pytest.mark.torch
def test_what_torch_declares_a_view_is_treated_as_one():
    import torch

    def returns_an_alias(name):
        packet = getattr(torch.ops.aten, name)
        schemas = (getattr(packet, overload)._schema for overload in packet.overloads())
        aliases = (result.alias_info for schema in schemas for result in schema.returns)
        return any(alias is not None and not alias.is_write for alias in aliases)

    declared = set(filter(returns_an_alias, OPERATORS))
    assert len(declared) > 20
    assert declared <= {*VIEWS, *MAY_COPY, *CASTS}


def test_an_unknown_gate_is_not_taken_for_a_known_one():
    circuit = Circuit()
    circuit.gates.append(Gate("mean", "", (0,)))
    with pytest.raises(AssertionError, match="mean"):
        fuse(circuit)


def test_a_refusal_keeps_its_fields_between_processes():
    error = pickle.loads(pickle.dumps(Outside("conv", "why")))
    assert (type(error), error.layer, error.reason) == (Outside, "conv", "why")


@pytest.mark.parametrize(
    ("formula", "size"),
    [
        ("Add(Mul(Integer(2), nodes), Integer(-1))", 2 * NODE_ROWS - 1),
        ("Mul(nodes, nodes)", None),
        ("Add(nodes, u0)", None),
        ("FloorDiv(nodes, Integer(2))", None),
        ("Add(", None),
        ("Max(Add(nodes, Mul(Integer(-1), nodes)), Integer(3))", 3),
    ],
)
def test_a_formula_is_linear_or_unknown(formula, size):
    assert evaluate(formula, {"nodes": NODE_ROWS}) == size


def test_a_comparison_holds_if_it_does_on_every_graph_with_an_edge():
    nodes, edges, both = (Count(size=s) for s in (NODE_ROWS, EDGE_ROWS, NODE_ROWS + EDGE_ROWS))
    for operator, a, b, holds in (
        ("ge", nodes, 2, True),
        ("gt", nodes, 2, False),
        ("lt", edges, both, True),
        ("le", edges, nodes, False),
        ("le", nodes, 10**9, False),
        ("ne", both, 3, True),
        ("ne", both, 4, False),
        ("eq", nodes, nodes, True),
        ("eq", Count(), Count(), False),
    ):
        assert always_holds(f"_operator.{operator}", [a, b]) == holds


def test_an_unknown_comparison_does_not_hold():
    assert always_holds("_operator.ge", [3, 2])
    assert not always_holds("_operator.is_", [2, 2])
