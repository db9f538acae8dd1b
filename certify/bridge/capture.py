"""From a live module to its circuit, by way of torch.export."""

import io
import logging
import traceback
import warnings
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, redirect_stderr
from functools import partial
from typing import Any

from flint import fmpq

from certify.bridge.calling import Called, failing_layer, readings
from certify.bridge.comparison import SEEDS, runs_alike
from certify.bridge.interface import Interface, Usage
from certify.bridge.isolation import Original
from certify.bridge.model import TorchModel, translated
from certify.bridge.run import Arguments, Watch, example, forward_of, torch, undisturbed
from certify.circuit.gates import Circuit
from certify.circuit.refusals import TRAINING, NotFunctional, NotRun, Unsupported
from certify.pt2.archive import read_program
from certify.pt2.program import Node, Program, place_of
from certify.support.errors import InputError

_READS_A_WEIGHT = "it reads a weight as a Python number, so other values give other code"
_UNRECORDED = (
    "it does something that torch.export does not record, such as keeping a state from call to "
    "call: its export gives other results"
)
_OTHER_WEIGHTS = "with other weights it does something that torch.export has not recorded"
_FIXES_A_SIZE = (
    "torch.export cannot capture it for every node count and edge count: it branches on one, or "
    "an operation fixes one. Write x.size(0) for len(x), and A + torch.eye(x.size(0)) for "
    "A.fill_diagonal_(1)"
)
_PYG_SIZES = {
    "utils._to_dense_adj": (
        "to_dense_adj does so even with max_num_nodes, so write A = x.new_zeros(n, n) and "
        "A[edge_index[0], edge_index[1]] = 1, with n = x.size(0)"
    ),
    "nn.aggr.base": "pass dim_size, as in SumAggregation()(x, dim_size=1)",
    "nn.pool.glob": "pass the number of graphs, as in global_add_pool(x, batch, size=1)",
    "utils._scatter": "pass dim_size, as in scatter(messages, index, 0, dim_size=x.size(0))",
    "utils.num_nodes": "pass it, as in add_self_loops(edge_index, num_nodes=x.size(0))",
}
"""What to write instead, by the module of PyG in which an export stops."""


def capture(model: torch.nn.Module, usage: Usage, evaluate: bool) -> list[TorchModel]:
    """One for each way in which the model runs. With `evaluate`, as after eval()."""
    if not isinstance(model, torch.nn.Module):
        raise InputError(f"expected a torch.nn.Module, not a {type(model).__name__}")
    for place, layer in _layers(model):
        if isinstance(layer, torch.jit.ScriptModule):
            raise NotRun(place, "pass the module itself, and not its TorchScript")
    with _exporting():
        original = Original(model, evaluate)
        with original.copy() as copy:
            for place, layer in _layers(copy):
                if layer.training:
                    raise Unsupported(place, f"{TRAINING}; call model.eval()")
        return [_read(original, each, usage.exact_threshold) for each in readings(original, usage)]


def _layers(model: torch.nn.Module) -> Iterator[tuple[str, torch.nn.Module]]:
    for name, layer in model.named_modules():
        yield place_of([("", type(model).__name__), (name, type(layer).__name__)]), layer


def _require_no_inner_hooks(model: torch.nn.Module) -> None:
    """PyG's own hooks, such as those on messages, do not run during an export."""
    kinds = ("propagate", "message", "aggregate", "message_and_aggregate", "edge_update")
    lists = [f"_{kind}_forward{when}_hooks" for kind in kinds for when in ("", "_pre")]
    for place, layer in _layers(model):
        if any(vars(layer).get(hooks) for hooks in lists):
            raise Unsupported(place, "torch.export skips PyG's hooks on its messages; remove them")


def _read(original: Original, interface: Interface, threshold: fmpq | None) -> TorchModel:
    try:
        with original.copy() as model:
            _require_no_inner_hooks(model)
            exported = _export(Called(model, interface), example(interface))
        read = translated(_as_data(exported), interface, threshold)
        if isinstance(read.translation, NotFunctional):
            exported = exported.run_decompositions({})
            read = translated(_as_data(exported), interface, threshold)
    except Unsupported as refusal:
        return TorchModel(interface, threshold, None, refusal, original=original)
    live = read._replace(original=original)
    if not _is_recorded(original, live, read):
        unrecorded = Unsupported(live.place, _UNRECORDED)
        why = unrecorded if isinstance(read.translation, Circuit) else read.translation
        return TorchModel(interface, threshold, None, why, original=original)
    given = [tensor.clone() for tensor in example(interface)]
    with original.copy() as model, Watch() as watch:
        Called(model, interface)(*given)
    if _reads_a_weight(watch, given):
        return live._replace(rewired=Unsupported(live.place, _READS_A_WEIGHT))
    paths = exported.graph_signature.inputs_to_parameters
    if not all(_holds_when_redrawn(original, live, paths, seed) for seed in SEEDS):
        return live._replace(rewired=Unsupported(live.place, _OTHER_WEIGHTS))
    return live


def _is_recorded(original: Original, live: TorchModel, export: TorchModel) -> bool:
    """Whether the export gives what a fresh copy does, on its first call and on its second."""

    def second_call(x: torch.Tensor, edge_index: torch.Tensor) -> Any:
        with original.copy() as model:
            called = Called(model, live.interface)
            called(x.clone(), edge_index.clone())
            return called(x, edge_index)

    try:
        runs, recorded = (live.forward(), second_call), export.forward()
        return all(runs_alike(run, recorded, live.interface) for run in runs)
    except Exception:  # Such as an operator that is not run from data.
        return False


def _holds_when_redrawn(
    original: Original, live: TorchModel, paths: Mapping[str, str], seed: int
) -> bool:
    """The present weights may hide what the export lacks. `paths` lead to its parameters."""
    assert live.program
    try:
        with original.copy(seed=seed) as model:
            called = Called(model, live.interface)
            drawn = {
                name: called.get_parameter(path).detach().numpy() for name, path in paths.items()
            }
        recorded = forward_of(live.program._replace(weights=live.program.weights | drawn))
        return runs_alike(live.forward(seed=seed), recorded, live.interface)
    except Exception:
        return False


@contextmanager
def _exporting() -> Iterator[None]:
    """One export at a time, and in silence: a failing one would print its whole graph."""
    with undisturbed(), warnings.catch_warnings(action="ignore"), redirect_stderr(io.StringIO()):
        level = logging.root.manager.disable
        logging.disable(logging.ERROR)
        try:
            yield
        finally:
            logging.disable(level)


def _export(called: Called, example: Arguments) -> torch.export.ExportedProgram:
    # Named sizes make a branch on one an error; Dim.DYNAMIC would take the branch in silence.
    from torch._dynamo.exc import UserError, UserErrorType
    from torch.fx.experimental import symbolic_shapes

    sizes = ({0: torch.export.Dim("nodes")}, {1: torch.export.Dim("edges")})
    curious = _watch_sizes(called)
    try:
        return torch.export.export(called, example, dynamic_shapes=sizes)
    except Exception as error:
        layer = failing_layer(called.model, error)
        if isinstance(error, UserError) and error.error_type == UserErrorType.CONSTRAINT_VIOLATION:
            raise Unsupported(curious[0] if curious else layer, _FIXES_A_SIZE) from error
        if isinstance(error, symbolic_shapes.GuardOnDataDependentSymNode):
            raise Unsupported(layer, _reads_values(error)) from error
        raise Unsupported(layer, f"torch.export cannot capture it ({error!s:.200})") from error


def _reads_values(error: Exception) -> str:
    """Why an export stopped at a tensor's values, by the PyG function that asked for them."""
    for frame, _ in traceback.walk_tb(error.__traceback__):
        module = frame.f_globals.get("__name__", "").removeprefix("torch_geometric.")
        if advice := _PYG_SIZES.get(module):
            return f"PyG reads a size from the values in a tensor; {advice}"
    return "its code depends on the values in a tensor, which torch.export cannot follow"


def _watch_sizes(called: Called) -> list[str]:
    """It will list the layers in which torch assumes something of a size, innermost first."""
    curious: list[str] = []
    guards: list[Any] = []
    before: dict[str, int] = {}

    def start(_: torch.nn.Module, arguments: tuple[Any, ...]) -> None:
        nonlocal guards
        guards = arguments[0].fake_mode.shape_env.guards

    def enter(name: str, *_: Any) -> None:
        before[name] = len(guards)

    def leave(name: str, *_: Any) -> None:
        if len(guards) > before[name]:
            curious.append(name)

    called.register_forward_pre_hook(start)
    for name, module in _layers(called.model):
        module.register_forward_pre_hook(partial(enter, name))
        module.register_forward_hook(partial(leave, name))
    return curious


def _as_data(exported: torch.export.ExportedProgram) -> Program:
    """By way of a `.pt2` file, so that models and files have one reader."""
    file = io.BytesIO()
    torch.export.save(exported, file)
    program = read_program(file.getvalue(), "the export")
    return program._replace(nodes=tuple(map(_as_written, program.nodes)))


def _as_written(node: Node) -> Node:
    """With its layers named from the user's model, and not from the `Called` around it."""
    inner = [(path.partition(".")[2], kind) for path, kind in node.layers if path]
    return node._replace(layers=tuple(inner))


def _reads_a_weight(watch: Watch, given: list[torch.Tensor]) -> bool:
    """Whether the model has read a tensor of its own as a Python number.

    Unless the tensor is registered, torch.export writes that number into the code without a trace.
    """
    plain = set(map(id, given))  # The tensors that owe nothing to the model's own.
    for func, arguments, result in watch.calls:
        if func is torch.ops.aten.lift_fresh.default or _tensors(arguments) <= plain:
            plain |= _tensors(result)
        elif isinstance(result, int | float):
            return True
        else:
            plain -= _tensors(result)
    return False


def _tensors(values: Any) -> set[int]:
    """By their ids."""
    return {id(leaf) for leaf in torch.utils._pytree.tree_leaves(values) if torch.is_tensor(leaf)}
