"""Whether an accepted certificate is true at sample points, by plain evaluation alone."""

import re
from fractions import Fraction
from itertools import product
from math import lcm

import networkx as nx

from tests import instances, plain
from tests.refinement import refined
from tests.samples import random_theta, telling_graphs
from tests.smooth_reference import ERROR, is_between

LARGE = 10**80
"""Beyond every threshold of the bases and their mutants, at the points that are sampled."""


def _inside(theta, hub=None):
    u1, u2, alpha = map(Fraction, theta)
    if hub and "classes" in hub:
        return min(u1, u2, alpha) > 0
    if hub:
        return 0 < u1 < 1 and 0 < u2 < 1 and alpha > 0
    return all(3 < 12 * u < 4 for u in (u1, u2)) and 3 < 6 * alpha < 4


def _has_graph(hub, theta, n):
    """By the handshake conditions, which are what a simple graph with given counts needs."""
    if not (_inside(theta, hub) and n > 0 and n % plain.period(theta) == 0):
        return False
    if not hub or "classes" not in hub:
        return True
    neighbours, sizes = plain.stated_counts(hub, theta, n)
    return all(size >= 1 and size % 1 == 0 for size in sizes) and all(
        0 <= count <= sizes[y] - (x == y)
        and count % 1 == 0
        and sizes[x] * count == sizes[y] * neighbours[y].get(x, 0)
        and (x != y or sizes[x] * count % 2 == 0)
        for x, row in enumerate(neighbours)
        for y, count in row.items()
    )


def _large_n(hub, *thetas):
    """Admissible at each θ, and a multiple of each number in the family's counts."""
    classes = (hub or {}).get("classes", [])
    texts = " ".join(p for x in classes for p in (x["size"], *x["neighbours"].values()))
    numbers = [int(digits) for digits in re.findall(r"(?<=[/^])[0-9]+", texts)]
    return lcm(*(Fraction(x).denominator for theta in thetas for x in theta)) ** max(
        [1, *(k for k in numbers if k < 9)]
    ) * (lcm(1, *numbers) * LARGE)


def random_rival(rng, features, total):
    """Sums and truncated ReLUs of the features, with the weights of a generic network."""
    steps = [{"op": "one"}, *({"op": "P", "index": k} for k in range(1, features + 1))]
    for op in rng.choices(["agg", "agg", "act", "total" if total else "agg"], k=9):
        cited = {0, len(steps) - 1, rng.randrange(len(steps))}
        steps.append({"op": "linear", "terms": [[f"{rng.randint(-99, 99)}/37", a] for a in cited]})
        steps.append({"op": op, "arg": len(steps) - 1, "activation": 0 if op == "act" else None})
    clamp = {"breakpoints": ["0", "1"], "values": ["0", "1"], "pieces": [[], ["0", "1"], ["1"]]}
    return {"activations": [clamp], "steps": steps}


def sees_u(expression, hub, theta):
    """Whether any step's value on the judged class changes with a move too small to meet a wall."""
    moved = (theta[0] + Fraction(1, 10**40), theta[1] + Fraction(2, 10**40), theta[2])
    judged = [x["name"] for x in hub["classes"]].index(hub["judged"])
    n = _large_n(hub, theta, moved)
    here, there = (plain.steps_on_family(expression, at, n, hub) for at in (theta, moved))
    return any(a[0][judged] != b[0][judged] for a, b in zip(here, there, strict=True))


def _holds(sign, polynomials, theta, weakly=False):
    value = plain.polynomial_at(polynomials[abs(sign) - 1], theta) * sign
    return value >= 0 if weakly else value > 0


def _is_local(texts, rng):
    """Definition 6.2, by moving the parameters on which a part may not depend."""
    (u1, u2, alpha), (v1, v2, beta) = random_theta(rng), random_theta(rng, 991)

    def parts(theta, n):
        o, a, b, c, d = (plain.polynomial_at(text, theta, n) for text in texts)
        return [o, a + b, c + d], [a, b], [c, d]

    here = parts((u1, u2, alpha), 7)
    return (
        here[0] == parts((v1, v2, alpha), 7)[0]
        and here[1] == parts((u1, v2, alpha), 7)[1]
        and here[2] == parts((v1, u2, alpha), 7)[2]
        and parts((u1, u2, alpha), 0) == parts((v1, v2, beta), 0)
    )


def _o_ignores_u(c, point):
    """What Section 7 needs of a result that is not stated. The move is too small to meet a wall."""
    u1, u2, alpha = map(Fraction, point)
    moved = (u1 + Fraction(1, 10**40), u2 + Fraction(2, 10**40), alpha)
    n = plain.period(point) * plain.period(moved) * LARGE
    here, there = (plain.on_family(c["expression"], theta, n)[0] for theta in (point, moved))
    return here == there


def _locality(c, rng):
    members, cells = c["polynomials"], c["cells"]
    listed = members + c["auxiliary"]
    if any(p == "0" or "N" in p or ("u1" in p and "u2" in p) for p in members):
        yield "a member of 𝒫 is not a nonzero cylindrical polynomial"
    for number, cell in enumerate(cells):
        theta = cell["point"]
        if theta and not (_inside(theta) and all(_holds(s, listed, theta) for s in cell["signs"])):
            yield f"cell {number} does not hold its point"
    number = rng.randrange(len(cells))
    last = c["steps"][-1]
    if "O" in last:
        texts = [x[1] for k in plain.CLASSES for x in last[k] if number in plain.cell_numbers(x[0])]
        if not _is_local(texts, rng):
            yield f"the last vector is not local on cell {number}"
    elif cells[number]["point"] and not _o_ignores_u(c, cells[number]["point"]):
        yield f"the value on O depends on u in cell {number}"
    points = [cell["point"] for cell in cells if cell["point"]] + [random_theta(rng)]
    for theta in points:
        for lemma in c["lemmas"]:
            if all(_holds(s, listed, theta, abs(s) > len(members)) for s in lemma["signs"]):
                yield f"the lemma {lemma['signs']} fails at {theta}"
    for theta in [*rng.sample(points, min(len(points), 2)), random_theta(rng)]:
        n = plain.period(theta) * LARGE
        stated = plain.stated_steps(c, theta, n)
        true = plain.steps_on_family(c["expression"], theta, n)
        if stated and any(s is not None and s != t for s, t in zip(stated, true, strict=True)):
            yield f"a vector is wrong at {theta}"


def _symbolic(c, rng):
    for _ in range(3):
        yield from instances.falsehoods(c, random_theta(rng), rng)


def _small_refutation(c):
    graph = c["graph"]
    edges = {frozenset(edge) for edge in graph["edges"]}
    if len(edges) < len(graph["edges"]) or any(len(edge) < 2 for edge in edges):
        yield "the graph is not simple"
    first, *others = graph["features"] or [[0] * graph["nodes"]]
    found = [
        plain.on_graph(c[key], first, graph["edges"], *others)[graph["node"]]
        for key in ("expression", "target")
    ]
    stated = [Fraction(graph[key]) for key in ("value", "target")]
    if found != stated or (found[0] > 0) == (found[1] > 0):
        yield "the graph is no counterexample"


def _refutation(c, rng):
    if "edges" in c["graph"]:
        yield from _small_refutation(c)
        return
    hub = c.get("family")

    def values(witness):
        theta, n = witness["theta"], Fraction(witness["n"])
        if not _has_graph(hub, theta, n):
            return None
        found = [plain.on_judged(c[key], theta, n, hub) for key in ("expression", "target")]
        return found if found == [Fraction(witness[key]) for key in ("value", "target")] else None

    graph = values(c["graph"])
    if not graph or (graph[0] > 0) == (graph[1] > 0):
        yield "the graph is no counterexample"
    if c["pair"]:
        minus, plus = c["pair"]["minus"], c["pair"]["plus"]
        low, high = values(minus), values(plus)
        shared = (minus["n"], minus["theta"][2]) == (plus["n"], plus["theta"][2])
        if not (low and high and shared and low[0] == high[0] and low[1] <= 0 < high[1]):
            yield "the pair is wrong"


def _ball_refutation(c, rng):
    graph, hub = c["graph"], c.get("family")
    queries = c["expression"], c["target"]
    if "edges" in graph:
        first, *others = graph["features"] or [[0] * graph["nodes"]]
        value, target = (
            plain.on_graph(q, first, graph["edges"], *others)[graph["node"]] for q in queries
        )
    else:
        theta, n = graph["theta"], Fraction(graph["n"])
        if not _has_graph(hub, theta, n):
            yield "the family has no such graph"
        value, target = (plain.on_judged(q, theta, n, hub) for q in queries)
    if not is_between(graph["low"], value, graph["high"]) or target != Fraction(graph["target"]):
        yield "a stated value is wrong"
    if abs(value) > ERROR and (value > 0) == (target > 0):
        yield "the graph is no counterexample"


def _separation(c, rng):
    low, high = (list(map(Fraction, c[key])) for key in ("low", "high"))
    corners = list(product(*zip(low, high, strict=True)))
    wall = [plain.polynomial_at(c["wall"], theta) for theta in corners]
    hub = c.get("family")
    if hub and "branches" in hub and hub["judged"].startswith("W"):
        yield "a class of a track is judged"
    if not (all(_inside(theta, hub) for theta in corners) and min(wall) < 0 < max(wall)):
        yield "the wall does not cross a box inside Θ"
    for step in (4, 2):  # From a corner to the one with the other u1, or the other u2.
        rises = [wall[i + step] - wall[i] for i in range(8) if not i & step]
        if min(rises) <= 0 <= max(rises):
            yield "the wall is not monotone in u1 and u2"
    within = [
        [a + (b - a) * Fraction(rng.randrange(98), 97) for a, b in zip(low, high, strict=True)]
        for _ in range(4)
    ]
    if hub and "classes" in hub:
        rival = random_rival(rng, len(hub["features"]), hub["total"])
        if sees_u(rival, hub, within[0]):
            yield "an eventually constant expression depends on u"
    if "solved" in c:
        within += [_onto_the_wall(c, theta) for theta in corners + within]
    verdicts = {}
    for theta in corners + within:
        g, n = plain.polynomial_at(c["wall"], theta), _large_n(hub, theta)
        key = "positive" if g > 0 else "negative" if g < 0 else "zero"
        if key in c and all(a <= x <= b for a, x, b in zip(low, theta, high, strict=True)):
            value = plain.on_judged(c["expression"], theta, n, hub)
            if not _has_graph(hub, theta, n):
                yield f"the family has no graph at {theta}"
            if value != plain.polynomial_at(c[key], theta, n):
                yield f"the value on the judged class is wrong at {theta}"
            if verdicts.setdefault(key, value > 0) != (value > 0):
                yield f"the verdict changes within one part of the box, at {theta}"
    if len(set(verdicts.values())) < len(verdicts):
        yield "the two parts of the box have one verdict"


def _onto_the_wall(c, theta):
    """Along the solved variable, in which the wall is affine."""

    def moved(step):
        place = 0 if c["solved"] == "u1" else 2
        return [x + step * (i == place) for i, x in enumerate(theta)]

    here, there = (plain.polynomial_at(c["wall"], moved(step)) for step in (0, 1))
    return moved(here / (here - there))


def _equivalence(c, rng):
    for activation in c["equivalent"]["activations"]:
        if len(activation["pieces"][0]) > 1 or len(activation["pieces"][-1]) > 1:
            yield "the equivalent is not eventually constant"
    yield from _agreement(c, rng, "equivalent")


def _agreement(c, rng, second="target"):
    steps = c["expression"]["steps"] + c[second]["steps"]
    features = max(step.get("index", 1) for step in steps)
    for rows, edges in telling_graphs(rng, features, count=6):
        verdicts = [
            [value > 0 for value in plain.on_graph(c[key], rows[0], edges, *rows[1:])]
            for key in ("expression", second)
        ]
        if verdicts[0] != verdicts[1]:
            yield f"the verdicts differ on the graph with {edges} and {rows}"


def _in_a_copy(pattern, graph, node, induced):
    whole = nx.empty_graph(graph["nodes"])
    whole.add_edges_from(graph["edges"])
    part = nx.empty_graph(pattern["nodes"])
    part.add_edges_from(pattern["edges"])
    matcher = nx.isomorphism.GraphMatcher(whole, part)
    search = matcher.subgraph_isomorphisms_iter if induced else matcher.subgraph_monomorphisms_iter
    return any(node in copy for copy in search())


def _indistinguishable(c, rng):
    first, second = c["graphs"]
    size = first["nodes"]
    features = [[row[v] for row in g["features"]] for g in c["graphs"] for v in range(g["nodes"])]
    edges = first["edges"] + [(a + size, b + size) for a, b in second["edges"]]
    colours = refined(features, edges, c["layers"])
    if c["nodes"] and colours[c["nodes"][0]] != colours[size + c["nodes"][1]]:
        yield "colour refinement tells the nodes apart"
    if (c["total"] or not c["nodes"]) and sorted(colours[:size]) != sorted(colours[size:]):
        yield "colour refinement tells the graphs apart"
    if c["pattern"] and not _in_a_copy(c["pattern"], first, c["nodes"][0], induced=True):
        yield "the first node is in no induced copy"
    if c["pattern"] and _in_a_copy(c["pattern"], second, c["nodes"][1], induced=False):
        yield "the second node is in a copy"


def _stand_in(step):
    """One function of the step's class. Far out, a smooth one is nearly this one."""
    if step["op"] == "act":
        return step["activation"]
    if step["op"] in ("tanh", "sigmoid", "erf"):
        return {"breakpoints": ["0"], "values": ["0"], "pieces": [["-1"], ["1"]]}
    return {"breakpoints": ["0"], "values": ["0"], "pieces": [[], ["0", "1"]]}


def _instance(steps, rng):
    """The architecture with one unit a step, and random weights."""
    made, last, activations = [{"op": "one"}, {"op": "P"}], [], []

    def add(**step):
        made.append(step)
        return len(made) - 1

    def mixed(args):
        return add(op="linear", terms=[[f"{rng.randint(-99, 99) * 2 + 1}/64", a] for a in args])

    for step in steps:
        argument = mixed([0, 1] if step["op"] == "input" else [0, *(last[a] for a in step["args"])])
        if step["op"] in ("neighbours", "sum", "mean"):
            ops = ["agg"] if step["op"] == "neighbours" else ["agg", "total"]
            sums = [add(op=op, arg=argument) for op in ops]
            argument = mixed([argument, *sums])
        elif step["op"] not in ("input", "affine"):
            activations.append(_stand_in(step))
            argument = add(op="act", activation=len(activations) - 1, arg=argument)
        last.append(argument)
    return {"activations": activations, "steps": made}


def _architecture(c, rng):
    yield from _separation(c["separation"], rng)
    covers_total = c["separation"].get("family", {}).get("total", True)
    if not covers_total and any(step["op"] in ("sum", "mean") for step in c["steps"]):
        yield "a step reads all nodes, and the separation does not cover that"
    for _ in range(3):
        instance = {"expression": _instance(c["steps"], rng)}
        if not _o_ignores_u(instance, random_theta(rng)):
            yield "with some weights, the value on O depends on u"


def falsehoods(certificate, rng):
    rules = {
        "locality": _locality,
        "symbolic-locality": _symbolic,
        "refutation": _refutation,
        "ball-refutation": _ball_refutation,
        "separation": _separation,
        "indistinguishable": _indistinguishable,
        "equivalence": _equivalence,
        "agreement": _agreement,
        "architecture": _architecture,
    }
    return list(rules[certificate["kind"]](certificate, rng))
