"""Hub families and listed graphs: what is written and drawn, against plain evaluation."""

import json
import math
import re
from fractions import Fraction
from itertools import combinations
from xml.etree import ElementTree

import networkx
import pytest
from flint import fmpq

import certify
from certify.checking.claims import ListedGraph
from certify.report.figures.graphs import RADIUS, Drawing
from certify.report.figures.scene import WIDTH
from certify.report.notation import decimal
from tests import plain
from tests.report import reading
from tests.report.reading import stored

SVG = "{http://www.w3.org/2000/svg}"


def explained(data, **options):
    return certify.explain(json.dumps(data).encode(), signs="exact", **options)


def test_a_hub_separation_shows_the_true_value_on_every_class():
    data, theta, n = stored("hub.separation"), ("2/3", "3/5", "7/6"), 30
    (shown,) = set(reading.vectors(explained(data).text(), 2)[-1])
    for name, value in zip(("O", "T1", "T2"), (0, 5, 6), strict=True):
        family = data["family"] | {"judged": name}
        expected = plain.on_judged(data["expression"], theta, n, family)
        assert reading.value(shown, theta, n)[value] == expected


def test_a_hub_family_is_not_called_the_papers():
    for name in ("hub.separation", "hub.refutation"):
        text = " ".join(explained(stored(name)).text().split())
        assert "This family is not that of Section 4" in text
        assert not re.search("Lemma 8.1, [a-z]+ case|graph of Section 4|family of Section 4", text)


def test_a_hub_refutation_tables_the_judged_class_and_counts_the_trees():
    data = stored("hub.refutation")
    text, theta = explained(data, full=True).text(), data["graph"]["theta"]
    rows = text.split("verdicts\n")[1].split("\n\n")[0].replace("−", "-").splitlines()
    assert len(rows) == 5
    for n, ours, theirs, *_ in map(str.split, rows):
        exact = [
            plain.on_judged(data[e], theta, n, data["family"]) for e in ("expression", "target")
        ]
        assert [Fraction(ours), Fraction(theirs)] == exact
    assert f"so {10 * 6 + 12 * 15 * (1 + 3 + 2 + 2 * 1000)} nodes" in text


def test_a_hub_familys_picture_has_each_class_once_and_no_two_overlap():
    html = explained(stored("hub.refutation")).html()
    picture = ElementTree.fromstring(re.search('<svg[^>]*"The family">.*?</svg>', html, re.S)[0])
    labels = ["".join(text.itertext()) for text in picture.iter(f"{SVG}text")]
    classes = [label for label in labels if re.fullmatch("O|W..|T.", label)]
    assert classes == ["O", "W₁⁺", "W₁⁻", "W₂⁺", "W₂⁻", "T₁", "T₂", "T₃", "T₄"]
    assert sum(path.get("d").count("M") for path in picture.iter(f"{SVG}path")) == 6 + 4
    discs = picture.findall(f".//{SVG}circle[@r='{RADIUS}']")
    centres = [(float(disc.get("cx")), float(disc.get("cy"))) for disc in discs]
    assert min(math.dist(a, b) for a, b in combinations(centres, 2)) > 2 * RADIUS


@pytest.mark.parametrize("name", ["hub.separation", "hub.refutation"])
def test_the_picture_for_an_appendix_has_the_family(name):
    assert "T₂" in re.sub("<.*?>", "", explained(stored(name)).svg())


def test_alpha_may_be_anywhere_on_a_hub_familys_map():
    assert "α = 1" in re.sub("<.*?>", "", explained(stored("hub.separation"), alpha=1).svg())
    with pytest.raises(certify.InputError, match="no map"):
        explained(stored("small.refutation"), alpha=1)


def test_a_small_refutation_tables_the_true_values_at_every_node():
    data = stored("small.refutation")
    graph, text = data["graph"], explained(data).text().replace("−", "-")
    edges = re.findall("([0-9]+)–([0-9]+)", text)
    assert [list(map(int, edge)) for edge in edges] == graph["edges"]
    for key, label in (("expression", "Q"), ("target", "F")):
        shown = re.search(rf"\n  {label} +([-0-9 ]+)\n", text)[1].split()
        exact = plain.on_graph(data[key], *graph["features"], graph["edges"])
        assert list(map(Fraction, shown)) == exact


@pytest.mark.parametrize("name", ["hub.refutation", "small.refutation", "small.ball-refutation"])
def test_a_refutation_converts_as_it_is_stored(name):
    data, claim = stored(name), explained(stored(name)).to_sympy()
    stated = {key: data[key] for key in ("graph", "pair", "family") if key in data}
    assert json.loads(json.dumps(claim, default=str)) == stated


@pytest.mark.parametrize(
    "graph",
    [
        networkx.empty_graph(1),
        networkx.empty_graph(20),
        networkx.path_graph(2),
        networkx.cycle_graph(14),
        networkx.complete_graph(7),
        networkx.path_graph(36),
        networkx.balanced_tree(2, 4),
        networkx.star_graph(12),
        networkx.petersen_graph(),
        networkx.complete_bipartite_graph(4, 4),
        networkx.disjoint_union_all([networkx.complete_graph(4)] * 5),
    ],
    ids=str,
)
def test_drawn_nodes_are_inside_the_picture_and_apart(graph):
    drawing = Drawing(ListedGraph(len(graph), list(graph.edges), []), 0)
    assert sorted(drawing.places) == list(graph)
    for place in drawing.places.values():
        assert RADIUS < place.real < WIDTH - RADIUS
        assert RADIUS < place.imag < drawing.bottom - RADIUS
    assert all(abs(a - b) > 2 * RADIUS for a, b in combinations(drawing.places.values(), 2))


def test_a_family_of_many_classes_is_not_drawn_on_a_circle():
    html = explained(reading.gallery("friendship-paradox.separation")).html()
    picture = ElementTree.fromstring(re.search('<svg[^>]*"The family">.*?</svg>', html, re.S)[0])
    hub = picture.find(f".//{SVG}circle[@r='{RADIUS + 4}']")
    assert float(hub.get("cx")) == pytest.approx(WIDTH / 2, abs=RADIUS)


def test_of_a_large_graph_the_part_near_the_node_is_drawn():
    data = stored("small.refutation")
    path = {"nodes": 200, "edges": [[i, i + 1] for i in range(199)], "features": [[1] * 200]}
    data["graph"] = path | {"node": 100, "value": "0", "target": "4"}
    explanation = explained(data)
    labels = [text.text for text in ElementTree.fromstring(explanation.svg()).iter(f"{SVG}text")]
    assert {"83", "100", "117", "only 36 of its 200 nodes, near node 100"} <= set(labels)


def test_a_ball_refutation_shows_its_bounds_exactly_and_is_not_called_exact():
    data = reading.gallery("estar-tanh.ball-refutation")
    text = " ".join(explained(data).text().replace("−", "-").split())
    bounds = re.search(r"(\S+) ≤ Q ≤ (\S+)", text).groups()
    assert list(map(Fraction, bounds)) == [Fraction(data["graph"][end]) for end in ("low", "high")]
    assert "with the balls of the Arb library" in text


@pytest.mark.parametrize(
    ("x", "text"), [("-1/8", "−0.125"), ("101/100", "1.01"), ("1/3", "1/3"), ("-20", "−20")]
)
def test_a_decimal_is_exact_or_else_a_fraction(x, text):
    assert decimal(fmpq(x)) == text
