"""A document as HTML: a page that works offline, or an article without scripts for a notebook.

The markup is in `templates`, which escape all that is not already `Markup`.
"""

from base64 import b64encode
from collections import defaultdict
from collections.abc import Sequence
from hashlib import sha256
from importlib.resources import files
from typing import Any, assert_never

from flint import fmpq
from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from certify.report.detail import Detail
from certify.report.document import (
    Block,
    CellExplorer,
    Document,
    Figure,
    Have,
    Heading,
    Listing,
    Map,
    Paragraph,
    Steps,
    Table,
    Tables,
)
from certify.report.figures.svg import inline
from certify.report.formats import page_data
from certify.report.math import relation
from certify.report.notation import ALPHA
from certify.report.typeset.mathml import as_html
from certify.report.typeset.text import as_typeset

_DEEPEST = 10
"""A step that would be nested deeper starts a tree of its own."""
_NARROW_TABLE = 52
"""A table with longer rows is set as a list on a phone."""
_SCRIPTS = ("exact.js", "map.js", "cells.js", "steps.js")


def _is_wide(table: Table) -> bool:
    columns = zip(*table.rows, strict=True)
    return sum(2 + max(len(as_typeset(x)) for x in column) for column in columns) > _NARROW_TABLE


_TEMPLATES = Environment(
    loader=PackageLoader(__package__),
    autoescape=True,
    optimized=False,  # It would take longer than it saves.
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_TEMPLATES.filters |= {"set": as_html, "svg": inline}
_TEMPLATES.tests["wide"] = _is_wide
_TEMPLATES.globals |= {"relation": relation, "ALPHA": ALPHA}
_TEMPLATES.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "ensure_ascii": False}


def _macros(template: str) -> Any:
    return _TEMPLATES.get_template(template).module


def _source(folder: str, *names: str) -> Markup:
    """Our own style sheets or scripts."""
    paths = (files(__package__) / folder / name for name in names)
    return Markup("".join(path.read_text(encoding="utf-8") for path in paths))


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


def _block(block: Block, alpha: fmpq | None, on_page: bool) -> Any:
    """Only a whole page has controls, and names for its parts."""
    macros = _macros("blocks.html")
    match block:
        case Heading(text):
            return macros.heading(text)
        case Paragraph(text):
            return macros.paragraph(text)
        case Listing():
            return macros.listing(block)
        case Tables(tables):
            return macros.tables(tables)
        case Figure(scenes, caption):
            return macros.figure(scenes(), caption)
        case Steps(haves):
            shown = {have.step for have in haves}
            return macros.steps(_children(haves), shown, haves[-1].step, on_page)
        case CellExplorer():
            cell_map = block.map()
            level = alpha or cell_map.opening()
            if not on_page:
                return macros.figure([cell_map.scene(level)], block.caption)
            return macros.explorer(cell_map.panels(level), block.caption, len(block.cells))
        case Map(overlay_map, heading, caption):
            panels = overlay_map.panels(alpha or overlay_map.marked[0])
            return macros.map(panels, heading, caption, on_page)
        case _:
            assert_never(block)


def as_page(document: Document, alpha: fmpq | None, detail: Detail) -> str:
    """`detail` is for what the page shows of a cell that the reader chooses."""
    script = _source("scripts", *_SCRIPTS)
    return _TEMPLATES.get_template("page.html").render(
        document=document,
        blocks=[_block(block, alpha, on_page=True) for block in document.blocks],
        style=_source("templates", "article.css", "page.css"),
        script=script,
        script_digest=b64encode(sha256(script.encode()).digest()).decode(),
        data=page_data.of(document, alpha, detail),
    )


def as_notebook_html(document: Document, alpha: fmpq | None) -> str:
    blocks = [_block(block, alpha, on_page=False) for block in document.blocks]
    style = _source("templates", "article.css")
    return str(_macros("blocks.html").notebook(document, blocks, style))


def as_refusal(reason: str) -> str:
    return str(_macros("blocks.html").refusal(reason))
