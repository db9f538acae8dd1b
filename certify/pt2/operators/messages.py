"""The neighbour sum in all its spellings, and sums, means and extremes along an axis.

Graphs are undirected, so a sum from `s` to `t` and one from `t` to `s` are both ◇.
"""

from functools import reduce
from itertools import compress
from typing import Any

import numpy as np
from flint import fmpq
from msgspec.structs import replace

from certify.circuit.gates import Array, scaled
from certify.circuit.piecewise import COMPARISONS
from certify.circuit.refusals import BY_NUMBER, MAX, MEAN, TARGET_SIDE, Unsupported
from certify.pt2.call import Call
from certify.pt2.operators.activations import extreme, where
from certify.pt2.operators.arithmetic import linear_pair, over_node_count
from certify.pt2.operators.views import axes_of
from certify.pt2.program import NODES
from certify.pt2.site import Table, namesakes
from certify.pt2.tensors import (
    Adjacency,
    Constant,
    Features,
    Index,
    Mask,
    Operand,
    Tensor,
    is_plain_number,
    is_zero,
)


def _word(call: Call, index: Operand) -> str:
    """The nodes that an index names, which must be the same in all its columns."""
    if isinstance(index, Constant):
        call.beyond(BY_NUMBER)
    words = set(call.expect(Index, index).data.ravel())
    if len(words) != 1:
        call.refuse("one index holds both ends of the edges; index by each end in turn")
    return str(words.pop())


def _of_nodes(call: Call, tensor: Tensor, axis: int) -> None:
    if tensor.meta.shape[axis] != NODES or getattr(tensor, "at", "") not in ("v", ""):
        call.refuse(f"{call.node.operator} takes node numbers for an axis that is not the nodes'")
    if not isinstance(tensor, Constant | Features):
        call.refuse_operands(tensor)


def _read_at(call: Call, input: Tensor, axis: int, index: Operand) -> Tensor:
    word = _word(call, index)
    _of_nodes(call, input, axis)
    return replace(input, at=word) if isinstance(input, Features) and input.at else input


def index_select(call: Call, input: Tensor, dim: int, index: Tensor) -> Tensor:
    axis = dim % input.data.ndim
    if axis in input.meta.growing:
        return _read_at(call, input, axis, index)
    return take(call, input, call.expect(Constant, index), axis)


def take(call: Call, input: Tensor, index: Constant, axis: int) -> Tensor:
    """Entries along a fixed axis. A stored index is a weight: it might choose any other entry."""
    if index.data.dtype.kind != "i":
        call.refuse_operands()
    if index.learned and isinstance(input, Features):
        input = call.settled(input)
        chosen = np.take(input.data, index.data, axis)
        others = np.zeros((chosen.size, input.data.size)), input.data.ravel()
        return replace(input, data=call.gate("mix", chosen.shape, [scaled(1, chosen), others]))
    if index.learned and isinstance(input, Constant):
        input = replace(input, learned=True)
    elif index.learned:
        reason = "a stored index chooses among the ends of edges, so other values give other layers"
        call.circuit.rewired = Unsupported(call.node.place, reason)
    return replace(input, data=np.take(input.data, index.data, axis))


def gather(call: Call, input: Tensor, dim: int, index: Tensor) -> Tensor:
    if index.data.shape != input.data.shape or index.meta.growing != input.meta.growing:
        call.refuse_operands()
    if dim % input.data.ndim not in input.meta.growing:
        call.refuse("it gathers among the features; index them with h[:, columns]")
    return _read_at(call, input, dim % input.data.ndim, index)


def _one_index(call: Call, indices: list[Tensor | None]) -> tuple[int, Tensor]:
    given = [(axis, index) for axis, index in enumerate(indices) if index is not None]
    if len(given) != 1 or given[0][1].data.ndim != 1:
        call.refuse(f"{call.node.operator} has a translation only for one list of indices")
    return given[0]


def index(call: Call, input: Tensor, indices: list[Tensor | None]) -> Tensor:
    axis, chosen = _one_index(call, indices)
    if isinstance(chosen, Features):
        call.refuse("it selects nodes or edges by a feature; return a value for every node")
    if not isinstance(chosen, Mask):
        return index_select(call, input, axis, chosen)
    if isinstance(input, Index) and any(chosen.keep):
        runs = chosen.data.item()

        def kept(word: str) -> str:
            if [letter == "v" for letter in word] != [letter == "v" for letter in runs]:
                call.refuse_operands(chosen)
            return "".join(compress(word, chosen.keep))

        return replace(input, data=np.frompyfunc(kept, 1, 1)(input.data))
    return call.expect(Constant, input)


def _summed(call: Call, wires: Array, edges: fmpq | int, loops: fmpq | int) -> Features:
    """edges · ◇x + loops · x."""
    neighbours = call.gate("agg", wires.shape, [scaled(1, wires)])
    terms = [scaled(edges, neighbours), *([scaled(loops, wires)] if loops else [])]
    return Features(data=call.gate("mix", wires.shape, terms), at="v")


def total(call: Call, input: Tensor) -> Features:
    """The sum along the growing axis, which keeps its place in the shape."""
    _of_nodes(call, input, input.meta.growing[0])
    wires = call.wires(input)
    sums = call.gate("total", wires.shape, [scaled(1, wires)])
    if isinstance(input, Constant) and not input.learned and (input.data == 1).all():
        call.node_count.update(sums.ravel().tolist())
    return Features(data=sums, at="")


def over_pairs(call: Call, matrix: Adjacency, input: Tensor, axis: int) -> Features:
    """The product with a dense adjacency matrix, which is symmetric."""
    _of_nodes(call, input, axis)
    return _summed(call, call.wires(input), matrix.edges, matrix.loops)


def index_add(
    call: Call, input: Tensor, dim: int, index: Tensor, source: Tensor, alpha: Operand = 1
) -> Tensor:
    """input + alpha · (each row of source, added to the row that index names)."""
    if call.result.dtype.kind == "b":
        call.refuse("it adds up truth values; convert them with .float() first")
    factor = call.scalar(alpha)
    axis = dim % input.data.ndim
    if not (source.meta.growing or isinstance(index, Index)) and axis in input.meta.growing:
        call.beyond(BY_NUMBER)
    if source.meta.growing != [axis] or source.data.shape != input.data.shape:
        call.refuse(f"{call.node.operator} has a translation only for a row from each edge or node")
    sizes = [index.meta.shape[k] for k in index.meta.growing]
    if is_zero(index) and sizes == [NODES] and input.meta.shape[axis] == 1:
        arrived = total(call, source)  # A batch that is one graph.
    else:
        targets, wires = _word(call, index), call.wires(source)
        _of_nodes(call, input, axis)
        # A value that is the same at all nodes may as well be read at the far end.
        sources = getattr(source, "at", "") or targets.translate(str.maketrans("st", "ts"))
        runs = list(map(str.__add__, sources, targets))
        if len(sources) != len(targets) or not {"st", "ts", "vv"}.issuperset(runs):
            call.beyond(TARGET_SIDE)
        arrived = _summed(call, wires, len(runs) - runs.count("vv"), runs.count("vv"))
    return arrived if is_zero(input) and factor == 1 else linear_pair(call, input, factor, arrived)


def scatter_add(call: Call, input: Tensor, dim: int, index: Tensor, src: Tensor) -> Tensor:
    if index.data.shape != src.data.shape or index.meta.growing != src.meta.growing:
        call.refuse("its index is narrower than its messages, so that some are dropped")
    return index_add(call, input, dim, index, src)


def scatter_reduce(
    call: Call, input: Tensor, reduce: str = "", include_self: bool = True, **rest: Any
) -> Tensor:
    if reduce == "mean" and "src" in rest:
        return _scatter_mean(call, input, include_self, **rest)
    if reduce not in ("sum", "add"):
        if reduce in ("mean", "amax", "amin"):
            call.beyond(MEAN if reduce == "mean" else MAX)
        call.refuse("it overwrites or multiplies entries, and only sums have a translation")
    if not include_self and not is_zero(input):
        call.refuse("it treats nodes without neighbours apart (include_self=False)")
    return scatter_add(call, input, **rest)


def _scatter_mean(
    call: Call, input: Tensor, include_self: bool, dim: int, index: Tensor, src: Tensor
) -> Tensor:
    """Some function of what is there, the sum of what arrives, and how much arrives."""
    nothing = Constant(data=np.zeros(input.data.shape), meta=input.meta)
    ones = Constant(data=np.ones(src.data.shape), meta=src.meta)
    sums = [scatter_add(call, nothing, dim, index, sent) for sent in (src, ones)]
    return call.opaque([*sums, input], MEAN, per_node=is_zero(index) and not include_self)


def index_put(
    call: Call,
    input: Tensor,
    indices: list[Tensor | None],
    values: Tensor,
    accumulate: bool = False,
) -> Tensor:
    if isinstance(input, Adjacency):
        return _mark_pairs(call, input, indices, values, accumulate)
    match indices:
        case [Features(meta=meta) as mask] if meta.dtype.kind == "b" and not accumulate:
            if meta.shape == input.meta.shape and is_plain_number(values):
                return where(call, mask, values, input)
    axis, chosen = _one_index(call, indices)
    if not isinstance(chosen, Index) and not accumulate:
        call.refuse("it assigns to chosen entries; of that, only h[mask] = number is translated")
    if not accumulate:
        call.refuse("it overwrites messages, as out[i] += m does; index_add sums them")
    return index_add(call, input, axis, chosen, values)


def _mark_pairs(
    call: Call, matrix: Adjacency, indices: list[Any], values: Tensor, accumulate: bool
) -> Tensor:
    # The value may be a weight: whatever it is, the matrix gives a sum over neighbours.
    uniform = isinstance(values, Constant) and values.data.size == 1
    if not uniform or matrix.data.ndim != 2 or any(index.data.ndim != 1 for index in indices):
        call.refuse("a dense matrix has a translation only with one number for all its edges")
    rows, columns = (_word(call, index) for index in indices)
    entries, value = {"edges": matrix.edges, "loops": matrix.loops}, call.scalar(values)
    for run in map("".join, zip(rows, columns, strict=True)):
        if run not in ("st", "ts", "vv"):
            call.beyond(TARGET_SIDE)
        key = "loops" if run == "vv" else "edges"
        entries[key] = entries[key] + value if accumulate else value
    return replace(matrix, **entries)


def _slices(call: Call, input: Tensor, axes: list[int]) -> list[Features]:
    """What a reduction combines, each in the shape of its result."""
    wires = np.moveaxis(call.wires(input), axes, range(len(axes))).reshape(-1, *call.result.row)
    return [Features(data=np.asarray(part), at=call.common_nodes([input])) for part in wires]


def add_up(call: Call, input: Tensor, dim: list[int] | None = None, dtype: Any = None) -> Tensor:
    axes, mean = axes_of(input, dim), call.name == "mean"
    across = set(axes) & set(input.meta.growing)
    if across and mean and (len(across) > 1 or input.meta.shape[min(across)] != NODES):
        call.beyond(f"it takes a mean over edges; {MEAN}")
    if dtype is not None and call.result.dtype.kind != "f":
        call.refuse_operands()
    if isinstance(input, Adjacency) and len(axes) == len(across) == 1:
        ones = call.wires(Constant(data=np.ones(call.result.row)))
        return _summed(call, ones, input.edges, input.loops)
    parts = _slices(call, total(call, input) if across else input, axes)
    share = fmpq(1, len(parts) if mean else 1)
    result = call.weighted_sum([(share, part) for part in parts])
    if across and mean:
        return over_node_count(call, result, f"it takes a mean over nodes; {MEAN}")
    return result


def greatest(
    call: Call, input: Tensor, dim: int | list[int] | None = None, other: Operand | None = None
) -> Tensor | list[Tensor]:
    sign = 1 if "max" in call.name else -1
    if other is not None:
        return extreme(call, input, other, sign)
    axes = axes_of(input, dim)
    if isinstance(input, Constant) and len(call.node.outputs) == 1:
        best = (np.max if sign > 0 else np.min)(input.data, tuple(axes))
        return replace(input, data=best.reshape(call.result.row))
    if set(axes) & set(input.meta.growing):
        call.beyond(MAX)
    parts: list[Tensor] = list(_slices(call, input, axes))
    values = reduce(lambda a, b: extreme(call, a, b, sign), parts)
    if len(call.node.outputs) == 2 and len(parts) == 2:
        return [values, _second_wins(call, parts[0], parts[1], sign)]
    return values


def _second_wins(call: Call, first: Tensor, second: Tensor, sign: int) -> Tensor:
    """The position of the greater (sign 1) or the less (−1) of two slices. A tie gives 0."""
    margin = call.expect(Features, linear_pair(call, second, fmpq(-1), first))
    return call.bend(COMPARISONS["gt" if sign > 0 else "lt"], margin)


def argmax(call: Call, input: Tensor, dim: int) -> Tensor:
    axis = call.fixed_axis(input, dim)
    if input.data.shape[axis] != 2:
        reason = "it chooses among other than two classes, while a query is Boolean"
        return call.opaque([input], reason, largest=input.data.shape[axis])
    first, second = _slices(call, input, [axis])
    return _second_wins(call, first, second, 1 if call.name == "argmax" else -1)


TABLE: Table = {
    **namesakes(index_select, gather, index, index_add, scatter_add, index_put),
    scatter_reduce: ("scatter_reduce", "scatter", "index_reduce"),
    add_up: ("sum", "mean"),
    greatest: ("amax", "amin", "max", "min", "maximum", "minimum"),
    argmax: ("argmax", "argmin"),
}
