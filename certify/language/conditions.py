"""Tests as a person writes them: `agg(P) >= 2` for `1 - bool(2 - agg(P))`.

Each text reads back as the same steps, so that it has the same digest.
"""

from collections.abc import Iterable, Sequence

from flint import fmpq

from certify.language.activations import built_in
from certify.language.expression import Activate, Feature, Linear, One, Step

MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<=", "==": "==", "!=": "!="}
_BOOL = built_in("bool").key

_Form = tuple[fmpq, dict[int, fmpq]]
"""A constant, plus a combination of other steps."""


class Conditions:
    """`factors` grows with the text of each step, in brackets where a factor needs them."""

    def __init__(self, steps: Sequence[Step], factors: Sequence[str]) -> None:
        self.steps, self.factors = steps, factors
        self.tested: dict[int, _Form] = {}
        """x, for each step bool(x)."""
        self.named: set[int] = set()
        """The steps that stand on a line of their own, and so are not looked into."""

    def of(self, number: int) -> str | None:
        """The step as a condition, if it is one. It is asked of each step in turn."""
        step = self.steps[number]
        if isinstance(step, Activate) and step.activation.key == _BOOL:
            self.tested[number] = self._form(step.arg)
            return self._test(self.tested[number], negated=False)
        if not isinstance(step, Linear) or len(step.terms) > 3:
            return None
        constant, terms = self._form(number)
        forms = [self.tested[i] for i in terms if i in self.tested and i not in self.named]
        shape = [constant, *terms.values()]
        if forms and shape == [1, -1]:
            return self._test(forms[0], negated=True)
        if len(forms) == 2 and shape in ([0, 1, 1], [1, -1, -1]) and forms[0] == _minus(forms[1]):
            return self._comparison(forms[0], "==" if constant else "!=")
        return None

    def _form(self, number: int) -> _Form:
        step = self.steps[number]
        is_open = number not in self.named
        written = step.terms if is_open and isinstance(step, Linear) else ((fmpq(1), number),)
        terms = {i: c for c, i in written if not isinstance(self.steps[i], One)}
        return sum((c for c, i in written if i not in terms), fmpq(0)), terms

    def _test(self, form: _Form, negated: bool) -> str:
        """That the form is positive, or that it is not."""
        constant, terms = form
        bits = [i for i in terms if i in self.tested or isinstance(self.steps[i], Feature)]
        # With each −b written as (1 − b) − 1, the form counts the literals that hold.
        needed = 1 - constant + sum(c < 0 for c in terms.values())
        if len(bits) != 2 or list(map(abs, terms.values())) != [1, 1] or needed not in (1, 2):
            return self._comparison(form, "<=" if negated else ">")
        text = (" or " if needed == 1 else " and ").join(self._bit(i, terms[i] < 0) for i in bits)
        return f"not ({text})" if negated else text

    def _bit(self, number: int, negated: bool) -> str:
        if negated and number in self.tested and number not in self.named:
            return f"({self._test(self.tested[number], negated)})"
        return f"not {self.factors[number]}" if negated else self.factors[number]

    def _comparison(self, form: _Form, relation: str) -> str:
        """Each term stands where it is positive; the constant on the right, and positive too."""
        negative = [c < 0 for c in form[1].values()]
        if all(negative) or (any(negative) and (form[0] > 0 if form[0] else relation == "<=")):
            form, relation = _minus(form), MIRRORED[relation]
        constant, terms = form
        left = [(c, self.factors[i]) for i, c in terms.items() if c > 0]
        right = [(-c, self.factors[i]) for i, c in terms.items() if c < 0]
        return f"{sum_text(left)} {relation} {sum_text([*right, (-constant, '1')])}"


def _minus(form: _Form) -> _Form:
    return -form[0], {step: -c for step, c in form[1].items()}


def sum_text(terms: Iterable[tuple[fmpq | int, str]]) -> str:
    parts: list[str] = []
    for c, text in terms:
        if c:
            sign, size = (" - ", digits[1:]) if (digits := str(c))[0] == "-" else (" + ", digits)
            parts += sign, size if text == "1" else text if size == "1" else f"{size}*{text}"
    return parts[0].strip(" +") + "".join(parts[1:]) if parts else "0"
