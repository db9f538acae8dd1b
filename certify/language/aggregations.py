"""Means, maxima and minima over neighbours. MPLang lacks them, but can say how they compare."""

import re
from collections.abc import Callable, Sequence

from certify.language.activations import REFUSED
from certify.language.conditions import MIRRORED
from certify.language.tokens import Misread, Token

_AFFIXES = re.compile(r"agg(regat(e|ion)|r)?|neigh(bou?rs?)?|nbrs?|pool|over|_")
_SYNONYMS = {"avg": "mean", "average": "mean", "maximum": "max", "minimum": "min"}
_AROUND_A_COMPARISON = ("and", "or", "→", "↔", "=", ",")


def aggregation_named(word: str) -> str | None:
    """`mean`, `max` or `min`, however it is spelt: max_agg, aggMean, avg."""
    stem = _AFFIXES.sub("", word.lower())
    return stem if stem in REFUSED else _SYNONYMS.get(stem)


def refusal(
    call: Token, tokens: Sequence[Token], text: str, is_constant: Callable[[Sequence[Token]], bool]
) -> Misread:
    """Of the aggregation at `call`. If it is only compared with a constant, the hint says how."""
    name, start = aggregation_named(call.text) or "", tokens.index(call)
    hint = f"only a comparison with a constant, such as {name}(P) > 1/2, can be said with sums"
    if (opener := tokens[start + 1]).kind == "(":
        closer = _boundary(tokens, start + 2, 1, ())
        first = _boundary(tokens, start - 1, -1, (*_AROUND_A_COMPARISON, "not")) + 1
        last = _boundary(tokens, closer + 1, 1, _AROUND_A_COMPARISON)
        if first == start:
            relation, begin, end = tokens[closer + 1].kind, closer + 2, last
        else:
            relation, begin, end = MIRRORED.get(tokens[start - 1].kind, ""), first, start - 1
        is_alone = first == start or last == closer + 1
        if relation in MIRRORED and is_alone and is_constant(tokens[begin:end]):
            summand = _bracketed(text[opener.offset + len(opener.text) : tokens[closer].offset])
            bound = _bracketed(text[tokens[begin].offset : tokens[end].offset])
            equivalent = _with_sums(name, summand, relation, bound)
            hint = f"at a node with a neighbour, this comparison is {equivalent:.400}"
    return Misread(call, f"{call.text:.60} is refused: {REFUSED[name]}", hint, REFUSED[name])


def _boundary(tokens: Sequence[Token], place: int, step: int, kinds: Sequence[str]) -> int:
    """The next token in that direction that has such a kind, or is the enclosing bracket."""
    depth = 0
    while 0 <= place < len(tokens) - 1:
        kind = tokens[place].kind
        depth += step * ((kind == "(") - (kind == ")"))
        if depth < 0 or (depth == 0 and kind in kinds):
            break
        place += step
    return place


def _bracketed(text: str) -> str:
    text = text.strip()
    return text if re.fullmatch(r"[\w./]+|\w+\([^()]*\)", text) else f"({text})"


def _with_sums(name: str, summand: str, relation: str, bound: str) -> str:
    if name == "mean":
        return f"agg({summand} - {bound}) {relation} 0"
    outwards = ">" if name == "max" else "<"
    if relation in ("==", "!="):
        attained = f"◇≥1 ({summand} == {bound}) and □({summand} {MIRRORED[outwards]}= {bound})"
        return attained if relation == "==" else f"not ({attained})"
    return f"{'◇≥1 ' if relation[0] == outwards else '□'}({summand} {relation} {bound})"
