"""Whether a `#` opens a comment, or could be the logicians' sign for counting, as in `2#P`."""

import re
from collections.abc import Container, Sequence

from certify.language.activations import BUILT_IN_NAMES
from certify.language.tokens import FEATURE, NAME, OPERAND_ENDS, OPERATOR_WORDS, Misread, Token

_SUMS = ("agg", "total")
_KNOWN = (*OPERATOR_WORDS, *BUILT_IN_NAMES, "min", "max")
_OPERAND_START = re.compile(r"#+[\w(\[{¬!~◇◊⋄□⊤|\\^]")
_COMPARED_NAME = re.compile(r"#+\w+ *[<>≤≥≠]")
_LATEX_COMMAND = re.compile(r"\\[A-Za-z]+")


class Comments:
    def __init__(self, own_names: Container[str], varying: Container[str]) -> None:
        """The file's names so far, in lower case; and those that are no constants, as written."""
        self.own_names, self.varying = own_names, varying

    def require_comment(self, comment: Token, before: Sequence[Token], begins_line: bool) -> None:
        """`before` are the statement's tokens so far."""
        touches = _OPERAND_START.match(comment.text)
        if not before:
            could_count: object = touches and (
                self._is_formula(comment) or _COMPARED_NAME.match(comment.text)
            )
        elif not self._may_precede_a_count(before):
            could_count = False
        else:
            could_count = touches or (not begins_line and self._is_formula(comment))
        if could_count:
            hint = r"to count neighbours write \# or ◇; a comment may begin with ## and a space"
            raise Misread(comment, "this # could be a counting sign, or open a comment", hint)

    def _varies(self, token: Token) -> bool:
        is_named = token.kind == "name" and self._is_varying(token.text)
        return is_named or token.kind in ("◇", "□", "♯", "graded", "terms")

    def _is_varying(self, word: str) -> bool:
        return word in self.varying or word.lower() in _SUMS or bool(FEATURE.fullmatch(word))

    def _may_precede_a_count(self, before: Sequence[Token]) -> bool:
        """An operator may, and so may a constant factor."""
        if before[-1].kind not in OPERAND_ENDS:
            return True
        start, depth = len(before), 0
        while depth or start == len(before):
            start -= 1
            depth += (before[start].kind == ")") - (before[start].kind == "(")
        if start and before[start - 1].kind in ("name", "◇", "♯"):
            start -= 1
        return not any(map(self._varies, before[start:]))

    def _is_formula(self, comment: Token) -> bool:
        """Whether it speaks of nodes, and has no word of prose."""
        if comment.text.startswith("## "):
            return False
        text = re.split(r"\s#\s", comment.text[1:])[0]
        words = NAME.findall(_LATEX_COMMAND.sub(" ", text))
        varying = [word for word in words if self._is_varying(word)]
        others = {word.lower() for word in words if word not in varying}
        is_prose = any(word not in _KNOWN and word not in self.own_names for word in others)
        return bool(varying or re.search(r"[⊤◇]|\\top", text)) and not is_prose
