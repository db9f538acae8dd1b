"""The numbers that the API takes and returns, up to the limit on digits."""

import json
import pickle
from fractions import Fraction

import networkx
import pytest

import certify

THETA = "2/7,3/10,3/5"
SEVENS, NINES, TOO_LONG = "7" * 100_000, "9" * 100_000, "1" + "0" * 100_000


def edge():
    graph = networkx.path_graph(2)
    networkx.set_node_attributes(graph, 1, "P")
    return graph


def test_values_behave_as_pythons_numbers():
    (vector,) = certify.at(certify.prove("88 + bool(agg(P) - 5)*0 + 0*P"), THETA)
    on_family, on_graph = certify.eval("agg(1)", THETA, 70), certify.eval("88P", graph=edge())
    for value in (on_family["O"], on_graph[0], vector.coefficients["O"][0]):
        assert value == 88.0 == Fraction(88) and Fraction(88) == value
        assert value > 0.5 and value / 16 + 0.5 == 6 and value + Fraction(1, 2) == 88.5
        assert {88: "found"}[value] == "found"
        assert pickle.loads(pickle.dumps(value)) == 88


def test_theta_and_the_threshold_do_too():
    (vector,) = certify.at(certify.prove("bool(agg(1) - 100)"), "0.3125,2/7,3/5")
    assert vector.theta == (0.3125, Fraction(2, 7), Fraction(3, 5))
    assert (vector.threshold, vector.period, vector.first_admissible) == (81.0, 560.0, 560.0)
    assert json.dumps(vector.threshold) == "81"


def test_long_results_print():
    value = certify.eval(f"{SEVENS}/2", THETA, 70)["O"]
    assert str(value) == f"{value}" == f"{SEVENS}/2"
    assert repr(value) == f"Fraction({SEVENS}, 2)"
    (vector,) = certify.at(certify.prove("bool(agg(1) - 1e5000)"), THETA)
    assert len(f"{vector.threshold}") == 5000
    assert str(vector.threshold) in repr(vector)


@pytest.mark.parametrize("digits", [SEVENS, NINES], ids=["sevens", "nines"])
def test_a_number_at_the_limit_is_accepted(digits):
    network = json.dumps({"layers": [{"self": [[f"1/{digits}"]], "act": "id"}]})
    for text, value in (
        (f"{digits}*P", digits),
        (f"00{digits}.00*P", digits),
        (network, f"1/{digits}"),
    ):
        assert str(certify.eval(text, THETA, 70)["W1+"]) == value
        assert str(certify.eval(text, graph=edge())[0]) == value
        (vector,) = certify.at(certify.prove(text), THETA)
        assert str(vector.coefficients["W1+"][0]) == value
    assert certify.check(certify.refute(f"{digits}*(1 - P)"))


@pytest.mark.parametrize(
    "text", [TOO_LONG, f"1/{TOO_LONG}", f"{NINES} + 1", "10^100000", "1e-100000"], ids=len
)
def test_one_digit_more_is_refused(text):
    with pytest.raises(certify.InputError, match="100,000 digits"):
        certify.parse(text)


def test_a_power_or_a_value_may_reach_the_limit():
    assert str(certify.eval("9*10^99999", THETA, 70)["O"]) == "9" + "0" * 99_999
    square = f"f(x) = x^2\nf({'9' * 50_000}*(1 - P))"
    assert len(str(certify.eval(square, THETA, 70)["O"])) == 100_000
    assert certify.check(certify.refute(square))
    with pytest.raises(certify.InputError, match="100,000 digits"):
        certify.eval(f"{NINES}*agg(P)", THETA, 70)
