"""A shortcut for networks that are written out: many terms `+ number*name` as one token."""

import re
from collections.abc import Iterator

from flint import fmpq

from certify.language.tokens import Token

_DECIMAL = r"[0-9]{1,99}(?:\.[0-9]{1,99})?"
_TERM = re.compile(
    rf"([-+]) (?:\((-?{_DECIMAL})(?:/([1-9][0-9]{{0,99}}))?\)|({_DECIMAL}))"
    r"\*(?!(?i:and|or|not) )([A-Za-z_][A-Za-z0-9_]*) "
)
# Only a term that another sign follows is taken, so nothing can bind tighter to its name.
_RUN = re.compile(f"(?:{_TERM.pattern}(?=[-+] )){{4,1000}}")


def run_of_terms(text: str, offset: int) -> Token | None:
    """The token `terms` that starts at a sign between two operands, if one does."""
    match = _RUN.match(text, offset)
    return Token("terms", match[0], offset) if match else None


def terms_of(run: Token) -> Iterator[tuple[fmpq, Token]]:
    """Each signed coefficient, with the name that it scales."""
    for match in _TERM.finditer(run.text):
        sign, in_brackets, divisor, bare, name = match.groups()
        whole, _, decimals = (in_brackets or bare).partition(".")
        c = fmpq(int(whole + decimals), int(divisor or 1) * 10 ** len(decimals))
        yield (c if sign == "+" else -c), Token("name", name, run.offset + match.start(5))
