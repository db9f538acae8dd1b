"""`-a auto`: the depth and the activations, chosen by accuracy on larger graphs."""

from collections.abc import Callable, Iterator
from itertools import product

from certify.screening.architecture import architecture
from certify.training.layers import Layers, layers_of
from certify.training.trained import Candidate, Trained

_DEEPEST = 3


def architectures() -> Iterator[Layers]:
    """The simplest first: by depth, and then by the number of ReLU layers."""
    for hidden in range(_DEEPEST):
        choices = product(("relu", "trrelu"), repeat=hidden)
        for words in sorted(choices, key=lambda words: words.count("relu")):
            yield layers_of([*words, "id"])


def choose(fit: Callable[[Layers], Trained], skip: bool) -> Trained:
    """With `skip`, the target is known to need ReLU."""
    candidates, results = [], []
    for layers in architectures():
        if skip and architecture(layers.words).ruled_out:
            candidates.append(Candidate(str(layers), None))
            continue
        results.append(fit(layers))
        accuracy = results[-1].accuracy["test"]
        candidates.append(Candidate(str(layers), accuracy))
        if accuracy.share == 1:
            break
    shares = [result.accuracy["test"].share for result in results]
    best = results[shares.index(max(shares))]
    if max(shares) == 1:
        reason = "it is the simplest that made no error on the split test, so no other was tried"
    elif shares.count(max(shares)) > 1:
        reason = "it is the simplest of those that did best on the split test"
    else:
        reason = "it did best on the split test"
    note = "the split test had a say in the choice, so its accuracy may flatter the network"
    return best._replace(candidates=tuple(candidates), reason=reason, notes=(*best.notes, note))
