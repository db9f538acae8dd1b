"""A refutation in words: the graph, the pair of Section 7, and the values as N grows."""

from collections.abc import Iterator
from functools import cached_property

from flint import fmpq, fmpz

from certify.algebra.numbers import abridged
from certify.checking.expression import recover
from certify.evaluate.quotient import class_values
from certify.families.paper import PAPER, quotient_matrix
from certify.families.theta import Theta, admissible
from certify.kernel.claims import facts
from certify.kernel.refutation import Refutation, Witness
from certify.language.expression import Expression
from certify.report.cellmap import CellMap, witnesses
from certify.report.document import (
    Block,
    Figure,
    Heading,
    Listing,
    Map,
    Row,
    Tables,
    Text,
    definitions,
)
from certify.report.figures import Sample, growth, quotient_graph
from certify.report.formulas import Formulas
from certify.report.notation import FULL, SMALL, Detail, number, point
from certify.report.scene import BLUE, Style
from certify.report.trace import uses_total
from certify.report.view import View
from certify.support.errors import InputError

_BELOW, _ABOVE = 4, (2, 4, 10, 100)
"""How many N below the witness's are tabled, and which multiples of it."""
_FIGURE_2 = (
    "As in Figure 2 of the paper. Each class has $2N$ nodes, and shaded classes have $P = 1$. "
    "A loop or an edge gives the number of neighbours that a node has in that class."
)


def _verdict(x: fmpq) -> str:
    return "accepts" if x > 0 else "rejects"


def _rounded(x: fmpq | fmpz) -> str:
    """The number to six digits, if it is too long to take in."""
    _, long, digits = abridged(abs(fmpq(x))).partition("≈")
    return long and f"$≈{' −' * (x < 0)}${' ' * (x > 0)}{digits}"


def _remark(x: fmpq) -> str:
    return ", ".join(filter(None, (_rounded(x), _verdict(x))))


def _sizes(theta: Theta, n: fmpz) -> list[fmpz]:
    """Admissible N from the least, evenly on a logarithmic scale, then n and some multiples."""
    last = n // theta.period - 1
    below = {(last**k).root(_BELOW - 1) for k in range(_BELOW)} if last else set()
    return [*(k * theta.period for k in sorted(below)), n, *(k * n for k in _ABOVE)]


class RefutationReport:
    title = "Refutation"

    def __init__(self, proof: Refutation, expression: Expression) -> None:
        self.proof, self.expression, self.target = proof, expression, recover(proof.target)
        self.is_estar = facts(proof)["target_is_estar"]
        self._spoken = "$E⋆$" if self.is_estar else "the target"
        self.large = max(len(expression.steps), len(self.target.steps)) > SMALL.steps
        self.pair = {"θ⁻": proof.pair.minus, "θ⁺": proof.pair.plus} if proof.pair else {}

    @cached_property
    def map(self) -> CellMap:
        named = {"θ": self.proof.graph, **self.pair}
        points = {name: PAPER.theta(witness.theta) for name, witness in named.items()}
        key = (Style(BLUE, BLUE), "a witness; hollow at other $α$")
        return CellMap(None, witnesses(points), [key], [p.alpha for p in points.values()][::-1])

    def blocks(self, view: View) -> Iterator[Block]:
        detail = view.overview
        ours, theirs = Formulas(self.expression, detail), Formulas(self.target, detail, target=True)
        name = ours.label(ours.last)
        target = "E⋆" if self.is_estar else theirs.label(theirs.last)
        yield Heading("Claim")
        yield Text(
            f"The expression ${name}$ is not Boolean equivalent to ${target}$ (Definition 2.1)."
        )
        yield from definitions(ours, weights=True)
        if self.is_estar:
            yield Text("The target is the paper's $E⋆ = ◇ReLU(2◇P − ◇1 + 1) − ◇1 + 4$.")
        else:
            yield Text("The target is not $E⋆$ as the paper writes it, but:")
            yield from definitions(theirs, weights=True)
        graph = self.proof.graph
        total = uses_total(self.expression) or uses_total(self.target)
        lemma = "Lemma 5.1, whose proof extends to sums over all nodes" if total else "Lemma 5.1"
        yield Heading("Proof: a graph on which they differ")
        yield Text(
            f"At every node of class $O$ of this graph of Section 4, ${name}$ "
            f"{_verdict(fmpq(graph.value))} and ${target}$ {_verdict(fmpq(graph.target))}. "
            f"The values are exact, and computed on the five classes ({lemma})."
        )
        yield from self._graphs({"θ": graph}, name, target, detail)
        if self.pair:
            yield Heading("A pair as in Section 7")
            yield Text(
                f"Two graphs with the same $N$ and $α$. On class $O$, ${name}$ takes one value on "
                f"both, while ${target}$ rejects the first and accepts the second. So no threshold "
                f"on the value of ${name}$ would help."
            )
            yield from self._graphs(self.pair, name, target, detail)
        yield Map()
        yield Heading("The values as $N$ grows")
        yield Text(
            "The values on class $O$ at each witness point. Only the rows marked “witness” are "
            "part of the certificate; the others were evaluated, exactly, for this explanation."
        )
        for named in filter(None, ({"θ": graph}, self.pair)):
            yield from self._growth(named, name, target, detail)

    def _graphs(
        self, named: dict[str, Witness], name: str, target: str, detail: Detail
    ) -> Iterator[Block]:
        scenes = []
        for symbol, witness in named.items():
            n, theta = fmpz(witness.n), PAPER.theta(witness.theta)
            ours, theirs = fmpq(witness.value), fmpq(witness.target)
            d = quotient_matrix(fmpq(n), *theta)
            degrees = {"t": d[0][0], "r₁": d[1][1], "b₁": d[1][2], "r₂": d[3][3], "b₂": d[3][4]}
            listed = ", ".join(f"${k} = {number(x, detail)}$" for k, x in degrees.items())
            size = f"with $N = {number(n, detail)}$, so ${number(10 * n, detail)}$ nodes"
            rows = [
                Row("graph", f"${symbol} = {point(theta, detail)}$", size),
                Row("degrees", listed),
                Row("on $O$", f"${name} = {number(ours, detail)}$", _remark(ours)),
                Row("", f"${target} = {number(theirs, detail)}$", _remark(theirs)),
            ]
            yield Listing(rows)
            results = [f"the expression {_verdict(ours)}", f"{self._spoken} {_verdict(theirs)}"]
            scenes.append(quotient_graph(symbol, n, theta, [f"on $O$, {text}" for text in results]))
        yield Figure(scenes, _FIGURE_2)

    def _growth(
        self, named: dict[str, Witness], name: str, target: str, detail: Detail
    ) -> Iterator[Block]:
        tables, scenes = [], []
        for symbol, witness in named.items():
            samples, n = self._samples(witness), fmpz(witness.n)
            table = [["$N$", f"${name}$ at ${symbol}$", f"${target}$", "verdicts"]]
            for sample in samples:
                verdicts = "agree" if (sample.value > 0) == (sample.target > 0) else "differ"
                numbers = ((detail != FULL and _rounded(x)) or f"${number(x)}$" for x in sample)
                table.append([*numbers, verdicts + " (witness)" * (sample.n == n)])
            tables.append(table)
            scenes.append(growth(symbol, samples, n, self._spoken))
        yield Figure(scenes, "Above the line a query accepts. Both scales are logarithmic.")
        yield Tables(tables)

    def _samples(self, witness: Witness) -> list[Sample]:
        theta, n = PAPER.theta(witness.theta), fmpz(witness.n)
        samples = []
        for size in _sizes(theta, n):
            if size == n:
                samples.append(Sample(n, fmpq(witness.value), fmpq(witness.target)))
                continue
            try:
                value, target = (
                    class_values(e, PAPER, admissible(theta, size))[0]
                    for e in (self.expression, self.target)
                )
            except InputError:  # A value past the size limit costs its row, not the proof.
                continue
            samples.append(Sample(size, value, target))
        return samples
