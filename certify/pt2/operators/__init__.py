"""Torch's operators as gates. What is in no table is refused; `add_` is `add`, and then a write."""

from certify.pt2.operators import (
    activations,
    arithmetic,
    building,
    linear,
    messages,
    reductions,
    smooth,
    views,
)
from certify.pt2.operators.weights import ON_WEIGHTS, on_weights
from certify.pt2.site import by_name

TABLES = (
    activations.TABLE,
    arithmetic.TABLE,
    building.TABLE,
    linear.TABLE,
    messages.TABLE,
    reductions.TABLE,
    smooth.TABLE,
    views.TABLE,
)
OPERATORS = dict.fromkeys(ON_WEIGHTS, on_weights) | by_name(*TABLES)
