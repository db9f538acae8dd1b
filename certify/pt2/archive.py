"""A `.pt2` file, read as data: JSON and raw numbers in a zip. Nothing in it is unpickled or run."""

import io
import json
import os
import zipfile
import zlib
from collections.abc import Iterator
from math import prod
from typing import Any

import numpy as np

from certify.language.expression import Expression
from certify.pt2.circuit import Array, Unsupported
from certify.pt2.fusion import fuse
from certify.pt2.interpreter import interpret
from certify.pt2.program import NODES, Meta, Name, Node, Program, ScalarType
from certify.support import limits
from certify.support.errors import InputError
from certify.support.files import StrPath, read_bytes

ENTRIES = 2**24
"""The most numbers in a weight, or in a tensor's row for one node."""

_SCHEMA = 8
_DTYPES = {4: "int32", 5: "int64", 7: "float32", 8: "float64", 12: "bool"}
_STORED = ("parameter", "buffer", "tensor_constant")
_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    ArithmeticError,
    AttributeError,
    EOFError,
    LookupError,
    RuntimeError,
    TypeError,
    ValueError,
)
_UPGRADE = "export it with torch 2.13 or later"
_DYNAMIC = 'dynamic_shapes=({0: Dim("nodes")}, {1: Dim("edges")})'


def read_pt2(path: StrPath) -> Expression:
    """The expression that an exported model computes."""
    return fuse(interpret(load_program(path))).expression


def load_program(path: StrPath) -> Program:
    return read_program(read_bytes(path), os.fspath(path))


def read_program(data: bytes, origin: str) -> Program:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            unpacked = sum(member.file_size for member in archive.infolist())
            limits.within(unpacked, limits.FILE_BYTES, "bytes in an unpacked .pt2 file")
            return _program(_Members(archive, origin))
    except _DAMAGE as error:
        raise InputError(
            f"{origin} is damaged, or was not written by torch.export.save "
            f"({type(error).__name__}: {error!s:.100})"
        ) from None


class _Members:
    """The files of the archive, without the folder that torch puts them in."""

    def __init__(self, archive: zipfile.ZipFile, origin: str) -> None:
        self.archive, self.origin = archive, origin
        self.names = {name.partition("/")[2]: name for name in archive.namelist()}
        if any(name.endswith("serialized_exported_program.json") for name in archive.namelist()):
            raise InputError(f"{origin} was saved by torch 2.7 or earlier; {_UPGRADE}")
        if "models/model.json" not in self.names:
            raise InputError(
                f"{origin} holds no exported model; write it with torch.export.save, "
                "not with torch.save, whose files are pickles"
            )

    def read(self, name: str) -> bytes:
        return self.archive.read(self.names[name])

    def json(self, name: str) -> Any:
        return json.loads(self.read(name))


def _program(members: _Members) -> Program:
    model = members.json("models/model.json")
    if model["schema_version"]["major"] != _SCHEMA or members.read("byteorder") != b"little":
        raise InputError(f"only little-endian exports of schema version {_SCHEMA} can be read")
    if "guards_code" not in model:
        version = model.get("torch_version", "2.8")
        raise InputError(
            f"{members.origin} was saved by torch {version!s:.20}, which does not record for "
            f"which graphs an export holds; {_UPGRADE}"
        )
    graph, signature = (model["graph_module"][key] for key in ("graph", "signature"))
    specs = [_variant(spec) for spec in signature["input_specs"]]
    given = [_argument(spec["arg"]) for kind, spec in specs if kind == "user_input"]
    tensors = graph["tensor_values"]
    x, edge_index = _graph_inputs([name for name in given if isinstance(name, Name)], tensors)
    nodes = _size(tensors[x]["sizes"][0])
    _require_any_size(model, nodes, _size(tensors[edge_index]["sizes"][1]))
    stored = {
        name: (folder, entry)
        for folder in ("weights", "constants")
        for name, entry in members.json(f"data/{folder}/model_{folder}_config.json")[
            "config"
        ].items()
    }
    weights = {}
    for kind, spec in specs:
        if kind in _STORED:
            name, label = spec["arg"]["name"], spec[f"{kind}_name"]
            weights[name] = _weight(members, label, *stored[label])
    results = [_variant(spec) for spec in signature["output_specs"]]
    returned = [_argument(spec["arg"]) for kind, spec in results if kind == "user_output"]
    if len(returned) != 1 or not isinstance(returned[0], Name):
        raise Unsupported("forward", "it must return one tensor, of one or two logits a node")
    return Program(
        x,
        edge_index,
        weights,
        {name: _meta(entry, nodes) for name, entry in tensors.items()},
        tuple(map(_node, graph["nodes"])),
        returned[0],
        any(kind not in ("user_output", "user_input_mutation") for kind, _ in results),
    )


def _variant(union: dict[str, Any]) -> tuple[str, Any]:
    ((kind, value),) = union.items()
    return kind, value


def _size(size: dict[str, Any]) -> int | str:
    kind, value = _variant(size)
    return str(value["expr_str"]) if kind == "as_expr" else int(value)


def _graph_inputs(names: list[Name], tensors: dict[str, Any]) -> tuple[Name, Name]:
    """The features and the edges, in whichever order the model takes them."""

    def lists_edges(name: Name) -> bool:
        sizes, dtype = tensors[name]["sizes"], _DTYPES.get(tensors[name]["dtype"], "")
        return dtype.startswith("int") and len(sizes) == 2 and _size(sizes[0]) == 2

    ordered = sorted(names, key=lists_edges)
    if len(ordered) != 2 or not lists_edges(ordered[1]):
        raise Unsupported("forward", "it must take two tensors, x and edge_index")
    return ordered[0], ordered[1]


def _require_any_size(model: dict[str, Any], nodes: int | str, edges: int | str) -> None:
    """An export records one path through the code, which must be the path of every graph."""
    sizes = [size for size in (nodes, edges) if str(size).startswith("Symbol('")]
    if len(set(sizes)) != 2:
        raise Unsupported(
            "forward",
            "the export fixes the number of nodes or edges, and so hides any code that depends "
            f"on the node count; export with {_DYNAMIC}",
        )
    conditions = list(map(str, model["guards_code"]))
    for what, size in zip(("nodes", "edges"), sizes, strict=True):
        allowed = model["range_constraints"][str(size).split("'")[1]]
        # torch itself assumes that a size is at least 2.
        if (allowed["min_val"] or 0) > 2:
            conditions.append(f"{what} >= {allowed['min_val']}")
        if allowed["max_val"] is not None:
            conditions.append(f"{what} <= {allowed['max_val']}")
    if conditions:
        raise Unsupported(
            "forward",
            f"the export holds only if {conditions[0]:.200}, so it depends on the node count "
            f"or the edge count; export with {_DYNAMIC}, without limits",
        )


def _dtype(code: int) -> np.dtype[Any]:
    if code not in _DTYPES:
        raise Unsupported(
            "forward",
            f"its tensors must be of {', '.join(_DTYPES.values())}; for half precision, "
            "export model.float()",
        )
    return np.dtype(_DTYPES[code]).newbyteorder("<")


def _meta(entry: dict[str, Any], nodes: int | str) -> Meta:
    shape = tuple(NODES if size == nodes else size for size in map(_size, entry["sizes"]))
    entries = prod(abs(size) or 1 for size in shape if isinstance(size, int))
    limits.within(entries, ENTRIES, "numbers in a tensor")
    return Meta(shape, _dtype(entry["dtype"]))


def _weight(members: _Members, label: str, folder: str, entry: dict[str, Any]) -> Array:
    if entry["use_pickle"]:
        raise Unsupported(label, "it is stored as a pickle, which is never opened")
    layout = entry["tensor_meta"]
    meta = _meta(layout, NODES)
    data = members.read(f"data/{folder}/{entry['path_name']}")
    if not data and 0 not in meta.shape:
        raise Unsupported(label, "the export holds no values for it")
    offset, *strides = (
        size["as_int"] * meta.dtype.itemsize
        for size in (layout["storage_offset"], *layout["strides"])
    )
    # numpy checks that every entry lies inside the buffer.
    return np.ndarray(meta.row, meta.dtype, data, offset, strides)


def _argument(argument: dict[str, Any]) -> Any:
    kind, value = _variant(argument)
    match kind:
        case "as_tensor":
            return Name(value["name"])
        case "as_tensors":
            return [Name(tensor["name"]) for tensor in value]
        case "as_name":
            return Name(value)
        case "as_sym_int" | "as_sym_float" | "as_sym_bool":
            return _argument(value)
        case "as_sym_ints" | "as_optional_tensors":
            return list(map(_argument, value))
        case "as_float":
            return float(value)  # An infinity is written as a string.
        case "as_scalar_type":
            return ScalarType(_dtype(value).name)
        case "as_device":
            return "cpu"
        case "as_none" | "as_layout" | "as_memory_format":
            return None
    return value


def _node(node: dict[str, Any]) -> Node:
    outputs: list[Any] = []
    for output in map(_argument, node["outputs"]):
        outputs += output if isinstance(output, list) else [output]
    # Each entry is "key,path,class", from the model itself down to the innermost layer.
    stack = [entry.split(",") for entry in node["metadata"].get("nn_module_stack", "").split(";")]
    layers = [(entry[1], entry[-1].rpartition(".")[2]) for entry in stack if len(entry) >= 3]
    return Node(
        str(node["target"]),
        {str(item["name"]): _argument(item["arg"]) for item in node["inputs"]},
        tuple(output for output in outputs if isinstance(output, Name)),
        tuple(layer for layer in layers if not layer[0].startswith("_empty_nn_module_stack")),
        tuple(_origins(json.loads(node["metadata"].get("from_node", "[]")))),
    )


def _origins(sources: list[dict[str, Any]]) -> Iterator[str]:
    for source in sources:
        if source["target"].startswith("aten."):
            yield source["target"].removeprefix("aten.")
        yield from _origins(source["from_node"])
