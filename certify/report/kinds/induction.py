"""What a locality certificate and a separation share: the induction, step by step."""

from abc import abstractmethod
from collections.abc import Iterator, Sequence

from certify.families.family import Family
from certify.language.expression import Expression, cited
from certify.report.definitions import Definitions
from certify.report.detail import SUMMARY, Detail, Selection
from certify.report.document import Block, Have, Paragraph, Row, Steps
from certify.report.kinds.report import Report
from certify.report.math import Sentence, bracketed, commas
from certify.report.notation import class_symbol, say
from certify.report.typeset.text import plain
from certify.support.errors import InputError

_PREFACE = (
    "By induction on the expression, as in Lemma 8.1. Each step has, on each {part}, a vector of "
    "its values on the classes {classes} for all large admissible {N}. Aggregation multiplies it "
    "by {matrix}. Under an activation, an entry that grows with {N} ends in the tail that the "
    "sign of its leading coefficient picks."
)


def under(label: str, texts: Sequence[Sentence]) -> list[Row]:
    """Rows of which the first has the label."""
    return [Row("" if i else label, text) for i, text in enumerate(texts)]


class InductionReport(Report):
    def __init__(self, expression: Expression, family: Family) -> None:
        self.expression, self.family = expression, family
        self.classes = list(map(class_symbol, family.classes))

    @abstractmethod
    def case(self, step: int) -> str:
        """The rule that gives the step's vector."""

    @abstractmethod
    def is_local(self, step: int) -> bool | None:
        """None where the certificate does not say."""

    @abstractmethod
    def reasons(self, step: int, selection: Selection) -> list[Row]:
        """What is shown of a step, after its weights."""

    def definitions(self, detail: Detail) -> Definitions:
        return Definitions(self.expression, detail, features=len(self.family.features))

    def step_number(self, word: str) -> int:
        """The step with this number, or with this label or name as the explanation shows it."""
        definitions = self.definitions(SUMMARY)
        steps = range(definitions.last + 1)
        known = {name: step for step, name in (definitions.quoted | definitions.names).items()}
        known |= {plain(definitions.label(step)): step for step in steps}
        known |= {str(step): step for step in steps}
        if word not in known:
            raise InputError(
                f"there is no such step; give a name, or a number from 0 to {steps[-1]}"
            )
        return known[word]

    def induction(self, selection: Selection, part: str, goal: str) -> Iterator[Block]:
        """A step has a vector on each `part` of Θ, and `goal` is what the last one shows."""
        matrix = "the quotient matrix {D}"
        matrix += " of Lemma 5.1" if self.family.branches is None else " of this family"
        classes = bracketed(commas(self.classes))
        yield Paragraph(say(_PREFACE, part=part, classes=classes, matrix=say(matrix)))
        steps = range(len(self.expression.steps))
        shown = steps[-selection.detail.steps :] if selection.step is None else [selection.step]
        if len(shown) < len(steps):
            first, last = shown[0], shown[-1]
            which = f"step {first} is" if first == last else f"steps {first}–{last} are"
            yield Paragraph(f"Of steps 0–{steps[-1]}, all verified, only {which} shown.")
        definitions = self.definitions(selection.detail)
        haves = [self._have(step, definitions, selection) for step in shown]
        yield Steps(haves, goal, definitions.result)

    def _have(self, step: int, definitions: Definitions, selection: Selection) -> Have:
        arguments = dict.fromkeys(cited(self.expression.steps[step]))
        return Have(
            step=step,
            label=definitions.label(step),
            formula=definitions.formula(step),
            local=self.is_local(step),
            case=self.case(step),
            cites=[(i, definitions.label(i)) for i in arguments],
            aside=definitions.aside(step),
            rows=under("where", list(definitions.weights(step))) + self.reasons(step, selection),
        )
