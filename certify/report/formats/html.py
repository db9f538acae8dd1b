"""A document as HTML: a page that works offline, or an article without scripts for a notebook.

The markup is in `templates`, which escape all that is not already `Markup`.
"""

import re
from base64 import b64encode
from collections import defaultdict
from collections.abc import Sequence
from hashlib import sha256
from importlib.resources import files
from math import lcm
from typing import Any

from flint import fmpq, fmpq_mpoly
from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from certify.checking.claims import Vector
from certify.families.paper import PAPER
from certify.report import notation
from certify.report.detail import FULL, Detail
from certify.report.document import Document, Have, Map
from certify.report.figures import cell_map
from certify.report.figures.maps import SQUARE, THETA
from certify.report.figures.scene import DARK, LETTERS, LIGHT
from certify.report.formats.markup import as_html, drawn, inline
from certify.report.kinds.induction import runs
from certify.report.math import relation
from certify.report.notation import indexed, polynomial

_VECTOR_BYTES = 2_500_000
"""Past this, earlier steps' vectors are not held for every cell. The last step's always are."""
_DEEPEST = 10
"""A step that would be nested deeper starts a tree of its own."""
_SCRIPTS = ("exact.js", "map.js", "cells.js", "steps.js")


_TEMPLATES = Environment(
    loader=PackageLoader(__package__),
    autoescape=True,
    optimized=False,  # It would take longer than it saves.
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_TEMPLATES.filters |= {"set": as_html, "svg": inline}
_TEMPLATES.globals |= {"relation": relation, "say": notation.say}
_TEMPLATES.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "ensure_ascii": False}


def _children(haves: Sequence[Have]) -> dict[int | None, list[Have]]:
    """Each step once, under the citing step that is nearest to the root; roots under None."""
    depths: dict[int, int] = {}
    parents: dict[int, int] = {}
    for have in reversed(haves):
        depth = depths.setdefault(have.step, 0)
        for argument, _ in have.cites:
            if depth < min(_DEEPEST, depths.get(argument, _DEEPEST + 1) - 1):
                depths[argument], parents[argument] = depth + 1, have.step
    children: dict[int | None, list[Have]] = defaultdict(list)
    for have in haves:
        children[parents.get(have.step)].append(have)
    return children


def _blocks(document: Document, alpha: fmpq | None, on_page: bool) -> list[Markup]:
    """Each class of block has a macro of its name. Only a whole page has controls."""
    values = {"alpha": alpha, "on_page": on_page, "children_of": _children}
    macros = _TEMPLATES.get_template("blocks.html").make_module(values)
    return [getattr(macros, type(block).__name__)(block) for block in document.blocks]


def as_page(document: Document, alpha: fmpq | None, detail: Detail) -> str:
    """`detail` is for what the page shows of a cell that the reader chooses."""
    folder = files(__package__) / "scripts"
    script = Markup("".join((folder / name).read_text(encoding="utf-8") for name in _SCRIPTS))
    return _TEMPLATES.get_template("page.html").render(
        document=document,
        blocks=_blocks(document, alpha, on_page=True),
        script=script,
        script_digest=b64encode(sha256(script.encode()).digest()).decode(),
        data=_script_data(document, alpha, detail),
    )


def as_notebook_html(document: Document, alpha: fmpq | None) -> str:
    """Without links or their targets, since a notebook may hold many proofs."""
    blocks = _blocks(document, alpha, on_page=False)
    article = _TEMPLATES.get_template("notebook.html").render(document=document, blocks=blocks)
    return re.sub(' (id|href)="[^"]*"', "", article)


def _script_data(document: Document, alpha: fmpq | None, detail: Detail) -> dict[str, Any]:
    """What a page's scripts need to bring its map to life. A document has at most one."""
    block = next((block for block in document.blocks if isinstance(block, Map)), None)
    if block is None:
        return {}
    shown = block.map()
    start = alpha or shown.opening
    stops = sorted({*shown.window.stops(), *shown.marked, start})
    slider = {"stops": list(map(str, stops)), "start": stops.index(start)}
    if isinstance(shown, cell_map.CellMap):
        return slider | _explorer(shown, block.vectors, detail)
    overlays = [
        {panel: drawn(marks) for panel, marks in shown.overlays(stop).items()} for stop in stops
    ]
    return slider | {"overlays": overlays}


def _explorer(
    shown: cell_map.CellMap, vectors: Sequence[Vector | None], detail: Detail
) -> dict[str, Any]:
    panels = {"square": SQUARE, "below": cell_map.BELOW, "beside": cell_map.BESIDE}
    return {
        "box": [list(map(str, ends)) for ends in THETA.ranges],
        "panels": {name: panel._asdict() for name, panel in panels.items()},
        "drawing": {
            "finest": cell_map.FINEST,
            "numbered": cell_map.NUMBERED,
            "letters": LETTERS,
            "dark": DARK,
            "light": LIGHT,
            "inWall": cell_map.IN_A_WALL,
            "walls": [shown.wall_style(splits, DARK)._asdict() for splits in (False, True)],
            "colours": shown.colours,
            "shades": shown.shades,
        },
        "walls": _walls(shown, detail),
        "nodes": shown.nodes,
        "root": shown.root,
        "points": [cell.point for cell in shown.cells],
        "theta": as_html(notation.THETA),
        "classes": [as_html(notation.class_symbol(name)) for name in PAPER.classes],
        "last": len(vectors) - 1,
        **_vectors(vectors, len(shown.cells), detail),
    }


def _integer_terms(p: fmpq_mpoly) -> list[list[Any]]:
    """A positive multiple of a cylindrical polynomial, as [power of u, power of α, integer]."""
    common = lcm(*(int(c.q) for c in p.coeffs()))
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
