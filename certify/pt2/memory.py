"""Which tensors share memory, so that a write in place reaches every view of it."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from certify.pt2.program import Array, Meta
from certify.pt2.refusals import FUNCTIONAL, NotFunctional
from certify.pt2.site import Site
from certify.pt2.tensors import Tensor

Alike = Callable[[list[Tensor]], tuple[Tensor, list[Array]]]
"""It gives a model for a tensor that joins several, and their entries in its terms."""


class View(NamedTuple):
    base: str
    """The tensor that owns the memory."""
    positions: Array
    """For each entry of a row, its number among the entries of the base's row."""
    meta: Meta


class Memory:
    """The value of each tensor. Writes go to the base, and views are read from there."""

    def __init__(self, site: Site, alike: Alike) -> None:
        self.site, self.alike = site, alike
        self.views: dict[str, View] = {}
        self._contents: dict[str, Tensor | None] = {}
        """By base. None if a write may or may not have reached it."""
        self._kin: dict[str, list[str]] = {}
        """The bases that may be one, since a reshape copies or not as the strides dictate."""

    def allocate(self, name: str, value: Tensor, maybe_in: str | None = None) -> None:
        positions = np.arange(value.data.size).reshape(value.data.shape)
        self.views[name], self._contents[name] = View(name, positions, value.meta), value
        self._kin[name] = [] if maybe_in is None else self._kin[self.views[maybe_in].base]
        self._kin[name].append(name)

    def kin(self, name: str) -> list[str]:
        return self._kin[self.views[name].base]

    def read(self, name: str) -> Tensor:
        base, positions, meta = self.views[name]
        contents = self._contents[base]
        if contents is None:
            reason = (
                "it reads a tensor that may have been changed in place under another shape; "
                f"clone it first, or {FUNCTIONAL}"
            )
            raise NotFunctional(self.site.node.place, reason)
        if base == name:
            return contents
        entries = contents.data.ravel()[positions.ravel()].reshape(positions.shape)
        return replace(contents, data=entries, meta=meta)

    def write(self, name: str, value: Tensor) -> None:
        base, positions, meta = self.views[name]
        whole, chosen = self.read(base), positions.ravel()
        if len(np.unique(chosen)) < len(chosen) or len(meta.growing) != len(whole.meta.growing):
            self.site.refuse("it writes to an expanded tensor, whose entries share memory")
        if len(chosen) == whole.data.size:
            model, entries = value, value.data.ravel()[np.argsort(chosen)]
        else:
            model, (old, new) = self.alike([whole, value])
            entries = old.flatten()
            entries[chosen] = new.ravel()
        self.forget(name)
        data = entries.reshape(whole.data.shape)
        self._contents[base] = replace(model, data=data, meta=whole.meta)

    def forget(self, name: str) -> None:
        self._contents |= dict.fromkeys(self.kin(name))

    def overlap(self, written: str, operand: str) -> bool:
        """Whether torch may read an entry of the operand after overwriting it."""
        a, b = self.views[written], self.views[operand]
        if a.base != b.base:
            return b.base in self._kin[a.base]
        same = a.meta.shape == b.meta.shape and np.array_equal(a.positions, b.positions)
        return not same and bool(np.isin(b.positions, a.positions).any())
