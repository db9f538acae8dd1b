"""Large inputs within the limits work. Past them, a capped process refuses by name."""

import json
import subprocess
import sys
from fractions import Fraction

import pytest

import certify
from tests.samples import GALLERY, MARKERS

resource = pytest.importorskip("resource", reason="the caps need a POSIX system")


def proved_value(text):
    (result,) = certify.at(certify.prove(text), "2/7,3/10,3/5")
    return result.coefficients["W1+"]


@pytest.mark.slow
def test_a_sum_of_100000_terms():
    assert proved_value(" + ".join(f"{k}*bool(agg(P) - {k % 50})" for k in range(100_000))) == [
        sum(range(100_000))
    ]


@pytest.mark.slow
def test_5000_nested_activations():
    assert proved_value("trrelu(1 - " * 5000 + "agg(P)" + ")" * 5000) == [1]


def test_a_5000_digit_coefficient_end_to_end(cli, tmp_path, long_integers):
    digits, path = "7" * 5000, tmp_path / "c.json"
    text = (
        MARKERS + f"{digits}*bool(agg(side) - (3/10 + 1/{digits})*agg(w)) + bool(agg(1)/{digits})"
    )
    assert cli("prove", "-e", text, "-o", path).status == 0
    assert cli("check", path, "--against", "-e", text, "--signs", "z3").status == 0
    assert cli("at", path, "--theta", f"0.3{'0' * 5000}1,0.31,0.6").status == 0
    (record,) = cli("at", path, "--theta", "0.31,0.31,0.6", "--json").records
    path.write_text(path.read_text().replace(f'"{digits[:-1]}8"', f'"{digits}"'))
    wrong = cli("check", path)
    long_integers()
    assert Fraction(record["coefficients"]["W1+"][0]) == int(digits) + 1
    assert (wrong.status, "expected: 777" in wrong.out) == (1, True)


def capped(*words, seconds=30):
    def cap():
        resource.setrlimit(resource.RLIMIT_AS, (2**31, 2**31))
        resource.setrlimit(resource.RLIMIT_CPU, (seconds, seconds))

    command = [sys.executable, "-m", "certify", *map(str, words)]
    return subprocess.run(command, capture_output=True, text=True, preexec_fn=cap)


def chain(first, rule, length):
    lines = "".join(f"x{i + 1} = {rule.replace('#', f'x{i}')}\n" for i in range(length))
    return f"x0 = {first}\n{lines}x{length} + P"


def stairs(count):
    cuts = (f"bool(agg(side) - (1/4 + {k + 1}/{12 * count + 24})*agg(w))" for k in range(count))
    return MARKERS + f"agg({' + '.join(cuts)})"


PAST = {
    "exponent": ("1e999999999*P", "100,000 digits"),
    "power": ("9^9^9^9*P", "100,000 digits"),
    "brackets": ("(" * 10**6 + "P" + ")" * 10**6, "100,000 nested brackets"),
    "prefixes": ("-" * 10**6 + "P", "nested operators"),
    "squaring constants": (chain("3", "#*#", 100), "100,000 digits"),
    "squaring activation": (
        "f(x) = 0 if x < 0, 1 if x > 1, x^2 otherwise\n" + chain("P/3", "f(#)", 100),
        "100,000 digits",
    ),
    "scaling": (chain("agg(P)", "1e9000*#", 100), "100,000 digits"),
    "denominators": (
        " + ".join(f"bool(agg(P) + {k})/(1e9000 + {k})" for k in range(3000)),
        "100,000 digits",
    ),
    "run of aggregations": ("◇" * 10_000 + "P", "limit of 500"),
    "degree": (chain("P", "total(#)", 1000), "limit of 500"),
    "piece": ("f(x) = x^1000000000\nf(P)", "limit of 64"),
    "text": ("#" * (2**24 + 1), "characters in an expression"),
}


@pytest.mark.slow
@pytest.mark.parametrize("name", PAST)
@pytest.mark.parametrize("command", ["prove", "eval"])
def test_refusal_past_a_limit(name, command, tmp_path):
    text, limit = PAST[name]
    (tmp_path / "e.mpl").write_text(text, encoding="utf-8")
    if command == "prove":
        done = capped("prove", tmp_path / "e.mpl", "-o", tmp_path / "c.json")
    else:
        done = capped("eval", tmp_path / "e.mpl", "--theta", ".3,.3,.6", "--n", "1e999")
        limit = "100,000 digits" if name == "degree" else limit
    assert (done.returncode, limit in done.stderr) == (2, True), done.stderr[-500:]


@pytest.mark.slow
def test_too_many_cells(tmp_path):
    (tmp_path / "e.mpl").write_text(stairs(2000))
    done = capped("prove", tmp_path / "e.mpl", "-o", tmp_path / "c.json")
    assert (done.returncode, "100,000 cells" in done.stderr) == (2, True)


def test_a_tiny_certificate_that_claims_a_huge_degree(tmp_path):
    data = json.loads((GALLERY / "late.locality.json").read_text())
    data["polynomials"] = ["alpha^999999999999 - 1"]
    (tmp_path / "c.json").write_text(json.dumps(data))
    done = capped("check", tmp_path / "c.json")
    assert (done.returncode, "limit of 500" in done.stdout) == (2, True)
