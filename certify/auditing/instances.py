"""Tests on instances: real graphs node by node, and sample expressions. Arithmetic is exact."""

import random
from collections import Counter
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cache
from itertools import combinations, product

import sympy
from flint import fmpq

from certify.auditing.claims import Counterexample, Instances
from certify.auditing.solver import Quotient
from certify.checking.check import check
from certify.evaluate.quotient import Eventual, Exact, class_values, classes_of, single_nodes
from certify.families.family import Theta, admissible
from certify.families.paper import PAPER, quotient_matrix
from certify.generate.locality.prove import prove
from certify.graphs.build import bipartite_gadget, family_graph, regular_gadget
from certify.inputs import parse
from certify.language.expression import Expression
from certify.translation import translate

ESTAR = "◇ReLU(2◇P − ◇1 + 1) − ◇1 + 4"
_Z = "(2◇P − ◇1 + 1)"
_TRUNCATED = (
    "P",
    "◇◇P − 3◇1",
    f"◇TrReLU{_Z} − ◇1 + 4",
    f"◇TrReLU({_Z}/1000) − ◇1/1000",
    f"◇TrReLU({_Z} − 3/10*◇1)",
    f"◇◇TrReLU(◇{_Z} − 1/7*◇◇1) − ◇P",
    f"TrReLU(◇◇TrReLU({_Z} − 2/7*◇1) − 5/4*◇1 + 1/2) + ◇P/9",
)
_SAMPLES = (
    *_TRUNCATED,
    f"◇clamp({_Z}, 0, 1000) − ◇1 + 4",
    f"◇sgn(◇◇{_Z}) + ◇◇bool(3 − ◇P)",
    f"hardsigmoid(◇hardtanh({_Z} − 4/13*◇1)) − ◇◇P/50",
)
_POINTS = (
    ("2/7,2/7,4/7", 7),
    ("3/10,3/10,11/20", 10),
    ("4/15,4/15,3/5", 15),
    ("5/19,6/19,10/19", 19),
)


class NodeByNode(Exact):
    """The semantics of Section 2 on lists of neighbours. It knows nothing of the family."""

    def __init__(self, feature: Sequence[int], edges: Sequence[Sequence[int]]) -> None:
        super().__init__(single_nodes([(len(feature), edges, [feature])]))
        self.features = list(feature)
        self.neighbours = [[w for _, w in row] for row in self.classes.neighbours]

    def at_nodes(self, text: str | Expression) -> list[fmpq]:
        return self.value(parse(text) if isinstance(text, str) else text)[0]


@cache
def _family() -> list[tuple[str, Theta, int, Sequence[str], NodeByNode]]:
    graphs = []
    for text, n in _POINTS:
        theta = PAPER.theta(text)
        built = family_graph(theta, n)
        graph = NodeByNode(built.feature.tolist(), built.edges.T.tolist())
        graphs.append((f"N = {n}, θ = {theta}", theta, n, built.classes or (), graph))
    return graphs


def _random_graphs(count: int) -> Iterator[NodeByNode]:
    rng = random.Random(0)
    for _ in range(count):
        nodes, density = range(rng.randint(1, 16)), rng.random()
        edges = [pair for pair in combinations(nodes, 2) if rng.random() < density]
        yield NodeByNode([rng.randrange(2) for _ in nodes], edges)


def proposition_3_1() -> Instances:
    for text in _TRUNCATED:
        expression, translated = parse(text), translate(text)
        for number, graph in enumerate(_random_graphs(20)):
            found = graph.at_nodes(translated), {a.name for a in translated.activations} - {"relu"}
            yield f"{text} on random graph {number}", found, (graph.at_nodes(expression), set())


def equation_2() -> Instances:
    for number, graph in enumerate(_random_graphs(100)):
        near, p = graph.neighbours, graph.features
        sums = [
            sum(max(0, 2 * sum(p[x] for x in near[w]) - len(near[w]) + 1) for w in near[v])
            for v in range(len(p))
        ]
        stated = [total - len(near[v]) + 4 for v, total in enumerate(sums)]
        yield f"random graph {number}", graph.at_nodes(ESTAR), stated


def equation_3() -> Instances:
    fractions = sorted({Fraction(p, q) for q in range(1, 15) for p in range(q)})
    us = [x for x in fractions if 3 * x < 1 < 4 * x]
    for u1, u2, alpha in product(us, us, [x for x in fractions if 2 * x > 1 and 3 * x < 2]):
        theta = PAPER.theta([u1, u2, alpha])
        sizes = range(1, 201)
        whole = [n for n in sizes if all(x.q == 1 for row in _counts(theta, n) for x in row)]
        yield f"θ = {theta}", whole, [n for n in sizes if n % theta.period == 0]


def _counts(theta: Theta, n: int, quotient: Quotient = quotient_matrix) -> list[list[fmpq]]:
    return quotient(fmpq(n), *theta)


def _regularity(pairs: list[list[int]]) -> tuple[int, Counter[int]]:
    """The number of edges that are loops or repeats, and the degrees."""
    proper = {frozenset(pair) for pair in pairs if pair[0] != pair[1]}
    return len(pairs) - len(proper), Counter(end for pair in pairs for end in pair)


def lemma_4_1(largest: int = 24) -> Instances:
    for n in range(1, largest + 1):
        for d in range(n + 1):
            pairs = [[a, n + b] for a, b in bipartite_gadget(n, d).T.tolist()]
            found = _regularity(pairs), all(0 <= a < n <= b for a, b in pairs)
            yield f"part 1, n = {n}, d = {d}", found, ((0, Counter([*range(2 * n)] * d)), True)
            if n % 2 == 0 and d < n:
                degrees = _regularity(regular_gadget(n, d).T.tolist())
                yield f"part 2, n = {n}, d = {d}", degrees, (0, Counter([*range(n)] * d))


def neighbour_counts() -> Instances:
    for place, theta, n, classes, graph in _family():
        rows = dict(zip(PAPER.classes, _counts(theta, n), strict=True))
        for v, near in enumerate(graph.neighbours):
            found = Counter(classes[w] for w in set(near) - {v})
            yield f"{place}, node {v}", [found[y] for y in PAPER.classes], rows[classes[v]]


def lemma_5_1(quotient: Quotient = quotient_matrix) -> Instances:
    for (place, theta, n, classes, graph), text in product(_family(), (ESTAR, *_SAMPLES)):
        rows = [[(d, y) for y, d in enumerate(row)] for row in _counts(theta, n, quotient)]
        algebra = Exact(classes_of(PAPER, admissible(theta, n))._replace(neighbours=rows))
        values = dict(zip(PAPER.classes, algebra.value(parse(text))[0], strict=True))
        for v, value in enumerate(graph.at_nodes(text)):
            yield f"{text} at node {v} of {place}", value, values[classes[v]]


def proposition_5_2() -> Instances:
    for place, (u1, u2, alpha), n, classes, graph in _family():
        for v, value in enumerate(graph.at_nodes(ESTAR)):
            if classes[v] == "O":
                yield f"node {v} of {place}", value, 2 * n * (u1 + u2 - alpha)


def _pairs(samples: Sequence[str]) -> Iterator[tuple[str, list[Theta], int]]:
    """Two points across the critical plane with one α, and an N past both their thresholds."""
    a, b, epsilon = fmpq(29, 101), fmpq(32, 101), fmpq(1, 10100)
    pair = [Theta(a + sign * epsilon, b, a + b) for sign in (-1, 1)]
    for text in samples:
        walks = [Eventual(PAPER, theta) for theta in pair]
        for walk in walks:
            walk.value(parse(text))
        period = pair[0].period.lcm(pair[1].period)
        yield text, pair, int(period * (max(walk.threshold for walk in walks) // period + 1))


def equation_6() -> Instances:
    for text, pair, n in _pairs(_SAMPLES):
        ((polynomial, *_),) = Eventual(PAPER, pair[0]).value(parse(text))
        for theta, size in product(pair, (n, 2 * n, 10**9 * n)):
            value = class_values(parse(text), PAPER, admissible(theta, size))[0]
            yield f"{text} at N = {size}, θ = {theta}", value, polynomial(fmpq(size))


def theorem_3_2(samples: Sequence[str] = _SAMPLES) -> Instances:
    for text, pair, n in _pairs(samples):
        below, above = (class_values(parse(text), PAPER, admissible(theta, n))[0] for theta in pair)
        verdicts = [
            class_values(parse(ESTAR), PAPER, admissible(theta, n))[0] > 0 for theta in pair
        ]
        if verdicts != [False, True]:
            raise Counterexample(f"E⋆ does not flip from {pair[0]} to {pair[1]} at N = {n}")
        yield f"{text} on O, at θ+ against θ−, for N = {n}", above, below


def lemma_8_1() -> Instances:
    for text in _SAMPLES:
        verdict = check(prove(text, literal=True), against=text, kind="locality", signs="exact")
        yield text, verdict.verdict, "verified"


def golden_stars(largest: int = 20) -> Instances:
    """σ's argument at the centre of each star, and the verdict, exactly in ℚ(√5)."""
    phi = (1 + sympy.sqrt(5)) / 2
    powers = [sympy.expand((phi - 1) ** n) for n in range(largest + 1)]  # φ − 1 is 1/φ.
    for n in range(2, largest + 1, 2):
        marked, leaves = int(sympy.fibonacci(n)), int(sympy.fibonacci(n + 1))
        feature = [0] + [1] * marked + [0] * (leaves - marked)
        star = NodeByNode(feature, [(0, leaf) for leaf in range(1, leaves + 1)])
        degree, count = (int(star.at_nodes(text)[0].p) for text in ("◇1", "◇P"))
        argument = sympy.expand(degree - phi * count)
        yield f"n = {n}", (argument, argument in powers[4::4]), (powers[n], n % 4 == 0)
