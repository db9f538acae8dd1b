"""Tables of operators. A handler takes the call, then the arguments of torch's schema by name."""

from collections.abc import Callable, Mapping

from certify.pt2.tensors import Tensor

Handler = Callable[..., Tensor | list[Tensor]]

Table = Mapping[Handler, tuple[str, ...]]
"""Each handler with torch's names of the operators that it stands for."""


def by_name(*tables: Table) -> dict[str, Handler]:
    rows = (row for table in tables for row in table.items())
    return {name: handler for handler, names in rows for name in names}
