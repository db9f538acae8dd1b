"""Certificates with stated families, and separations on the wall, that no search has written."""

import json

import certify
from certify.kernel.core.family import ALPHA, ONE, U1, U2, N
from certify.language.to_json import statement
from tests import plain
from tests.samples import GALLERY


class Draft:
    """A family, class by class. Each join fixes the count back."""

    def __init__(self, scale):
        self.scale, self.classes, self.sizes, self.red = scale, {}, {}, set()

    def add(self, name, share, track=0, group=None, weight=1, red=False):
        self.sizes[name] = self.scale * share
        labels = [x["label"] for x in self.classes.values()]
        self.classes[name] = {
            "label": group or name,
            "name": name,
            "size": str(self.sizes[name]),
            "track": track,
            "group": [*labels, group or name].index(group or name),
            "weight": str(weight),
            "neighbours": {},
        }
        self.red |= {name} if red else set()

    def join(self, x, y, count):
        self.classes[x]["neighbours"][y] = str(ONE * count)
        self.classes[y]["neighbours"][x] = str(self.sizes[x] * count / self.sizes[y])

    def stated(self, total):
        classes = [{k: v for k, v in x.items() if k != "label"} for x in self.classes.values()]
        features = [[int(name in self.red) for name in self.classes]] if self.red else []
        return {"classes": classes, "features": features, "judged": "O", "total": total}


def weighted_tracks(children=2 * N * ALPHA, scale=2 * N):
    """A hub has two red neighbours in each track, and one blue. Its children are blue leaves."""
    f = Draft(scale)
    f.add("O", 1)
    f.add("T", children)
    f.join("O", "T", children)
    for i, u in (1, U1), (2, U2):
        red, blue = f"W{i}+", f"W{i}-"
        f.add(red, 2, i, f"W{i}", weight=2, red=True)
        f.add(blue, 1, i, f"W{i}")
        for x, y, count in [
            *(("O", red, 2), ("O", blue, 1), (red, blue, N * (1 - u) / 2)),
            *((red, red, N * (1 + u) / 2), (blue, blue, N * u)),
        ]:
            f.join(x, y, count)
    return f.stated(total=True)


def featureless():
    """U+ has 2N leaves, and U- has N neighbours of degree 2: closed walks agree, degrees do not."""
    f = Draft(4 * N)
    f.add("O", 1)
    f.add("T", 2 * N * ALPHA)
    f.join("O", "T", 2 * N * ALPHA)
    for i, u in (1, U1), (2, U2):
        for sign, share, weight in ("+", 2 * N, 2), ("-", N / 2, 1):
            for letter, size in ("W", 1), ("U", 1), ("L", 7 * N * N / 2):
                f.add(f"{letter}{i}{sign}", size, i, f"{letter}{i}")
            f.add(f"M{i}{sign}", share, i, f"M{i}", weight)
        for own, other, count in ("+", "-", 2 * N), ("-", "+", N):
            f.join("O", f"W{i}{own}", 1)
            f.join(f"W{i}{own}", f"U{i}{own}", N * (1 + u))
            f.join(f"W{i}{own}", f"U{i}{other}", N * (1 - u))
            f.join(f"W{i}{own}", f"L{i}{own}", 7 * N * N / 2)
            f.join(f"U{i}{own}", f"M{i}{own}", count)
    return f.stated(total=False)


def written(query):
    return json.loads(json.dumps(statement(certify.parse(query))))


def separation(query, wall, low, high, family=None, **values):
    head = {"format": "certify", "version": 3, "kind": "separation"}
    box = {"wall": wall, "low": low.split(), "high": high.split()}
    body = {"expression": written(query), **box, **values}
    return head | body | ({"family": family} if family else {})


def across(query, wall, low, high, family, value):
    return separation(query, wall, low, high, family, positive=value, negative=value)


def refutation(of, n, theta):
    """The constant 0 or 1, against a separation's query on its family."""
    target = plain.on_judged(of["expression"], theta.split(), n, of["family"])
    value = str(int(target <= 0))
    steps = [{"op": "one"}, {"op": "linear", "terms": [[value, 0]]}]
    return {key: of[key] for key in ("format", "version", "family")} | {
        "kind": "refutation",
        "expression": {"activations": [], "steps": steps},
        "target": of["expression"],
        "graph": {"n": str(n), "theta": theta.split(), "value": value, "target": str(target)},
        "pair": None,
    }


SURPLUS = "agg(relu(agg(2*P - 1))) - agg(1)"
ESTAR = (GALLERY / "estar.mpl").read_text().rstrip()
_BOX = "3/5 3/5 5/4", "7/10 7/10 7/5"
_PAPERS_BOX = "7/25 7/25 57/100", "3/10 3/10 59/100"
_PLANE = "u1 + u2 - alpha"

WEIGHTED = across(SURPLUS, _PLANE, *_BOX, weighted_tracks(), "2*N*u1 + 2*N*u2 - 2*N*alpha - 10")
TWO_HOPS = across(
    "agg(relu(agg(agg(2*P - 1)))) - agg(1)",
    "3*u1^2 - 2*u1 + 3*u2^2 - 2*u2 - 10*alpha + 2",
    "37/50 37/50 23/100",
    "19/25 19/25 6/25",
    weighted_tracks(2 * N * N * ALPHA),
    "3*N^2*u1^2 - 2*N^2*u1 + 3*N^2*u2^2 - 2*N^2*u2 - 10*N^2*alpha + 2*N^2 - 4*N + 2",
)
FRIENDSHIP = across(
    "agg(relu(agg(agg(1)) - 3*agg(1))) - agg(agg(1))",
    "u1 + u2 + 4*alpha^2 - 14",
    "3/10 3/10 9/5",
    "2/5 2/5 19/10",
    featureless(),
    "N^2*u1 + N^2*u2 + 4*N^2*alpha^2 - 14*N^2 + 4*N*alpha - 20*N - 2",
)
EQUAL = separation(ESTAR + " == 0", _PLANE, *_PAPERS_BOX, positive="0", solved="alpha", zero="1")
UNEQUAL = separation(
    SURPLUS + " != -10", _PLANE, *_BOX, weighted_tracks(), positive="1", solved="u1", zero="0"
)
GIN = {
    "format": "certify",
    "version": 3,
    "kind": "architecture",
    "margin": False,
    "steps": [
        {"op": "input", "args": [], "kind": "bounded"},
        {"op": "neighbours", "args": [0], "kind": "linear"},
        {"op": "rectifier", "args": [1], "kind": "piecewise"},
    ],
    "separation": {k: v for k, v in FRIENDSHIP.items() if k not in ("format", "version", "kind")},
}
WITNESS = refutation(WEIGHTED, 8, "1/4 1/2 1/2")

BASES = {
    "weighted-tracks": WEIGHTED,
    "two-hops": TWO_HOPS,
    "featureless": FRIENDSHIP,
    "on-the-wall": EQUAL,
    "off-the-wall": UNEQUAL,
    "stated-refutation": WITNESS,
    "local-architecture": GIN,
}
