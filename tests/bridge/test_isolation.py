"""Every run gets a fresh copy of the module as it was handed over, and the module never changes."""

import copy
import threading
import weakref
from functools import partial

import networkx as nx
import pytest

import certify
from certify.screening.verdicts import Verdict
from tests import zoo
from tests.zoo import F, gnn, nn, torch

pytestmark = pytest.mark.torch

CACHE = {}
NET = None


class Cached(nn.Module):
    """E⋆, with the propagation kept from the first call, as SGConv(cached=True) keeps it."""

    def __init__(self):
        super().__init__()
        self.kept, self.head = None, nn.Linear(1, 1)
        self.head.weight.data.fill_(1)
        self.head.bias.data.fill_(0)

    def propagated(self, x, e):
        if self.kept is None:
            self.kept = zoo.estar(self, x, e)
        return self.kept

    def forward(self, x, edge_index):
        return self.head(self.propagated(x, edge_index))


class InTheClass(Cached):
    def propagated(self, x, e):
        if not hasattr(InTheClass, "shared"):
            InTheClass.shared = zoo.estar(self, x, e)
        return InTheClass.shared


class InAClassDictionary(Cached):
    store = {}  # noqa: RUF012

    def propagated(self, x, e):
        return self.store.setdefault("h", zoo.estar(self, x, e))


class InAGlobal(Cached):
    def propagated(self, x, e):
        return CACHE.setdefault("h", zoo.estar(self, x, e))


class InADefault(Cached):
    def propagated(self, x, e, store={}):  # noqa: B006
        return store.setdefault("h", zoo.estar(self, x, e))


class InAnotherModule(Cached):
    def propagated(self, x, e):
        if not hasattr(zoo, "kept"):
            zoo.kept = zoo.estar(self, x, e)
        return zoo.kept


def in_a_closure():
    kept = None

    class InAClosure(Cached):
        def propagated(self, x, e):
            nonlocal kept
            kept = zoo.estar(self, x, e) if kept is None else kept
            return kept

    return InAClosure()


@pytest.mark.parametrize(
    "make",
    [Cached, InTheClass, InAClassDictionary, InAGlobal, InADefault, InAnotherModule, in_a_closure],
)
def test_no_run_fills_a_cache(make):
    model = make()
    (result,) = certify.screen(model, weights=False)
    assert result.verdict == Verdict.NOT_RULED_OUT
    x, e = torch.ones(3, 1), torch.tensor([[0, 1], [1, 0]])
    assert model(x, e).tolist() == zoo.estar(None, x, e).tolist()


@pytest.mark.parametrize(
    "make",
    [
        Cached,
        lambda: gnn.SGConv(1, 2, cached=True),
        lambda: zoo.Net(lambda m, x, e: m.body(x, e).mean(0), body=Cached()),
        lambda: zoo.Net(lambda m, x, e: m.body(x, e).type_as(x), body=Cached()),
    ],
)
def test_a_cache_that_is_full_gets_no_verdict(make, tmp_path):
    model = make().eval()
    model(torch.ones(7, 1), torch.randint(7, (2, 12)))
    file = zoo.save(model, tmp_path / "m.pt2")
    # The cache of a live layer of PyG is emptied in its copies.
    for given in (file,) if isinstance(model, gnn.SGConv) else (model, file):
        (result,) = certify.screen(given, inputs=["P"])
        assert (result.verdict, "cache" in result.reason) == (Verdict.UNREADABLE, True)


def test_an_empty_cache_does_not_make_a_model_local():
    (result,) = certify.screen(gnn.SGConv(2, 2, cached=True), inputs=zoo.ONE_HOT)
    assert result.kind == "never counts"


def normalised(model, h):
    return F.hardtanh(model.norm(h))


def by_a_global(model):
    global NET
    NET = model
    return lambda h: normalised(NET, h)


def by_a_hook(model):
    model.first.register_forward_hook(lambda layer, given, h: normalised(model, h))
    return F.relu6


def by_a_closure_of_the_layer(model):
    norm = model.norm
    return lambda h: F.hardtanh(norm(h))


REFERENCES = {
    "closure": lambda model: lambda h: normalised(model, h),
    "closure of the layer": by_a_closure_of_the_layer,
    "default argument": lambda model: lambda h, model=model: normalised(model, h),
    "partial": lambda model: partial(lambda h: normalised(model, h)),
    "global": by_a_global,
    "hook": by_a_hook,
    "decorated lambda": lambda model: torch.no_grad()(lambda h: normalised(model, h)),
    "decorated method": lambda model: torch.no_grad()(model.act.forward),
}


def referring_to_itself(reference):
    model = zoo.stack(gnn.GraphConv(1, 4))
    model.norm = nn.BatchNorm1d(4)
    model.act = nn.Sequential(model.norm, nn.Hardtanh())
    act = reference(model)
    del model.act
    model.act = act
    return model


def is_as_before(model, before):
    same = all(torch.equal(value, before[key]) for key, value in model.state_dict().items())
    return same and all(layer.training for layer in model.modules())


@pytest.mark.parametrize("name", REFERENCES)
def test_code_that_refers_to_the_module_runs_on_the_copy(name):
    model = referring_to_itself(REFERENCES[name])
    before, rng = copy.deepcopy(model.state_dict()), torch.get_rng_state()
    (result,) = certify.screen(model, weights=False)
    assert result.verdict == Verdict.NO_WEIGHTS
    assert is_as_before(model, before)
    assert torch.equal(rng, torch.get_rng_state())


def test_a_copy_that_still_reaches_the_original_is_stopped():
    model = referring_to_itself(lambda m: lambda h, ref=weakref.ref(m): normalised(ref(), h))  # noqa: B008
    before = copy.deepcopy(model.state_dict())
    (result,) = certify.screen(model)
    assert (result.status, "original" in result.reason) == (2, True)
    assert is_as_before(model, before)


def test_a_hook_that_records_gets_none_of_the_trial_runs():
    model, seen = zoo.stack(gnn.GraphConv(1, 4)).eval(), []
    model.first.register_forward_hook(lambda layer, given, h: seen.append(h))
    zoo.assert_agrees(model, certify.from_torch(model))
    assert len(seen) == 5


class Forwarding(nn.DataParallel):
    def forward(self, *arguments):
        return 1 - super().forward(*arguments)


def compiled(model):
    return torch.compile(model, backend="eager")


@pytest.mark.parametrize("wrap", [nn.DataParallel, compiled, Forwarding])
@pytest.mark.parametrize("nested", [False, True])
def test_what_a_wrapper_does_counts(wrap, nested):
    wrapper = wrap(gnn.GraphConv(1, 1))
    wrapper.register_forward_hook(lambda module, given, result: -result)
    wrapper.register_forward_pre_hook(lambda module, given: (2 * given[0] + 1, given[1]))
    model = (zoo.Net(lambda m, x, e: m.body(x, e), body=wrapper) if nested else wrapper).eval()
    graph = nx.cycle_graph(6)
    nx.set_node_attributes(graph, 1, "P")
    found = model(torch.ones(6, 1), torch.tensor(list(graph.to_directed().edges)).T)[0].item()
    exact = certify.eval(certify.from_torch(model), graph=graph)[0]
    assert float(exact) == pytest.approx(found, rel=1e-5)


def test_a_compiled_module_with_another_forward_is_refused():
    wrapper = compiled(gnn.GraphConv(1, 1)).eval()
    inner = wrapper.forward
    wrapper.forward = lambda x, edge_index: -inner(x, edge_index)
    with pytest.raises(certify.InputError, match="forward was replaced"):
        certify.from_torch(wrapper)


class Forgetful(zoo.Net):
    def __getstate__(self):
        return vars(self) | {"_forward_hooks": {}, "lock": None}


class Fresh(zoo.Net):
    def __deepcopy__(self, memo):
        return Fresh(self.code)


@pytest.mark.parametrize(
    "make", [lambda code: torch.fx.symbolic_trace(zoo.Net(code)), Forgetful, Fresh]
)
@pytest.mark.parametrize("nested", [False, True])
def test_a_module_s_own_way_to_copy_itself_loses_nothing(make, nested):
    """With its hook it is E⋆."""
    layer = make(lambda m, x, e: zoo.agg(x, e))
    layer.lock = threading.Lock()
    layer.register_forward_hook(lambda module, given, result: zoo.estar(module, *given))
    model = (zoo.Net(lambda m, x, e: m.body(x, e), body=layer) if nested else layer).eval()
    zoo.assert_agrees(model, certify.from_torch(model, ["P"]))
    assert certify.architecture(model).verdict == Verdict.NOT_RULED_OUT
