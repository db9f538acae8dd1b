"""z3 can confirm, give up or expose a bug. It cannot make a claim pass."""

import json
import os
import queue
import signal
import threading

import pytest
import z3

import certify
from certify.checking import solver
from certify.kernel import verdict
from certify.kernel.locality import lemmas, signs
from tests.kernel.forge import ALL_RULES, encoded, lemma, outcome, product, sum_of, with_lemmas
from tests.kernel.mistakes import U
from tests.samples import workload


@pytest.fixture
def check(cli, tmp_path):
    def run(certificate, signs):
        (tmp_path / "c.json").write_bytes(encoded(certificate))
        result = cli("check", tmp_path / "c.json", "--signs", signs, "--json")
        return result.status, *result.records

    return run


def answer(monkeypatch, result):
    monkeypatch.setattr(z3.Solver, "check", lambda self: result)


def test_a_small_certificate_has_every_claim_confirmed(check):
    status, record = check(ALL_RULES, "auto")
    signs = record["signs"]
    assert status == 0 and signs["complete"]
    assert signs["confirmed"] == signs["asked"] == len(ALL_RULES["lemmas"])


def test_a_listed_plain_polynomial_is_a_sign_claim_too(check):
    assert check(with_lemmas(["u1 + alpha", U], []), "z3")[1]["signs"]["confirmed"] == 1


def test_when_z3_gives_up(check, monkeypatch):
    answer(monkeypatch, z3.unknown)
    status, record = check(ALL_RULES, "z3")
    assert (status, record["verdict"], record["code"]) == (3, "undecided", "solver")
    status, record = check(ALL_RULES, "auto")
    assert (status, record["signs"]["confirmed"], record["signs"]["complete"]) == (0, 0, False)


def test_when_z3_really_runs_out_of_effort(monkeypatch):
    monkeypatch.setitem(solver._EFFORT, "z3", (1, 1000, 1000))
    assert outcome(ALL_RULES, "z3")["code"] == "solver"


def test_a_question_that_is_too_long_is_not_put(check, monkeypatch):
    long = " + ".join(f"u1^500*alpha^{k}" for k in range(2, 500)) + f" - 1/{10**400}"
    answer(monkeypatch, z3.sat)
    status, record = check(lemma(["-1", long], [1, 2], sum_of((1, "1"))), "auto")
    assert (status, record["signs"]["confirmed"]) == (0, 0)


@pytest.mark.parametrize("signs", ["auto", "z3"])
def test_z3_exposes_a_broken_rule(check, monkeypatch, signs):
    monkeypatch.setattr(lemmas, "nowhere_positive", lambda *arguments: True)
    status, record = check(lemma([U], [1], product([1, None])), signs)
    assert (status, record["code"]) == (70, "disagreement")
    assert record["verdict"] != "verified" and "u1" in record["found"]


def test_z3_cannot_save_a_lemma(check, monkeypatch):
    answer(monkeypatch, z3.unsat)
    assert check(lemma([U], [1], product([1, None])), "z3")[0] == 1


def test_ctrl_c_stops_z3_in_the_middle_of_a_question(cli, tmp_path, monkeypatch):
    # Left alone, z3 would work on this for far longer than the limit that is set here.
    hard = "(declare-const x Real)(declare-const y Real)(declare-const z Real)" + "".join(
        f"(assert (= (+ (* {' '.join(a * 9)} {b} {b}) (* 3.0 {' '.join(b * 7)} {c}) {a}) 5.0))"
        for a, b, c in ("xyz", "yzx", "zxy")
    )
    monkeypatch.setattr(solver, "smt2", lambda *arguments: hard)
    monkeypatch.setitem(solver._EFFORT, "z3", (0, 20_000, 1000))
    real, reasons = z3.Solver.check, queue.SimpleQueue()

    def interrupted(self):
        threading.Timer(0.1, os.kill, (os.getpid(), signal.SIGINT)).start()
        result = real(self)
        reasons.put(self.reason_unknown())
        return result

    monkeypatch.setattr(z3.Solver, "check", interrupted)
    (tmp_path / "c.json").write_bytes(encoded(ALL_RULES))
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        result = cli("check", tmp_path / "c.json", "--signs", "z3")
    finally:
        signal.signal(signal.SIGINT, previous)
    assert (result.status, result.out) == (130, "")
    assert "timeout" not in reasons.get(timeout=60) and reasons.empty()


def test_z3_is_left_behind_if_it_heeds_no_limit(check, monkeypatch):
    release, asked = threading.Event(), []
    monkeypatch.setattr(z3.Solver, "check", lambda self: asked.append(release.wait(60)))
    monkeypatch.setattr(solver, "_EFFORT", dict.fromkeys(("auto", "z3"), (1, 50, 1000)))
    try:
        status, record = check(ALL_RULES, "auto")
        assert (status, record["signs"]["confirmed"]) == (0, 0)
        assert check(ALL_RULES, "z3")[1]["code"] == "solver"
        assert not asked
    finally:
        release.set()


@pytest.mark.parametrize("wrong", [0, 7, 19])
def test_one_false_lemma_in_a_question_is_found(monkeypatch, wrong):
    monkeypatch.setattr(lemmas, "nowhere_positive", lambda *arguments: True)
    walls = [f"u1 - {k + 1}" if k != wrong else U for k in range(20)]
    claims = [([k], product([k, None])) for k in range(1, 21)]
    assert certify.check(encoded(with_lemmas(walls, [], *claims))).code == "disagreement"


def test_past_the_limit_the_report_says_how_many_of_how_many(monkeypatch):
    large = encoded(with_lemmas([f"u1 + {k}" for k in range(1, 1301)], []))
    assert "z3 confirmed 1,300 of the 1,300 sign claims there are" in str(certify.check(large))
    assert solver.MOST_ASKED >= 10_000
    monkeypatch.setattr(solver, "MOST_ASKED", 250)
    result = certify.check(large)
    assert "z3 confirmed 250 of the 1,300 sign claims there are; it was asked 250" in str(result)
    signs = result.facts["signs"]
    assert (signs["asked"], signs["claims"], signs["complete"]) == (250, 1300, False)
    assert certify.check(large, signs="z3").signs.confirmed == 1300


def test_claims_that_are_too_many_to_list_are_not_counted(monkeypatch):
    layers = [
        {"neigh": [[k] for k in range(1, 301)], "self": [[1]] * 300, "act": "bool"},
        {"self": [[1] * 300], "act": "id"},
    ]
    data = bytes(certify.prove(json.dumps({"layers": layers})))
    monkeypatch.setattr(verdict, "SMALL_BYTES", 0)
    assert certify.check(data).signs.complete
    monkeypatch.setattr(solver, "allowance", lambda file_bytes: 10**5)
    signs = certify.check(data).signs
    assert (signs.complete, signs.claims) == (False, None)


@pytest.mark.parametrize("name", ["dense-24x3", "tower-4", "fan-5", "stairs-12"])
def test_z3_confirms_every_claim_and_both_ways_rest_on_the_same(monkeypatch, name):
    data = bytes(certify.prove(workload(name, 1)))
    monkeypatch.setattr(verdict, "SMALL_BYTES", 0)
    quick, plain = certify.check(data), certify.check(data, plain=True)
    assert (quick.facts["way"], plain.facts["way"]) == ("shortcuts", "plain")
    assert quick.signs == plain.signs
    assert quick.signs.confirmed == quick.signs.claims > quick.signs.lemmas


@pytest.mark.parametrize("wrong", [0, 199, 200, 449])
def test_z3_is_asked_the_sign_that_the_verdict_took(monkeypatch, wrong):
    """A bound that is wrong once, among many claims, and right when it is asked again."""
    answers = iter([1] * wrong + [-1])
    monkeypatch.setattr(signs, "plain_sign", lambda p: next(answers, 1))
    many = with_lemmas([f"u1 + {k}" for k in range(1, 451)], [])
    assert certify.check(encoded(many)).code == "disagreement"


def test_by_default_z3_is_asked_no_more_once_its_time_is_spent(monkeypatch):
    monkeypatch.setattr(solver, "_SECONDS", -1)
    signs = certify.check(encoded(ALL_RULES)).signs
    assert (signs.asked, signs.complete) == (0, False)
    assert certify.check(encoded(ALL_RULES), signs="z3").signs.complete


def test_many_lemmas_about_curved_walls_are_asked_without_u_unless_z3_is_chosen(monkeypatch):
    data = bytes(certify.prove(workload("fan-5", 1)))
    assert certify.check(data).signs.without_u == 0
    monkeypatch.setattr(solver, "_FEW_CURVED", 0)
    quick, whole = (certify.check(data, signs=mode).signs for mode in ("auto", "z3"))
    assert quick.confirmed == whole.confirmed == whole.claims
    assert quick.without_u > whole.without_u == 0
