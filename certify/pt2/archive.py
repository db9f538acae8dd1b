"""A `.pt2` file, read as data: JSON and raw numbers in a zip. Nothing in it is unpickled or run."""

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
from certify.pt2 import schema
from certify.pt2.interpreter import interpret
from certify.pt2.program import EDGES, NODES, Meta, Name, Node, Program, ScalarType, Unread
from certify.support import limits
from certify.support.errors import InputError
from certify.support.files import StrPath, read_bytes

T = TypeVar("T")

ENTRIES = 2**24
"""The most numbers in a weight, or in a tensor's row for one node."""

_SCHEMA = 8
_MODEL = "models/model.json"
_DTYPES = {4: "int32", 5: "int64", 7: "float32", 8: "float64", 12: "bool"}
_DYNAMIC = 'dynamic_shapes=({0: Dim("nodes")}, {1: Dim("edges")})'
_SYMBOL = re.compile(r"Symbol\('(\w+)'[^()]*\)")


def read_pt2(path: StrPath) -> Expression:
    """The expression that an exported model computes."""
    return fuse(interpret(load_program(path))).expression


def load_program(path: StrPath, output: int | None = None) -> Program:
    return read_program(read_bytes(path), os.fspath(path), output)


def read_program(data: bytes, origin: str, output: int | None = None) -> Program:
    """If the model returns several tensors, `output` is the position of the one that decides."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            return _program(_Members(archive, origin), output)
    # zipfile raises a RuntimeError for encryption, and msgspec for deep nesting.
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError) as error:
        raise _damaged(origin, str(error)) from None
    except KeyError as error:
        raise _damaged(origin, f"{error} is cited but missing") from None


def _damaged(origin: str, detail: str) -> InputError:
    return InputError(
        f"{origin} is damaged, or was not written by torch.export.save ({detail:.150})"
    )


def _outdated(origin: str, version: str) -> InputError:
    return InputError(
        f"{origin} was saved by torch {version:.20}, which does not record for which graphs an "
        "export holds; export it with torch 2.13 or later"
    )


class _Members:
    """The files of the archive, without the folder that torch puts them in."""

    def __init__(self, archive: zipfile.ZipFile, origin: str) -> None:
        unpacked = sum(member.file_size for member in archive.infolist())
        limits.within(unpacked, limits.FILE_BYTES, "bytes in an unpacked .pt2 file")
        self.archive, self.origin = archive, origin
        self.names = {name.partition("/")[2]: name for name in archive.namelist()}

    def read(self, name: str) -> bytes:
        return self.archive.read(self.names[name])

    def decode(self, name: str, kind: type[T]) -> T:
        return msgspec.json.decode(self.read(name), type=kind)

    def model(self) -> schema.Model:
        if "serialized_exported_program.json" in self.archive.namelist():
            raise _outdated(self.origin, "2.7 or earlier")
        if _MODEL not in self.names:
            raise InputError(
                f"{self.origin} holds no exported model; write it with torch.export.save, "
                "not with torch.save, whose files are pickles"
            )
        header = self.decode(_MODEL, schema.Header)
        if header.guards_code is None:
            raise _outdated(self.origin, header.torch_version)
        if header.schema_version.major != _SCHEMA or self.read("byteorder") != b"little":
            raise InputError(f"only little-endian exports of schema version {_SCHEMA} can be read")
        return self.decode(_MODEL, schema.Model)


def _program(members: _Members, output: int | None) -> Program:
    model = members.model()
    graph, signature = model.graph_module.graph, model.graph_module.signature
    x, edge_index, batch = _graph_inputs(signature, graph.tensor_values)
    symbols = _symbols(graph.tensor_values[x], graph.tensor_values[edge_index])
    _require_every_size(model, symbols, x)
    tensors = {name: _meta(entry, symbols) for name, entry in graph.tensor_values.items()}
    results = signature.output_specs
    program = Program(
        x=x,
        edge_index=edge_index,
        weights=dict(_weights(members, signature)),
        tensors=tensors,
        numbers={name: _length(entry, symbols) for name, entry in graph.sym_int_values.items()},
        nodes=(*_one_graph(batch, x, tensors), *map(_node, graph.nodes)),
        output=_result(signature, output),
        stateful=not all(spec.user_output or spec.user_input_mutation for spec in results),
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


def _graph_inputs(
    signature: schema.Signature, tensors: dict[str, schema.TensorMeta]
) -> tuple[Name, Name, Name | None]:
    """The features, the edges and `batch`, if there is one, in whichever order they are taken."""

    def lists_edges(name: Name) -> bool:
        sizes, dtype = tensors[name].sizes, _DTYPES.get(tensors[name].dtype, "")
        return dtype.startswith("int") and len(sizes) == 2 and sizes[0].as_int == 2

    given = (spec.user_input.arg.as_tensor for spec in signature.input_specs if spec.user_input)
    names = [Name(tensor.name) for tensor in given if tensor]
    batch = Name("batch") if "batch" in names and len(names) == 3 else None
    ordered = sorted((name for name in names if name != batch), key=lists_edges)
    if len(ordered) != 2 or not lists_edges(ordered[1]) or not tensors[ordered[0]].sizes:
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


def _result(signature: schema.Signature, output: int | None) -> Name:
    returned = [spec.user_output.arg for spec in signature.output_specs if spec.user_output]
    if output is None and len(returned) > 1:
        raise Unsupported("forward", f"it returns {len(returned)} values; {NAME_THE_OUTPUT}")
    position = output or 0
    tensor = returned[position].as_tensor if -len(returned) <= position < len(returned) else None
    if tensor is None:
        raise Unsupported("forward", f"its result has no tensor at position {position}")
    return Name(tensor.name)


def _symbols(x: schema.TensorMeta, edge_index: schema.TensorMeta) -> dict[str, str]:
    """Our names for torch's symbols of the two sizes."""
    symbols = {}
    for ours, length in ((NODES, x.sizes[0]), (EDGES, edge_index.sizes[1])):
        if length.as_expr and (symbol := _SYMBOL.fullmatch(length.as_expr.expr_str)):
            symbols[symbol[1]] = ours
    if len(symbols) != 2:
        raise Unsupported(
            "forward",
            "the export fixes the number of nodes or edges, and so hides any code that depends "
            f"on the node count; export with {_DYNAMIC}",
        )
    return symbols


def _require_every_size(model: schema.Model, symbols: dict[str, str], x: Name) -> None:
    """An export records one path through the code, which must be the path of every graph."""
    conditions = [guard for guard in model.guards_code if not _batch_fits(guard, x)]
    for theirs, ours in symbols.items():
        allowed = model.range_constraints[theirs]
        if (allowed.min_val or 0) > 2:  # Torch itself assumes that a size is at least 2.
            conditions.append(f"{ours} >= {allowed.min_val}")
        if allowed.max_val is not None:
            conditions.append(f"{ours} <= {allowed.max_val}")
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


def _length(length: schema.Length, symbols: dict[str, str]) -> int | str:
    if length.as_expr:
        return _SYMBOL.sub(lambda found: symbols.get(found[1], found[1]), length.as_expr.expr_str)
    if length.as_int is None:
        raise ValueError("a size is neither a number nor a formula")
    return length.as_int


def _dtype(code: int) -> np.dtype[Any]:
    if code not in _DTYPES:
        raise Unsupported(
            "forward",
            f"its tensors must be of {', '.join(_DTYPES.values())}; for half precision, "
            "export model.float()",
        )
    return np.dtype(_DTYPES[code]).newbyteorder("<")


def _meta(entry: schema.TensorMeta, symbols: dict[str, str]) -> Meta:
    shape = tuple(_length(length, symbols) for length in entry.sizes)
    entries = prod(abs(size) or 1 for size in shape if isinstance(size, int))
    limits.within(entries, ENTRIES, "numbers in a tensor")
    return Meta(shape, _dtype(entry.dtype))


def _weights(members: _Members, signature: schema.Signature) -> Iterator[tuple[str, Array]]:
    stored: dict[str, tuple[str, schema.Payload]] = {}
    for folder in ("weights", "constants"):
        payloads = members.decode(f"data/{folder}/model_{folder}_config.json", schema.Payloads)
        stored |= {label: (folder, payload) for label, payload in payloads.config.items()}
    for spec in signature.input_specs:
        if held := spec.parameter or spec.buffer or spec.tensor_constant:
            label = held.parameter_name or held.buffer_name or held.tensor_constant_name
            yield held.arg.name, _weight(members, label, *stored[label])


def _weight(members: _Members, label: str, folder: str, payload: schema.Payload) -> Array:
    layout = payload.tensor_meta
    if payload.use_pickle or layout is None:
        raise Unsupported(label, "it is stored as a pickle, which is never opened")
    meta = _meta(layout, {})
    data = members.read(f"data/{folder}/{payload.path_name}")
    if not data and 0 not in meta.shape:
        raise Unsupported(label, "the export holds no values for it")
    offset, *strides = (
        entries.as_int * meta.dtype.itemsize for entries in (layout.storage_offset, *layout.strides)
    )
    try:  # numpy checks that every entry lies inside the buffer.
        return np.ndarray(meta.row, meta.dtype, data, offset, strides)
    except (TypeError, OverflowError) as error:
        raise _damaged(members.origin, f"{label}: {error}") from None


def _argument(argument: schema.Argument) -> Any:
    if argument.as_tensor:
        return Name(argument.as_tensor.name)
    if argument.as_tensors is not None:
        return [Name(tensor.name) for tensor in argument.as_tensors]
    if argument.as_name is not None:
        return Name(argument.as_name)
    if inner := argument.as_sym_int or argument.as_sym_float or argument.as_sym_bool:
        return _argument(inner)
    for items in (argument.as_sym_ints, argument.as_optional_tensors):
        if items is not None:
            return list(map(_argument, items))
    for plain in (argument.as_bool, argument.as_int, argument.as_ints, argument.as_string):
        if plain is not None:
            return plain
    if argument.as_float is not None:
        return float(argument.as_float)
    if argument.as_scalar_type is not None:
        return ScalarType(_dtype(argument.as_scalar_type).name)
    if argument.as_device:
        return "cpu"
    if argument.as_none or argument.as_layout or argument.as_memory_format:
        return None
    return Unread()


def _node(node: schema.Node) -> Node:
    outputs: list[Any] = []
    for output in map(_argument, node.outputs):
        outputs += output if isinstance(output, list) else [output]
    # Each entry is "key,path,class", from the model itself down to the innermost layer.
    stack = [entry.split(",") for entry in node.metadata.nn_module_stack.split(";")]
    layers = [(entry[1], entry[-1].rpartition(".")[2]) for entry in stack if len(entry) >= 3]
    return Node(
        node.target,
        {item.name: _argument(item.arg) for item in node.inputs},
        tuple(output for output in outputs if isinstance(output, Name)),
        tuple(layer for layer in layers if not layer[0].startswith("_empty_nn_module_stack")),
        tuple(_origins(msgspec.json.decode(node.metadata.from_node, type=list[schema.Origin]))),
    )


def _origins(origins: list[schema.Origin]) -> Iterator[str]:
    for origin in origins:
        if origin.target.startswith("aten."):
            yield origin.target.removeprefix("aten.")
        yield from _origins(origin.from_node)
