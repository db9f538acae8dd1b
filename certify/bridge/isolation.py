"""A fresh copy of a user's module for each run, so that no run changes it or affects another.

`deepcopy` copies no code, and so none of what code refers to: the variables of a closure, globals,
default arguments, and attributes of classes and of Python modules. A lambda in the copy would call
the original's layers. So for the time of a run, each such variable of the user's own code holds a
copy too. Nor is a module asked to copy itself: one of torch.fx would leave out its hooks.
"""

import dis
import gc
import logging
import sys
import sysconfig
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from copy import deepcopy
from enum import Enum
from types import CodeType, FrameType, FunctionType, MethodType, ModuleType
from typing import Any

from certify.bridge.run import RUNNING, torch
from certify.circuit.refusals import NotRun

Module = torch.nn.Module

_Variable = tuple[Any, str]
"""An object, and the name of an attribute of it."""

_LIBRARIES = tuple(sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib"))
_NOT_SEARCHED = (FrameType, Enum, logging.Logger, torch.Tensor, str, int, float)
_PARALLEL = (torch.nn.DataParallel, torch.nn.parallel.DistributedDataParallel)
_COPYING = ("__deepcopy__", "__getstate__", "__reduce__", "__reduce_ex__")
_UNSET = object()


class Original:
    """The module as it was handed over. With `evaluate`, its copies are as after eval()."""

    def __init__(self, model: Module, evaluate: bool) -> None:
        while _is_wrapper(model) and not (model._forward_hooks or model._forward_pre_hooks):
            model = next(model.children())
        for name, weight in model.named_parameters():
            if torch.nn.parameter.is_lazy(weight):
                raise NotRun(name, "it has no shape yet; run the model once")
        self.model, self.evaluate, self.name = model, evaluate, type(unwrapped(model)).__name__
        with RUNNING:
            self.reach = _Reach(model)
            self.shared = [_UNSET, *filter(_is_uncopyable, self.reach.extras())]
            self.variables = list(filter(self._can_copy, self.reach.variables))

    @contextmanager
    def copy(self, double: bool = False, seed: int | None = None) -> Iterator[Module]:
        """On the CPU. With `double` it has float64 for floats, and with a `seed` other weights."""
        with RUNNING, ExitStack() as undo:
            values = [getattr(*variable, _UNSET) for variable in self.variables]
            try:
                model, *copies = self._copied([self.model, *values], double, seed)
            except Exception as error:
                raise NotRun(self.name, f"it cannot be copied ({error!s:.200})") from error
            for variable, value, copied in zip(self.variables, values, copies, strict=True):
                undo.callback(_assign, variable, value)
                _assign(variable, copied)
            for namespace in self.reach.namespaces:
                undo.callback(_keep_only, namespace, set(vars(namespace)))
            undo.enter_context(self._guard())
            undo.enter_context(torch.compiler.set_stance("force_eager"))
            if self.evaluate:
                model.eval()
                _empty_caches(model)
            yield model

    def _can_copy(self, variable: _Variable) -> bool:
        """What cannot be copied, such as an open file, stays shared."""
        with suppress(Exception):
            self._copied([getattr(*variable, _UNSET)], False, None)
            return True
        return False

    def _copied(self, things: list[Any], double: bool, seed: int | None) -> list[Any]:
        memo = {id(thing): thing for thing in self.shared}
        for layer in self.reach.rebuilt:
            memo[id(layer)] = _PlainWrapper() if _is_wrapper(layer) else object.__new__(type(layer))
        with _Detaching():
            for layer in self.reach.rebuilt:
                vars(memo[id(layer)]).update(deepcopy(_essence(layer), memo))
            copies = deepcopy(things, memo)
        rng = torch.Generator().manual_seed(seed or 0)
        for made in {id(made): made for key, made in memo.items() if key != id(made)}.values():
            if isinstance(made, torch.nn.DataParallel):  # A subclass, which may have a forward.
                made.device_ids = []
            elif isinstance(made, torch.Tensor):
                floats = made.is_floating_point()
                made.data = made.data.to("cpu", torch.float64 if double and floats else None)
                if seed is not None and floats and isinstance(made, torch.nn.Parameter):
                    made.data.normal_(generator=rng)
        return copies

    def _guard(self) -> Any:
        """In case the copy reaches the original in another way, as by a weak reference."""
        thread, originals = threading.get_ident(), set(map(id, self.model.modules()))

        def refuse(layer: Module, _: Any) -> None:
            if id(layer) in originals and threading.get_ident() == thread:
                reason = "a copy of it calls a layer of the original; reach layers through self"
                raise NotRun(self.name, reason)

        return torch.nn.modules.module.register_module_forward_pre_hook(refuse)


def _is_uncopyable(thing: object) -> bool:
    with suppress(Exception), _Detaching():
        deepcopy(thing)
        return False
    return True


def _empty_caches(model: Module) -> None:
    """`cached=True` ties a layer of PyG to its first graph, which is no part of an architecture."""
    for layer in model.modules():
        if hasattr(layer, "propagate") and vars(layer).get("cached") is True:
            caches = [name for name in vars(layer) if name.startswith("_cached_")]
            vars(layer).update(dict.fromkeys(caches), cached=False)


def _assign(variable: _Variable, value: Any) -> None:
    if value is not _UNSET:
        setattr(*variable, value)
    elif hasattr(*variable):
        delattr(*variable)


def _keep_only(namespace: type | ModuleType, names: set[str]) -> None:
    for name in vars(namespace).keys() - names:
        if not isinstance(vars(namespace)[name], ModuleType):  # An import may have added that.
            delattr(namespace, name)


class _Detaching(torch.overrides.TorchFunctionMode):
    """Torch will not copy a result of earlier work, such as a pruned weight or a hidden state."""

    def __torch_function__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        if func is torch.Tensor.__deepcopy__ and not args[0].is_leaf:
            return args[0].detach().clone()
        return func(*args, **(kwargs or {}))


def _is_wrapper(model: object) -> bool:
    """Whether it only speeds up another module, as `torch.compile` and `DataParallel` do."""
    if type(model) not in _PARALLEL and type(model).__name__ != "OptimizedModule":
        return False
    forward = vars(model).get("forward")
    if _is_users(getattr(forward, "__func__", forward)):
        raise NotRun(type(model).__name__, "its forward was replaced; do that on the module inside")
    return True


def unwrapped(model: Module) -> Module:
    """The module whose `forward` says what the arguments are."""
    wraps = isinstance(model, (_PlainWrapper, *_PARALLEL)) or _is_wrapper(model)
    return unwrapped(next(model.children())) if wraps else model


def _copies_itself(thing: object) -> bool:
    if not isinstance(thing, Module) or isinstance(thing, torch.jit.ScriptModule):
        return False
    return any(
        getattr(type(thing), way, None) is not getattr(Module, way, None) for way in _COPYING
    )


def _essence(layer: Module) -> dict[str, Any]:
    """Its state. Of a wrapper: the module inside, and the hooks, which may change its result."""
    state: dict[str, Any] = Module.__getstate__(layer)  # type: ignore[no-untyped-call]
    if not _is_wrapper(layer):
        return state
    kept = {key: state[key] for key in state if key.startswith("_forward_") or key == "_modules"}
    return kept | {"training": next(layer.children()).training}


class _PlainWrapper(Module):
    def forward(self, *arguments: Any, **named: Any) -> Any:
        return next(self.children())(*arguments, **named)

    def __getattr__(self, name: str) -> Any:
        return self._modules.get(name) or getattr(next(self.children()), name)


def _is_users(thing: object) -> bool:
    """Whether a function or a Python module comes from no installed library."""
    if isinstance(thing, ModuleType):
        file = vars(thing).get("__file__")
    else:
        file = thing.__code__.co_filename if isinstance(thing, FunctionType) else None
    return isinstance(file, str) and not file.startswith(_LIBRARIES) and "site-packages" not in file


class _Globals:
    """A function's globals, as attributes."""

    def __init__(self, function: FunctionType) -> None:
        self.__dict__ = function.__globals__


class _Reach:
    """What a module holds, and what the user's code in it may refer to."""

    def __init__(self, model: Module) -> None:
        self.variables: list[_Variable] = []
        self.namespaces: list[type | ModuleType] = []
        """The user's classes and Python modules."""
        self.rebuilt: list[Module] = []
        """The modules whose copies are made from their `_essence`."""
        self._names = {"forward", "__call__"}
        """Those of the attributes that the code so far mentions."""
        self._seen: dict[int, object] = {}
        self._attributes: set[_Variable] = set()
        waiting: list[object] = [model]
        while waiting:
            thing = waiting.pop()
            if id(thing) not in self._seen and not isinstance(thing, _NOT_SEARCHED):
                self._seen[id(thing)] = thing
                waiting += self._within(thing)
            waiting = waiting or self._used_attributes()

    def extras(self) -> list[object]:
        """What those hold beside layers, weights and hooks."""
        usual, states = vars(Module()), map(_essence, self.rebuilt)
        return [state[name] for state in states for name in state if name not in usual]

    def _within(self, thing: Any) -> list[object]:
        if isinstance(thing, FunctionType):
            return self._within_function(thing)
        if isinstance(thing, ModuleType):
            self.namespaces += [thing] if _is_users(thing) else []
            return []
        if isinstance(thing, type):
            home = sys.modules.get(thing.__module__)
            if thing.__module__ == "__main__" or any(map(_is_users, (home, *vars(thing).values()))):
                self.namespaces.append(thing)
            return list(thing.__bases__)
        if _is_wrapper(thing) or _copies_itself(thing):
            self.rebuilt.append(thing)
        return [_essence(thing)] if _is_wrapper(thing) else gc.get_referents(thing)

    def _within_function(self, function: FunctionType) -> list[object]:
        variables: list[_Variable] = []
        for cell in function.__closure__ or ():
            with suppress(ValueError):  # The cell is empty.
                # A library's decorator, such as torch.no_grad(), may hold a part of the model.
                if isinstance(cell.cell_contents, Module | MethodType) or _is_users(function):
                    variables.append((cell, "cell_contents"))
        if _is_users(function):
            variables += [(function, key) for key in ("__defaults__", "__kwdefaults__", "__dict__")]
            for step in _instructions(function.__code__):
                if step.opname in ("LOAD_GLOBAL", "STORE_GLOBAL"):
                    variables.append((_Globals(function), step.argval))
                elif isinstance(step.argval, str):
                    self._names.add(step.argval)
        self.variables += variables
        held = [item for cell in function.__closure__ or () for item in gc.get_referents(cell)]
        code = [item for item in held if isinstance(item, FunctionType)]
        return [*code, *(getattr(*variable, None) for variable in variables)]

    def _used_attributes(self) -> list[object]:
        """Those of the namespaces that code mentions, or that a library's base class may call."""
        found = []
        for namespace in self.namespaces:
            bases = getattr(namespace, "__bases__", ())
            for name, value in vars(namespace).items():
                is_special = name.startswith("__")
                overrides = not is_special and any(hasattr(base, name) for base in bases)
                if (name in self._names or overrides) and (namespace, name) not in self._attributes:
                    self._attributes.add((namespace, name))
                    found.append(value)
                    if not (is_special or hasattr(value, "__get__") or isinstance(value, Enum)):
                        self.variables.append((namespace, name))
        return found


def _instructions(code: CodeType) -> Iterator[dis.Instruction]:
    yield from dis.get_instructions(code)
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _instructions(constant)
