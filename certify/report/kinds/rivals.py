"""What all refutations share: an expression, a target, and the claim that they differ."""

from collections.abc import Iterator

from flint import fmpq

from certify.checking.view import BallRefutationClaim, RefutationClaim, SmallRefutationClaim
from certify.families.paper import estar
from certify.language.expression import Expression
from certify.report.definitions import SECOND, Definitions
from certify.report.detail import SMALL, Detail
from certify.report.document import Block, Heading, Paragraph, Row
from certify.report.kinds.cases import uses_total
from certify.report.math import Formula, Sentence, relation
from certify.report.notation import ESTAR, number, rounded, say

Refutes = RefutationClaim | SmallRefutationClaim | BallRefutationClaim


def verdict(value: fmpq) -> str:
    return "accepts" if value > 0 else "rejects"


class Rivals:
    """`name` and `target_name` stand for them in formulas, and `spoken` for the target in prose."""

    def __init__(self, claim: Refutes, features: int, detail: Detail) -> None:
        self.ours = Definitions(claim.expression, detail, features=features)
        self.theirs = Definitions(claim.target, detail, SECOND, features)
        self.is_estar, self.detail = claim.target_is_estar, detail
        self.name = self.ours.result
        self.target_name = ESTAR if self.is_estar else self.theirs.result
        self.spoken: Sentence = ESTAR if self.is_estar else "the target"
        self.uses_total = uses_total(claim.expression) or uses_total(claim.target)

    def claim(self) -> Iterator[Block]:
        template = "The expression {name} is not Boolean equivalent to {target} (Definition 2.1)."
        yield Heading("Claim")
        yield Paragraph(say(template, name=self.name, target=self.target_name))
        yield from self.ours.listings(weights=True)
        if self.is_estar:
            yield Paragraph(("The target is the paper's ", _estar(self.ours.features), "."))
        else:
            yield Paragraph(say("The target is not {E⋆} as the paper writes it, but:"))
            yield from self.theirs.listings(weights=True)

    def value(self, label: Sentence, name: Formula, x: fmpq) -> Row:
        about = rounded(x)
        note = (about, ", ", verdict(x)) if about else verdict(x)
        return Row(label, relation(name, "=", number(x, self.detail)), note)

    def values(self, where: Sentence, ours: fmpq, theirs: fmpq) -> list[Row]:
        """The two exact values, with their verdicts."""
        return [self.value(where, self.name, ours), self.value("", self.target_name, theirs)]

    def results(self, where: Sentence, ours: str, theirs: str) -> list[Sentence]:
        """The two verdicts, to stand below a picture."""
        return [(where, ", the expression ", ours), (where, ", ", self.spoken, " ", theirs)]


def are_large(expression: Expression, target: Expression) -> bool:
    return max(len(expression.steps), len(target.steps)) > SMALL.steps


def _estar(features: int) -> Formula:
    """Equation (1). Without its names it is written in one piece."""
    definitions = Definitions(Expression(estar().steps, {}), SMALL, features=features)
    return relation(ESTAR, "=", definitions.formula(definitions.last))
