import json
import shutil
import subprocess
import sys
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor, ThreadPoolExecutor
from multiprocessing import get_context

import pytest

import certify
from certify import target
from certify.generate.refutation.refute import refute_near
from certify.screening.verdicts import Verdict
from tests import plain
from tests.samples import GALLERY

Z = "z = 2*agg(P) - agg(1) + 1\n"


def test_the_four_verdicts(cli, tmp_path):
    smooth = tmp_path / "smooth.json"
    smooth.write_text(json.dumps({"layers": [{"neigh": [[1]], "act": "tanh"}] * 2}))
    files = [GALLERY / f"{name}.mpl" for name in ("estar-truncated", "relu-but-local", "estar")]
    outcome = cli("screen", *files, smooth, "-e", "mean(P)", "-a", "hardtanh,relu", "--json")
    assert outcome.status == 0
    verdicts = [record["verdict"] for record in outcome.records]
    assert verdicts == [
        Verdict.NO_WEIGHTS,
        Verdict.NOT_THESE,
        Verdict.NOT_RULED_OUT,
        Verdict.NO_MARGIN,
        Verdict.OUTSIDE,
        Verdict.NO_WEIGHTS,
    ]
    truncated, local, estar, tanh, *_ = outcome.records
    assert (truncated["activations"], truncated["graph"]["n"]) == ([], "10")
    assert len(local["activations"]) == 2
    assert (estar["graph"], estar["breaks"]) == (None, estar["activations"][0])
    assert "layer1" in tanh["layer"]


def test_the_graph_of_a_verdict_is_misclassified_by_plain_evaluation(cli, tmp_path):
    outcome = cli("screen", "-e", Z + "agg(relu(z)) - agg(1) + 5", "-o", tmp_path / "out", "--json")
    (record,) = outcome.records
    assert record["verdict"] == Verdict.NOT_THESE
    assert certify.check(record["certificate"], kind="refutation")
    with open(record["certificate"]) as file:
        data = json.load(file)
    graph = record["graph"]
    model, target = (
        plain.on_family(data[key], graph["theta"], graph["n"])[0]
        for key in ("expression", "target")
    )
    assert (model > 0) != (target > 0)
    assert cli("screen", "-e", "P", "-o", tmp_path / "out").status == 2


def test_no_verdict_rests_on_a_refutation_that_the_kernel_rejects(monkeypatch):
    def forged(*arguments, **options):
        certificate = refute_near(*arguments, **options)
        certificate.data["graph"]["value"] = "12345"
        return certificate

    monkeypatch.setattr(target, "refute_near", forged)
    (result,) = certify.screen(GALLERY / "relu-but-local.mpl")
    assert (result.verdict, result.status, result.graph) == ("undecided", 70, None)


def test_the_first_break_skips_activations_that_stay_local():
    text = Z + "calm = relu(agg(1))\nwild = relu(z)\nlate = abs(z)\nagg(calm + wild + late)"
    (result,) = certify.screen(text)
    assert result.activations == ("relu in calm", "relu in wild", "abs in late")
    assert result.breaks == "relu in wild"
    assert certify.screen("agg(relu(agg(1)))")[0].breaks is None


@pytest.mark.slow
def test_lemma_8_1_rules_out_only_a_target_that_is_certified(cli):
    weighted, estar = GALLERY / "weighted.mpl", GALLERY / "estar.mpl"
    results = certify.screen([estar, weighted, "agg(P)"], target=weighted)
    assert [result.verdict for result in results] == [
        Verdict.NOT_THESE,
        Verdict.NOT_RULED_OUT,
        Verdict.NO_WEIGHTS,
    ]
    outcome = cli("screen", "-e", "agg(P)", "--target", GALLERY / "estar-truncated.mpl")
    assert outcome.status == 0
    assert Verdict.NOT_THESE in outcome.out and Verdict.NO_WEIGHTS not in outcome.out


def test_without_weights_nothing_is_searched(cli):
    (record,) = cli("screen", GALLERY / "relu-but-local.mpl", "--no-weights", "--json").records
    assert (record["verdict"], record["graph"]) == (Verdict.NOT_RULED_OUT, None)


@pytest.mark.slow
def test_a_folder_in_workers_with_an_unreadable_file(cli, tmp_path):
    shutil.copy(GALLERY / "estar-truncated.mpl", tmp_path / "a.mpl")
    (tmp_path / "b\n.pt2").write_text("no zip")
    shutil.copy(GALLERY / "relu-but-local.mpl", tmp_path / "c.mpl")
    outcome = cli("screen", tmp_path, "--jobs", 2)
    assert outcome.status == 2
    heads = [line for line in outcome.out.splitlines() if not line.startswith(" ")]
    assert [head.rpartition(": ")[2] for head in heads] == [
        Verdict.NO_WEIGHTS,
        "unreadable",
        Verdict.NOT_THESE,
    ]
    assert cli("screen").status == 2


def test_expressions_and_files_reach_the_workers_of_an_executor():
    models = [certify.load(GALLERY / "relu-but-local.mpl"), GALLERY / "late.mpl"]
    models.append(certify.architecture("relu, id"))
    with ProcessPoolExecutor(1, get_context("spawn")) as executor:
        assert certify.screen(models, executor=executor) == certify.screen(models)


@pytest.mark.slow
def test_without_torch_every_name_loads_and_a_call_says_what_to_install():
    code = (
        "import sys; sys.modules['torch'] = None; import certify, inspect; "
        "inspect.getmembers(certify); certify.to_torch('P')"
    )
    run = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert "in to_torch" in run.stderr
    assert "InputError: this needs PyTorch" in run.stderr


def test_a_dead_worker_leaves_its_model_undecided():
    class Broken(ThreadPoolExecutor):
        def submit(self, *arguments):
            raise BrokenExecutor("gone")

    (result,) = certify.screen("agg(P)", executor=Broken())
    assert (result.verdict, result.status) == ("undecided", 3)


ELIDED = [
    Z + "0*agg(relu(z)) - agg(1) + 4",
    Z + "agg(relu(z)) - agg(relu(z)) - agg(1) + 4",
    Z + "k = 1 - 1\nagg(k*relu(z)) - agg(1) + 4",
    "agg(relu(0*agg(P) - 0*agg(1) + 1)) - agg(1) + 4",
    "agg(relu(P + 0*agg(P) - 0*agg(1) + 1)) - agg(1) + 4",
    json.dumps({"inputs": [Z + "0*relu(z)"], "layers": [{"neigh": [[1]], "act": "id"}]}),
    json.dumps(
        {
            "inputs": ["0*agg(P) - 0*agg(1) + 1"],
            "layers": [{"self": [[1]], "act": "relu"}, {"neigh": [[1]], "act": "id"}],
        }
    ),
]


@pytest.mark.parametrize("text", ELIDED)
def test_a_term_that_is_zero_or_cancels_rules_out_no_architecture(text):
    parsed = certify.parse(text)
    assert not certify.architecture(parsed).ruled_out
    assert certify.screen(text)[0].verdict == Verdict.NOT_THESE
    with ThreadPoolExecutor(1) as executor:
        (result,) = certify.screen(parsed, weights=False, executor=executor)
    assert (result.verdict, result.activations) == (Verdict.NOT_RULED_OUT, ("relu",))


def test_zeros_that_hide_nothing_leave_an_architecture_ruled_out():
    texts = [Z + "0*agg(trrelu(z)) - agg(1)", "relu(agg(0*P + P - 1 + 1))"]
    assert [result.verdict for result in certify.screen(texts)] == [Verdict.NO_WEIGHTS] * 2
    zeros = {"layers": [{"neigh": [[0]], "act": "relu"}, {"neigh": [[0]], "act": "id"}]}
    assert certify.screen(json.dumps(zeros))[0].verdict == Verdict.NOT_THESE


def test_the_target_is_named(cli):
    assert "target: E⋆ = " in cli("screen", "-e", "relu(agg(P) - 2)").out
    (record,) = cli("screen", "-a", "id", "--target", GALLERY / "weighted.mpl", "--json").records
    assert "relu" in record["target"].lower()
    assert "E⋆" not in record["target"]


def test_a_skip_that_ends_inside_a_layer_is_another_architecture(cli):
    listed = cli("screen", "-a", "id,hardtanh+relu,id").out
    assert Verdict.NO_WEIGHTS in listed
    assert "each activation is taken to feed the next one alone" in listed
    h = "h = agg(2*P - 1) + 1\n"
    inside = h + "agg(relu(h + hardtanh(agg(h))) - 1) + 4"
    around = h + "agg(h + relu(hardtanh(h + agg(h)))) + h"
    assert [certify.architecture(certify.parse(t)).ruled_out for t in (inside, around)] == [0, 1]
