"""The stated limits (docs/limits.md). The kernel holds its own copy of those that it needs."""

from certify.support.errors import InputError

FILE_BYTES = 256 * 2**20
TEXT_BYTES = 16 * 2**20
FEATURES = 1_000
STEPS = 1_000_000
NESTING = 100_000
DEGREE = 500
PIECE_DEGREE = 64
PIECES = 1_000
DIGITS = 100_000
BITS = 332_192  # Any number of this many bits has at most DIGITS digits.
CONSTANT_WORDS = 1_000
PRECISION = 65_536
UNKNOWNS = 5_000
SYMBOLIC_SIZE = 600_000
CELLS = 100_000
VALUE_BITS = 2**28
EDGES = 50_000_000
NETWORKX_EDGES = 10_000_000
EDGE_LIST_EDGES = 20_000_000  # With the next, so that what is written is within FILE_BYTES.
GRAPHML_EDGES = 5_000_000
GRAPH6_BYTES = 2**20
NODES = 10_000_000
PATTERN_NODES = 64
PARTITION_ENTRIES = 10_000_000
NODE_VALUE_BYTES = 2**31


def within(amount: int, limit: int, what: str) -> None:
    """Refuse an amount past its limit, and name the limit."""
    if amount > limit:
        raise InputError(f"past the limit of {limit:,} {what}")
