"""Why a model has no translation: the errors, and the reasons that several operators give."""

from certify.support.errors import InputError


class Unsupported(InputError):
    """A model has no exact translation, because of `reason` in `layer`."""

    def __init__(self, layer: str, reason: str) -> None:
        super().__init__(layer, reason)
        self.layer, self.reason = layer, reason

    def __str__(self) -> str:
        return f"cannot translate {self.layer}: {self.reason}"


class Outside(Unsupported):
    """The layer is beyond the paper's argument, as opposed to merely lacking a translation."""


class NotFunctional(Unsupported):
    """The program may have a translation once torch has rewritten it without side effects."""


class NotRun(Unsupported):
    """Nothing is known of the model, since it was given no input that it is sure to take."""

    def __str__(self) -> str:
        return f"cannot run {self.layer}: {self.reason}"


ADJACENCIES = {
    "plain": "the adjacency matrix A",
    "loops": "A + I",
    "gcn": "A + I normalised as in GCN",
    "mean": "A + I with rows that sum to 1",
}
NAME_THE_MATRIX = "adj may be normalised outside the model; say which it is: " + ", ".join(
    f'adjacency="{name}" for {matrix}' for name, matrix in ADJACENCIES.items()
)
NAME_THE_INPUTS = (
    "say what each column of x is, as in --inputs P or --inputs '1 - P, P' "
    '(inputs=["1 - P", "P"] to from_torch, screen, replay or dataset)'
)
NAME_THE_OUTPUT = "say which part decides, as in --part 0 (output=0 in Python)"
FUNCTIONAL = "save program.run_decompositions({}) in its place"
BY_NUMBER = "it picks nodes or edges by their number, as a cached or built-in graph does"
NODE_COUNT = "it depends on the node count or the edge count"
WRAPS = "its integer arithmetic can wrap around; convert with .float() first"
TARGET_SIDE = (
    "a message depends on its target; MPLang sums only what the neighbour holds, "
    "and a target-side term would be multiplied by the degree"
)
ATTENTION = "attention weighs a message by both of its ends, while MPLang sums without weights"
MEAN = "MPLang aggregates by sums alone, and beside mean aggregation Lemma 8.1 is false"
MAX = "MPLang aggregates by sums alone, and beside max or min aggregation Lemma 8.1 is false"
GCN = "GCN normalisation divides by the root of the degree, which MPLang cannot do"
LAYER_NORM = "LayerNorm and its kin divide by a standard deviation, which MPLang cannot do"
TRAINING = "it runs in training mode, where its result is random or depends on all nodes"

KNOWN_LAYERS = {
    "GATConv": ATTENTION,
    "GATv2Conv": ATTENTION,
    "TransformerConv": ATTENTION,
    "AGNNConv": ATTENTION,
    "MultiheadAttention": ATTENTION,
    "MeanAggregation": MEAN,
    "LayerNorm": LAYER_NORM,
    "GraphNorm": LAYER_NORM,
}
"""Better words for a refusal that arises in one of these. No layer is accepted by its name."""
