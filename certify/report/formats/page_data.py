"""The data with which a page's scripts bring its map to life."""

from collections.abc import Sequence
from typing import Any

from flint import fmpq, fmpq_mpoly, fmpz

from certify.checking.claims import Vector
from certify.report.detail import FULL, Detail
from certify.report.document import CellExplorer, Document, Map
from certify.report.figures import cell_map, tiles
from certify.report.figures.panels import SQUARE, THETA
from certify.report.figures.scene import DARK, LETTERS
from certify.report.figures.svg import drawn
from certify.report.kinds.vectors import runs
from certify.report.notation import THETA as THETA_SYMBOL
from certify.report.notation import indexed, polynomial
from certify.report.typeset.mathml import as_html

_VECTOR_BYTES = 2_500_000
"""Past this, earlier steps' vectors are not held for every cell. The last step's always are."""


def of(document: Document, alpha: fmpq | None, detail: Detail) -> dict[str, Any]:
    """A document has at most one map."""
    for block in document.blocks:
        if isinstance(block, Map):
            return _overlays(block, alpha)
        if isinstance(block, CellExplorer):
            return _explorer(block, alpha, detail)
    return {}


def _slider(stops: Sequence[fmpq], start: fmpq) -> dict[str, Any]:
    return {"stops": list(map(str, stops)), "start": stops.index(start)}


def _overlays(block: Map, alpha: fmpq | None) -> dict[str, Any]:
    start = alpha or block.map.marked[0]
    stops = sorted({*block.map.window.stops(), *block.map.marked, start})
    overlays = [
        {panel: drawn(marks) for panel, marks in block.map.overlays(stop).items()} for stop in stops
    ]
    return _slider(stops, start) | {"overlays": overlays}


def _explorer(block: CellExplorer, alpha: fmpq | None, detail: Detail) -> dict[str, Any]:
    shown = block.map()
    start = alpha or shown.opening()
    nodes, root = shown.tree
    panels = {"square": SQUARE, "below": cell_map.BELOW, "beside": cell_map.BESIDE}
    return _slider(sorted({*THETA.stops(), start}), start) | {
        "box": [list(map(str, ends)) for ends in THETA.ranges],
        "panels": {name: panel._asdict() for name, panel in panels.items()},
        "drawing": {
            "finest": tiles.FINEST,
            "numbered": cell_map.NUMBERED,
            "letters": LETTERS,
            "dark": DARK,
            "inWall": cell_map.IN_A_WALL,
            "walls": [shown.wall_style(splits, DARK)._asdict() for splits in (False, True)],
            "colours": shown.colours,
            "shades": shown.shades,
        },
        "walls": _walls(shown, detail),
        "nodes": nodes,
        "root": root,
        "points": [cell.point and list(map(str, cell.point)) for cell in block.cells],
        "theta": as_html(THETA_SYMBOL),
        "classes": list(map(as_html, block.classes)),
        "last": len(block.vectors) - 1,
        **_vectors(block.vectors, len(block.cells), detail),
    }


def _integer_terms(p: fmpq_mpoly) -> list[list[Any]]:
    """A positive multiple of a cylindrical polynomial, as [power of u, power of α, integer]."""
    common = fmpz(1)
    for c in p.coeffs():
        common = common.lcm(c.q)
    return [[int(m[1] + m[2]), int(m[3]), str(c * common)] for m, c in p.terms()]


def _walls(shown: cell_map.CellMap, detail: Detail) -> list[dict[str, Any]]:
    members = zip(shown.members, shown.tracks, shown.curves, strict=True)
    return [
        {
            "track": track,
            "splits": k in shown.splitting,
            "terms": _integer_terms(p),
            "curves": [[[round(x, 5) for x in point] for point in line] for line in curves],
            "name": as_html(indexed("p", k)),
            "html": as_html(polynomial(p, detail)),
        }
        for k, (p, track, curves) in enumerate(members, 1)
    ]


def _vectors(vectors: Sequence[Vector | None], cells: int, detail: Detail) -> dict[str, Any]:
    """For each step and class, a partition's number and each label's units, as numbers of texts."""
    budget = float("inf") if detail == FULL else _VECTOR_BYTES
    texts: list[str] = []
    numbers: dict[str | int, int] = {}
    partitions: dict[tuple[int, ...], int] = {}
    steps: dict[int, list[Any]] = {}

    def text_number(p: fmpq_mpoly) -> int:
        nonlocal budget
        budget -= 3
        # A polynomial that is cut short may be far too long to spell.
        key = str(p) if len(p) <= detail.terms else id(p)
        if key not in numbers:
            numbers[key] = len(texts)
            texts.append(as_html(polynomial(p, detail)))
            budget -= len(texts[-1])
        return numbers[key]

    for step in reversed(range(len(vectors))[-detail.steps :]):
        if budget < 0:
            break
        if (vector := vectors[step]) is None:
            continue
        steps[step] = []
        for entry in vector:
            stretches = runs(entry.labels) if entry.labels else [(0, range(cells))]
            ends = tuple(x for label, run in stretches for x in (run.stop, label))
            if ends not in partitions:
                partitions[ends] = len(partitions)
                budget -= 4 * len(ends)
            cases = {label: list(map(text_number, case)) for label, case in entry.cases.items()}
            steps[step].append([partitions[ends], cases])
    return {"texts": texts, "partitions": list(partitions), "vectors": steps}
