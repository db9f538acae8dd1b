"""The fragment and the map, compiled."""

import re
import shutil
import subprocess

import pytest

import certify
from tests.report.names import HOSTILE, MISLEADING
from tests.report.reading import AUXILIARY, CERTIFICATES, STORED, proved, with_remarks
from tests.samples import GALLERY, random_expression

pytestmark = [
    pytest.mark.latex,
    pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex"),
]


def compile_(folder, body, packages="amsmath,amssymb"):
    """The log of a run that has no error, and sets every character."""
    source = rf"\documentclass{{article}}\usepackage{{{packages}}}\begin{{document}}"
    (folder / "paper.tex").write_text(f"{source}\n{body}\n\\end{{document}}\n", encoding="utf-8")
    options = ["-interaction=nonstopmode", "-halt-on-error", "-no-shell-escape"]
    run = subprocess.run(["pdflatex", *options, "paper.tex"], cwd=folder, capture_output=True)
    log = (folder / "paper.log").read_text(errors="replace")
    assert run.returncode == 0, log[-2000:]
    assert "Missing character" not in log
    assert (folder / "paper.pdf").stat().st_size > 0
    return log


def pdf_text(folder):
    run = subprocess.run(["pdftotext", "paper.pdf", "-"], cwd=folder, capture_output=True)
    return " ".join(run.stdout.decode().split())


def fragment(certificate, **options):
    return certify.explain(certificate, signs="exact", **options).latex()


def overflow(log):
    return max(map(float, re.findall(r"Overfull \\hbox \(([0-9.]+)pt", log)), default=0)


def test_the_gallery_compiles_within_the_margins(tmp_path):
    assert overflow(compile_(tmp_path, "\n".join(map(fragment, CERTIFICATES)))) < 5


def test_the_command_writes_an_appendix_and_its_figure(tmp_path, cli):
    outputs = ["-o", tmp_path / "proof.tex", "-o", tmp_path / "map.pdf"]
    assert cli("explain", GALLERY / "crossing.locality.json", *outputs).status == 0
    body = r"\input{proof}\includegraphics[width=\linewidth]{map.pdf}"
    assert "map.pdf" in compile_(tmp_path, body, "amsmath,amssymb,graphicx")


@pytest.mark.parametrize(
    ("packages", "own", "number"),
    [
        ("amsmath,amssymb", "", "1"),
        ("amsmath,amssymb,amsthm", r"\newtheorem{theorem}{Theorem}[section]", "1.1"),
    ],
    ids=["bare", "own environments"],
)
def test_an_appendix_cites_the_paper_and_can_be_referred_to(tmp_path, cli, packages, own, number):
    outputs = ["-o", tmp_path / "proof.tex", "-o", tmp_path / "paper.bib"]
    assert cli("explain", GALLERY / "imbalance.separation.json", *outputs).status == 0
    source = (tmp_path / "proof.tex").read_text()
    label = re.search(r"\\begin\{theorem\}\\label\{(.*)\}", source)[1]
    body = rf"""{own}\section{{Proofs}} Mine follows from Theorem~\ref{{{label}}}. \input{{proof}}
        \bibliographystyle{{plain}}\bibliography{{paper}}"""
    compile_(tmp_path, body, packages)
    bibtex = subprocess.run(["bibtex", "paper"], cwd=tmp_path, capture_output=True, check=True)
    assert b"Warning" not in bibtex.stdout
    compile_(tmp_path, body, packages)
    assert "Warning" not in compile_(tmp_path, body, packages)
    text = pdf_text(tmp_path)
    for words in (f"from Theorem {number}.", f"Proof of Theorem {number}.", "By Lemma 1,"):
        assert words in text
    assert "[1, Lemma 8.1]" in text
    assert "[1] The Boolean power of ReLU. arXiv:2608.12617." in text


def test_maps_of_every_kind_can_be_included(tmp_path):
    names = ["sliver.locality", "late.refutation", "irrational-wall.separation"]
    paths = [*(GALLERY / f"{name}.json" for name in names), *STORED.glob("*.json")]
    body = ""
    for i, path in enumerate(paths):
        certify.explain(path, tmp_path / f"map{i}.pdf", signs="exact")
        body += rf"\includegraphics{{map{i}}}\par"
    compile_(tmp_path, body, "graphicx")


def test_large_and_unusual_certificates_compile(tmp_path):
    long = certify.prove(f"{'7' * 5000}/{'1' * 4999}*agg(P)")
    parts = [fragment(proved(name)) for name in ("chain-40", "stairs-20", "dense-24x2")]
    parts += [fragment(proved("dense-6x2"), full=True), fragment(long), fragment(long, full=True)]
    parts.append(fragment(certify.refute("-2/3 - 1e-40")))
    parts += [fragment(certify.prove(text)) for text in (AUXILIARY, random_expression(1))]
    assert overflow(compile_(tmp_path, "\n".join(parts))) < 5


def test_weights_real_constants_and_all_lemmas_compile(tmp_path):
    layers = '{"layers": [{"neigh": [[1], [2]], "act": "sgn"}, {"self": [[1, -1]], "act": "id"}]}'
    parts = [
        fragment(certify.refute(text)) for text in (layers, "2^(1/3)*total(P) - gelu_tanh(pi)")
    ]
    parts.append(fragment(GALLERY / "some-majority.equivalence.json", full=True))
    assert overflow(compile_(tmp_path, "\n".join(parts))) < 5
    assert "row 2 of B" in pdf_text(tmp_path)


def test_names_stay_text(tmp_path):
    names = [*HOSTILE, *MISLEADING, "my_step", "größe", "höhe", "λ", "žena", "ñ_1"]
    groups = (dict(zip("234567", names[i : i + 6], strict=False)) for i in range(0, len(names), 6))
    parts = [fragment(with_remarks("estar-truncated.locality", {"names": g})) for g in groups]
    assert "secret" not in "".join(parts)
    compile_(tmp_path, "\n".join(parts))


def test_what_notebooks_show_is_latex_too(tmp_path):
    shown = [certify.parse(random_expression(2)), *certify.at(proved("fan-3"), "2/7,3/10,3/5")]
    shown.append(certify.parse("u_1 = agg(P)\nmy_name = agg(u_1)\nmy_name"))
    compile_(tmp_path, "\n\n".join(each._repr_latex_() for each in shown))
