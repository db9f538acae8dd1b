"""`certify.to_torch`: a module that computes an expression."""

from typing import TYPE_CHECKING

from certify.inputs import Source, as_expression

if TYPE_CHECKING:
    import torch


def to_torch(source: Source, dtype: "torch.dtype | None" = None) -> "torch.nn.Module":
    """A module whose `forward(x, edge_index)` gives the expression's values, as [nodes, 1].

    x is P, with the shape [nodes] or [nodes, 1], or its one-hot code; for several features it has
    a column for each. The coefficients become parameters, rounded to `dtype`.
    """
    from certify.torch.network import Network

    return Network(as_expression(source), dtype).eval()
