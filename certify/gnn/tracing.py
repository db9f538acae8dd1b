"""From a live module to its circuit, by way of torch.export."""

import copy
import io
import logging
import threading
import traceback
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, redirect_stderr
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from certify.errors import InputError
from certify.gnn.archive import read_program
from certify.gnn.circuit import Circuit, Unsupported
from certify.gnn.comparison import random_graph
from certify.gnn.eager import features, table_of, torch
from certify.gnn.interpreter import DEFAULT_ENCODINGS, Encoding, NotFunctional, interpret
from certify.gnn.peeking import peeks
from certify.gnn.program import Program, place_of
from certify.gnn.tensors import TRAINING
from certify.language.exact import class_values
from certify.language.expression import Aggregate, Layer, Total
from certify.language.family import as_theta
from certify.language.source import parse

Example = tuple[torch.Tensor, torch.Tensor]

_EXPORTING = threading.Lock()
"""torch.export keeps global state."""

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


class Captured(NamedTuple):
    model: torch.nn.Module
    """A copy, so that the user's own is left as it was."""
    program: Program
    circuit: Circuit


def capture(
    model: torch.nn.Module, inputs: Sequence[str] | None, evaluate: bool = False
) -> Captured:
    """The model's circuit. With `evaluate` it is that of model.eval()."""
    if not isinstance(model, torch.nn.Module):
        raise InputError(f"expected a torch.nn.Module, not a {type(model).__name__}")
    encoding = None if inputs is None else _encoding(inputs)
    for name, weight in model.named_parameters():
        if torch.nn.parameter.is_lazy(weight):
            raise Unsupported(name, "it has no shape yet; run the model once")
    with _EXPORTING, _quietly(), torch.no_grad():
        try:
            model = copy.deepcopy(model).cpu()
        except (RuntimeError, TypeError) as error:
            raise InputError(f"the model cannot be copied to the CPU: {error!s:.200}") from error
        if evaluate:
            model.eval()
        exported = _export(model, example := _example(model, encoding))
        try:
            circuit = interpret(program := _as_data(exported), encoding)
        except NotFunctional:
            circuit = interpret(program := _as_data(exported.run_decompositions({})), encoding)
        if peeks(model, *example):
            reason = "it reads a weight as a Python number, so other values give other code"
            circuit.rewired = Unsupported(place_of([("", type(model).__name__)]), reason)
    # The operators' own flags come first, since they name the layer at fault.
    for name, module in model.named_modules():
        if module.training:
            layers = [("", type(model).__name__), (name, type(module).__name__)]
            raise Unsupported(place_of(layers), f"{TRAINING}; call model.eval()")
    return Captured(model, program, circuit)


def _encoding(inputs: Sequence[str]) -> Encoding:
    if isinstance(inputs, str) or not inputs or not all(isinstance(text, str) for text in inputs):
        raise InputError('inputs is a list of expressions in P, such as ["P", "1 - P"]')
    pairs = []
    for number, text in enumerate(inputs, 1):
        expression = parse(text, f"input {number}")
        if any(isinstance(step, Aggregate | Total | Layer) for step in expression.steps):
            raise InputError(f"input {number} aggregates, but an input is a function of P alone")
        # On any graph of the family, P is 0 on the first class and 1 on the second.
        off, on, *_ = class_values(expression, as_theta("2/7,2/7,4/7"), 7)
        pairs.append((off, on))
    return pairs


@contextmanager
def _quietly() -> Iterator[None]:
    """A failing export prints the whole graph; the refusal says what matters."""
    level = logging.root.manager.disable
    logging.disable(logging.ERROR)
    try:
        with warnings.catch_warnings(action="ignore"), redirect_stderr(io.StringIO()):
            yield
    finally:
        logging.disable(level)


def _example(model: torch.nn.Module, encoding: Encoding | None) -> Example:
    """The first kind of input on which the model runs."""
    floats = (t.dtype for t in (*model.parameters(), *model.buffers()) if t.is_floating_point())
    dtype, graph = next(floats, torch.get_default_dtype()), random_graph(7, 0.5, 0)
    tables = list(map(table_of, [encoding] if encoding else DEFAULT_ENCODINGS.values()))
    kinds = [(table, False, dtype) for table in tables]
    if tables[0].shape[1] == 1:
        kinds += [
            (tables[0], True, dtype),
            *((tables[0], flat, torch.int64) for flat in (True, False)),
        ]
    if not encoding:  # Wider input has no translation, but its architecture can be tested.
        keys = ("in_channels", "in_features")
        widths = (getattr(module, key, 0) for module in model.modules() for key in keys)
        wide = dict.fromkeys(w for w in widths if isinstance(w, int) and w > 2)
        kinds += [(np.zeros((2, w)), False, dtype) for w in wide]
    errors = []
    for kind in kinds:
        x, edge_index = features(graph, *kind), torch.from_numpy(graph.edge_index())
        try:
            model(x.clone(), edge_index.clone())
        except Exception as error:
            errors.append(error)
        else:
            return x, edge_index
    # The attempt that got furthest is the likeliest to have had the right input.
    furthest = next((e for e in errors if "shapes cannot be multiplied" not in str(e)), errors[0])
    tried = "the given inputs" if encoding else "x = P and x = [1 - P, P]"
    raise Unsupported(
        _failing_layer(model, furthest),
        f"model(x, edge_index) fails on {tried} ({type(furthest).__name__}: {furthest!s:.200}); "
        "`inputs` lists other features, and a wrapper can supply other arguments",
    ) from furthest


def _export(model: torch.nn.Module, example: Example) -> torch.export.ExportedProgram:
    # Named sizes make a branch on one an error; Dim.DYNAMIC would take the branch in silence.
    sizes = ({0: torch.export.Dim("nodes")}, {1: torch.export.Dim("edges")})
    try:
        with _watching_sizes(model) as curious:
            return torch.export.export(model, example, dynamic_shapes=sizes)
    except Exception as error:
        text = str(error)
        if "Constraints violated" in text or ("marked" in text and "dynamic" in text):
            layer = curious[0] if curious else _failing_layer(model, error)
            raise Unsupported(layer, _FIXES_A_SIZE) from error
        reason = f"torch.export cannot capture it ({text.partition(chr(10))[0]:.200})"
        if "data-dependent" in text:
            reason = _reads_values(error)
        raise Unsupported(_failing_layer(model, error), reason) from error


def _reads_values(error: Exception) -> str:
    """Why an export stopped at a tensor's values, by the PyG function that asked for them."""
    for frame, _ in traceback.walk_tb(error.__traceback__):
        module = frame.f_globals.get("__name__", "").removeprefix("torch_geometric.")
        if advice := _PYG_SIZES.get(module):
            return f"PyG reads a size from the values in a tensor; {advice}"
    return "its code depends on the values in a tensor, which torch.export cannot follow"


@contextmanager
def _watching_sizes(model: torch.nn.Module) -> Iterator[list[str]]:
    """The layers in which torch came to assume something of a size, innermost first."""
    curious: list[str] = []
    guards: list[Any] = []
    before: dict[str, int] = {}

    def enter(name: str, _: torch.nn.Module, arguments: tuple[Any, ...]) -> None:
        nonlocal guards
        if not name:
            guards = arguments[0].fake_mode.shape_env.guards
        before[name] = len(guards)

    def leave(name: str, module: torch.nn.Module, *_: Any) -> None:
        if len(guards) > before[name]:
            curious.append(place_of([("", type(model).__name__), (name, type(module).__name__)]))

    hooks = []
    for name, module in model.named_modules():
        hooks.append(module.register_forward_pre_hook(partial(enter, name)))
        hooks.append(module.register_forward_hook(partial(leave, name)))
    try:
        yield curious
    finally:
        for hook in hooks:
            hook.remove()


def _failing_layer(model: torch.nn.Module, error: Exception) -> str:
    names = {id(module): name for name, module in model.named_modules()}
    owners = (frame.f_locals.get("self") for frame, _ in traceback.walk_tb(error.__traceback__))
    layers = [(names[id(owner)], type(owner).__name__) for owner in owners if id(owner) in names]
    return place_of([("", type(model).__name__), *layers])


def _as_data(exported: torch.export.ExportedProgram) -> Program:
    """By way of a `.pt2` file, so that models and files have one reader."""
    file = io.BytesIO()
    torch.export.save(exported, file)
    return read_program(file.getvalue(), "the export")
