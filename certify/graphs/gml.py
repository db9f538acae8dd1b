"""GML, as networkx, igraph, yEd and Gephi write it.

networkx's reader takes 1e-05 for 1, and refuses Gephi's bare words and its keys with spaces.
"""

import html
import re
from contextlib import suppress
from typing import Any

from msgspec.structs import replace

from certify.graphs.raw import RawGraph, content, from_records
from certify.support.errors import InputError
from certify.support.files import StrPath, decode

_TOKEN = re.compile(r'"[^"]*"?|#[^\r\n]*|[\[\]]|[^\s\[\]"]+')
_KEY_WITH_SPACES = re.compile(
    r"(?m)^[ \t]*+(?!(?:id|label|source|target|directed) )"
    r'([^\W\d][\w()-]*+(?: [^\W\d][\w()-]*+)++)(?= (?:"[^"\r\n]*"|[-+.0-9][^\s\[\]]*)[ \t]*\r?$)'
)
"""Such as Gephi's `Modularity Class 1`. It is told from two entries by standing alone on a line."""
_DEEPEST = 100

Entries = dict[str, list[Any]]
"""The values of each key in a list. A key may be repeated."""


def read(path: StrPath) -> RawGraph:
    """Nodes are named by their labels if each has one of its own, and else by their ids."""
    graphs = _lists(_parsed(decode(content(path), str(path))), "graph")
    if len(graphs) != 1:
        raise InputError(f"not GML of one graph: it has {len(graphs)}")
    nodes, edges = _lists(graphs[0], "node"), _lists(graphs[0], "edge")
    records = {_take(node, "id"): _attributes(node) for node in nodes}
    if len(records) < len(nodes):
        raise InputError("two nodes have one id")
    ends = [_take(edge, end) for edge in edges for end in ("source", "target")]
    own = _attributes(graphs[0])
    if (directed := own.pop("directed", 0)) not in (0, 1):
        raise InputError(f"directed is 0 or 1, not {directed!r:.60}")
    # Gephi marks the arcs of a mixed graph one by one.
    arcs = [bool(edge.pop("directed", [directed])[0]) for edge in edges]
    graph = from_records(records, ends, arcs, own, on_edges=any(edges))
    labels = [str(label) for label in graph.attributes.get("label", ()) if label is not None]
    are_names = len(set(labels)) == len(nodes)
    return replace(graph, names=labels, naming=("label",)) if are_names else graph


def _parsed(text: str) -> Entries:
    text = _KEY_WITH_SPACES.sub(r'"\1"', text)
    stack: list[Entries] = [{}]
    key = None
    for match in _TOKEN.finditer(text):
        token = match[0]
        if token[0] == "#":
            continue
        if token == "]" and key is None and len(stack) > 1:
            stack.pop()
        elif key is None and (token[0].isalpha() or token[0] in '_"'):
            key = token.strip('"')
        elif key is None or token == "]" or token.count('"') == 1:
            line = text.count("\n", 0, match.start()) + 1
            raise InputError(f"not GML: line {line}: {token!r:.60} is out of place")
        else:
            value: Any = {} if token == "[" else _value(token)
            stack[-1].setdefault(key, []).append(value)
            key = None
            if token == "[":
                stack.append(value)
                if len(stack) > _DEEPEST:
                    raise InputError("not GML: its lists are nested too deep")
    if key is not None or len(stack) > 1:
        raise InputError("not GML: it ends within a list, or after a key")
    return stack[0]


def _value(token: str) -> int | float | str:
    if token[0] == '"':
        return re.sub(r"&#?\w{1,32};", lambda entity: html.unescape(entity[0]), token[1:-1])
    if "_" not in token:  # Python reads 1_2 as 12.
        for number in (int, float):
            with suppress(ValueError):
                return number(token)
    return token


def _lists(entries: Entries, key: str) -> list[Entries]:
    found = entries.pop(key, [])
    if not all(isinstance(each, dict) for each in found):
        raise InputError(f"not GML: {key} must be a list in brackets")
    return found


def _take(entries: Entries, key: str) -> str:
    values = entries.pop(key, [])
    if len(values) != 1 or isinstance(values[0], dict):
        raise InputError(f"not GML: {'a node' if key == 'id' else 'an edge'} needs one {key}")
    return str(values[0])


def _attributes(entries: Entries) -> dict[str, Any]:
    return {key: values[0] if len(values) == 1 else values for key, values in entries.items()}
