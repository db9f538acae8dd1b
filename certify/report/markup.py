"""A document as HTML that needs no script: MathML, inline SVG, and steps that fold."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from importlib.resources import files

from certify.report.document import (
    Document,
    Figure,
    Have,
    Heading,
    Listing,
    Map,
    Row,
    Steps,
    Table,
    Tables,
    Text,
)
from certify.report.typeset import as_html

_DEEPEST = 10
"""A step that would be nested deeper starts a tree of its own."""
_UNFOLDED = 16
"""So few steps, or rows of a titled list, start unfolded."""


def resource(name: str) -> str:
    return files("certify.report").joinpath(name).read_text(encoding="utf-8")


def _listing(rows: Sequence[Row]) -> str:
    items = (
        f"<dt>{as_html(label)}</dt><dd>{as_html(text)}"
        + f' <span class="note">{as_html(note)}</span>' * bool(note)
        + "</dd>"
        for label, text, note in rows
    )
    equations = ' class="equations"' * rows[0].text.startswith("$=")
    return f"<dl{equations}>{''.join(items)}</dl>"


def _table(table: Table) -> str:
    head = "".join(f"<th>{as_html(text)}</th>" for text in table[0])
    rows = ("".join(f"<td>{as_html(text)}</td>" for text in row) for row in table[1:])
    return f'<table class="values"><tr>{head}</tr>{"".join(f"<tr>{r}</tr>" for r in rows)}</table>'


def _opening(have: Have, shown: set[int], unfolded: bool, anchors: bool) -> str:
    """A step, up to the place of the steps that it cites."""

    def cite(step: int, label: str) -> str:
        text = as_html(f"${label}$")
        return f'<a href="#step-{step}">{text}</a>' if anchors and step in shown else text

    cites = ", from " + ", ".join(cite(*each) for each in have.cites) if have.cites else ""
    locality = {True: "local", False: "vector not local", None: ""}[have.local]
    tags = [f"step {have.step}", have.aside, locality]
    anchor = f' id="step-{have.step}"' * anchors
    return (
        f'<details class="step"{anchor}{" open" * unfolded}><summary><b>have</b> '
        f"{as_html(f'${have.label} = {have.formula}$')} "
        f'<span class="note">{as_html(" · ".join(filter(None, tags)))}</span></summary>'
        f'<div class="reason"><p>{as_html(have.case[0].upper() + have.case[1:])}{cites}.</p>'
        f"{_listing(have.rows)}</div>"
    )


def _tree(steps: Steps, anchors: bool) -> Iterator[str]:
    """Each step once, under the citing step that is nearest to the root."""
    haves = {have.step: have for have in steps.haves}
    depths: dict[int, int] = {}
    parents: dict[int, int] = {}
    for step, have in reversed(haves.items()):
        depth = depths.setdefault(step, 0)
        for arg, _ in have.cites:
            if depth < min(_DEEPEST, depths.get(arg, _DEEPEST + 1) - 1):
                depths[arg], parents[arg] = depth + 1, step
    children: dict[int | None, list[int]] = defaultdict(list)
    for step in haves:
        children[parents.get(step)].append(step)
    shown = set(haves)
    stack: list[int | None] = list(children[None])
    yield '<div class="steps">'
    while stack:
        if (top := stack.pop()) is None:
            yield "</details>"
            continue
        unfolded = len(haves) <= _UNFOLDED or top == steps.haves[-1].step
        yield _opening(haves[top], shown, unfolded, anchors)
        stack += [None, *reversed(children[top])]
    yield "</div>"


def article(document: Document, cell_map: str, anchors: bool) -> str:
    """`cell_map` is the HTML that takes the map's place. Only a whole page may have `anchors`."""
    parts = [
        f'<article class="certify"><h1>{as_html(document.title)}'
        ' <span class="verified">verified</span></h1>'
    ]
    for block in document.blocks:
        match block:
            case Heading(text):
                parts.append(f"<h2>{as_html(text)}</h2>")
            case Text(text):
                parts.append(f"<p>{as_html(text)}</p>")
            case Listing(rows, ""):
                parts.append(_listing(rows))
            case Listing(rows, title):
                start = f"<details{' open' * (len(rows) <= _UNFOLDED)}>"
                parts.append(
                    f"{start}<summary>{as_html(title)}</summary>{_listing(rows)}</details>"
                )
            case Tables(tables):
                parts.append(f'<div class="pictures">{"".join(map(_table, tables))}</div>')
            case Figure(scenes, caption):
                pictures = "".join(scene.inline() for scene in scenes)
                caption = f"<figcaption>{as_html(caption)}</figcaption>"
                parts.append(f'<figure><div class="pictures">{pictures}</div>{caption}</figure>')
            case Map():
                parts.append(cell_map)
            case Steps():
                parts += _tree(block, anchors)
    parts.append(f"<p>Digest: <code>{document.digest}</code></p></article>")
    return "\n".join(parts)
