"""`certify.prove`: a certificate that an expression is asymptotically local."""

import re
from contextlib import suppress
from math import prod
from typing import Any, NamedTuple

from flint import fmpq

from certify.algebra.polynomials import Poly, is_cylindrical, value_at
from certify.algebra.roots import Blurred, Line
from certify.families.paper import ALPHA_RANGE, PAPER
from certify.generate.certificate import Certificate
from certify.generate.locality.cells import Cells, Obstructed
from certify.generate.locality.induction import Induction, require_affine_tails
from certify.generate.locality.order import reordered, walking_order
from certify.generate.locality.points import Points
from certify.generate.locality.writer import Lister, Texts, transcribe, violations
from certify.inputs import Source, as_expression
from certify.language.expression import Expression, activation_of
from certify.support import limits
from certify.support.errors import InputError, NoClaim
from certify.support.progress import Progress, silent


class NotLocal(NoClaim):
    """No certificate was found. `step` is the first that breaks locality, and `reason` says how."""

    def __init__(self, message: str, step: int, reason: str) -> None:
        super().__init__(message)
        self.step, self.reason = step, reason


class _Step(NamedTuple):
    added: dict[str, Poly]
    local: bool
    texts: list[Texts]


def prove(source: Source, *, literal: bool = False, progress: Progress = silent) -> Certificate:
    """Walk the induction of Lemma 8.1. With `literal`, every nonzero coefficient joins 𝒫."""
    expression = as_expression(source)
    require_affine_tails(expression)
    order, bits = walking_order(expression), 64
    while True:
        try:
            cells = Cells(Line(ALPHA_RANGE, bits))
            walked = _walk(reordered(expression, order), Induction(cells, literal), progress)
            steps = [step for _, step in sorted(zip(order, walked, strict=True))]
            return Certificate.about("locality", expression, _body(cells, steps, literal, progress))
        except Blurred:
            bits *= 4
            limits.within(bits, 4 * limits.BITS, "bits to tell two walls apart")


def _walk(expression: Expression, induction: Induction, progress: Progress) -> list[_Step]:
    steps: list[_Step] = []
    first: tuple[int, str] | None = None
    size, last = 0, len(expression.steps) - 1
    try:
        for number, vector in enumerate(induction.walk(expression)):
            progress("steps", number + 1, last + 1)
            texts = transcribe(vector)
            size += sum(len("".join(t)) for part in texts for t in part.values.values())
            limits.within(size, limits.FILE_BYTES, "bytes in a certificate")
            violation = next(violations(vector), None)
            if violation and first is None:
                first = number, f"its {violation[0]} is {_pretty(violation[1])}"
                if witnessed := _violation_at_one_point(expression):
                    violation = witnessed
                    break
            steps.append(_Step(induction.added, violation is None, texts))
            induction.added = {}
        if violation is None:
            return steps
        ending = f"the result is not local: its {violation[0]} is {_pretty(violation[1])}"
    except Obstructed as obstacle:
        needs = f"needs the sign of {_pretty(obstacle.polynomial)}, which {obstacle.why}"
        ending = f"{_place(expression, len(steps))} {needs}"
    # A layer can consult such a polynomial in an argument that is no step of its own.
    number, reason = first or (len(steps), "its argument is not local")
    raise NotLocal(
        f"no certificate found\n  locality first breaks at {_place(expression, number)}: "
        f"{reason}, which Definition 6.2 does not allow\n  {ending}",
        number,
        reason,
    )


def _violation_at_one_point(expression: Expression) -> tuple[str, Poly] | None:
    """Most ReLU networks fail on every cell, so one look spares them the search for cells."""
    from certify.generate.separation.at_point import Tracer

    with suppress(InputError):
        theta = PAPER.theta("1009/3499,1013/3301,2003/3463")
        trace = Tracer(expression).at(theta)
        if max(trace.value.degrees()[1:3]) > 0 and all(value_at(p, theta) for p in trace.consulted):
            return "value on O", trace.value
    return None


def _place(expression: Expression, number: int) -> str:
    step, names = expression.steps[number], expression.names
    activation = activation_of(step)
    what = f"the {activation.name}" if activation else f"a {type(step).__name__.lower()}"
    if number in names:
        what += f" named {names[number]}"
    elif (arg := getattr(step, "arg", None)) in names:
        what += f" of {names[arg]}"
    return f"step {number} ({what})"


def _pretty(q: Poly) -> str:
    text = str(q) if len(str(q)) < 200 else f"{str(q)[:200]} ..."
    return re.sub(r"(?<![/\d])(\d+)\*N", r"\1N", text).replace("*", "·").replace("alpha", "α")


def _body(cells: Cells, steps: list[_Step], literal: bool, progress: Progress) -> dict[str, Any]:
    added = {text: p for step in steps for text, p in step.added.items()}
    members = {text: p for text, p in added.items() if is_cylindrical(p)}
    auxiliary = [text for text in added if text not in members]
    numbers = {text: k for k, text in enumerate([*members, *auxiliary], 1)}
    public: dict[int, int] = {}
    scale: dict[int, fmpq] = {}
    for text, k in reversed(numbers.items()):
        sign = cells.walls.sign_for(added[text])
        public |= {sign: k, -sign: -k}
        ours = cells.walls.oriented[sign]
        scale[abs(sign)] = added[text].leading_coefficient() / ours.leading_coefficient()
    leaves = list(cells.leaves(lambda sign: public[sign] > 0))
    points, listed = Points(cells, members.values()), []
    for number, leaf in enumerate(leaves, 1):
        progress("cells", number, len(leaves))
        listed.append(
            {"signs": list(map(public.__getitem__, leaf.path)), "point": points.point(leaf)}
        )
    if literal and not all(cell["point"] for cell in listed):
        raise NoClaim("no literal certificate found: a cell was shown neither empty nor non-empty")
    lister = Lister([leaf.cells[0] for leaf in leaves])
    return {
        "literal": literal,
        "polynomials": list(members),
        "auxiliary": auxiliary,
        "cells": listed,
        "lemmas": [
            {
                "signs": [public[s] for s in signs],
                "evidence": [_published(r, public, scale) for r in evidence],
            }
            for signs, evidence in cells.lemmas
        ],
        "steps": [
            {
                "step": number,
                "adds": sorted(numbers[text] for text in step.added if text in members),
                "local": step.local,
                **lister.classes(step.texts),
            }
            for number, step in enumerate(steps)
        ],
    }


def _published(rule: dict[str, Any], public: dict[int, int], scale: dict[int, fmpq]) -> object:
    """A rule about the listed polynomials, which may be multiples of the generator's own."""
    if "terms" in rule:
        return rule | {"terms": [[public[s], str(m / scale[abs(s)])] for s, m in rule["terms"]]}
    if "identity" in rule:
        root, rest = rule["identity"]
        # Removing u from a pair of signs forgets their scale.
        scales = (scale[abs(cited[0])] for cited in rule["factors"] if len(cited) == 1)
        rule = rule | {"identity": [str(root), str(prod(scales, start=rest))]}
    if "factors" in rule:
        return rule | {"factors": [[s and public[s] for s in cited] for cited in rule["factors"]]}
    return rule
