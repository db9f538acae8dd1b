"""What the benchmark times. Each job is given as commands, and as Python.

A stands for the input, OUT for a new path, and ESTAR for the file of E⋆. Any other name of an input
stands in braces.
"""

from typing import Literal, NamedTuple

THETA = "3/10,3/10,11/20"


class Job(NamedTuple):
    name: str
    commands: list[str]
    python: str | None
    """An expression in the names of `certify`."""
    inputs: list[str]
    beside: Literal["previous", "baseline", "plain", "kernel"] | None = "previous"
    """What the ratio is to: the input above, baseline.py, a plain network, or `certify check`."""
    status: int = 0
    setup: str = ""
    """Python that is not timed."""


PROVE, CHECK = "prove A -o OUT", "check OUT"
SMALL = ["stairs-32", "tower-10", "dense-64x4"]
LARGE = ["stairs-100", "fan-16", "tower-20", "fan-32", "chain-100", "dense-256x6"]
SHAPES = [
    *("idmid-384x5", "idalt-256x6", "readout-256x3", "total-256x4", "linear-16x40", "gin-256x3"),
    *("dense-128x4+relu+bool", "res-128x4", "skips-64x50.pt2"),
]
FOR_LEAN = ["idmid-96x4", "idmid-512x3", "readout-256x3", "linear-16x60", "fan-32", "chain-100"]
NETWORKS = ["dense-80x6", "dense-256x6"]
CERTIFICATES = [f"{name}.locality" for name in NETWORKS]


def twice(name: str, command: str, python: str, *inputs: str, status: int = 0) -> Job:
    """At a usual size, and at about ten times that."""
    return Job(name, [command], python, list(inputs), status=status)


JOBS = [
    Job("prove, check", [PROVE, CHECK], "check(prove(A))", SMALL, "baseline"),
    Job(
        "prove, check exact",
        [PROVE, f"{CHECK} --signs exact"],
        "check(prove(A), signs='exact')",
        SMALL,
        "baseline",
    ),
    Job("prove, check, large", [PROVE, CHECK], "check(prove(A))", LARGE, None),
    Job("prove, check, shapes", [PROVE, CHECK], "check(prove(A))", SHAPES, "plain"),
    Job(
        "prove literal, check",
        [f"{PROVE} --literal", CHECK],
        "check(prove(A, literal=True))",
        ["dense-32x4", "dense-96x4"],
    ),
    Job(
        "prove all weights, check",
        [PROVE, CHECK],
        "check(prove(A))",
        ["unknowns-5", "unknowns-16"],
    ),
    twice("prove, no certificate", PROVE, "prove(A)", *(f"{n}+relu" for n in NETWORKS), status=3),
    twice(
        "check plain",
        "check A --plain",
        "check(A, plain=True)",
        *("dense-32x4.locality", "dense-96x4.locality"),
    ),
    Job("Lean checker", ["lean-checker A"], None, [f"{n}.locality" for n in FOR_LEAN], "kernel"),
    Job("refute, check", ["refute A -o OUT", CHECK], "check(refute(A))", NETWORKS),
    Job(
        "refute by balls, check",
        ["refute A -o OUT", CHECK],
        "check(refute(A))",
        [f"{name}+tanh" for name in NETWORKS],
    ),
    twice("separate", "separate A -o OUT", "separate(A)", "estar-8x3", "estar-26x3"),
    twice("compare, equal", "compare A ESTAR", "compare(A, ESTAR)", "rescaled-3", "rescaled-30"),
    twice("compare, different", "compare A ESTAR", "compare(A, ESTAR)", *NETWORKS),
    twice("decide, no ReLU needed", "decide A", "decide(A)", "clampable-3", "clampable-30"),
    twice("decide, the fragment", "decide A", "decide(A)", "kinks-3", "kinks-30"),
    twice("decide, one sign", "decide A", "decide(A)", "one_signed-3", "one_signed-30"),
    twice("decide, no features", "decide A", "decide(A)", "featureless-1", "featureless-10"),
    twice(
        "decide data",
        "decide --data A",
        "decide(data=A)",
        *("molecules-400", "molecules-4000"),
    ),
    twice("decide thin data", "decide --data A", "decide(data=A)", "paths-100000", "paths-1000000"),
    twice(
        "decide thin data, 2 layers",
        "decide --data A --layers 2",
        "decide(data=A, layers=2)",
        *("paths-100000", "paths-1000000"),
    ),
    twice("decide pair", "decide --pair A", "decide(pair=A)", "regular-200", "regular-2000"),
    twice("screen", "screen A", "screen(A)", *NETWORKS),
    twice(
        "screen architecture",
        "screen A --no-weights --inputs P -o OUT",
        "architecture(A, ['P'])",
        *("skips-64x5.pt2", "skips-64x50.pt2"),
    ),
    twice("at", f"at A --theta {THETA}", f"at(A, '{THETA}')", *CERTIFICATES),
    twice("explain", "explain A -o OUT.html", "explain(A, f'{OUT}.html')", *CERTIFICATES),
    twice(
        "explain cells",
        "explain A -o OUT.html",
        "explain(A, f'{OUT}.html')",
        *("stairs-32.locality", "stairs-100.locality"),
    ),
    twice("translate", "translate A -o OUT", "str(translate(A))", *NETWORKS),
    twice(
        "parse, eval",
        f"eval A --theta {THETA} --n 10",
        f"eval(A, '{THETA}', 10)",
        *("terms-10000", "terms-100000"),
    ),
    twice(
        "read an export, eval",
        f"eval A --inputs P --theta {THETA} --n 10",
        f"eval(A, '{THETA}', 10)",
        *("plain-80x6.pt2", "plain-256x6.pt2"),
    ),
    twice(
        "eval E⋆",
        "eval ESTAR --graph A",
        "eval(ESTAR, graph=A)",
        *("random-100000", "random-1000000"),
    ),
    twice(
        "eval dense-256x3",
        "eval {dense-256x3} --graph A",
        "eval({dense-256x3}, graph=A)",
        *("graph-10000", "graph-100000"),
    ),
    twice("read GML", "eval -e 1 --graph A", "eval('1', graph=A)", "blank-60000", "blank-600000"),
    twice(
        "graph",
        f"graph --theta {THETA} --n A -o OUT.npz",
        f"graph('{THETA}', A, f'{{OUT}}.npz')",
        *("320", "1000"),
    ),
    twice(
        "dataset, family",
        "dataset -o OUT --train A --small 0",
        "dataset(OUT, train=A, small=0)",
        *("60", "600"),
    ),
    twice(
        "dataset, small graphs",
        "dataset -o OUT --train 10 --small A",
        "dataset(OUT, train=10, small=A)",
        *("400", "4000"),
    ),
    twice("train", "train A -o OUT.json", "train(A)", "labelled-400", "labelled-4000"),
    Job(
        "polish",
        [],
        "polish(model, A, inputs=['P'])",
        ["labelled-400", "labelled-4000"],
        setup="model = train(A, restarts=1).module",
    ),
    Job("audit", ["audit"], "audit()", [""]),
]
