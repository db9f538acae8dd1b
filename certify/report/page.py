"""One HTML file that works offline: the article, and the data with which its map comes alive."""

import json
from base64 import b64encode
from functools import cache
from hashlib import sha256
from typing import Any

from flint import fmpq, fmpq_mpoly, fmpz

from certify.report import cellmap
from certify.report.cellmap import CellMap
from certify.report.document import Document
from certify.report.locality import LocalityReport
from certify.report.markup import article, resource
from certify.report.notation import CLASSES, FULL, Detail, indexed, polynomial
from certify.report.scene import DARK, element
from certify.report.trace import runs
from certify.report.typeset import as_html
from certify.report.view import Report

_VECTOR_BYTES = 2_500_000
"""Past this, earlier steps' vectors are not held for every cell. The last step's always are."""
_CAVEAT = '<p class="note">The picture is approximate. Signs and vectors are exact.</p>'


def _integer_terms(p: fmpq_mpoly) -> list[list[Any]]:
    """A positive multiple of a cylindrical polynomial, as [power of u, power of α, integer]."""
    common = fmpz(1)
    for c in p.coeffs():
        common = common.lcm(c.q)
    return [[int(m[1] + m[2]), int(m[3]), str(c * common)] for m, c in p.terms()]


def _walls(cell_map: CellMap, detail: Detail) -> list[dict[str, Any]]:
    members = zip(cell_map.members, cell_map.tracks, cell_map.curves, strict=True)
    return [
        {
            "track": track,
            "splits": k in cell_map.splitting,
            "terms": _integer_terms(p),
            "curves": [[[round(x, 5) for x in point] for point in line] for line in curves],
            "name": as_html(f"${indexed('p', k)}$"),
            "html": as_html(f"${polynomial(p, detail)}$"),
        }
        for k, (p, track, curves) in enumerate(members, 1)
    ]


def _vectors(report: LocalityReport, first: int, detail: Detail, budget: float) -> dict[str, Any]:
    """For each step and class, a partition's number and each label's units, as numbers of texts."""
    texts: dict[str, int] = {}
    partitions: dict[tuple[int, ...], int] = {}
    steps: dict[int, list[Any]] = {}
    typeset = cache(as_html)
    for step in range(len(report.proof.vectors) - 1, first - 1, -1):
        if budget < 0:
            break
        steps[step] = []
        for entry in report.proof.vectors[step]:
            ends = tuple(
                x for label, run in runs(report.trace.labels(entry)) for x in (run.stop, label)
            )
            budget -= 4 * len(ends) * (ends not in partitions)
            cases = {}
            for label, units in entry.values.items():
                shown = [typeset(f"${polynomial(p, detail)}$") for p in units]
                budget -= 3 * len(shown) + sum(
                    len(text) for text in set(shown) if text not in texts
                )
                cases[label] = [texts.setdefault(text, len(texts)) for text in shown]
            steps[step].append([partitions.setdefault(ends, len(partitions)), cases])
    return {"texts": list(texts), "partitions": list(partitions), "vectors": steps}


def _data(report: Report, alpha: fmpq, detail: Detail) -> dict[str, Any]:
    cell_map = report.map
    stops = sorted({*cellmap.STOPS, *cell_map.marked, alpha})
    sizes = ("LEFT", "TOP", "SIDE", "GAP", "WIDE", "DEEP", "NUMBERED")
    overlay = cell_map.overlay
    data: dict[str, Any] = {
        "layout": {name: getattr(cellmap, name) for name in sizes},
        "stops": list(map(str, stops)),
        "start": stops.index(alpha),
        "overlays": overlay and ["".join(map(element, overlay(stop))) for stop in stops],
        "walls": _walls(cell_map, detail),
    }
    if isinstance(report, LocalityReport) and cell_map.cells:
        last = len(report.proof.vectors) - 1
        budget = float("inf") if detail == FULL else _VECTOR_BYTES
        data |= _vectors(report, max(0, last + 1 - detail.steps), detail, budget)
        data |= {"nodes": cell_map.tree[0], "root": cell_map.tree[1], "last": last}
        data |= {"points": [cell.point for cell in report.cells], "shades": cell_map.cells.shades}
        data |= {"colours": cell_map.colours, "classes": [as_html(f"${x}$") for x in CLASSES]}
        data["styles"] = [cell_map.wall_style(splits, DARK)._asdict() for splits in (False, True)]
    return data


def _explorer(report: Report, alpha: fmpq) -> str:
    slider = (
        f'<label class="slider">{as_html("$α$")}<input type="range" id="alpha" aria-label="alpha">'
        '<output id="alpha-value"></output></label>'
    )
    picture = f'<div id="map">{report.map.scene(alpha).inline()}{slider}{_CAVEAT}</div>'
    if not isinstance(report, LocalityReport):
        return f'<div class="explorer">{picture}</div>'
    return f"""<div class="explorer with-cells">{picture}
<div class="beside"><div id="cell" aria-live="polite">
<p class="note">Click a cell, on the map or in the list, to see its signs and its vector.
Each open step of the proof then gives its own vector on that cell.</p></div>
<div class="pager"><b>All cells</b>, also those too thin to see
<label>go to <input type="number" id="go" min="0" max="{len(report.cells) - 1}"></label></div>
<div id="cells"></div></div></div>"""


def as_page(document: Document, report: Report, alpha: fmpq, detail: Detail) -> str:
    data = json.dumps(_data(report, alpha, detail), separators=(",", ":"), ensure_ascii=False)
    data = data.replace("</", "<\\/")  # So that nothing in it can end its element.
    script = resource("page.js")
    digest = b64encode(sha256(script.encode()).digest()).decode()
    policy = "default-src 'none'; img-src data:; style-src 'unsafe-inline'; "
    policy += f"script-src 'sha256-{digest}'"
    return f"""<!doctype html>
<html lang="en"><head><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="{policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,"><title>{document.title} · {document.digest[:12]}</title>
<style>{resource("article.css")}{resource("page.css")}</style></head>
<body>{article(document, _explorer(report, alpha), anchors=True)}
<script type="application/json" id="data">{data}</script>
<script>{script}</script></body></html>
"""
