"""Names are remarks: nobody checks them, so they must not change what a proof appears to say."""

import re

import pytest

import certify
from tests.report.names import HOSTILE, MISLEADING
from tests.report.reading import with_remarks

NAME = "estar-truncated.locality"


def everything(remarks, name=NAME):
    explanation = certify.explain(with_remarks(name, remarks), signs="exact")
    return explanation.text(), explanation.latex(), explanation.html(), explanation._repr_html_()


@pytest.mark.slow
@pytest.mark.parametrize("kind", [NAME, "estar-truncated.refutation", "estar.separation"])
def test_text_that_is_no_name_changes_nothing(kind):
    nameless = everything({}, kind)
    for name in HOSTILE:
        assert everything({"names": {"4": name}}, kind) == nameless


@pytest.mark.parametrize(
    "remarks",
    [
        {"names": None},
        {"names": ["z"]},
        {"names": "z"},
        {"names": {"4": 4, "5": ["z"], "6": {"z": 1}, "7": None}},
        {"names": {"-1": "a", "8": "b", "04": "c", "4.0": "d", "٤": "e", "9" * 5000: "f"}},
        {"names": {"0": "zero", "1": "feature"}},
        {"least": True, "claim": "anything"},
    ],
)
def test_any_json_may_be_there(remarks):
    assert everything(remarks) == everything({})


def test_notes_are_shown_as_unchecked_and_stay_text():
    text, latex, page, notebook = everything({"notes": HOSTILE[:7]})
    assert text.index("which nobody has checked") < text.index("'<script>alert(1)</script>'")
    assert text.count("\n  have ") == 8
    assert "\x1b" not in text
    assert latex.isascii()
    assert r"\input" not in latex
    assert not any(tag in html for tag in ("<script>alert", "<img") for html in (page, notebook))


@pytest.mark.parametrize("name", MISLEADING)
def test_a_misleading_name_is_only_quoted(name):
    text, latex, page, _ = everything({"names": {"4": name}})
    assert "have h₄ : Local (2◇P − ◇1 + 1)" in text
    assert "Q = ◇TrReLU(h₄) − ◇1 + 4" in text
    assert f"step 4, named “{name}” in the file" in text
    assert latex.isascii()
    assert r"\mathsf" not in latex
    assert 'class="name"' not in page


@pytest.mark.parametrize(("first", "second"), [("z", "z"), ("al", "aI"), ("x_1", "x1"), ("é", "e")])
def test_names_that_look_alike_are_only_quoted(first, second):
    text = everything({"names": {"4": first, "6": second}})[0]
    assert re.findall(r"have (\S+)", text) == [f"h{digit}" for digit in "₀₁₂₃₄₅₆"] + ["Q"]


def test_a_name_like_our_labels_moves_our_labels():
    text = everything({"names": {"4": "h3"}})[0]
    assert re.findall(r"have (\S+)", text) == ["e₀", "e₁", "e₂", "e₃", "h3", "e₅", "e₆", "Q"]


@pytest.mark.parametrize(
    ("name", "latex"),
    [("e1", "e1"), ("my_step", r"my\_step"), ("höhe", r"h\ddot{o}he"), ("βeta", r"\beta eta")],
)
def test_an_honest_name_is_used(name, latex):
    text, fragment, page, _ = everything({"names": {"2": name}})
    assert f"(2·{name} − ◇1 + 1)" in text
    assert rf"\mathsf{{{latex}}}" in fragment
    assert f'<mtext class="name">{name}</mtext>' in page


def test_only_the_result_is_called_q():
    assert "named" not in everything({"names": {"7": "Q"}})[0]
    text = everything({"names": {"4": "Q"}})[0]
    assert re.findall(r"have (\S+)", text).count("Q") == 1
    assert "step 4, named “Q” in the file" in text
