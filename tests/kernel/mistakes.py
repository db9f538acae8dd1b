"""Wrong certificates, by the kind of mistake, each with the verdict, code and place that is due."""

from tests.kernel.forge import (
    ALL_RULES,
    BOOL,
    GONE,
    LAYERS,
    LITERAL,
    NOT_LOCAL,
    ONE,
    WALL,
    edit,
    left_to_derive,
    lemma,
    locality,
    malformed,
    product,
    rejected,
    sigma,
    split,
    step,
    sum_of,
    wall,
    with_lemmas,
)
from tests.kernel.misreadings import ON_W1, SIZES, TWO_READINGS

U, ALPHA, MIXED = "10*u1 - 3", "5*alpha - 3", "u1 + u2 - 3/5"
TWICE = [U, "20*u1 - 6"]
CELLS = WALL["cells"]
BAD_LEMMA = rejected("lemma", lemma=0)
BAD_PRODUCT, BAD_SUM = BAD_LEMMA | {"rule": "product"}, BAD_LEMMA | {"rule": "sum"}

NOTHING_PROVES_ANYTHING = {
    "no expression": (
        edit(ONE, "expression.steps", [], "steps", []),
        malformed("expression"),
    ),
    "no steps": (wall("steps", []), rejected("steps", expected=5, found=0)),
    "no cells": (wall("cells", []), rejected("coverage", rule="cells")),
    "no cases": (wall("steps.4.W1+", []), rejected("cases", **ON_W1, cell=0)),
    "an empty case": (wall("steps.4.W1+.0", []), rejected("cases", **ON_W1)),
    "no signs": (lemma(["-1"], [], sum_of((1, "1"))), BAD_LEMMA | {"rule": None}),
    "no evidence": (lemma([U], [1]), BAD_LEMMA),
    "no factors": (lemma([U], [1], product()), BAD_PRODUCT),
    "an empty factor": (lemma([U], [1], product([])), BAD_PRODUCT),
    "a factor of edges": (
        lemma([U], [1], product([None, None], [None])),
        BAD_PRODUCT,
    ),
    "no terms": (lemma([U], [1], sum_of()), BAD_SUM),
    "a sum of nothing": (step(2, "terms", []), malformed("expression", step=2)),
    "a layer of no units": (
        edit(step(1, "bias", [], LAYERS), "expression.steps.1.self", None),
        malformed("expression", step=1),
    ),
    "an empty file": (b"", malformed("json")),
}

ARITY = {
    "a step too few": (wall("steps.4", GONE), rejected("steps", expected=5, found=4)),
    "a step too many": (edit(ONE, "steps", ONE["steps"] * 2), rejected("steps", found=2)),
    "no argument": (step(3, "arg", GONE), malformed("schema", step=3)),
    "no activation": (step(4, "activation", None), malformed("schema", step=4)),
    "no class": (wall("steps.4.W2-", GONE), malformed("schema")),
    "a unit too few": (
        edit(LAYERS, "steps.1.O.0.2", GONE),
        rejected("cases", step=1, expected=2, found=1),
    ),
    "a unit too many": (
        wall("steps.4.W1+.1", ["2-3", "0", "0"]),
        rejected("cases", **ON_W1, cell=2),
    ),
    "a short row": (step(2, "total", ["1 / 1"], LAYERS), malformed("expression", step=2)),
    "a row too few": (step(1, "self", ["1 / 1"], LAYERS), malformed("expression", step=1)),
    "a value too few": (sigma(values=[]), malformed("expression")),
    "a piece too many": (sigma(pieces=[[], ["1"], ["1"]]), malformed("expression")),
    "two coordinates": (wall("cells.0.point.2", GONE), malformed("schema")),
    "several units in a sum": (
        edit(LAYERS, "expression.steps.2", {"op": "agg", "arg": 1}),
        malformed("expression", step=2),
    ),
    "several units at the end": (
        edit(LAYERS, "expression.steps.2", GONE, "steps.2", GONE),
        malformed("expression"),
    ),
    "three factors": (lemma(["-1"], [1], product([1], [1], [1])), BAD_PRODUCT),
    "three bounds": (lemma(TWICE, [1, -2], product([1, -2, 1])), BAD_PRODUCT),
}

NOT_EXHAUSTIVE = {
    "a missing cell": (wall("cells", CELLS[:3]), rejected("coverage", rule="cells", cell=2)),
    "a repeated cell": (wall("cells", CELLS + CELLS[:1]), rejected("coverage", cell=4)),
    "two trees": (wall("cells", CELLS * 2), rejected("coverage", cell=4)),
    "one side alone": (wall("cells", CELLS[:2]), rejected("coverage", cell=0, found="[1]")),
    "unlike splits": (wall("cells.1.signs", [1, -1]), rejected("coverage")),
    "unlike parents": (wall("cells.1.signs", [-1, -2]), rejected("coverage")),
    "negative side first": (wall("cells", CELLS[::-1]), rejected("coverage")),
    "a cell with no vector": (wall("steps.4.W1+.1.0", "2"), rejected("cases", **ON_W1, cell=3)),
    "a gap in the cases": (wall("steps.4.W1+.0.0", "0"), rejected("cases", **ON_W1, cell=1)),
    "a cell with two vectors": (
        wall("steps.4.W1+", [["0-1", "1"], ["1-2", "0"]]),
        rejected("cases", **ON_W1, cell=1),
    ),
    "an unknown cell": (
        wall("steps.4.W1+.1.0", "2-4"),
        rejected("cases", **ON_W1, cell=4),
    ),
    "half a box": (lemma([ALPHA], [1], split("alpha", "3/5"), product([1])), BAD_LEMMA),
    "one half for both": (
        lemma([ALPHA], [1], split("alpha", "3/5"), product([1]), product([1])),
        BAD_PRODUCT,
    ),
}

OUT_OF_SCOPE = {
    "a sibling's sign": (
        wall("steps.4.W1+", [["0-3", "1"]]),
        rejected("vector", **ON_W1, cell=2, expected="0", found="1"),
    ),
    "a sign that one branch lacks": (
        wall("cells", [*CELLS[:2], {"signs": [-1], "point": None}], "steps", [])
        | {"steps": [s | {x: [["0-2", s[x][0][1]]] for x in list(s)[3:]} for s in WALL["steps"]]},
        rejected("sign", step=4, rule="act", cell=2, **{"class": "W2+"}),
    ),
    "a sign of another lemma": (
        with_lemmas(TWICE, [], ([1, -2], product([1, -2])), ([1], product([1, -2]))),
        rejected("lemma", lemma=1, rule="product"),
    ),
    "a term of another lemma": (lemma(TWICE, [1], sum_of((1, "2"), (-2, "1"))), BAD_SUM),
    "a text that was right before": (
        wall("steps.4.O", WALL["steps"][0]["O"]),
        rejected("vector", step=4, cell=0, expected="0", found="1", **{"class": "O"}),
    ),
    "cell lists of the other track": (
        wall("steps.4.W2+", WALL["steps"][4]["W1+"]),
        rejected("vector", step=4, cell=1, **{"class": "W2+"}),
    ),
    "a wall that is not listed": (
        wall("polynomials.0", "100*u1 - 29"),
        rejected("sign", **ON_W1, expected="a sign for 2*u1 - 3/5"),
    ),
    "a wall that is added elsewhere": (
        wall("steps.4.adds", [2], "steps.0.adds", [1]),
        rejected("adds", step=4, found="[1]"),
    ),
}

REFERENCES = {
    **{
        f"argument {arg}": (step(3, "arg", arg), malformed("expression", step=3))
        for arg in (3, 4, -1, 10**30)
    },
    **{
        f"argument {arg}": (step(3, "arg", arg), malformed("schema", step=3)) for arg in (True, 2.0)
    },
    **{
        f"activation {index}": (step(4, "activation", index), malformed("expression", step=4))
        for index in (-1, 1)
    },
    "no aggregation": (step(3, "times", 0), malformed("expression", step=3)),
    "a split on nothing": (
        wall("cells.0.signs", [1, 3], "cells.1.signs", [1, -3]),
        rejected("reference", cell=1, found=3),
    ),
    "a split on an auxiliary": (
        wall("auxiliary", [MIXED], "cells.0.signs", [1, 3], "cells.1.signs", [1, -3]),
        rejected("reference", cell=1),
    ),
    "true as a sign": (wall("cells.0.signs.0", True), malformed("schema")),
    "sign 0": (lemma([U], [0], product([0])), BAD_LEMMA | {"rule": None}),
    "an unlisted sign": (lemma(["-1"], [1, 2], product([1])), BAD_LEMMA),
    "a sign and its opposite": (lemma([U], [1, -1], product([1, -1])), BAD_LEMMA),
    "adding member -1": (wall("steps.0.adds", [-1]), rejected("adds", step=0)),
    "adding member 3": (wall("steps.0.adds", [3]), rejected("adds", step=0)),
}

UNCHECKED_FIELDS = {
    "an unknown key": (wall("hint", 1), malformed("schema")),
    "another step's key": (step(4, "times", 1), malformed("schema", step=4)),
    "an unused step": (step(4, "arg", 2), malformed("expression")),
    "an unused activation": (wall("expression.activations", [BOOL] * 2), malformed("expression")),
    "a step's number": (wall("steps.2.step", 3), rejected("steps", step=2, expected=2, found=3)),
    "a point in another cell": (
        wall("cells.1.point", CELLS[2]["point"]),
        rejected("point", rule="cells", cell=1),
    ),
    **{
        f"the point {point}": (
            edit(base, "cells.0.point", point.split()),
            rejected("point", cell=0),
        )
        for base, point in (
            (ONE, "1/4 3/10 3/5"),
            (ONE, "3/10 1/3 3/5"),
            (ONE, "3/10 3/10 2/3"),
            (ALL_RULES, "3/10 2/7 4/7"),
            (ALL_RULES, "2/7 3/10 4/7"),
        )
    },
    "adds out of order": (wall("steps.4.adds", [2, 1]), rejected("adds", step=4)),
    "a member that no step adds": (
        wall("polynomials", [*WALL["polynomials"], "alpha"]),
        rejected("adds", expected=3, found=2),
    ),
    "a local step marked otherwise": (wall("steps.3.local", False), rejected("locality", step=3)),
    "a constant step marked otherwise": (
        wall("steps.0.local", False),
        rejected("locality", step=0),
    ),
    "evidence left over": (lemma(["-1"], [1], product([1]), product([1])), BAD_PRODUCT),
    **{
        f"a cut at {at}": (
            lemma(["-1"], [1], split("u1", at), product([1]), product([1])),
            BAD_LEMMA | {"rule": "split"},
        )
        for at in ("1/4", "1/3")
    },
    "a false lemma that nothing needs": (
        wall("lemmas", [{"signs": [1], "evidence": [product([1, None])]}]),
        BAD_PRODUCT,
    ),
    "a cylindrical auxiliary": (wall("auxiliary", [ALPHA]), rejected("auxiliary")),
}

_INNER = edit(
    NOT_LOCAL,
    "expression.steps",
    [*NOT_LOCAL["expression"]["steps"], {"op": "linear", "terms": [["0", 4]]}],
    "steps",
    [*NOT_LOCAL["steps"], locality([], [["0"] * 5])["steps"][0] | {"step": 5}],
)
NOT_FROM_THE_STATEMENT = {
    "another base vector": (
        wall("steps.1.O.0.1", "1"),
        rejected("vector", step=1, rule="P", expected="0", found="1"),
    ),
    "another coefficient": (step(2, "terms.0.0", "3"), rejected("vector", step=2, rule="linear")),
    "another quotient matrix": (
        wall("steps.3.O.0.1", "-13/10*N*alpha - 6/5"),
        rejected("vector", step=3, rule="agg", expected="-13/5*N*alpha - 6/5"),
    ),
    "another power": (step(3, "times", 2), rejected("vector", step=3, rule="agg")),
    "another tail": (sigma(pieces=[[], ["2"]]), rejected("vector", **ON_W1, expected="2")),
    "an unbounded tail": (sigma(pieces=[[], ["1", "1"]]), rejected("vector", **ON_W1)),
    "a quadratic tail": (sigma(pieces=[["0", "0", "1"], ["1"]]), rejected("tail", step=4)),
    "another value at a jump": (
        edit(LAYERS, "expression.activations.0.values.0", "1"),
        rejected("vector", step=1, rule="layer", unit=0),
    ),
    "a zero polynomial": (wall("polynomials.1", "0"), rejected("zero-polynomial")),
    "a wall in N": (wall("polynomials.1", "N - 3"), rejected("not-cylindrical")),
    "a wall in u1 and u2": (wall("polynomials.1", MIXED), rejected("not-cylindrical")),
    "a pair sum with u": (NOT_LOCAL, rejected("locality", step=4, found="2*N*u1 - 1")),
    "a last step that owns up": (
        edit(NOT_LOCAL, "steps.4.local", False),
        rejected("locality", step=4),
    ),
    "an inner step marked local": (_INNER, rejected("locality", step=4)),
}

NOT_THE_PAPERS_CONSTRUCTION = {
    "scaled coefficients": (wall("literal", True), rejected("literal", step=4)),
    "a member too many": (
        edit(LITERAL, "steps.0.adds", [1]),
        rejected("literal", step=0),
    ),
    "a member twice": (
        edit(LITERAL, "polynomials", [*LITERAL["polynomials"], "2*u1 - 3/5"])
        | {"steps": edit(LITERAL, "steps.4.adds", [1, 2, 3, 4, 5, 6])["steps"]},
        rejected("literal", expected=6, found=5),
    ),
    "an auxiliary": (edit(LITERAL, "auxiliary", [MIXED]), rejected("literal")),
    "a cell with no point": (
        edit(LITERAL, "cells.2.point", None),
        rejected("literal", expected=4, found=3),
    ),
}

TOLERANCES = {
    "a vector off by 1e-40": (
        wall("steps.4.W1+.0.1", f"{10**40 + 1}/{10**40}"),
        rejected("vector", **ON_W1, cell=0, expected="1"),
    ),
    "a weight off by 1e-40": (
        step(2, "total.0", f"{10**40 + 1} {2 * 10**40} / {10**40}", LAYERS),
        rejected("vector", step=2, rule="layer"),
    ),
    "a sliver of width 1e-40": (
        lemma([U, f"u1 - {3 * 10**39 + 1}/{10**40}"], [1, -2], product([1, -2])),
        BAD_PRODUCT,
    ),
}

DERIVED = left_to_derive(WALL)
SQUARE = {"breakpoints": ["0"], "values": ["0"], "pieces": [[], ["0", "0", "1"]]}

LEFT_TO_BE_DERIVED = {
    "in version 1": (DERIVED | {"version": 1}, malformed("version")),
    "some classes only": (wall("version", 2, "steps.4.W2-", GONE), malformed("schema")),
    "all classes but O": (wall("version", 2, "steps.4.O", GONE), malformed("schema")),
    "null for a class": (wall("version", 2, "steps.4.O", None), malformed("schema")),
    "a sign that no cell has": (
        DERIVED | {"cells": [{"signs": [], "point": None}]},
        rejected("sign", **ON_W1, cell=0),
    ),
    "a member that is not added": (edit(DERIVED, "steps.4.adds", [1]), rejected("adds", step=4)),
    "a steep tail": (edit(DERIVED, "expression.activations.0", SQUARE), rejected("tail", step=4)),
    "a false flag": (edit(DERIVED, "steps.3.local", False), rejected("locality", step=3)),
    "a ReLU called local": (
        edit(left_to_derive(NOT_LOCAL), "steps.4.local", True),
        rejected("locality", step=4),
    ),
    "a result that is not local": (left_to_derive(NOT_LOCAL), rejected("locality", step=4)),
    "a wrong vector after it": (
        edit(left_to_derive(WALL, 2, 3), "steps.4.W1+.0.1", "0"),
        rejected("vector", **ON_W1, cell=0),
    ),
    "in a literal certificate": (left_to_derive(LITERAL, 2), rejected("literal")),
}

KINDS = {
    "left to be derived": LEFT_TO_BE_DERIVED,
    "nothing proves anything": NOTHING_PROVES_ANYTHING,
    "arity": ARITY,
    "not exhaustive": NOT_EXHAUSTIVE,
    "out of scope": OUT_OF_SCOPE,
    "references": REFERENCES,
    "two readings": TWO_READINGS,
    "unchecked fields": UNCHECKED_FIELDS,
    "not from the statement": NOT_FROM_THE_STATEMENT,
    "not the paper's construction": NOT_THE_PAPERS_CONSTRUCTION,
    "tolerances": TOLERANCES,
    "sizes": SIZES,
}
MISTAKES = {f"{kind}: {name}": case for kind in KINDS for name, case in KINDS[kind].items()}
