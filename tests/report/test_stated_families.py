"""What `explain` says of a stated family, and of a separation on the wall."""

import re

import pytest

import certify
from tests import plain
from tests.kernel import stated
from tests.kernel.forge import encoded
from tests.report import reading


def explained(certificate):
    return certify.explain(encoded(certificate), signs="exact")


def words(certificate):
    return " ".join(explained(certificate).text().split())


@pytest.mark.slow
@pytest.mark.parametrize("name", stated.BASES)
def test_every_format_has_the_classes_and_none_calls_it_a_hub_family(name):
    explanation = explained(stated.BASES[name])
    for text in explanation.text(), explanation.html(), explanation.latex():
        text = " ".join(text.split())
        assert ("The classes are" in text) == (name != "on-the-wall")
        assert "rooted tree" not in text


def test_a_claim_that_does_not_cover_total_says_so():
    limit = "any real coefficients and without sums over all nodes"
    assert limit in words(stated.FRIENDSHIP) and limit in words(stated.GIN)
    assert "the row of sizes" not in words(stated.FRIENDSHIP)
    assert "without sums" not in words(stated.WEIGHTED)


def test_the_verdicts_on_the_wall():
    assert "Q rejects O where g > 0, and accepts it where g = 0" in words(stated.EQUAL)
    assert "Q accepts O where g > 0, and rejects it where g = 0" in words(stated.UNEQUAL)
    assert "g < 0" not in words(stated.EQUAL)
    assert ">accepts<" not in explained(stated.EQUAL).html()
    assert explained(stated.EQUAL).to_sympy()["zero"] == 1


def test_the_eliminated_parameter_is_named():
    assert "where g = 0 are written without alpha" in words(stated.EQUAL)


def test_the_groups_are_written_with_their_weights():
    text = words(reading.gallery("friendship-paradox.separation"))
    assert "hub side O, T₁, T₂ track 1 W₁⁺, W₁⁻, U₁⁺," in text
    assert "U₂⁺ + U₂⁻, 3V₁⁺ + V₁⁻, 3V₂⁺ + V₂⁻," in text


def test_of_many_classes_each_is_listed_once_under_its_true_value():
    data = reading.gallery("unequal-tracks.separation")
    last = words(data).rpartition(" values ")[2].partition(" exact Q")[0]
    shown = [
        (name.translate(str.maketrans("₁₂⁺⁻", "12+-")), value)
        for value, names in re.findall(r"(\S.*?) on ((?:[A-Z][₁₂⁺⁻]*(?:, )?)+)", last)
        for name in names.split(", ")
    ]
    assert sorted(dict(shown)) == sorted(x["name"] for x in data["family"]["classes"])
    assert len(shown) == len(dict(shown))
    theta, n = ("1/2", "2/5", "2/5"), 1000
    for name, value in shown:
        due = plain.on_judged(data["expression"], theta, n, data["family"] | {"judged": name})
        assert reading.value(value, theta, n) == due


def test_the_values_as_n_grows_skip_an_n_without_a_graph():
    family = stated.weighted_tracks(2 * stated.N * stated.ALPHA - 9)
    text = explained(stated.refutation(stated.WEIGHTED | {"family": family}, 16, "1/2 1/2 1/2"))
    sizes = re.findall(r"^ +([0-9]+) .* (?:agree|differ)", text.text(), flags=re.MULTILINE)
    assert min(map(int, sizes)) == 16  # At 2, 6 and 14 a count is negative or not whole.
