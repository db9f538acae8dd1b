"""A separation in words: the wall, the box, and why the argument of Section 7 then applies."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any

from certify.checking.claims import SeparationClaim
from certify.families.paper import PAPER, is_local
from certify.language.expression import activation_of
from certify.report.detail import SMALL, Detail, Selection
from certify.report.document import Block, Heading, Listing, Map, Paragraph, Row
from certify.report.figures.maps import WallMap
from certify.report.kinds.graphs import family_data, family_section
from certify.report.kinds.induction import InductionReport, has_many_terms
from certify.report.math import (
    Formula,
    Operator,
    Sentence,
    Symbol,
    bracketed,
    commas,
    group,
    joined,
    relation,
)
from certify.report.notation import ALPHA, PARAMETERS, U1, U2, ZERO, count, number, polynomial, say

_G = Symbol("g")
_SIDES = [("where ", relation(_G, sign, ZERO)) for sign in "><"]
_CLAIM = (
    "No expression whose activations are eventually constant (Definition 2.2), with any real "
    "coefficients, is Boolean equivalent to {name} on the class of finite simple undirected "
    "graphs with {features}, nor even on {family}."
)
_VERDICT = (
    "At each rational {θ} {side}, for all large admissible {N}, {name} {verdict} the nodes of "
    "{judged}, with the value {value}."
)
_CAPTION = "The wall and the box at one {α}. The picture is approximate; the text is exact."
_ARGUMENT = (
    "This argument is the same for every separation; the checker does not repeat it. {locality} "
    "By (1) and (2) the box holds a piece of the wall that is "
    "a graph over {first} and over {second}, so no nonzero cylindrical polynomial vanishes on an "
    "open part of it. Some cell of the candidate thus holds two rational points of the box, with "
    "the same {α}, on opposite sides of the wall. For a large common {N} the candidate takes one "
    "value on {judged} in both graphs, as in Section 7, while by (3) and (4) the verdicts of "
    "{name} differ."
)
_BY_THE_LEMMA = "By Lemma 8.1 a candidate is asymptotically local."
_BY_ITS_EXTENSION = (
    "The induction of Lemma 8.1 extends to this family, since the sizes and degrees of {O} and of "
    "the tree do not depend on {u1} or {u2}; that extension is not in the paper. So on each cell "
    "of a finite set of cylindrical polynomials, a candidate's value on {judged} is, for large "
    "{N}, a polynomial in {N} and {α} alone."
)
_SIGNS = "each leading coefficient is proved to have one sign in the box, on each side of the wall"


class SeparationReport(InductionReport):
    title = "Separation"
    options = "--step K or --full"
    signs = "Signs rest on exact bounds."
    parts, states_locality = len(_SIDES), False

    def __init__(self, claim: SeparationClaim) -> None:
        super().__init__(claim.expression, claim.family)
        self.claim, self.judged = claim, self.classes[claim.family.judged]
        self._of_the_paper = claim.family == PAPER
        self.large = len(claim.vectors) > SMALL.steps or has_many_terms(claim.vectors)
        self._values = [claim.vectors[-1][claim.family.judged].on(side)[0] for side in (0, 1)]

    @cached_property
    def map(self) -> WallMap:
        return WallMap(self.family, self.claim.wall, self.claim.low, self.claim.high)

    def blocks(self, selection: Selection) -> Iterator[Block]:
        definitions = self.definitions(selection.overview)
        name = definitions.result
        features = count(len(self.family.features), "Boolean feature")
        family = "the family of Section 4" if self._of_the_paper else "the family below"
        yield Heading("Claim")
        yield Paragraph(say(_CLAIM, name=name, features=features, family=family))
        yield from definitions.listings()
        yield from family_section(self.family)
        yield Heading("The wall")
        yield from self._conditions(name, selection.overview)
        yield Map(lambda: self.map, say(_CAPTION))
        yield Heading("Why that is enough")
        first, second = (bracketed(commas([u, ALPHA])) for u in (U1, U2))
        locality = say(
            _BY_THE_LEMMA if self._of_the_paper else _BY_ITS_EXTENSION, judged=self.judged
        )
        words: dict[str, Sentence] = {"locality": locality, "judged": self.judged, "name": name}
        yield Paragraph(say(_ARGUMENT, first=first, second=second, **words))
        yield Heading("The values in the box")
        yield from self.induction(selection, "side of the wall", "Vector")

    def _conditions(self, name: Formula, detail: Detail) -> Iterator[Block]:
        claim = self.claim
        box = joined(
            relation(number(low, detail), "≤", x, "≤", number(high, detail))
            for low, x, high in zip(claim.low, PARAMETERS, claim.high, strict=True)
        )
        wall = relation(_G, "=", polynomial(claim.wall, detail))
        yield Paragraph(say("Let {wall}. In the box {box}, the checker found:", wall=wall, box=box))
        slopes = [
            relation(
                group(Symbol("∂"), _G, Operator("/"), Symbol("∂"), u),
                "=",
                polynomial(claim.wall.derivative(u.spelling), detail),
            )
            for u in (U1, U2)
        ]
        facts = [say("{g} takes both signs."), (joined(slopes, " and "), " have no zero.")]
        for side, verdict, value in zip(_SIDES, ("accepts", "rejects"), self._values, strict=True):
            words = {"side": side, "name": name, "verdict": verdict, "judged": self.judged}
            facts.append(say(_VERDICT, value=polynomial(value, detail), **words))
        yield Listing([Row(f"({i})", text) for i, text in enumerate(facts, 1)])

    def is_local(self, step: int) -> bool:
        sides = ([entry.on(side) for entry in self.claim.vectors[step]] for side in (0, 1))
        return all(is_local(unit) for entries in sides for unit in zip(*entries, strict=True))

    def place(self, parts: list[range], detail: Detail) -> Sentence:
        return _SIDES[parts[0][0]] if sum(map(len, parts)) == 1 else ""

    def reasons(self, step: int, selection: Selection) -> list[Row]:
        rows = self.vector_rows(self.claim.vectors[step], selection.detail)
        if activation_of(self.expression.steps[step]) and not self.in_the_lemma(step):
            rows.insert(0, Row("signs", _SIGNS))
        return rows

    def to_sympy(self) -> dict[str, Any]:
        from certify.report.formats import symbolic

        positive, negative = map(symbolic.polynomial, self._values)
        return {
            "wall": symbolic.polynomial(self.claim.wall),
            "low": symbolic.point(self.claim.low),
            "high": symbolic.point(self.claim.high),
            "positive": positive,
            "negative": negative,
            **family_data(self.family),
        }
