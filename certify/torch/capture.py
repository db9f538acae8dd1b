"""From a live module to its circuit, by way of torch.export."""

from certify.pt2.circuit import Circuit
from certify.pt2.program import place_of
from certify.pt2.refusals import TRAINING, NotFunctional, Unsupported
from certify.support.errors import InputError
from certify.torch.calling import Called
from certify.torch.comparison import runs_alike
from certify.torch.copying import private_copy
from certify.torch.export import as_data, export, exporting
from certify.torch.interface import Interface, Usage
from certify.torch.model import TorchModel, translated
from certify.torch.readings import readings
from certify.torch.run import example, torch
from certify.torch.weight_reads import reads_a_weight

_READS_A_WEIGHT = "it reads a weight as a Python number, so other values give other code"
_UNRECORDED = (
    "it does something that torch.export does not record, such as keeping a state from call to "
    "call: its export gives other results"
)


def capture(model: torch.nn.Module, usage: Usage, evaluate: bool) -> list[TorchModel]:
    """One for each way in which the model runs. With `evaluate`, as after eval()."""
    if not isinstance(model, torch.nn.Module):
        raise InputError(f"expected a torch.nn.Module, not a {type(model).__name__}")
    with exporting():
        model = private_copy(model)
        if evaluate:
            model.eval()
        _require_evaluation_mode(model)
        return [_read(Called(model, each.part), each) for each in readings(model, usage)]


def _require_evaluation_mode(model: torch.nn.Module) -> None:
    for name, module in model.named_modules():
        if module.training:
            layers = [("", type(model).__name__), (name, type(module).__name__)]
            raise Unsupported(place_of(layers), f"{TRAINING}; call model.eval()")


def _read(called: Called, interface: Interface) -> TorchModel:
    try:
        exported = export(called, example(interface))
        read = translated(as_data(exported), interface)
        if isinstance(read.translation, NotFunctional):
            read = translated(as_data(exported.run_decompositions({})), interface)
    except Unsupported as refusal:
        return TorchModel(interface, None, refusal, module=called)
    if not _is_recorded(called, read):
        unrecorded = Unsupported(called.place, _UNRECORDED)
        why = unrecorded if isinstance(read.translation, Circuit) else read.translation
        return TorchModel(interface, None, why, module=called)
    if reads_a_weight(called, *example(interface)):
        read = read._replace(rewired=Unsupported(called.place, _READS_A_WEIGHT))
    return read._replace(module=called)


def _is_recorded(called: Called, read: TorchModel) -> bool:
    try:
        return runs_alike(called, read.forward(), read.interface)
    except Exception:  # Such as an operator that is not run from data.
        return False
