"""Torch's operators as gates. What is in no table is refused; `add_` is `add`, and then a write."""

from certify.pt2.operators import activations, arithmetic, building, linear, messages, views
from certify.pt2.operators.arithmetic import ON_WEIGHTS, on_weights
from certify.pt2.site import by_name

TABLES = [module.TABLE for module in (activations, arithmetic, building, linear, messages, views)]
OPERATORS = dict.fromkeys(ON_WEIGHTS, on_weights) | by_name(*TABLES)
