"""A `.pt2` file, read as data: JSON and raw numbers in a zip. Nothing in it is unpickled or run.

The JSON follows torch's export schema, which writes a member of a union as an object with one key.
Each value is checked for its type where it is read.
"""

import io
import os
import re
import zipfile
import zlib
from collections.abc import Iterator
from math import prod
from typing import Any, TypeVar

import msgspec
import numpy as np

from certify.circuit.fusion import fuse
from certify.circuit.gates import Array
from certify.circuit.refusals import NAME_THE_OUTPUT, Unsupported
from certify.language.expression import Expression
from certify.pt2.interpreter import interpret
from certify.pt2.program import EDGES, NODES, Meta, Name, Node, Program, ScalarType, Unread, spliced
from certify.support import limits
from certify.support.errors import InputError
from certify.support.files import StrPath, read_bytes

T = TypeVar("T")
Record = dict[str, Any]
Files = dict[str, bytes]

ENTRIES = 2**24
"""The most numbers in a weight, or in a tensor's row for one node."""

_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, KeyError, TypeError, ValueError)
"""zipfile raises a RuntimeError for encryption, and msgspec for deep nesting."""
_SCHEMA = 8
_MODEL = "models/model.json"
_DTYPES = {4: "int32", 5: "int64", 7: "float32", 8: "float64", 12: "bool"}
_PLAIN: Record = {"as_bool": bool, "as_int": int, "as_ints": list[int], "as_string": str}
_HELD = ("parameter", "buffer", "tensor_constant")
_STATELESS = ("user_output", "user_input_mutation")
_DYNAMIC = 'dynamic_shapes=({0: Dim("nodes")}, {1: Dim("edges")})'
_SYMBOL = re.compile(r"Symbol\('(\w+)'[^()]*\)")


def read_pt2(path: StrPath) -> Expression:
    """The expression that an exported model computes."""
    return fuse(interpret(read_program(read_bytes(path), os.fspath(path)))).expression


def read_program(data: bytes, origin: str, output: int | None = None) -> Program:
    """If the model returns several tensors, `output` is the position of the one that decides."""
    try:
        files = _unpacked(data)
        return _program(_model(files, origin), files, output)
    except _DAMAGE as error:
        detail = f"{error} is cited but missing" if isinstance(error, KeyError) else str(error)
        raise InputError(
            f"{origin} is damaged, or was not written by torch.export.save ({detail:.150})"
        ) from None


def _outdated(origin: str, version: str) -> InputError:
    return InputError(
        f"{origin} was saved by torch {version:.20}, which does not record for which graphs an "
        "export holds; export it with torch 2.13 or later"
    )


def _field(record: Any, path: str, kind: type[T]) -> T:
    """The value at a path of keys, which must be of that type."""
    for key in path.split("."):
        record = record[key]
    return record if type(record) is kind else msgspec.convert(record, kind)


def _member(union: Record) -> tuple[str, Any]:
    """Its one key, and the value."""
    (member,) = dict.items(union)
    return member


def _unpacked(data: bytes) -> Files:
    """Without the folder that torch puts them in."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        size = sum(member.file_size for member in archive.infolist())
        limits.within(size, limits.FILE_BYTES, "bytes in an unpacked .pt2 file")
        return {name.split("/", 1)[-1]: archive.read(name) for name in archive.namelist()}


def _model(files: Files, origin: str) -> Record:
    if "serialized_exported_program.json" in files:
        raise _outdated(origin, "2.7 or earlier")
    if _MODEL not in files:
        raise InputError(
            f"{origin} holds no exported model; write it with torch.export.save, "
            "not with torch.save, whose files are pickles"
        )
    model = {"torch_version": "2.8"} | msgspec.json.decode(files[_MODEL], type=Record)
    if model.get("guards_code") is None:
        raise _outdated(origin, _field(model, "torch_version", str))
    if _field(model, "schema_version.major", int) != _SCHEMA or files["byteorder"] != b"little":
        raise InputError(f"only little-endian exports of schema version {_SCHEMA} can be read")
    return model


def _program(model: Record, files: Files, output: int | None) -> Program:
    graph = _field(model, "graph_module.graph", dict)
    inputs, results = (
        list(map(_member, _field(model, f"graph_module.signature.{side}_specs", list)))
        for side in ("input", "output")
    )
    recorded = _field(graph, "tensor_values", dict)
    x, edge_index, batch = _graph_inputs(_passed(inputs, "user_input"), recorded)
    symbols = _symbols(recorded[x]["sizes"][0], recorded[edge_index]["sizes"][1])
    _require_every_size(model, symbols, x)
    tensors = {name: _meta(entry, symbols) for name, entry in recorded.items()}
    numbers = _field(graph, "sym_int_values", dict)
    program = Program(
        x=x,
        edge_index=edge_index,
        weights=dict(_weights(files, inputs)),
        tensors=tensors,
        numbers={name: _length(entry, symbols) for name, entry in numbers.items()},
        nodes=(*_one_graph(batch, x, tensors), *map(_node, _field(graph, "nodes", list))),
        output=_result(_passed(results, "user_output"), output),
        stateful=not all(spec and kind in _STATELESS for kind, spec in results),
    )
    if _is_cached(program):
        raise Unsupported(
            "forward",
            "its result does not follow the graph, as one from a cache does not; empty the cache, "
            "or pass cached=False",
        )
    return program


def _is_cached(program: Program) -> bool:
    """Whether its result has a fixed number of rows, or depends on neither x nor edge_index."""
    result = program.tensors[program.output]
    if not result.growing and prod(result.row[:-1]) > 2:
        return True
    reached = {program.x, program.edge_index}
    for node in program.nodes:
        if not reached.isdisjoint(node.reads):
            if node.operator.endswith("_") or "out" in node.arguments:  # It reaches other views.
                return False
            reached.update(node.outputs)
    return program.output not in reached


def _passed(specs: list[tuple[str, Any]], role: str) -> list[Name | None]:
    """The name of each tensor that forward takes or returns, and None for any other value."""
    given = [_field(spec, "arg", dict) for kind, spec in specs if kind == role]
    values = zip(given, map(_argument, given), strict=True)
    return [value if "as_tensor" in argument else None for argument, value in values]


def _graph_inputs(given: list[Name | None], tensors: Record) -> tuple[Name, Name, Name | None]:
    """The features, the edges and `batch`, if there is one, in whichever order they are taken."""

    def lists_edges(name: Name) -> bool:
        shape, dtype = _meta(tensors[name], {})
        return dtype.kind == "i" and len(shape) == 2 and shape[0] == 2

    names = [name for name in given if name is not None]
    batch = Name("batch") if "batch" in names and len(names) == 3 else None
    ordered = sorted((name for name in names if name != batch), key=lists_edges)
    if len(ordered) != 2 or not lists_edges(ordered[1]) or not _meta(tensors[ordered[0]], {}).shape:
        raise Unsupported("forward", "it must take two tensors, x and edge_index, or `batch` too")
    return ordered[0], ordered[1], batch


def _one_graph(batch: Name | None, x: Name, tensors: dict[str, Meta]) -> list[Node]:
    """Calls that make `batch` as it is for a single graph: a zero for each node."""
    if batch is None:
        return []
    shape, dtype = tensors[batch]
    if shape != (NODES,) or dtype.kind != "i":
        reason = "`batch` must have an integer for each node; export it with the Dim of x's rows"
        raise Unsupported("forward", reason)
    count = Name("the rows of x")
    return [
        Node("torch.ops.aten.sym_size.int", {"self": x, "dim": 0}, (count,), ()),
        Node(
            "torch.ops.aten.zeros.default",
            {"size": [count], "dtype": ScalarType(dtype.name)},
            (batch,),
            (),
        ),
    ]


def _result(returned: list[Name | None], output: int | None) -> Name:
    if output is None and len(returned) > 1:
        raise Unsupported("forward", f"it returns {len(returned)} values; {NAME_THE_OUTPUT}")
    position = output or 0
    tensor = returned[position] if -len(returned) <= position < len(returned) else None
    if tensor is None:
        raise Unsupported("forward", f"its result has no tensor at position {position}")
    return tensor


def _symbols(nodes: Record, edges: Record) -> dict[str, str]:
    """Our names for torch's symbols of the two sizes."""
    symbols = {}
    for ours, length in ((NODES, nodes), (EDGES, edges)):
        formula = _field(length, "as_expr.expr_str", str) if "as_expr" in length else ""
        if symbol := _SYMBOL.fullmatch(formula):
            symbols[symbol[1]] = ours
    if len(symbols) != 2:
        raise Unsupported(
            "forward",
            "the export fixes the number of nodes or edges, and so hides any code that depends "
            f"on the node count; export with {_DYNAMIC}",
        )
    return symbols


def _require_every_size(model: Record, symbols: dict[str, str], x: Name) -> None:
    """An export records one path through the code, which must be the path of every graph."""
    guards = _field(model, "guards_code", list[str])
    ranges = _field(model, "range_constraints", dict[str, dict[str, int | None]])
    conditions = [guard for guard in guards if not _batch_fits(guard, x)]
    for theirs, ours in symbols.items():
        least, most = ranges[theirs]["min_val"], ranges[theirs]["max_val"]
        if (least or 0) > 2:  # Torch itself assumes that a size is at least 2.
            conditions.append(f"{ours} >= {least}")
        if most is not None:
            conditions.append(f"{ours} <= {most}")
    if conditions:
        raise Unsupported(
            "forward",
            f"the export holds only if {conditions[0]:.200}, so it depends on the node count "
            f"or the edge count; export with {_DYNAMIC}, without limits",
        )


def _batch_fits(guard: str, x: Name) -> bool:
    """Whether the guard holds just because `batch` has an entry for each row of x."""
    sides = f"L['{x}'].size()[0]", "L['batch'].size()[0]"
    plain = guard.replace(".size()", "")
    enough = (" == ".join(sides), " == ".join(reversed(sides)))
    return "(" not in plain and any(option in enough for option in guard.split(" or "))


def _length(length: Any, symbols: dict[str, str]) -> int | str:
    """A number, or torch's formula with our names for these symbols."""
    if _member(length)[0] == "as_int":
        return _field(length, "as_int", int)
    formula = _field(length, "as_expr.expr_str", str)
    return _SYMBOL.sub(lambda found: symbols.get(found[1], found[1]), formula)


def _dtype(code: int) -> np.dtype[Any]:
    if code not in _DTYPES:
        raise Unsupported(
            "forward",
            f"its tensors must be of {', '.join(_DTYPES.values())}; for half precision, "
            "export model.float()",
        )
    return np.dtype(_DTYPES[code]).newbyteorder("<")


def _meta(tensor: Any, symbols: dict[str, str]) -> Meta:
    shape = tuple(_length(length, symbols) for length in _field(tensor, "sizes", list))
    entries = prod(abs(size) or 1 for size in shape if isinstance(size, int))
    limits.within(entries, ENTRIES, "numbers in a tensor")
    return Meta(shape, _dtype(_field(tensor, "dtype", int)))


def _weights(files: Files, inputs: list[tuple[str, Any]]) -> Iterator[tuple[str, Array]]:
    stored: dict[str, tuple[str, Record]] = {}
    for folder in ("weights", "constants"):
        config = msgspec.json.decode(files[f"data/{folder}/model_{folder}_config.json"])
        payloads = _field(config, "config", dict)
        stored |= {label: (folder, payload) for label, payload in payloads.items()}
    for kind, held in inputs:
        if kind in _HELD:
            label = _field(held, f"{kind}_name", str)
            yield _field(held, "arg.name", str), _weight(files, label, *stored[label])


def _weight(files: Files, label: str, folder: str, payload: Record) -> Array:
    layout = payload["tensor_meta"]
    if _field(payload, "use_pickle", bool) or layout is None:
        raise Unsupported(label, "it is stored as a pickle, which is never opened")
    meta = _meta(layout, {})
    data = files[f"data/{folder}/{_field(payload, 'path_name', str)}"]
    if not data and 0 not in meta.shape:
        raise Unsupported(label, "the export holds no values for it")
    steps = layout["storage_offset"], *_field(layout, "strides", list)
    offset, *strides = (_field(step, "as_int", int) * meta.dtype.itemsize for step in steps)
    try:  # numpy checks that every entry lies inside the buffer.
        return np.ndarray(meta.row, meta.dtype, data, offset, strides)
    except (TypeError, OverflowError) as error:
        raise ValueError(f"{label}: {error}") from None


def _argument(argument: Record) -> Any:
    kind, value = _member(argument)
    if kind in _PLAIN:
        return msgspec.convert(value, _PLAIN[kind])
    match kind:
        case "as_tensor":
            return Name(_field(value, "name", str))
        case "as_tensors":
            return [Name(_field(tensor, "name", str)) for tensor in msgspec.convert(value, list)]
        case "as_name":
            return Name(msgspec.convert(value, str))
        case "as_sym_int" | "as_sym_float" | "as_sym_bool":
            return _argument(value)
        case "as_sym_ints" | "as_optional_tensors":
            return list(map(_argument, msgspec.convert(value, list)))
        case "as_float":  # An infinity is written as a string.
            return float(msgspec.convert(value, float | str))
        case "as_scalar_type":
            return ScalarType(_dtype(msgspec.convert(value, int)).name)
        case "as_device" if value:
            return "cpu"
        case "as_none" if msgspec.convert(value, bool):
            return None
        case "as_layout" | "as_memory_format" if msgspec.convert(value, int):
            return None
    return Unread()


def _node(node: Record) -> Node:
    outputs = spliced(map(_argument, _field(node, "outputs", list)))
    inputs = _field(node, "inputs", list)
    metadata = {"nn_module_stack": "", "from_node": "[]"} | _field(node, "metadata", dict)
    # Each entry is "key,path,class", from the model itself down to the innermost layer.
    stack = [entry.split(",") for entry in _field(metadata, "nn_module_stack", str).split(";")]
    layers = [(entry[1], entry[-1].rpartition(".")[2]) for entry in stack if len(entry) >= 3]
    return Node(
        _field(node, "target", str),
        {_field(item, "name", str): _argument(_field(item, "arg", dict)) for item in inputs},
        tuple(output for output in outputs if isinstance(output, Name)),
        tuple(layer for layer in layers if not layer[0].startswith("_empty_nn_module_stack")),
        tuple(_origins(msgspec.json.decode(_field(metadata, "from_node", str)))),
    )


def _origins(origins: Any) -> Iterator[str]:
    """The calls of the program as it was before each pass."""
    for origin in msgspec.convert(origins, list):
        if (target := _field(origin, "target", str)).startswith("aten."):
            yield target.removeprefix("aten.")
        yield from _origins(origin["from_node"])
