"""Which nodes any model accepts in floating point, whether or not it has a translation."""

from math import log
from typing import Any

from torch.utils._python_dispatch import TorchDispatchMode

from certify.graphs.simple import Graph
from certify.pt2.program import Array
from certify.pt2.refusals import Unsupported
from certify.support.errors import InputError
from certify.torch.model import TorchModel
from certify.torch.run import example, scores, torch

_THRESHOLDS = {
    **dict.fromkeys(("sigmoid", "sigmoid_", "hardsigmoid", "hardsigmoid_"), 0.5),
    **dict.fromkeys(("_softmax", "softmax"), 0.5),
    **dict.fromkeys(("_log_softmax", "log_softmax", "log_sigmoid_forward"), log(0.5)),
}
"""For one output that is a probability or its logarithm, by the operator that made it."""


class Observer:
    """Its decision rule is that of the translation: docs/torch.md."""

    def __init__(self, model: TorchModel) -> None:
        self.forward, self.interface = model.forward(), model.interface
        with _LastWriter() as watch, torch.no_grad():
            result = self.forward(*example(self.interface))
        outputs = result[0].numel() if self.interface.per_node else result.numel()
        if outputs > 2:
            reason = f"it gives {outputs} numbers a node, while a query needs one logit or two"
            raise Unsupported("the output", reason)
        self.threshold = _THRESHOLDS.get(watch.writer(result), 0.0) if outputs == 1 else 0.0
        self.rule = "its second output is greater than its first"
        if outputs == 1:
            self.rule = f"its output is above {self.threshold:.3g}"

    def scores(self, graph: Graph) -> Array:
        try:
            return scores(self.forward, self.interface, graph)
        except Exception as error:
            where = f"a graph with {len(graph.names):,} nodes"
            raise InputError(f"the model fails on {where} ({error!s:.200})") from error


class _LastWriter(TorchDispatchMode):
    """The operator that last made or changed each piece of memory. Views and copies keep it."""

    def __init__(self) -> None:
        super().__init__()  # type: ignore[no-untyped-call]
        self.written: dict[int, tuple[str, torch.Tensor]] = {}
        """Holding the tensors keeps their addresses apart."""

    def writer(self, tensor: torch.Tensor) -> str:
        return self.written.get(tensor.untyped_storage().data_ptr(), ("",))[0]

    def __torch_dispatch__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        result = func(*args, **(kwargs or {}))
        made = result[0] if isinstance(result, tuple) and result else result
        if isinstance(made, torch.Tensor) and made.layout == torch.strided and not func.is_view:
            name = func.overloadpacket.__name__
            copies = name in ("clone", "_to_copy", "_unsafe_view") and made.is_floating_point()
            writer = self.writer(args[0]) if copies else name
            self.written[made.untyped_storage().data_ptr()] = writer, made
        return result
