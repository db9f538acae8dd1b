from fractions import Fraction

import pytest

import certify
from certify.language.to_json import statement
from tests import plain

THETA, N = ("2/7", "3/10", "3/5"), 70
ESTAR = "z = 2*agg(P) - agg(1) + 1\nagg(relu(z)) - agg(1) + 4"
# The degree is 88 on O and 141 elsewhere; ◇P is 2, 90, 50, 91, 49.
DEGREE, MARKED = [88, 141, 141, 141, 141], [2, 90, 50, 91, 49]


def values(text):
    return list(map(plain.fraction, certify.eval(text, THETA, N).values()))


@pytest.mark.parametrize(
    "text",
    [
        ESTAR,
        "◇ReLU(2◇P − ◇1 + 1) − ◇1 + 4",
        "◇+ReLU(2◇+P − ◇+1 + 1) − ◇+1 + 4",
        "<>relu(2<>P - <>1 + 1) - <>1 + 4",
        "◇RELU(2·◇P\u00a0−\u00a0◇1\u202f+ 1) − 1×◇1 + 4",
        "z ≔ 2◇P − ◇1 + 1\n◇ReLU(z) − ◇1 + 4",
        "#\r\nz = 2*agg(P) - # wrap\r\n\tagg(1) + 1\r\n\r\nagg(\r\nrelu(z)) - agg(1) + 4\r\n",
        ESTAR.replace("\n", "\r"),
        "two = 4/2\nAGG(relu(agg(P)*two - agg(1) + 1.0)) - agg(1) + 0.4e1",
    ],
)
def test_spellings_of_estar(text, tmp_path):
    (tmp_path / "e.mpl").write_bytes(text.encode("utf-8-sig"))
    assert values(text) == values(tmp_path / "e.mpl") == values(ESTAR)
    assert values(text)[0] == 2 * N * (Fraction(2, 7) + Fraction(3, 10) - Fraction(3, 5))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("◇1", DEGREE),
        ("◇P + 1", [m + 1 for m in MARKED]),
        ("◇(P + 1)", [m + d for m, d in zip(MARKED, DEGREE, strict=True)]),
        ("-◇P - -1", [1 - m for m in MARKED]),
        ("◇P/2*3", [Fraction(3, 2) * m for m in MARKED]),
        ("3/10◇1", [Fraction(3, 10) * d for d in DEGREE]),
        ("(3/10)◇1", [Fraction(3, 10) * d for d in DEGREE]),
        ("2(P + 1)", [2, 4, 2, 4, 2]),
        ("1 - P - 1", [0, -1, 0, -1, 0]),
        ("0.1 + 1e-30", [Fraction(1, 10) + Fraction(1, 10**30)] * 5),
        ("2e1", [20] * 5),
        ("e = P\n2e + 1", [1, 3, 1, 3, 1]),
        ("-2^2 + 2^3^2 + 10**-1", [Fraction(5081, 10)] * 5),
        ("abs(-2)*P", [0, 2, 0, 2, 0]),
        ("total(P)", [4 * N] * 5),
        ("total(1)", [10 * N] * 5),
        ("P - P", [0] * 5),
        ("x = P\n-x", [0, -1, 0, -1, 0]),
    ],
)
def test_values(text, expected):
    assert values(text) == expected


POINTS = [-4, -3, -1, Fraction(-1, 2), 0, Fraction(1, 3), 1, 2, 3, 6, 7]


@pytest.mark.parametrize(
    ("text", "function"),
    [
        ("TrReLU(t)", lambda x: min(1, max(0, x))),
        ("bool(t)", lambda x: x > 0),
        ("sgn(t)", lambda x: (x > 0) - (x < 0)),
        ("hardtanh(t)", lambda x: min(1, max(-1, x))),
        ("hardsigmoid(t)", lambda x: min(1, max(0, Fraction(x, 6) + Fraction(1, 2)))),
        ("relu6(t)", lambda x: min(6, max(0, x))),
        ("clamp(t, -1/2, 2)", lambda x: min(2, max(Fraction(-1, 2), x))),
        ("clamp(t, 2, 2)", lambda x: 2),
        ("relu(t)", lambda x: max(0, x)),
        ("abs(t)", abs),
        ("leaky_relu(t, 0.1)", lambda x: x if x > 0 else Fraction(x, 10)),
        ("f(x) = x^2\nf(t)", lambda x: x * x),
        ("f(y) = 5 if y == 1, 0 otherwise\nF(t)", lambda x: 5 * (x == 1)),
        ("f(x) = 1 if 0 < x ≤ 2,\n 2x if x >= 3, -x otherwise\nf(t)",
         lambda x: 1 if 0 < x <= 2 else 2 * x if x >= 3 else -x),
        ("c = 2\nf(x) = (x - c)*(x + 1)/3 if c > x, 7 if x >= c\nf(t)",
         lambda x: Fraction((x - 2) * (x + 1), 3) if x < 2 else 7),
    ],
)  # fmt: skip
def test_activations(text, function):
    assert [values(f"t = {x}*P\n{text}")[1] for x in POINTS] == list(map(function, POINTS))


@pytest.mark.parametrize(
    ("text", "line", "column", "words"),
    [
        ("1 000", 1, 3, "two numbers"),
        ("1,000", 1, 2, "comma"),
        ("e1 = P\n2e1", 2, 1, "ambiguous"),
        ("e = P\n2e-1", 2, 1, "ambiguous"),
        ("c = 2\nP/2c", 2, 4, "could be"),
        ("P*P", 1, 2, "product of two non-constants"),
        ("◇1 P", 1, 4, "product of two non-constants"),
        ("P^2", 1, 2, "power of a non-constant"),
        ("1/P", 1, 2, "non-constant"),
        ("P/(1 - 1)", 1, 2, "division by zero"),
        ("0^-1", 1, 2, "division by zero"),
        ("sqrt(P)", 1, 1, "constants only"),
        ("sqrt(-2)*P", 1, 1, "no real number"),
        ("P/(pi - pi)", 1, 2, "no real number"),
        ("exp(exp(20))", 1, 1, "100,000 digits"),
        ("1/2pi", 1, 4, "could be"),
        ("\\sqrt[3]{2}", 1, 6, "degree of the root"),
        ("clamp(P, 0, pi)", 1, 1, "rational"),
        ("c = pi\nf(x) = c*x\nf(P)", 2, 9, "rational coefficients"),
        ("Tanh(P, 2)", 1, 1, "tanh(e)"),
        ("mean(P)", 1, 1, "Lemma 8.1 is false"),
        ("max(P)", 1, 1, "Lemma 8.1 is false"),
        ("agg(P)\n- agg(1)", 1, 1, "bare expression"),
        ("z = agg(P)\n  - agg(1)", 2, 3, "may continue z"),
        ("z = agg(P)", 1, 1, "no final expression"),
        ("# nothing", 1, 1, "no final expression"),
        ("agg(P", 1, 4, "never closed"),
        ("agg(P))", 1, 7, "closes nothing"),
        ("agg()", 1, 5, "term is missing"),
        ("P +", 1, 4, "term is missing"),
        ("relu P", 1, 1, "needs an argument"),
        ("agg(p)", 1, 5, "did you mean P"),
        ("trelu(P)", 1, 1, "did you mean trrelu"),
        ("x = P\nx(1)", 2, 1, "not a function"),
        ("x = P\nx = 1\nx", 2, 1, "defined already"),
        ("x = x\nx", 1, 5, "unknown name"),
        ("ReLU = P\nP", 1, 1, "defined already"),
        ("clamp(P, 1)", 1, 1, "clamp(e, low, high)"),
        ("clamp(P, 1, 0)", 1, 1, "low ≤ high"),
        ("clamp(P, 0, P)", 1, 1, "must be constants"),
        ("agg(P, P)", 1, 1, "one argument"),
        ("٣*P", 1, 1, "unexpected character"),
        ("\n\n  agg(P]", 3, 8, "cannot close"),
        ("f(x) = 0 if x < 0, 1 if x > 0\nf(P)", 1, 1, "no value at 0"),
        ("f(x) = 0 if x < 1, 1 if x < 0, 2 otherwise\nf(P)", 1, 20, "never applies"),
        ("f(x) = 0 if 2x < 1, 1 otherwise\nf(P)", 1, 16, "compares the variable"),
        ("f(x) = 0 if x, 1 otherwise\nf(P)", 1, 13, "comparison is missing"),
        ("f(x) = 0 if x < 0 1 otherwise\nf(P)", 1, 13, "comma is missing"),
        ("f(x) = agg(x)\nf(P)", 1, 8, "cannot stand"),
        ("f(x) = x^-1\nf(P)", 1, 9, "no polynomial"),
    ],
)
def test_errors_give_place_cause_and_hint(text, line, column, words):
    with pytest.raises(certify.InputError) as error:
        certify.parse(text)
    assert f"line {line}, column {column}:" in str(error.value)
    assert words in str(error.value)
    assert "hint: " in str(error.value)


def test_subexpressions_are_shared():
    doubling = "".join(f"x{i + 1} = agg(x{i}) + trrelu(x{i})\n" for i in range(60))
    assert len(certify.parse(f"x0 = P\n{doubling}x60").steps) == 1 + 3 * 60
    assert len(certify.parse("bool(agg(P)) + sgn(◇P)").steps) == 5


@pytest.mark.parametrize(("run", "steps"), [(8, 9), (9, 2), (40, 2)])
def test_a_long_run_of_aggregations_is_one_step(run, steps):
    text = "◇" * run + "P"
    assert len(certify.parse(text).steps) == steps
    assert values(text) == plain.on_family(statement(certify.parse(text)), THETA, N)


def test_a_file_that_is_not_utf8_is_named_as_such(tmp_path):
    (tmp_path / "e.mpl").write_bytes(ESTAR.encode("utf-16"))
    with pytest.raises(certify.InputError, match="not UTF-8"):
        certify.load(tmp_path / "e.mpl")
