"""Which version of the format a certificate needs. Version 2 allows all that version 1 does."""

from typing import assert_never

from .claims import subjects
from .core.family import PAPER
from .core.steps import Feature
from .equivalence.verify import Equivalence
from .indistinguishable import Indistinguishable
from .kinds import Proof
from .locality.verify import Locality
from .refutation.ball_refutation import BallRefutation
from .refutation.verify import Refutation, SmallRefutation
from .separation import Separation

VERSIONS = (1, 2)


def version_needed(proof: Proof) -> int:
    steps = (step for expression in subjects(proof).values() for step in expression.steps)
    if any(isinstance(step, Feature) and step.index > 1 for step in steps):
        return 2
    match proof:
        case Locality():
            return 1 if all(claim.is_stated for claim in proof.body.steps) else 2
        case Refutation():
            return 1 if proof.family is PAPER else 2
        case Separation():
            return 1 if proof.signs.family is PAPER else 2
        case BallRefutation() | SmallRefutation() | Equivalence():
            return 2
        case Indistinguishable():
            return 2
        case _:
            assert_never(proof)
