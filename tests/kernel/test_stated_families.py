"""Stated families and separations on the wall: forgeries, and plain evaluation on real graphs."""

import random
from collections import Counter
from fractions import Fraction

import pytest
from flint import fmpq

import certify
from certify.checking.lean_checker import ask_lean, build_checker
from certify.kernel.core.errors import Rejected
from certify.kernel.core.family import ALPHA, U1, U2, N
from certify.kernel.families import has_graph, read_family
from certify.kernel.verdict import verify
from tests import plain
from tests.kernel import stated
from tests.kernel.forge import GONE, edit, encoded, malformed, outcome, rejected
from tests.kernel.stated import EQUAL, FRIENDSHIP, GIN, UNEQUAL, WEIGHTED, WITNESS, Draft
from tests.mutation.truth import falsehoods, random_rival, sees_u

NAMES = [x["name"] for x in WEIGHTED["family"]["classes"]]


def spoiled(*changes, certificate=WEIGHTED):
    """A path such as "W1+.size" starts with a class's name."""
    for path, new in zip(changes[::2], changes[1::2], strict=True):
        name, rest = path.split(".", 1)
        certificate = edit(certificate, f"family.classes.{NAMES.index(name)}.{rest}", new)
    return certificate


def on(family):
    return WEIGHTED | {"family": family}


def with_class(size, inside="0", certificate=WEIGHTED, total=False):
    """One more class on the hub side, which meets no other."""
    family = certificate["family"]
    new = {"name": "X", "size": size, "track": 0, "group": 63, "weight": "1"}
    more = {
        "classes": [*family["classes"], new | {"neighbours": {"X": inside}}],
        "features": [[*row, 0] for row in family["features"]],
    }
    return certificate | {"family": family | more | {"total": total}}


def at_the_witness(size, inside="0"):
    return with_class(size, inside, WITNESS)


FORGED = {
    "version 2": (WEIGHTED | {"version": 2}, malformed("version")),
    "a witness in version 2": (WITNESS | {"version": 2}, malformed("version")),
    "no word on total": (edit(WEIGHTED, "family.total", GONE), malformed("schema")),
    "too many classes": (
        edit(WEIGHTED, "family.classes", WEIGHTED["family"]["classes"] * 11),
        malformed("limit"),
    ),
    "two classes of one name": (
        edit(with_class("1"), "family.classes.6.name", "T", "family.classes.6.neighbours", {}),
        malformed("family"),
    ),
    "a name with a second line": (
        edit(with_class("1"), "family.classes.6.name", "X\n", "family.classes.6.neighbours", {}),
        malformed("family"),
    ),
    "neighbours in no class": (spoiled("O.neighbours.Z", "1"), malformed("family")),
    "a third track": (spoiled("W1+.track", 3), malformed("schema")),
    "a negative group": (spoiled("T.group", -1), malformed("family")),
    "group 64": (spoiled("T.group", 64), malformed("family")),
    "a weight of 0": (spoiled("T.weight", "0"), malformed("family")),
    "a track is judged": (edit(WEIGHTED, "family.judged", "W1+"), malformed("family")),
    "P without a feature": (edit(WEIGHTED, "family.features", []), rejected("feature")),
    "a child with two parents": (spoiled("T.neighbours.O", "2"), rejected("edges")),
    "a child without a parent": (spoiled("T.neighbours", {}), rejected("edges")),
    "an edge between the tracks": (
        spoiled("W1-.neighbours.W2-", "1", "W2-.neighbours.W1-", "1"),
        rejected("track"),
    ),
    "u2 in track 1": (spoiled("W1-.neighbours.W1-", "N*u2"), rejected("track")),
    "u on the hub side": (with_class("2*N", "N*u1"), rejected("track")),
    "α without N": (with_class("2*N", "alpha"), rejected("track")),
    "a hub in a group": (spoiled("T.group", 0), rejected("group", group=0)),
    "equal weights": (spoiled("W1+.weight", "1"), rejected("group")),
    "a track without a group": (spoiled("W1-.group", 9), rejected("group")),
    "a degree that depends on u": (spoiled("W1-.neighbours.W1-", "2*N*u1"), rejected("group")),
    "two degrees in a group": (spoiled("W1-.neighbours.W1-", "N*u1 + 1"), rejected("group")),
    "a size that depends on u": (with_class("N*u1", total=True), rejected("total")),
    "total for the friendship paradox": (edit(FRIENDSHIP, "family.total", True), rejected("total")),
    "an empty class": (with_class("0"), rejected("box")),
    "half a node": (with_class("N + 1/2"), rejected("box")),
    "α nodes": (with_class("N + alpha"), rejected("box")),
    "a negative count": (with_class("2*N", "-1"), rejected("box")),
    "a count that is negative in a part of the box": (
        with_class("2*N", "N*alpha - 13/10*N"),
        rejected("box"),
    ),
    "a loop": (with_class("2*N", "2*N"), rejected("box")),
    "an odd number of ends": (with_class("2*N + 1", "1"), rejected("box")),
    "more neighbours than nodes": (on(stated.weighted_tracks(scale=N / 2)), rejected("box")),
    "u beyond 1": (edit(WEIGHTED, "high.0", "11/10"), rejected("box")),
    "an empty class at the witness": (at_the_witness("N - 8"), rejected("admissible")),
    "half a node at the witness": (at_the_witness("3/16*N"), rejected("admissible")),
    "a negative count at the witness": (at_the_witness("N", "N - 9"), rejected("admissible")),
    "a loop at the witness": (at_the_witness("N", "8"), rejected("admissible")),
    "an odd number of ends at the witness": (at_the_witness("N + 1", "1"), rejected("admissible")),
    "a sum over all nodes": (edit(GIN, "steps.1.op", "sum"), rejected("total")),
    "a mean over all nodes": (
        GIN | {"steps": [*GIN["steps"], {"op": "mean", "args": [1], "kind": "final"}]},
        rejected("total"),
    ),
    "on the wall in version 2": (EQUAL | {"version": 2}, malformed("version")),
    "all three parts": (EQUAL | {"negative": "0"}, malformed("schema")),
    "no variable": (edit(EQUAL, "solved", GONE), malformed("schema")),
    "no value on the wall": (edit(EQUAL, "zero", GONE), malformed("schema")),
    "solved for u2": (EQUAL | {"solved": "u2"}, malformed("schema")),
    "a wall without rational points": (
        EQUAL | {"wall": "u1 + u2 - 7/4*alpha^2"},
        rejected("solved"),
    ),
    "a wall without the variable": (EQUAL | {"wall": "u1 + u2 - 29/50"}, rejected("solved")),
    "another value on the wall": (EQUAL | {"zero": "2"}, rejected("vector", rule="zero")),
    "a wall beside the true one": (EQUAL | {"wall": "u1 + u2 - alpha + 1/1000"}, rejected("sign")),
    "a wall on which the query is off by one": (
        UNEQUAL | {"zero": "1"} | {"expression": stated.written(stated.SURPLUS + " != -9")},
        rejected("verdict", rule="zero"),
    ),
    "rejected on both sides": (
        edit(EQUAL, "solved", GONE, "zero", GONE) | {"negative": "0"},
        rejected("verdict", rule="positive"),
    ),
}


@pytest.mark.parametrize("name", stated.BASES)
def test_the_unspoiled_certificates_are_verified_and_true(name):
    assert outcome(stated.BASES[name]) == {"verdict": "verified"}
    assert falsehoods(stated.BASES[name], random.Random(0)) == []


HARMLESS = [with_class("2*N", "2*N - 1"), with_class("N*u1"), at_the_witness("N", "7")]


@pytest.mark.parametrize("certificate", HARMLESS)
def test_a_further_class_that_just_fits_does_no_harm(certificate):
    assert outcome(certificate) == {"verdict": "verified"}


@pytest.mark.parametrize("name", FORGED)
def test_a_forgery_is_refused(name):
    certificate, due = FORGED[name]
    found = outcome(certificate)
    assert {key: found.get(key) for key in due} == due


@pytest.mark.lean
def test_lean_agrees_on_all_of_them():
    certificates = [*HARMLESS, *(certificate for certificate, _ in FORGED.values())]
    answers = ask_lean(build_checker(), list(map(encoded, certificates)))
    assert [a.verdict == "verified" for a in answers] == [c in HARMLESS for c in certificates]
    assert "undecided" not in {answer.verdict for answer in answers}


def test_the_claim_says_whether_it_covers_total():
    limited, whole = (certify.check(encoded(c), signs="exact") for c in (FRIENDSHIP, WEIGHTED))
    assert (limited.facts["total"], whole.facts["total"]) == (False, True)
    assert ["expression without total" in str(v) for v in (limited, whole)] == [True, False]


def test_total_does_see_u_on_the_featureless_family():
    theta = [Fraction(1, 3), Fraction(2, 5), Fraction(2)]
    assert sees_u(stated.written("total(agg(agg(agg(agg(1)))))"), FRIENDSHIP["family"], theta)


def random_family(rng):
    """Tracks with any weights, and sometimes a count that upsets a group's sum."""
    f, children = Draft(4 * N), rng.choice([2 * N * ALPHA, 2 * N * N * ALPHA, 2 * N * ALPHA - 1])
    f.add("O", 1, red=rng.random() < 0.5)
    f.add("T", children, red=rng.random() < 0.5)
    f.join("O", "T", children)
    for i, u in (1, U1), (2, U2):
        red, blue, a, b = f"W{i}+", f"W{i}-", rng.randint(1, 2), rng.randint(1, 2)
        f.add(red, a, i, f"W{i}", weight=a, red=True)
        f.add(blue, b, i, f"W{i}", weight=b)
        f.join("O", red, a)
        f.join("O", blue, b)
        f.join(red, blue, b * N * u)
        f.join(red, red, 2 * N - b * N * u)
        f.join(blue, blue, 2 * N - a * N * u + rng.choice([0, 0, 0, 0, N * u, N]))
    return f.stated(total=True)


def real_graph(family, theta, n):
    """Each node's class, and the edges: circulant inside a class, and dealt out between two."""
    neighbours, sizes = plain.stated_counts(family, theta, n)
    nodes = [(x, i) for x, size in enumerate(sizes) for i in range(int(size))]
    number, edges = {node: k for k, node in enumerate(nodes)}, set()
    for x, i in nodes:
        for y, count in neighbours[x].items():
            count, size = int(count), int(sizes[y])
            ends = [i * count + t for t in range(count)] if x < y else []
            if x == y:
                ends = [i + t + 1 for t in range(count // 2)] + [i + size // 2] * (count % 2)
            edges |= {frozenset((number[x, i], number[y, end % size])) for end in ends}
    return [x for x, _ in nodes], [tuple(edge) for edge in edges]


@pytest.mark.parametrize("seed", range(12))
def test_a_family_is_accepted_exactly_if_random_rivals_are_blind_on_it(seed):
    rng = random.Random(seed)
    family, theta = random_family(rng), [Fraction(rng.randint(100, 400), 997) for _ in range(3)]
    rivals = [random_rival(rng, 1, total=True) for _ in range(2)]
    rivals.append(stated.written("agg(agg(agg(agg(P))))"))
    try:
        read_family(family)
    except Rejected:
        assert any(sees_u(rival, family, theta) for rival in rivals)
    else:
        assert not any(sees_u(rival, family, theta) for rival in rivals)


@pytest.mark.slow
@pytest.mark.parametrize("family", [*range(12), WEIGHTED["family"], FRIENDSHIP["family"]])
def test_where_the_kernel_finds_a_graph_there_is_one_with_those_values(family):
    rng = random.Random(str(family))
    while isinstance(family, int) or outcome(on(family)).get("code") == "group":
        family = random_family(rng)
    n, theta = 4 if family == WEIGHTED["family"] else 2, ("1/2", "1/2", "1/2")
    assert has_graph(read_family(family), (fmpq(n), *map(fmpq, theta)))
    classes, edges = real_graph(family, theta, n)
    met = [Counter() for _ in classes]
    for v, w in edges:
        met[v][classes[w]] += 1
        met[w][classes[v]] += 1
    rows, _ = plain.stated_counts(family, theta, n)
    assert met == [+Counter(rows[x]) for x in classes]
    rival = random_rival(rng, len(family["features"]), total=True)
    feature = [row[x] for row in family["features"] for x in classes] or [0] * len(classes)
    by_class = plain.on_family(rival, theta, n, family)
    assert plain.on_graph(rival, feature, edges) == [by_class[x] for x in classes]


def test_the_kernel_knows_when_a_claim_rests_on_graphs_without_edges():
    """A torch export says nothing of those."""
    lone = {"track": 0, "weight": "1", "neighbours": {}}
    sizes = {"O": "N*alpha", "X": "N*u1 + N*u2"}
    classes = [lone | {"name": x, "size": sizes[x], "group": k} for k, x in enumerate(sizes)]
    family = {"classes": classes, "features": [[0, 1]], "judged": "O", "total": False}
    value = "N*u1 + N*u2 - N*alpha"
    edgeless = stated.across("total(2*P - 1)", "u1 + u2 - alpha", "1 1 2", "2 2 3", family, value)
    body = {key: edgeless[key] for key in GIN["separation"]}
    without = edgeless, stated.refutation(edgeless, 2, "1 1 1"), GIN | {"separation": body}
    assert all(verify(encoded(c)).proof.has_no_edge for c in without)
    assert not any(verify(encoded(c)).proof.has_no_edge for c in (WEIGHTED, WITNESS, GIN))
