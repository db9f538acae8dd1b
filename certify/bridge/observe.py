"""The decision rule of a model that has no translation, from the operator that ends a run."""

from math import log
from typing import Any

from certify.bridge.model import TorchModel
from certify.bridge.run import TorchDispatchMode, example, to_float, torch, undisturbed
from certify.circuit.piecewise import COMPARISONS
from certify.circuit.refusals import Unsupported

_THRESHOLDS = {
    **dict.fromkeys(("sigmoid", "sigmoid_", "hardsigmoid", "hardsigmoid_"), 0.5),
    **dict.fromkeys(("_softmax", "softmax"), 0.5),
    **dict.fromkeys(("_log_softmax", "log_softmax", "log_sigmoid_forward"), log(0.5)),
    **dict.fromkeys((*COMPARISONS, "argmax", "argmin"), 0.0),
}
"""For one output that is a probability, its logarithm or a verdict, by its last operator."""


def threshold_of(model: TorchModel) -> float | None:
    """The score above which it accepts, by the rules of docs/torch.md, unless nothing says."""
    forward = model.forward()
    with undisturbed(), _LastWriter() as watch:
        result = forward(*example(model.interface))
    outputs = result[0].numel() if model.interface.per_node else result.numel()
    if outputs > 2 or (outputs == 2 and model.threshold):
        need = "a query needs one logit or two" if outputs > 2 else "a threshold is for one"
        raise Unsupported("the output", f"it gives {outputs} numbers a node, while {need}")
    if model.threshold is not None:
        return to_float(model.threshold)
    return 0.0 if outputs == 2 else _THRESHOLDS.get(watch.writer(result))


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
