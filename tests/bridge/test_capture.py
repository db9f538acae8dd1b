import copy
from fractions import Fraction

import pytest

import certify
from certify.circuit.refusals import Unsupported
from certify.language.expression import Layer
from certify.pt2.operators import OPERATORS
from tests import plain, zoo
from tests.zoo import F, assert_agrees, gnn, nn, torch

pytestmark = pytest.mark.torch


@pytest.mark.parametrize("name", zoo.SUPPORTED)
def test_translation_agrees_with_eager_execution(name):
    model = zoo.build(zoo.SUPPORTED[name])
    assert_agrees(
        model,
        certify.from_torch(model, zoo.inputs(model)),
        name in zoo.PROBABILITIES,
        name == "softmax",
    )


@pytest.mark.parametrize("name", zoo.REFUSED)
def test_refusal_names_the_layer_and_the_reason(name, capfd):
    make, layer, reason = zoo.REFUSED[name]
    with pytest.raises(certify.InputError) as caught:
        certify.from_torch(model := zoo.build(make), zoo.inputs(model))
    assert layer in caught.value.layer
    assert reason in caught.value.reason
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize("act", [nn.Dropout(), nn.BatchNorm1d(4), nn.ReLU()])
def test_training_mode_is_refused_and_the_model_left_alone(act):
    model = zoo.stack(gnn.GraphConv(1, 4), act)
    before = copy.deepcopy(model.state_dict())
    with pytest.raises(Unsupported, match=r"training mode.*call model.eval\(\)"):
        certify.from_torch(model)
    assert model.training
    assert all(torch.equal(value, before[key]) for key, value in model.state_dict().items())


def test_a_wrong_translation_is_caught(monkeypatch):
    monkeypatch.setitem(OPERATORS, "relu6", OPERATORS["clone"])
    with pytest.raises(Unsupported, match="where its translation gives"):
        certify.from_torch(zoo.build(lambda: zoo.around(F.relu6)))


def test_estar_by_hand_has_the_value_of_proposition_5_2():
    expression = certify.from_torch(zoo.build(zoo.SUPPORTED["E⋆"]), ["P"])
    value = certify.eval(expression, "2/7,3/10,3/5", 700)["O"]
    assert plain.fraction(value) == 1400 * (Fraction(2, 7) + Fraction(3, 10) - Fraction(3, 5))


def test_weights_are_exact_and_each_activation_is_one_layer():
    model = zoo.build(zoo.SUPPORTED["GraphConv"])
    expression = certify.from_torch(model)
    first, second = (step for step in expression.steps if isinstance(step, Layer))
    assert (first.activation.name, second.activation) == ("hardtanh", None)
    found = [plain.fraction(row[0]) for row in first.neigh.rows()]
    assert found == list(map(Fraction, model.first.lin_rel.weight.flatten().tolist()))
    assert not any("rounded" in note for note in expression.notes)


@pytest.mark.parametrize(
    "act", [lambda h: h.clamp(min=0).clamp(max=1), lambda h: h.relu() - (h - 1).relu()]
)
def test_a_chain_is_eventually_constant_as_a_whole(act):
    expression = certify.from_torch(zoo.build(lambda: zoo.around(act)))
    assert [activation.name for activation in expression.activations] == ["trrelu"]


def test_parallel_tails_become_a_line_and_an_eventually_constant_part():
    assert certify.from_torch(zoo.build(lambda: zoo.around(F.softshrink))).eventually_constant


def test_inputs_give_the_columns_of_x():
    model = zoo.build(lambda: zoo.stack(gnn.GraphConv(3, 4)))
    expression = certify.from_torch(model, inputs=["P", "1", "1/2 - 3*relu(P)"])
    columns = zoo.Net(lambda m, x, e: m.body(torch.cat([x, x * 0 + 1, 0.5 - 3 * x], 1), e))
    columns.body = model
    assert_agrees(columns, expression)
    for bad, message in (("P", "a list"), (["agg(P)"], "aggregates"), (["P"], "fails on")):
        with pytest.raises(certify.InputError, match=message):
            certify.from_torch(model, inputs=bad)


def test_the_error_of_a_wrong_width_does_not_hide_a_fault_of_the_model():
    model = zoo.Net(lambda m, x, e: m.body(x) + m.misspelt(x))
    model.body = nn.Linear(2, 1)
    with pytest.raises(certify.InputError, match=r"on two columns \(AttributeError.*misspelt"):
        certify.from_torch(model.eval())


def test_an_activation_with_several_results_is_named_by_its_operator():
    model = zoo.Net(lambda m, x, e: m.last(m.first(x, e).max(1, keepdim=True).values, e))
    model.first, model.last = gnn.GraphConv(1, 2), gnn.GraphConv(1, 1)
    (activation,) = certify.architecture(model).activations
    assert activation.startswith("max in ")


def test_a_scalar_is_rounded_as_torch_rounds_it():
    model = zoo.Net(lambda m, x, e: x * 0.1).eval()
    expression = certify.from_torch(model, ["P"])
    value = certify.eval(expression, "2/7,2/7,4/7", 7)["W1+"]
    assert plain.fraction(value) == Fraction(torch.tensor(0.1).item())
    assert any(note.startswith("rounded") and "float32" in note for note in expression.notes)


def test_what_is_no_usable_module_is_refused():
    broken = zoo.build(zoo.SUPPORTED["GraphConv"])
    broken.first.lin_rel.weight.data[0, 0] = float("nan")
    for model, message in (
        (broken, r"first.lin_rel \(Linear\).*not a number"),
        (gnn.GraphConv(-1, 1).eval(), "run the model once"),
        ({"weight": 1}, "not a dict"),
    ):
        with pytest.raises(certify.InputError, match=message):
            certify.from_torch(model)
