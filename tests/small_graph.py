"""One small random graph, on which two expressions can be compared by plain evaluation."""

import random

from certify.language.to_json import statement
from tests import plain

_RNG = random.Random(0)
FEATURE = [_RNG.randrange(2) for _ in range(12)]
EDGES = [(v, w) for v in range(12) for w in range(v) if _RNG.random() < 0.3]


def values(expression):
    return plain.on_graph(statement(expression), FEATURE, EDGES)
