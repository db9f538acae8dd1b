import json

import pytest

import certify
from tests.report.reading import gallery
from tests.samples import GALLERY

SLIVER = GALLERY / "sliver.locality.json"
SUFFIXES = {".html": b"<!doctype", ".tex": b"%", ".txt": b"Asym", ".svg": b"<svg", ".PDF": b"%PDF"}


def test_it_prints_the_trace(cli):
    outcome = cli("explain", SLIVER)
    assert (outcome.status, outcome.err) == (0, "")
    assert outcome.out == str(certify.explain(SLIVER))
    (record,) = cli("explain", SLIVER, "--json").records
    assert (record["verdict"], record["kind"]) == ("verified", "locality")
    assert record["digest"] == certify.check(SLIVER).digest
    assert record["text"] + "\n" == outcome.out


def test_it_writes_each_format_by_its_suffix(cli, tmp_path):
    paths = [tmp_path / f"proof{suffix}" for suffix in SUFFIXES]
    outcome = cli("explain", SLIVER, "--json", *(word for path in paths for word in ("-o", path)))
    assert outcome.records[0]["outputs"] == list(map(str, paths))
    assert all(path.read_bytes().startswith(SUFFIXES[path.suffix]) for path in paths)


def _wrong(name):
    data = gallery(name)
    if data["kind"] == "locality":
        data["steps"][-1]["O"][0][1] = "17"
    elif data["kind"] == "refutation":
        data["graph"]["value"] = "-17"
    else:
        data["wall"] = "u1 + u2 - 3/5"
    return json.dumps(data)


@pytest.mark.parametrize("suffix", [None, *SUFFIXES])
@pytest.mark.parametrize("name", ["sliver.locality", "late.refutation", "estar.separation"])
def test_a_wrong_certificate_is_not_shown(cli, tmp_path, name, suffix):
    wrong, output = tmp_path / "wrong.json", tmp_path / f"proof{suffix}"
    wrong.write_text(_wrong(name))
    output.write_text("as it was")
    outcome = cli("explain", wrong, *(["-o", output] if suffix else []))
    assert (outcome.status, outcome.out) == (1, "")
    assert "rejected" in outcome.err
    assert output.read_text() == "as it was"


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ([SLIVER, "-o", "proof.docx"], "end it in .html"),
        ([SLIVER, "-o", "missing/proof.html"], "cannot write"),
        ([SLIVER, "--step", "15"], "a number from 0 to 14"),
        ([SLIVER, "--step", "nameless"], "no such step"),
        ([SLIVER, "--cell", "9"], "they are 0 to 8"),
        ([SLIVER, "--cell", "-1"], "no such cell"),
        ([SLIVER, "--cell", "1", "-o", "proof.html"], "only for the terminal"),
        ([SLIVER, "--alpha", "2/3"], "between 1/2 and 2/3"),
        ([SLIVER, "--alpha", "half"], "half"),
        ([GALLERY / "late.refutation.json", "--step", "1"], "no steps or cells"),
        ([GALLERY / "estar.separation.json", "--cell", "0"], "no cells"),
        ([GALLERY / "some-majority.equivalence.json", "-o", "a.tex", "-o", "a.svg"], "no picture"),
        ([GALLERY / "sliver.mpl"], "malformed"),
        (["absent.json"], "cannot read"),
    ],
)
def test_bad_input_gets_a_message(cli, tmp_path, monkeypatch, words, message):
    monkeypatch.chdir(tmp_path)
    outcome = cli("explain", *words)
    assert (outcome.status, outcome.out) == (2, "")
    assert message in outcome.err
    assert list(tmp_path.iterdir()) == []


def test_it_does_not_write_over_the_certificate(cli, tmp_path):
    path = tmp_path / "certificate.txt"
    path.write_bytes(SLIVER.read_bytes())
    assert cli("explain", path, "-o", path).status == 2
    assert path.read_bytes() == SLIVER.read_bytes()


def test_a_step_of_the_trace_names_its_case_its_walls_and_its_vectors(cli):
    step = """\
  have above : Local (TrReLU(◇side − (3/10)◇w)) := by
    Lemma 8.1, activation case, from h₉   -- step 10
    adds    p₁ = 10*u1 - 3
            p₂ = 10*u2 - 3
    vector  (0, 1, 0, 1, 0)   on cells 0–3
            (0, 1, 0, 0, 0)   on cells 4–5
            (0, 0, 0, 1, 0)   on cells 6–7
            (0, 0, 0, 0, 0)   on cell 8
"""
    assert step in cli("explain", SLIVER).out


def test_explain_from_python():
    certificate = certify.prove("agg(trrelu(2*agg(P) - agg(1) + 1))")
    assert "Lemma 8.1, activation case" in certify.explain(certificate).text()
    assert certificate.to_sympy()["cells"][0]["vector"][0] == 2
