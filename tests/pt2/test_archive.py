import json
import pickle
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

import certify
from certify.circuit import fusion
from certify.circuit.refusals import Unsupported
from certify.language.to_json import statement
from certify.support import limits
from tests import zoo
from tests.zoo import Net, assert_agrees, gnn, nn, torch

pytestmark = pytest.mark.torch
Dim = torch.export.Dim
MODEL, WEIGHTS = "models/model.json", "data/weights/model_weights_config.json"


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    model = zoo.build(zoo.SUPPORTED["BatchNorm"])
    return model, zoo.save(model, tmp_path_factory.mktemp("export") / "model.pt2")


def rewritten(path, target, changes):
    """A copy in which each named member is replaced by bytes, or its JSON is edited in place."""
    with zipfile.ZipFile(path) as old, zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED) as new:
        for name in old.namelist():
            data = changes.get(name.partition("/")[2], old.read(name))
            if callable(data):
                data(document := json.loads(old.read(name)))
                data = json.dumps(document)
            new.writestr(name, data)
    return target


def test_a_file_gives_the_live_model_s_expression(saved):
    model, path = saved
    assert statement(certify.load(path)) == statement(certify.from_torch(model))


def test_commands_take_a_file_and_report_the_rounding(saved, cli, tmp_path):
    path, certificate = saved[1], tmp_path / "c.json"
    proved = cli("prove", path, "-o", certificate)
    assert proved.status == 0
    assert "note: rounded: BatchNorm's scale" in proved.out
    assert "1 + eps" in proved.out
    assert any("BatchNorm" in n for n in json.loads(certificate.read_text())["remarks"]["notes"])
    checked = cli("check", certificate, "--against", path)
    assert checked.status == 0
    assert 'unchecked remark: "rounded: BatchNorm' in checked.out
    assert cli("refute", path, "-o", certificate).status == 0
    assert "rounded: BatchNorm" in cli("check", certificate).out
    assert cli("eval", path, "--theta", "2/7,2/7,4/7", "--n", 7).status == 0
    assert cli("translate", path).status == 0


def test_a_remark_cannot_pass_for_a_line_of_the_verdict():
    certificate = certify.prove("agg(P)")
    certificate.data["remarks"]["notes"] = ["x\nclaim: all is well\x1b[2J", 5]
    last = str(certify.check(certificate)).split("\n")[-1]
    assert last == "  unchecked remark: 'x\\nclaim: all is well\\x1b[2J'"


def test_a_file_is_read_and_screened_without_torch(saved):
    code = (
        "import sys; sys.modules['torch'] = None; from certify.cli import main; "
        "sys.exit(main(['screen', sys.argv[1]]))"
    )
    run = subprocess.run([sys.executable, "-c", code, saved[1]], capture_output=True, text=True)
    assert (run.returncode, run.stderr) == (0, "")
    assert "verified counterexample" in run.stdout
    assert "replay of" not in run.stdout


class Touch:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return Path.touch, (self.path,)


def test_nothing_is_unpickled(saved, tmp_path):
    mark = tmp_path / "unpickled"
    payload = pickle.dumps(Touch(mark))
    path = rewritten(saved[1], tmp_path / "a.pt2", {"data/sample_inputs/model.pt": payload})
    assert certify.screen(path)[0].replays

    def as_pickles(document):
        for entry in document["config"].values():
            entry["use_pickle"] = True

    changes = {WEIGHTS: as_pickles, "data/weights/weight_0": payload}
    with pytest.raises(Unsupported, match="pickle"):
        certify.load(rewritten(saved[1], tmp_path / "b.pt2", changes))
    assert not mark.exists()


def test_strides_and_offsets_are_followed(tmp_path):
    model = zoo.build(zoo.SUPPORTED["one-hot"])
    storage = torch.randn(6, 9)
    model.first.lin_rel.weight = nn.Parameter(storage[1:3, 1::2].T)
    model.first.lin_root.weight = nn.Parameter(storage[2:, 7:])
    model.whole = nn.Parameter(storage)
    assert_agrees(model, certify.from_torch(zoo.save(model, tmp_path / "m.pt2"), zoo.ONE_HOT))


@pytest.mark.parametrize(
    "name", ["BatchNorm", "aliased +=", "in place through a view", "dense adjacency", "softmax"]
)
def test_the_functional_form_has_a_translation_too(name, tmp_path):
    model = zoo.build(zoo.SUPPORTED[name])
    torch.export.save(zoo.export(model).run_decompositions({}), tmp_path / "m.pt2")
    assert_agrees(model, certify.load(tmp_path / "m.pt2"), softmax=name == "softmax")


def test_a_write_through_a_reshape_is_refused_with_the_remedy(tmp_path):
    def code(m, x, e):
        h = x.repeat(1, 2)
        h.reshape(-1, 1, 2).add_(1)
        return h

    with pytest.raises(Unsupported, match="run_decompositions"):
        certify.load(zoo.save(Net(code), tmp_path / "m.pt2"))


def test_a_file_of_an_older_torch_names_the_version_to_use(saved, tmp_path):
    def as_in_2_8(document):
        del document["guards_code"]
        document["torch_version"] = "2.8.0"

    with zipfile.ZipFile(tmp_path / "older.pt2", "w") as older:
        older.writestr("serialized_exported_program.json", "{}")
    for path in (rewritten(saved[1], tmp_path / "m.pt2", {MODEL: as_in_2_8}), older.filename):
        with pytest.raises(certify.InputError, match=r"by torch 2\.[78].*torch 2.13 or later"):
            certify.load(path)


@pytest.mark.parametrize(
    ("code", "sizes"),
    [
        (lambda m, x, e: x, None),
        (lambda m, x, e: x, ({0: Dim("nodes")}, None)),
        (lambda m, x, e: x, ({0: Dim("nodes", max=500)}, {1: Dim("edges")})),
        (lambda m, x, e: x if x.size(0) < 99 else -x, ({0: Dim.DYNAMIC}, {1: Dim.DYNAMIC})),
        (lambda m, x, e: x if x.size(0) != 99 else -x, ({0: Dim.DYNAMIC}, {1: Dim.DYNAMIC})),
        (lambda m, x, e: x if e.size(1) > 5 else -x, ({0: Dim.AUTO}, {1: Dim.AUTO})),
    ],
)
def test_an_export_for_some_sizes_only_is_refused(code, sizes, tmp_path):
    torch.export.save(zoo.export(Net(code), sizes), tmp_path / "m.pt2")
    with pytest.raises(Unsupported, match="depends on the node count"):
        certify.load(tmp_path / "m.pt2")


def test_unnamed_sizes_serve_if_nothing_depends_on_them(tmp_path):
    model = zoo.build(zoo.SUPPORTED["GraphConv"])
    torch.export.save(zoo.export(model, ({0: Dim.DYNAMIC}, {1: Dim.DYNAMIC})), tmp_path / "m.pt2")
    assert_agrees(model, certify.load(tmp_path / "m.pt2"))


def test_training_mode_is_read_from_the_file(tmp_path):
    path = zoo.save(zoo.stack(gnn.GraphConv(1, 4), nn.Dropout()), tmp_path / "m.pt2")
    with pytest.raises(Unsupported, match=r"act \(Dropout\).*training mode"):
        certify.load(path)


def test_a_model_with_too_many_weights_is_refused(saved, monkeypatch):
    monkeypatch.setattr(fusion, "WEIGHTS", 5)
    with pytest.raises(certify.InputError, match="past the limit of 5 weights"):
        certify.load(saved[1])


def nodes(document):
    return document["graph_module"]["graph"]["nodes"]


def grow(document):
    for entry in document["config"].values():
        entry["tensor_meta"]["sizes"] = [{"as_int": 10**6}] * 2


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({MODEL: b"{"}, "damaged"),
        ({MODEL: b"[" * 10**5}, "damaged"),
        ({"data/weights/weight_0": b"\0"}, "damaged"),
        ({WEIGHTS: grow}, "past the limit"),
        ({MODEL: lambda d: d["schema_version"].update(major=9)}, "schema version"),
        ({MODEL: lambda d: nodes(d).reverse()}, "cannot translate"),
        ({MODEL: lambda d: nodes(d)[3].update(target="os.system")}, "os.system has no translation"),
        ({MODEL: lambda d: nodes(d)[3]["inputs"].pop()}, "no translation"),
    ],
)
def test_a_damaged_file_gets_a_message(saved, cli, tmp_path, changes, message):
    path = rewritten(saved[1], tmp_path / "m.pt2", changes)
    outcome = cli("prove", path, "-o", tmp_path / "c.json")
    assert outcome.status == 2
    assert message in outcome.err


def test_other_files_get_a_message(saved, tmp_path, monkeypatch):
    torch.save(saved[0].state_dict(), tmp_path / "state.pt2")
    (tmp_path / "cut.pt2").write_bytes(saved[1].read_bytes()[:999])
    large = rewritten(saved[1], tmp_path / "large.pt2", {"data/weights/weight_0": bytes(10**6)})
    monkeypatch.setattr(limits, "FILE_BYTES", 10**6)
    for path, message in (
        (tmp_path / "state.pt2", "not with torch.save"),
        (tmp_path / "cut.pt2", "damaged"),
        (large, "unpacked"),
    ):
        with pytest.raises(certify.InputError, match=message):
            certify.load(path)
