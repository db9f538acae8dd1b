"""Equivalences written from the format page: each rule, and each way to misuse it."""

import pytest

from tests.kernel.forge import BOOL, RELU, edit, malformed, outcome, rejected

ONE, P, DEGREE, REDS, EXCESS, NODES, ALL_REDS, EXCESSES, BUMP, STEP = range(10)
SQUARE = {"breakpoints": ["0", "2"], "values": ["0", "5"], "pieces": [[], ["0", "0", "1"], []]}
ATOMS = [
    {"op": "one"},
    {"op": "P"},
    {"op": "agg", "arg": ONE},
    {"op": "agg", "arg": P},
    {"op": "act", "activation": 0, "arg": [["-1", ONE], ["1", REDS]]},
    {"op": "total", "arg": ONE},
    {"op": "total", "arg": P},
    {"op": "agg", "arg": EXCESS},
    {"op": "act", "activation": 1, "arg": [["1", REDS]]},
    {"op": "act", "activation": 2, "arg": [["1", REDS]]},
]
CONSTANT = {"activations": [], "steps": [{"op": "one"}]}


def form(terms):
    return [[str(c), atom] for atom, c in sorted(terms.items())]


def weak(terms):
    return [">=", form(terms)]


def strict(terms):
    return [">", form(terms)]


def combine(*terms):
    """Facts by number, each alone or as (multiplier, number)."""
    pairs = [term if isinstance(term, tuple) else (1, term) for term in terms]
    return {"rule": "combine", "terms": [[str(c), fact] for c, fact in pairs]}


def cite(lemma):
    return {"rule": "lemma", "lemma": lemma}


def feature(atom):
    return {"rule": "feature", "atom": atom}


def integer(terms):
    return {"rule": "integer", "form": form(terms)}


def pieces(atom):
    return {"rule": "pieces", "atom": atom}


def argued(claim, *evidence):
    return {"rule": "arithmetic", "claim": claim, "evidence": list(evidence)}


def summed(claim, lemma, over="agg", window=None):
    return {"rule": "sum", "claim": claim, "over": over, "lemma": lemma, "window": window}


def certificate(*lemmas):
    """That 1 is equivalent to 1, after these lemmas."""
    conclusion = argued([weak({ONE: -1}), strict({ONE: 1})], combine(1))
    return {
        "format": "certify",
        "version": 2,
        "kind": "equivalence",
        "expression": CONSTANT,
        "equivalent": CONSTANT,
        "activations": [RELU, SQUARE, BOOL],
        "atoms": ATOMS,
        "lemmas": [*lemmas, conclusion, conclusion],
    }


def agreement(*lemmas, target=CONSTANT, **changes):
    data = certificate(*lemmas) | {"version": 3, "kind": "agreement", "target": target} | changes
    del data["equivalent"]
    return data


def whole(atom):
    """The lemma that the atom is ≤ 0 or ≥ 1."""
    claim = [weak({atom: -1}), weak({ONE: -1, atom: 1})]
    return argued(claim, integer({atom: 1}), combine(0, 2), combine(1, 2))


P_FROM_0 = argued([weak({P: 1})], feature(P), combine(0, 1))
P_TO_1 = argued([weak({ONE: 1, P: -1})], feature(P), combine(0, 2))
REDS_FROM_0 = summed([weak({REDS: 1})], 0)
P_IS_0_OR_1 = argued(
    [weak({ONE: -1, P: 1}), weak({P: -1})], integer({P: 1}), combine(1, 2), combine(0, 2)
)
SOME_RED = summed([weak({ONE: -1, REDS: 1}), weak({REDS: -1})], 1, window=0)
EXCESS_FROM_0 = argued(
    [weak({EXCESS: 1})], pieces(EXCESS), combine(0, 2), combine(0, 3), combine(0, 1, 2)
)
LONE_OR_NOT = argued(
    [weak({DEGREE: -1}), weak({ONE: -1})], integer({DEGREE: 1}), combine(0, 2), combine(1)
)
"""It is false: the second alternative has no contradiction."""
HAS_NEIGHBOUR = argued(
    [weak({DEGREE: -1}), weak({ONE: -1, DEGREE: 1})],
    integer({DEGREE: 1}),
    combine(0, 2),
    combine(1, 2),
)
WALKS = {"op": "agg", "arg": DEGREE}
NEXT = len(ATOMS)

TRUE = {
    "a feature's range": certificate(P_FROM_0, P_TO_1),
    "a neighbour sum": certificate(P_FROM_0, REDS_FROM_0),
    "a total": certificate(P_TO_1, summed([weak({NODES: 1, ALL_REDS: -1})], 0, "total")),
    "a window": certificate(P_FROM_0, P_IS_0_OR_1, SOME_RED),
    "pieces": certificate(EXCESS_FROM_0, summed([weak({EXCESSES: 1})], 0)),
    "a cited lemma": certificate(
        P_FROM_0, REDS_FROM_0, argued([strict({ONE: 1, REDS: 2})], cite(1), combine(0, (2, 1)))
    ),
    "a neighbour has a neighbour": certificate(
        HAS_NEIGHBOUR, summed([weak({DEGREE: -1, NEXT: 1})], 0)
    )
    | {"atoms": [*ATOMS, WALKS]},
    "whole activations": agreement(*map(whole, (EXCESS, EXCESSES, BUMP, STEP))),
    "a whole activation with a fractional breakpoint": edit(
        agreement(whole(STEP)), "activations.2.breakpoints", ["1/2"]
    ),
}


@pytest.mark.parametrize("name", TRUE)
def test_a_right_derivation_is_verified(name):
    assert outcome(TRUE[name]) == {"verdict": "verified"}


def about(steps, activations=()):
    return {"activations": list(activations), "steps": steps}


REDS_STEPS = [{"op": "P"}, {"op": "agg", "arg": 0}]
RELU_OF_ONE = about([{"op": "one"}, {"op": "act", "activation": 0, "arg": 0}], [RELU])
BAD_LEMMA = rejected("lemma")

WRONG = {
    "a false lemma": (certificate(LONE_OR_NOT), rejected("lemma", lemma=0)),
    "no evidence": (certificate(argued([weak({P: -1})])), BAD_LEMMA),
    "an empty claim": (certificate(argued([], combine())), BAD_LEMMA),
    "evidence left over": (
        certificate(argued([weak({P: 1})], feature(P), combine(0, 1), combine(0, 1))),
        BAD_LEMMA,
    ),
    "a lemma cites itself": (
        certificate(argued([weak({P: -1})], cite(0), combine(0, 1))),
        BAD_LEMMA,
    ),
    "a lemma cites from the end": (
        certificate(P_FROM_0, argued([weak({P: 1})], cite(-1), combine(0, 1))),
        BAD_LEMMA,
    ),
    "a count as a feature": (
        certificate(argued([weak({ONE: 1, REDS: -1})], feature(REDS), combine(0, 2))),
        BAD_LEMMA,
    ),
    "half a count as an integer": (
        certificate(
            argued(
                [weak({REDS: "-1/2"}), weak({ONE: -1, REDS: "1/2"})],
                integer({REDS: "1/2"}),
                combine(0, 2),
                combine(1, 2),
            )
        ),
        BAD_LEMMA,
    ),
    **{
        f"{name} as an integer": (
            certificate(
                argued(
                    [weak({atom: -1}), weak({ONE: -1, atom: 1})],
                    integer({atom: 1}),
                    combine(0, 2),
                    combine(1, 2),
                )
            ),
            BAD_LEMMA,
        )
        for name, atom in (("an activation", EXCESS), ("a sum of activations", EXCESSES))
    },
    "pieces of a count": (certificate(argued([weak({P: 1})], pieces(REDS))), BAD_LEMMA),
    "a curved piece as a line": (
        certificate(
            argued(
                [weak({BUMP: 1})],
                pieces(BUMP),
                *(combine(0, 2), combine(0, 3), combine(0, 3), combine(0, 3), combine(0, 2)),
            )
        ),
        BAD_LEMMA,
    ),
    "a breakpoint left out": (
        certificate(argued([weak({STEP: 1})], pieces(STEP), combine(0, 2), combine(0, 2))),
        BAD_LEMMA,
    ),
    "a fact from the end": (
        certificate(argued([weak({P: 1})], feature(P), combine(0, -2))),
        BAD_LEMMA,
    ),
    "a fact beyond the end": (certificate(argued([weak({P: 1})], combine(0, 1))), BAD_LEMMA),
    "a negative multiplier": (certificate(argued([weak({ONE: -1})], combine((-1, 0)))), BAD_LEMMA),
    "a zero multiplier": (certificate(argued([weak({P: -1})], combine((0, 0)))), BAD_LEMMA),
    "a sum that is no constant": (certificate(argued([weak({REDS: 1})], combine(0))), BAD_LEMMA),
    "a positive sum": (certificate(argued([weak({ONE: -1})], combine(0))), BAD_LEMMA),
    "weak facts that add up to 0": (
        certificate(argued([strict({P: 1})], feature(P), combine(0, 1))),
        BAD_LEMMA,
    ),
    "another sum": (certificate(P_FROM_0, summed([weak({REDS: -1})], 0)), BAD_LEMMA),
    "a strict sum": (certificate(P_FROM_0, summed([strict({REDS: 1})], 0)), BAD_LEMMA),
    "a sum of a strict lemma": (
        certificate(argued([strict({ONE: 1})], combine(0)), summed([weak({DEGREE: 1})], 0)),
        BAD_LEMMA,
    ),
    "a sum of one alternative": (
        certificate(P_IS_0_OR_1, summed([weak({DEGREE: -1, REDS: 1})], 0)),
        BAD_LEMMA,
    ),
    "a total that forgets lone nodes": (
        certificate(HAS_NEIGHBOUR, summed([weak({NODES: -1, NEXT: 1})], 0, "total"))
        | {"atoms": [*ATOMS, {"op": "total", "arg": DEGREE}]},
        BAD_LEMMA,
    ),
    "a window on one alternative": (
        certificate(P_FROM_0, summed([weak({REDS: 1})] * 2, 0, window=0)),
        BAD_LEMMA,
    ),
    "a window whose floor has two alternatives": (
        certificate(
            P_IS_0_OR_1, summed([weak({DEGREE: -1, REDS: 1}), weak({REDS: -1})], 0, window=0)
        ),
        BAD_LEMMA,
    ),
    "a window whose height varies": (
        certificate(
            P_TO_1,
            P_IS_0_OR_1,
            summed([weak({ONE: -2, P: 2, DEGREE: 1, REDS: -1}), weak({REDS: -1})], 1, window=0),
        ),
        BAD_LEMMA,
    ),
    "another conclusion": (
        certificate() | {"expression": about(REDS_STEPS)},
        rejected("conclusion"),
    ),
    "half a conclusion": (
        certificate() | {"lemmas": certificate()["lemmas"][:1]},
        rejected("conclusion"),
    ),
    "a ReLU in the equivalent": (certificate() | {"equivalent": RELU_OF_ONE}, rejected("tail")),
    "a growing left tail": (
        edit(
            certificate() | {"equivalent": RELU_OF_ONE},
            "equivalent.activations.0.pieces",
            [["0", "1"], []],
        ),
        rejected("tail"),
    ),
    "a missing atom": (certificate() | {"expression": RELU_OF_ONE}, rejected("atom", step=1)),
    "an atom twice": (certificate() | {"atoms": [*ATOMS, ATOMS[1]]}, malformed("atoms", atom=NEXT)),
    "P as the constant": (
        certificate() | {"atoms": [{"op": "P"}, {"op": "one"}]},
        malformed("atoms"),
    ),
    "an atom of itself": (edit(certificate(), "atoms.2.arg", 2), malformed("atoms", atom=2)),
    "an atom from the end": (edit(certificate(), "atoms.2.arg", -1), malformed("atoms", atom=2)),
    "no such activation": (edit(certificate(), "atoms.4.activation", 3), malformed("atoms")),
    "an activation from the end": (
        edit(certificate(), "atoms.4.activation", -1),
        malformed("atoms"),
    ),
    "an unsorted form": (
        edit(certificate(), "atoms.4.arg", [["1", REDS], ["-1", ONE]]),
        malformed("atoms"),
    ),
    "a zero coefficient": (edit(certificate(), "atoms.4.arg", [["0", REDS]]), malformed("atoms")),
    "an agreement in version 2": (agreement(version=2), malformed("version")),
    "an agreement with an equivalent": (
        agreement() | {"equivalent": CONSTANT},
        malformed("schema"),
    ),
    "an agreement with another target": (
        agreement(target=about(REDS_STEPS)),
        rejected("conclusion"),
    ),
    "a whole activation in an equivalence": (certificate(whole(STEP)) | {"version": 3}, BAD_LEMMA),
    **{
        f"{name} as an integer": (edit(agreement(whole(atom)), path, value), BAD_LEMMA)
        for name, atom, path, value in (
            ("a fractional value", STEP, "activations.2.values", ["1/2"]),
            ("a fractional piece", STEP, "activations.2.pieces", [[], ["1/2"]]),
            ("a fractional left piece", STEP, "activations.2.pieces", [["1/2"], ["1"]]),
            ("a fractional slope", EXCESSES, "activations.0.pieces", [[], ["0", "1/2"]]),
            ("a fractional bias", EXCESS, "atoms.4.arg", [["-1/2", ONE], ["1", REDS]]),
            ("a fractional weight", EXCESSES, "atoms.4.arg", [["1/2", REDS]]),
        )
    },
    "an activation of a fraction as an integer": (
        edit(
            edit(agreement(whole(BUMP)), "atoms.4.arg", [["1/2", REDS]]),
            "atoms.8.arg",
            [["1", EXCESS]],
        ),
        BAD_LEMMA,
    ),
    "in version 1": (certificate() | {"version": 1}, malformed("version")),
}


@pytest.mark.parametrize("name", WRONG)
def test_a_wrong_derivation_is_refused(name):
    spoiled, due = WRONG[name]
    found = outcome(spoiled)
    assert {key: found.get(key) for key in due} == due
