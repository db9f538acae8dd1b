"""Every kind of step goes through every consumer rightly, and an unknown one through none."""

import ast
import json
from fractions import Fraction
from typing import get_args

import pytest
from msgspec import UNSET, Struct, UnsetType

import certify
from certify.checking.decoding import recover
from certify.kernel.core import proof, records, steps
from certify.kernel.core.expression import read_expression
from certify.kernel.core.family import PAPER
from certify.kernel.core.records import step_digest
from certify.kernel.induction import rules
from certify.kernel.induction.polynomials import point
from certify.kernel.refutation import evaluate
from certify.kernel.verdict import KINDS
from certify.language import expression as language
from certify.language.printing import as_text
from certify.language.to_json import statement
from tests import plain
from tests.samples import GALLERY, ROOT

_LAYER = {"self": [[2], [0]], "neigh": [[-1], [1]], "total": [[0], ["1/9"]], "act": "hardtanh"}
_OUTPUT = {"self": [[1, 3]], "neigh": [[1, -2]], "bias": [1], "act": "id"}
ENDING_IN = {
    "One": "1",
    "Feature": "P",
    "Linear": "3*P - 1/2",
    "Aggregate": "agg(P)",
    "Total": "total(P)",
    "Activate": "trrelu(1/2 - P/3)",
    "Layer": json.dumps({"layers": [_LAYER, _OUTPUT]}),
}
THETA, N = (Fraction(2, 7), Fraction(3, 10), Fraction(3, 5)), 7000
FEATURE, EDGES = [1, 0, 1, 1], [(0, 1), (1, 2), (1, 3), (2, 3)]


def names(union):
    return sorted(member.__name__.removesuffix("Record") for member in get_args(union))


def test_the_examples_cover_each_union():
    assert names(language.Step) == names(steps.Step) == names(records.StepRecord)
    last_steps = [type(certify.parse(text).steps[-1]).__name__ for text in ENDING_IN.values()]
    assert last_steps == list(ENDING_IN) and sorted(ENDING_IN) == names(steps.Step)


def test_the_gallery_has_each_kind():
    assert {json.loads(file.read_bytes())["kind"] for file in GALLERY.glob("*.json")} == set(KINDS)


def small_graph():
    import networkx as nx

    graph = nx.Graph(EDGES)
    nx.set_node_attributes(graph, dict(enumerate(FEATURE)), "P")
    return graph


@pytest.mark.parametrize("name", ENDING_IN)
def test_each_step_has_its_value_in_each_consumer(name, tmp_path):
    expression = certify.parse(ENDING_IN[name])
    written = statement(expression)
    on_family = plain.on_family(written, THETA, N)

    read = read_expression(written)
    for copy in (expression, as_text(expression), certify.translate(expression), recover(read)):
        assert list(certify.eval(copy, THETA, N).values()) == on_family
    on_graph = certify.eval(expression, graph=small_graph())
    assert [on_graph[node] for node in range(4)] == plain.on_graph(written, FEATURE, EDGES)

    locality = certify.prove(expression)
    (vector,) = certify.at(locality, THETA)
    at_n = [sum(c * N**k for k, c in enumerate(row)) for row in vector.coefficients.values()]
    assert vector.threshold <= N and at_n == on_family

    refutation = certify.refute(expression)
    witness = refutation.data["graph"]
    assert Fraction(witness["value"]) == plain.on_family(written, witness["theta"], witness["n"])[0]
    for certificate in (locality, refutation):
        assert certify.check(certificate, against=expression, signs="exact")
        outputs = [tmp_path / f"proof.{suffix}" for suffix in ("txt", "html", "tex")]
        certify.explain(certificate, *outputs, signs="exact")
        assert all(output.stat().st_size > 500 for output in outputs)
    assert certify.screen(expression)[0].verdict == "no weights can compute it"


@pytest.mark.torch
@pytest.mark.parametrize("name", ENDING_IN)
def test_each_step_has_its_value_in_torch(name):
    torch = pytest.importorskip("torch")
    expression = certify.parse(ENDING_IN[name])
    edges = torch.tensor([*EDGES, *((b, a) for a, b in EDGES)]).T
    module = certify.to_torch(expression).double()
    values = module(torch.tensor(FEATURE, dtype=torch.float64)[:, None], edges)
    due = plain.on_graph(statement(expression), FEATURE, EDGES)
    assert values.flatten().tolist() == pytest.approx(list(map(float, due)), abs=1e-6)


class Mean(Struct, frozen=True):
    """A step that somebody adds without teaching the consumers."""

    arg: int


def with_mean():
    return language.Expression((*certify.parse("P").steps, Mean(0)), {})


def with_mean_in_the_kernel():
    return steps.Expression(
        [*read_expression(statement(certify.parse("P"))).steps, Mean(0)], [], [], ""
    )


CONSUMERS = {
    "to_json": lambda: statement(with_mean()),
    "to_text": lambda: as_text(with_mean()),
    "translate": lambda: certify.translate(with_mean()),
    "eval": lambda: certify.eval(with_mean(), THETA, N),
    "eval on a graph": lambda: certify.eval(with_mean(), graph=small_graph()),
    "prove": lambda: certify.prove(with_mean()),
    "refute": lambda: certify.refute(with_mean()),
    "separate": lambda: certify.separate(with_mean()),
    "architecture": lambda: certify.architecture(with_mean()),
    "to_sympy": lambda: with_mean().to_sympy(),
    "LaTeX": lambda: with_mean()._repr_latex_(),
    "the kernel's rules": lambda: rules.derive(Mean(0), [], PAPER, None),
    "the kernel's evaluation": lambda: evaluate.class_values(
        with_mean_in_the_kernel(), evaluate.quotient_at(PAPER, point(("2/7", "2/7", "4/7")))
    ),
    "the kernel's printing": lambda: proof.expression_lines(with_mean_in_the_kernel()),
    "recover": lambda: recover(with_mean_in_the_kernel()),
}


@pytest.mark.parametrize("name", CONSUMERS)
def test_an_unknown_step_is_taken_for_no_known_one(name):
    with pytest.raises(AssertionError, match="unreachable"):
        CONSUMERS[name]()


def test_a_new_field_of_a_step_changes_its_digest():
    class Weighted(records.TotalRecord, frozen=True, tag="total"):
        weight: str | UnsetType = UNSET

    variants = [records.TotalRecord(0), Weighted(0, "1/2"), Weighted(0, "1/3")]
    assert len({step_digest(record, ["cited"], []) for record in variants}) == 3


def is_on_our_classes(pattern):
    options = pattern.patterns if isinstance(pattern, ast.MatchOr) else [pattern]
    on_classes = all(isinstance(option, ast.MatchClass) for option in options)
    return on_classes and not ast.unparse(pattern).startswith("ast.")


def test_every_dispatch_on_classes_ends_in_assert_never_or_a_refusal():
    dispatches, unguarded = 0, []
    for file in (ROOT / "certify").rglob("*.py"):
        for node in ast.walk(ast.parse(file.read_text("utf-8"))):
            if isinstance(node, ast.Match) and is_on_our_classes(node.cases[0].pattern):
                dispatches += 1
                last = node.cases[-1]
                ending = ast.unparse(last.body[-1])
                refuses = ending.startswith(("assert_never(", "raise "))
                if ast.unparse(last.pattern) != "_" or not refuses:
                    unguarded.append(f"{file.relative_to(ROOT)}:{node.lineno}")
    assert dispatches > 20 and unguarded == []
