"""Queries as people write them. Each spelling is compared with Python's own reading."""

import random
from fractions import Fraction

import pytest

import certify
from certify.language import statements
from certify.language.printing import as_text
from certify.language.to_json import statement
from tests.samples import GALLERY

THETA, N = "2/7,3/10,3/5", 70
CLASSES = [
    {"P": p, "R": marked, "D": degree}
    for p, marked, degree in zip(
        [0, 1, 0, 1, 0], [2, 90, 50, 91, 49], [88, 141, 141, 141, 141], strict=True
    )
]


def values(text):
    return list(certify.eval(f"R = agg(P)\nD = agg(1)\n{text}", THETA, N).values())


def in_python(text):
    return [eval(text, {"F": Fraction}, names) for names in CLASSES]


def steps(text):
    return statement(certify.parse(text))


@pytest.mark.parametrize(
    "text",
    [
        *(f"R {relation} 50" for relation in ("<", "<=", "==", "!=", ">=", ">")),
        "R + 1 > D - 2*P - 49",
        "49 < R <= 90",
        "D > 91 >= R > 2",
        "R > 49 and R < 91",
        "P == 0 or R > 90 and D > 100",
        "not R > 50",
        "not R + 1 > 50 and not P",
        "not not R",
        "not (P or R == 2)",
        "2*(R > 50) - (1 < 2)",
        "min(R, D - R)",
        "max(R, 50) + max(50, R) + min(1, 2)",
        "max(R, D - R, 90) - min(R, 60, D/2 + 1/2)",
    ],
)
def test_what_python_reads_has_its_meaning(text):
    assert values(text) == in_python(text)


@pytest.mark.parametrize(
    ("text", "python"),
    [
        ("R ≥ 50 ∧ R ≠ 90", "R >= 50 and R != 90"),
        ("R ≤ 2 ∨ ¬(R < 91)", "R <= 2 or R >= 91"),
        ("R > 90 || R < 3", "R > 90 or R < 3"),
        ("!P && (R > 2) & 1", "not P and R > 2"),
        ("P AND\n R > 90", "P == 1 and R > 90"),
        ("◇P = 50", "R == 50"),
        ("x = (R = 50)\nx", "R == 50"),
        ("R - 50 and 7", "R > 50"),
        ("not (R - 50)", "R <= 50"),
        ("◇¬P > 60", "D - R > 60"),
        ("2*not P + 1", "2*(1 - P) + 1"),
        ("|R - 60|", "abs(R - 60)"),
        ("2|R - 60| - |P|", "2*abs(R - 60) - P"),
        ("||R - 60| - 20|", "abs(abs(R - 60) - 20)"),
        ("|20 - |R - 60||", "abs(20 - abs(R - 60))"),
        ("|R -\n 60\n| > 20 || P", "abs(R - 60) > 20 or P"),
        ("id(R) + ID(1)", "R + 1"),
        ("c = 3\nc R + c◇P", "6*R"),
        ("P1 + P_1 + P₁ + P_{1}", "4*P"),
        ("◇⁰P + [R > 50]", "P + (R > 50)"),
        (r"\tfrac12 R + \frac{R - 1}{3} + \dfrac{1}{4}\cdot P", "F(R, 2) + F(R - 1, 3) + F(P, 4)"),
        (r"\frac{\frac{R}{2}}{2^{2}}", "F(R, 8)"),
        (r"\max\{0, R - 50\} + \min\left(R, 3\right)", "max(0, R - 50) + min(R, 3)"),
        (r"\left|R - 60\right| + \lvert 2\lvert -P\rvert - 1\rvert", "abs(R - 60) + 1"),
        (r"\(R \geq 50 \land \neg P\)", "R >= 50 and not P"),
        (r"R \le 2 \text{ or } P", "R <= 2 or P"),
        ("z_{1} \\coloneqq R\n\\[\n 2\\times z_1\n\\]", "2*R"),
        ("f(x) = 1 if x > 2 and x != 90, 0 otherwise\nf(R)", "R > 2 and R != 90"),
    ],
)
def test_other_spellings(text, python):
    assert values(text) == in_python(python)


@pytest.mark.parametrize(
    "text",
    [
        r"\Diamond\mathrm{ReLU}\bigl(2\,\Diamond P - \Diamond 1 + 1\bigr) - \Diamond 1 + 4",
        r"$$\Diamond \operatorname{ReLU}\left[2\Diamond{P}-\Diamond1+1\right]\ -\Diamond 1+4$$",
        "◇max{0, 2◇P − ◇1 + 1} − ◇1 + 4",
        "◇max(2◇P − ◇1 + 1, 0) − ◇^+1 + 4",
    ],
)
def test_estar_has_the_same_steps_in_each_spelling(text):
    assert steps(text) == statement(certify.load(GALLERY / "estar.mpl"))


@pytest.mark.parametrize(
    ("text", "times"), [("◇²P", 2), ("<>^3 P", 3), (r"\Diamond^{12}P", 12), ("◇¹²P", 12)]
)
def test_a_power_of_the_diamond(text, times):
    assert steps(text) == steps("◇" * times + "P")


@pytest.mark.parametrize(
    ("text", "python"),
    [
        ("P1 = 1 - P\nP1", "1 - P"),
        ("P2 = 3\nP2*P1", "3*P"),
        ("and = R\nor = 2\nnot = 2and\nnot + or", "2*R + 2"),
        ("not(x) = 1 - x\nnot(R)", "1 - R"),
        ("f(or) = 2or\nf(R)", "2*R"),
        ("max(x) = 2x\nid = R\nmax(id)", "2*R"),
        ("²P = P\n◇²P", "R"),
    ],
)
def test_a_files_own_definition_wins(text, python):
    assert values(text) == in_python(python)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("1 < R > 2", "two ways"),
        ("R == D == 1", "two ways"),
        ("¬R > 2", "one term or to all"),
        ("not P + R", "one term or to all"),
        ("x = R = 2\nx", "write =="),
        ("R = 2", "write =="),
        ("R > 2 | D > 3", "for `or`"),
        ("|2|R| - 3|", "open or close"),
        ("|R", "never closed"),
        (r"2\frac12", "sum or a product"),
        (r"\frac{1}P", "part is missing"),
        (r"\Diamond{P + 1}", "could group or not"),
        (r"\Diamond^21 + P", "after one digit"),
        (r"1\,000", "two numbers"),
        (r"\sum P", r"\sum cannot be read"),
        ("~P", "for `not`"),
        ("c = 2\nR c", "operator is missing"),
        ("min(R)", "Lemma 8.1 is false"),
        ("x = P2\nP2 = P\nx", "built-in meaning"),
        ("P2 = P2 + 1\nP2", "built-in meaning"),
        ("P0", "count from 1"),
        ("agg(Q)", "`features Q, ...` names P1, P2"),
        ("P1001", "limit of 1,000 features"),
        ("◇^{501}P", "limit of 500"),
    ],
)
def test_what_could_be_read_in_two_ways_or_in_none(text, words):
    with pytest.raises(certify.InputError) as error:
        values(text)
    assert words in str(error.value)


@pytest.mark.parametrize(
    ("texts", "advice", "python"),
    [
        (["P XOR R", "P ⊕ R"], "bool(a) != bool(b)", "P != (R > 60)"),
        (["deg > 3", r"\deg > 3"], "agg(1)", "D"),
    ],
)
def test_other_notation_gets_advice_that_has_its_meaning(texts, advice, python):
    for text in texts:
        with pytest.raises(certify.InputError) as error:
            values(text)
        assert advice in str(error.value)
    assert values(f"a = 3P\nb = R - 60\n{advice}") == in_python(python)


@pytest.mark.parametrize("text", ["◇<>P", r"\Diamond\left(◇P\right)", "x=<>P\n◇x", "◇ <> P"])
def test_what_only_starts_like_other_notation(text):
    assert values(text) == values("agg(agg(P))")


def test_several_features():
    expression = certify.parse("P7 = 3*P\nagg(P2 - P1) + P_3 + P7")
    assert expression.features == [1, 2, 3]
    features = [step for step in statement(expression)["steps"] if step["op"] == "P"]
    assert features == [{"op": "P"}, {"op": "P", "index": 2}, {"op": "P", "index": 3}]
    assert certify.parse(as_text(expression)).features == [1, 2, 3]


@pytest.mark.parametrize("command", [certify.prove, lambda text: certify.eval(text, THETA, N)])
def test_the_papers_family_has_one_feature(command):
    with pytest.raises(certify.InputError, match="uses P2, but the paper's family has one feature"):
        command("bool(agg(P2))")


@pytest.mark.parametrize("seed", range(20))
def test_a_long_sum_reads_as_it_does_term_by_term(seed, monkeypatch):
    rng = random.Random(seed)
    terms = ["2*a", "(-4/2)*a", "(1/3)*b", "(-1/3)*b", "0*b", "3*c", "1*P", "7*P2"] * 4
    terms += ["(3)*a", "(-2)*b", "0.25*a", "(-1.50)*b", "(0.5/3)*a", "007*b"] * 3
    terms += ["2*a/3", "2*c^2", "2*agg(a)", "◇ + 2*c", "(a > b)", "2*not b"]
    body = "".join(f" {rng.choice('+-')} {rng.choice(terms)}" for _ in range(60))
    text = f"a = agg(P)\nb = agg(a)\nc = 5\nf(x) = x{' + 2*x' * 9}\nf(b{body}) > a{body}"
    assert any(t.kind == "terms" for t in statements.Statements(f"b{body}", (), ()).read().tokens)
    quick = steps(text)
    monkeypatch.setattr(statements, "run_of_terms", lambda text, offset: None)
    assert quick == steps(text)


def test_an_error_in_a_long_sum_has_its_place():
    with pytest.raises(certify.InputError, match="column 31: unknown name 'q'"):
        certify.parse("P" + " + 2*P" * 4 + " + 3*q" + " + 2*P" * 4)


@pytest.mark.parametrize(
    "text",
    [
        "◇ReLU(◇P − ◇¬P) > 2#P",
        "◇P > 2 #P",
        "◇P > 2 # P",
        "◇P > 2 # (P and not P2)  # twice the count",
        "◇P > 2#⊤",
        "◇P > (1/2)#¬P",
        "◇P > sqrt(2) #red",
        "k = 2\n◇P > k#{x : P(x)}",
        "(◇P > #P\n + 1)",
        "◇P > 1 and\n#P >= 2 and\nP",
        "#P >= 2 and\n◇P > 1",
        "#Red >= 2 and\n◇P > 1",
        "red = P\n#red\n - 1",
        "x = 3#P\nx",
    ],
)
def test_a_hash_that_could_count_is_refused(text):
    with pytest.raises(certify.InputError, match="could be a counting sign"):
        certify.parse(text)


@pytest.mark.parametrize(
    "text",
    [
        "◇P - 2 # at least three",
        "◇P - 2 ## P",
        "◇P - 2 #",
        "0 - 2 + ◇P#P",
        "0 - 2 + agg(P) #red neighbours",
        "k = 2 # 2.0\n◇P - k",
        "# ◇P - 3\n◇P - 2",
        "#a comment on P\n#TODO\n#-----\n#!/usr/bin/env certify\n◇P - 2",
        "◇P - # the threshold\n 2",
        "◇P -\n # ◇1 -\n 2",
    ],
)
def test_a_hash_that_cannot_count_opens_a_comment(text):
    assert values(text) == values("◇P - 2")


@pytest.mark.parametrize("name", ["max_agg", "aggMean", "avg", "mean_neighbours", "minpool"])
def test_another_aggregation_is_refused_under_any_name(name):
    with pytest.raises(certify.InputError, match="sums alone"):
        certify.parse(f"{name}(P)")
