"""A separation in words: the wall, the box, and why the argument of Section 7 then applies.

The certificate for an architecture puts its steps before the target's separation.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import product, starmap
from math import lcm

from flint import fmpq, fmpq_mpoly

from certify.algebra.polynomials import value_at
from certify.checking.claims import ArchitectureClaim, SeparationClaim, Vector
from certify.families.family import Theta
from certify.families.paper import PAPER, is_local
from certify.language.expression import activation_of
from certify.report.definitions import Definitions
from certify.report.detail import SMALL, Detail, Selection
from certify.report.document import CLAIM, Block, Heading, Listing, Map, Paragraph, Row, first
from certify.report.figures.maps import WallMap
from certify.report.kinds.graphs import family_section, roles
from certify.report.kinds.induction import InductionReport, has_many_terms, under
from certify.report.math import Formula, Link, Sentence, Verbatim, commas, joined, relation
from certify.report.notation import PARAMETERS, count, decimal, point, polynomial, say, units
from certify.translation import in_relu_mplang

_CLAIM = (
    "No expression whose activations are eventually constant (Definition 2.2), with any real "
    "coefficients{but}, is Boolean equivalent to {name} on the class of finite simple undirected "
    "graphs with {features}."
)
_STRICT = " As {name} is in ReLU-MPLang, this is a strict separation."
_THE_PAPERS = "We use the graphs {Gₙ(θ)} of Section 4, where {θ = (u1, u2, α)}."
_VALUE = (
    "Let {g = wall}, and let {B} be the box {box}. At each rational {θ} in {B}, all large "
    "multiples of some number are admissible, and for all large admissible {N} the nodes of class "
    "{judged} of {Gₙ(θ)} have the value"
)
_FLIP = (
    "So {name} {verdict} {judged} where {g > 0}, and {opposite} it {elsewhere}. On {B}, {g} takes "
    "both signs, and {∂g/∂u1 = first} and {∂g/∂u2 = second} have no zero."
)
_CAPTION = "The wall and the box at one {α}. The picture is approximate; the text is exact."
_RIVAL = "Let {f} be an expression with eventually constant activations{but}. "
_BY_THE_LEMMA = "By Lemma 8.1 it is asymptotically local. "
_ROLES = (
    "Each class lies on the hub side or in one of two tracks, and the classes of the tracks form "
    "groups with weights. Each group is written here as its weighted sum."
)
_BY_ITS_EXTENSION = (
    "The induction of Lemma 8.1 carries over to this family, with the rings {A₀, A₁, A₂} of "
    "Definition 6.2. Call a vector local if its entries on track 1 are in {A₁}, those on track 2 "
    "in {A₂}, and those on the hub side, like each group's weighted sum, in {A₀}. Constants, "
    "features and linear combinations keep to local vectors. So does {◇}, by two facts that the "
    "checker verified of each class's row of neighbour counts. A row on a track lies in that "
    "track's ring, and is 0 on the other track. And each row on the hub side, like each group's "
    "weighted sum of rows{sizes}, has entries in {A₀} that on any one group are proportional to "
    "the weights. The argument of an activation thus has cylindrical coefficients. Once their "
    "signs are fixed, it is a number or diverges as {N} grows, so the result is eventually a "
    "number on each class. (In Lean this is {theorem}.) "
)
_CELLS = (
    "So there is a finite set {𝒫} of nonzero cylindrical polynomials, on each of whose cells the "
    "value of {f} on {judged} is, for large {N}, a polynomial in {N} and {α} alone."
)
_ARGUMENT = (
    "By {lemma}, the wall {g = 0} passes through the interior of {B}, where it is locally a graph "
    "over {(u1, α)} and also over {(u2, α)}. So no member of {𝒫} vanishes on an open part of it "
    "(Fact 7.1), and some point of the wall lies inside a cell. {points} "
    "For a large {N} that is admissible for both, {f} has one value on {judged} in the two "
    "graphs, while {name} accepts it in only one. Hence {f} is not Boolean equivalent to {name}. "
    "(In Lean this is {theorem}.)"
)
_ACROSS = "Near it are two rational points with the same {α}, on opposite sides of the wall."
_ON = (
    "On the wall {solved} is a rational polynomial in the other parameters, so that point may be "
    "taken rational. Near it is another with the same {α}, at which {g > 0}."
)
_ELIMINATED = "Values where {g = 0} are written without {solved}, which that equation gives."
_CORNERS = (
    "At two corners of {B}, {least} and {greatest}. The checker verified the rest on the "
    "certificate's box from {low} to {high}, which contains {B}."
)
_SIGNS = "each leading coefficient is proved to have one sign on each part of the box"
_LEMMA, _CRITERION = Verbatim("lemma_8_1_family"), Verbatim("separation_criterion")
_PLACES = 12
_MANY_CLASSES = 9
"""With more, a vector is not shown in their order, but value by value."""


def _at_corners(claim: SeparationClaim, low: Theta, high: Theta) -> list[tuple[fmpq, Theta]]:
    """The wall's values, from the least."""
    corners = starmap(Theta, product(*zip(low, high, strict=True)))
    return sorted((value_at(claim.wall, corner), corner) for corner in corners)


def _round_box(claim: SeparationClaim) -> tuple[Theta, Theta]:
    """Short decimals inside the verified box. All holds there too, if the wall still crosses it."""
    common = lcm(*(int(x.q) for x in (*claim.low, *claim.high)))
    for grid in (10**places for places in range(1, _PLACES) if 10**places < common):
        low = Theta(*(fmpq((x * grid).ceil(), grid) for x in claim.low))
        high = Theta(*(fmpq((x * grid).floor(), grid) for x in claim.high))
        (least, _), *_, (greatest, _) = _at_corners(claim, low, high)
        if least < 0 < greatest and all(a < b for a, b in zip(low, high, strict=True)):
            return low, high
    return claim.low, claim.high


class SeparationReport(InductionReport):
    title = "Separation"
    signs = "Signs rest on exact bounds."
    parts, states_locality = range(2), False
    heading = CLAIM

    def __init__(self, claim: SeparationClaim) -> None:
        super().__init__(claim.expression, claim.family)
        self.claim, self.judged = claim, self.classes[claim.family.judged]
        self._sides = [
            say("where {g > 0}"),
            say("where {g = 0}" if claim.solved else "where {g < 0}"),
        ]
        self._verdicts = ["accepts", "rejects"] if claim.accepts else ["rejects", "accepts"]
        self.low, self.high = _round_box(claim)
        self.large = len(claim.vectors) > SMALL.steps or has_many_terms(claim.vectors)

    def _on_judged(self, step: int) -> list[Sequence[fmpq_mpoly]]:
        """Its units, on each side of the wall."""
        return [self.claim.vectors[step][self.family.judged].on(side) for side in (0, 1)]

    @cached_property
    def map(self) -> WallMap:
        verdicts = "" if self.claim.solved else self._verdicts[1], self._verdicts[0]
        return WallMap(self.family, self.claim.wall, self.low, self.high, verdicts)

    def blocks(self, selection: Selection) -> Iterator[Block]:
        definitions = self.definitions(selection.overview)
        words: dict[str, Sentence] = {"name": definitions.result, "judged": self.judged}
        words["but"] = "" if self.family.total else " and without sums over all nodes"
        words["sizes"] = " and (for sums over all nodes) the row of sizes" * self.family.total
        solved = Formula(self.claim.solved or "")
        words["points"] = say(_ON if solved else _ACROSS, solved=solved)
        yield self.heading
        yield from definitions.given("query", weights=False)
        claim = _CLAIM + _STRICT * in_relu_mplang(self.expression)
        yield Paragraph(
            say(claim, features=count(len(self.family.features), "Boolean feature"), **words)
        )
        if self.family == PAPER:
            yield from (Heading("The family"), Paragraph(say(_THE_PAPERS)))
        yield from family_section(self.family)
        yield from self._lemma(definitions, words, selection.overview)
        yield Map(lambda: self.map, say(_CAPTION))
        yield Heading("Proof of the claim", proves=self.heading.states)
        if self.family != PAPER:
            yield from (Paragraph(_ROLES), roles(self.family))
        locality = _BY_THE_LEMMA if self.family == PAPER else _BY_ITS_EXTENSION
        yield Paragraph(say(_RIVAL + locality + _CELLS, theorem=_LEMMA, **words))
        yield Paragraph(say(_ARGUMENT, lemma=Link("the lemma"), theorem=_CRITERION, **words))
        yield Heading("Proof of the lemma", proves="lemma")
        yield self._corners(selection.overview)
        if solved:
            yield Paragraph(say(_ELIMINATED, solved=solved))
        part = "part of the box" if solved else "side of the wall"
        yield from self.induction(selection, part, "Vector")

    def _lemma(
        self, definitions: Definitions, words: dict[str, Sentence], detail: Detail
    ) -> Iterator[Block]:
        wall = self.claim.wall
        box = joined(
            relation(decimal(low, detail), "≤", x, "≤", decimal(high, detail))
            for low, x, high in zip(self.low, PARAMETERS, self.high, strict=True)
        )
        yield Heading(Link("Lemma"), states="lemma")
        yield Paragraph(say(_VALUE, wall=polynomial(wall, detail), box=box, **words))
        # After a comparison the result is 0 or 1. What matters is then the last value with a u.
        steps = reversed(range(len(self.claim.vectors)))
        moves = (k for k in steps if any(max(q.degrees()[1:3]) > 0 for q in self._on_judged(k)[0]))
        rows = []
        for step in dict.fromkeys([next(moves, definitions.last), definitions.last]):
            values = self._on_judged(step)
            both = say("where {g ≥ 0}" if self.claim.solved else "where {g ≠ 0}")
            sides = [both] if values[0] == values[1] else self._sides
            for value, side in zip(values, sides, strict=False):
                equation = relation(definitions.whole(step), "=", units(value, detail))
                rows.append(Row("", equation, side))
        yield Listing(rows, equations=True)
        first, second = (polynomial(wall.derivative(u), detail) for u in ("u1", "u2"))
        verdict, opposite = self._verdicts
        words = words | {"verdict": verdict, "opposite": opposite, "elsewhere": self._sides[1]}
        yield Paragraph(say(_FLIP, first=first, second=second, **words))

    def _corners(self, detail: Detail) -> Paragraph:
        claim = self.claim
        least, *_, greatest = _at_corners(claim, self.low, self.high)
        words = {"low": point(claim.low, detail), "high": point(claim.high, detail)}
        for key, (value, corner) in ("least", least), ("greatest", greatest):
            at = commas(decimal(x, detail) for x in corner)
            words[key] = relation(f"g({at})", "=", decimal(value, detail))
        return Paragraph(say(_CORNERS, **words))

    def is_local(self, step: int) -> bool:
        sides = ([entry.on(side) for entry in self.claim.vectors[step]] for side in (0, 1))
        return all(is_local(unit) for entries in sides for unit in zip(*entries, strict=True))

    def place(self, parts: list[range], detail: Detail) -> Sentence:
        return self._sides[parts[0][0]] if sum(map(len, parts)) == 1 else ""

    def reasons(self, step: int, selection: Selection) -> list[Row]:
        rows = self.vector_rows(self.claim.vectors[step], self.parts, selection.detail)
        if activation_of(self.expression.steps[step]) and not self.in_the_lemma(step):
            rows.insert(0, Row("signs", _SIGNS))
        return rows

    def vector_rows(self, vector: Vector, parts: range, detail: Detail) -> list[Row]:
        if len(vector) <= _MANY_CLASSES:
            return super().vector_rows(vector, parts, detail)
        classes = defaultdict(list)
        for name, entry in zip(self.classes, vector, strict=True):
            for side, value in entry.cases.items():
                where = (" ", self._sides[side]) if entry.labels else ""
                classes[units(value, detail), where].append(name)
        texts = [(value, " on ", commas(names), where) for (value, where), names in classes.items()]
        return under("values", texts)


_STEPS = (
    "A step stands for a whole tensor, and may first take any affine combinations of the units "
    "that it cites. Beside each is its kind, which the checker has confirmed."
)
_KINDS = (
    "Fix any weights, and follow the induction of Lemma 8.1. On each cell of finitely many "
    "cylindrical polynomials, and for large N, bounded values are constant on each class, linear "
    "ones have local vectors, piecewise ones are local but for their pair sums, and final ones are "
    "functions of those. Sums over nodes read only bounded and linear values. So the last step has "
    "one value on the two graphs of Section 7, while the target's verdicts differ."
)
_NEAR = (
    "A near kind holds up to errors that vanish faster than any power of N, so the two values "
    "differ by no more, and leave no margin. A smooth activation is taken to be Lipschitz and to "
    "near its tails that fast: that is proved in Lean for tanh and sigmoid, and argued for others."
)


class ArchitectureReport(SeparationReport):
    title = "No weights can compute it"
    heading = Heading("The target", states="proposition")

    def __init__(self, claim: ArchitectureClaim) -> None:
        super().__init__(claim.separation)
        self.architecture = claim
        self.title += " with a margin" if claim.margin else ""
        self.large = self.large or len(claim.steps) > SMALL.steps

    def blocks(self, selection: Selection) -> Iterator[Block]:
        claim = self.architecture
        rows = [
            Row(f"t{number}", words, f"{step.kind}, near {step.near}" if step.near else step.kind)
            for number, (step, words) in enumerate(zip(claim.steps, claim.operations, strict=True))
        ]
        yield CLAIM
        yield Paragraph(f"On finite simple undirected graphs, {claim.sentence}. {_STEPS}")
        yield Listing(first(rows, selection.overview.steps, "step"))
        yield Heading("Why no weights can", proves="theorem")
        yield Paragraph(f"{_KINDS} {_NEAR}" if claim.margin else _KINDS)
        yield from super().blocks(selection)
