import pytest

import certify
from tests.samples import GALLERY

MAKERS = {
    "locality": "prove",
    "symbolic-locality": "prove",
    "refutation": "refute",
    "ball-refutation": "refute",
    "separation": "separate",
    "equivalence": "decide",
    "agreement": "compare",
}
PAIRS = sorted(GALLERY.glob("*.indistinguishable.json"))
ARCHITECTURES = sorted(GALLERY.glob("*.architecture.json"))
OF_EXPRESSIONS = sorted(set(GALLERY.glob("*.json")) - {*PAIRS, *ARCHITECTURES})


@pytest.mark.parametrize("path", ARCHITECTURES, ids=lambda path: path.name)
def test_an_architecture_is_regenerated_byte_for_byte_and_verifies(path):
    layers = (GALLERY / f"{path.name.split('.')[0]}.layers").read_text().strip()
    assert certify.architecture(layers).certificate == path.read_bytes()
    assert certify.check(path, target=GALLERY / "estar.mpl", kind="architecture", signs="z3")


@pytest.mark.parametrize("path", PAIRS, ids=lambda path: path.name)
def test_a_pair_is_regenerated_byte_for_byte_and_verifies(path, cli, tmp_path):
    source = GALLERY / path.name.split(".")[0]
    words = ["--data", source] if source.is_dir() else ["--pattern", f"{source}.edges"]
    assert cli("decide", *words, "-o", tmp_path / "c.json").status == 0
    assert (tmp_path / "c.json").read_bytes() == path.read_bytes()
    assert certify.check(path, kind="indistinguishable")


@pytest.mark.parametrize("path", OF_EXPRESSIONS, ids=lambda path: path.name)
def test_it_is_regenerated_byte_for_byte_and_verifies(path, cli, tmp_path):
    name, kind, _ = path.name.split(".")
    source = GALLERY / f"{name}.mpl"
    target = [GALLERY / "estar.mpl"] if kind == "agreement" else []
    assert cli(MAKERS[kind], source, *target, "-o", tmp_path / "c.json").status == 0
    assert (tmp_path / "c.json").read_bytes() == path.read_bytes()
    for signs in ("exact", "auto", "z3"):
        verdict = certify.check(path, against=source, kind=kind, signs=signs)
        assert verdict, str(verdict)
    assert verdict.facts["signs"]["confirmed"] == verdict.facts["signs"]["asked"]


def test_it_has_every_kind():
    assert {path.name.split(".")[1] for path in OF_EXPRESSIONS} == set(MAKERS)
