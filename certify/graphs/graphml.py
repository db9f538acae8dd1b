"""GraphML. It is read as a stream: a tree of a million edges would take over a gigabyte."""

from contextlib import suppress
from functools import lru_cache
from typing import BinaryIO
from xml.parsers import expat

from certify.graphs.edgelist import write_edges
from certify.graphs.raw import RawGraph, content, from_records
from certify.graphs.simple import Graph, feature_name
from certify.support.errors import InputError
from certify.support.files import StrPath

_HEAD = b"""\
<?xml version="1.0" encoding="UTF-8"?>
<graphml xmlns="http://graphml.graphdrawing.org/xmlns">
"""
_NAMESPACE = "http://graphml.graphdrawing.org/xmlns "
_TRUTH = {"true": True, "false": False, "1": True, "0": False}
_DIRECTED = {"directed": True, "undirected": False}

Data = list[tuple[str, str]]
"""The keys that a node or the graph has, each with its text."""


def write(graph: Graph, file: BinaryIO) -> None:
    file.write(_HEAD)
    types = {**dict.fromkeys(map(feature_name, graph.features), "int"), "class": "string"}
    for name, kind in types.items():
        file.write(
            f'<key id="{name}" for="node" attr.name="{name}" attr.type="{kind}"/>\n'.encode()
        )
    file.write(b'<graph edgedefault="undirected">\n')
    for node, attributes in enumerate(graph.node_attributes()):
        data = "".join(f'<data key="{name}">{value}</data>' for name, value in attributes.items())
        file.write(f'<node id="{node}">{data}</node>\n'.encode())
    write_edges(graph, b'<edge source="%d" target="%d"/>\n', file)
    file.write(b"</graph>\n</graphml>\n")


def _choice(attributes: dict[str, str], name: str, meanings: dict[str, bool], usual: bool) -> bool:
    """What an attribute with a few possible values means. XML allows spaces around them."""
    if name not in attributes:
        return usual
    word = attributes[name].strip().lower()
    if word not in meanings:
        raise InputError(f"{name} is one of {', '.join(meanings)}, not {attributes[name]!r:.60}")
    return meanings[word]


class _Elements:
    def __init__(self) -> None:
        self.parser = expat.ParserCreate(namespace_separator=" ")
        self.parser.StartElementHandler, self.parser.EndElementHandler = self.start, self.end
        self.parser.EntityDeclHandler = self.entity
        self.open = [""]
        self.keys: dict[str, dict[str, str]] = {}
        self.nodes: dict[str, Data] = {}
        self.defaults: Data = []
        self.own: Data = []
        self.text: tuple[Data, str, list[str]] | None = None
        """Where the text that is being collected goes, its key, and its pieces."""
        self.ends: list[str] = []
        self.is_arc: list[bool] = []
        self.has_graph = self.directed = self.on_edges = False

    def entity(self, *_: object) -> None:
        raise InputError("XML entity declarations are refused")

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        # Editors add elements of their own namespaces, which may share a name with GraphML's.
        parent, name = self.open[-1], tag.removeprefix(_NAMESPACE)
        self.open.append(name)
        match parent, name:
            case "graph", "edge":
                self.is_arc.append(_choice(attributes, "directed", _TRUTH, self.directed))
                self.ends += attributes["source"], attributes["target"]
            case "edge", "data":
                self.on_edges = True
            case "graph", "node":
                self.node = attributes["id"]
                if self.node in self.nodes:
                    raise InputError(f"node {self.node!r:.60} is declared twice")
                self.nodes[self.node] = []
            case "node", "data":
                self.collect(self.nodes[self.node], attributes["key"].strip())
            case "graph", "data":
                self.collect(self.own, attributes["key"].strip())
            case "graphml" | "graph", "key":  # Some exporters put their keys inside the graph.
                self.key = {word: value.strip() for word, value in attributes.items()}
                if _is_for_nodes(self.key) or self.key["id"] not in self.keys:
                    self.keys[self.key["id"]] = self.key
            case "key", "default" if _is_for_nodes(self.key):
                self.collect(self.defaults, self.key["id"])
            case "graphml", "graph" if not self.has_graph:
                self.has_graph = True
                self.directed = _choice(attributes, "edgedefault", _DIRECTED, False)
            case _, "graph" | "hyperedge":
                raise InputError("a second or nested graph, or a hyperedge: give one simple graph")
            case "", root if root != "graphml":
                raise InputError(f"not GraphML: its root element is {root!r:.80}")

    def collect(self, data: Data, key: str) -> None:
        pieces: list[str] = []
        self.text, self.parser.CharacterDataHandler = (data, key, pieces), pieces.append

    def end(self, tag: str) -> None:
        if self.open.pop() in ("data", "default") and self.text:
            data, key, pieces = self.text
            data.append((key, "".join(pieces)))
            self.text = self.parser.CharacterDataHandler = None

    def named(self, data: Data, node: str | None = None) -> dict[str, object]:
        """Several keys may share a name: networkx writes one for each type of value."""
        values = {}
        for key, text in data:
            declared = self.keys.get(key, {})  # Gephi does not declare all its keys.
            name = declared.get("attr.name", key)
            if name in values and data is not self.defaults:
                owner = "the graph" if node is None else f"node {node!r:.60}"
                raise InputError(f"{owner} has two values of {key:.60}, which is {name:.60}")
            values[name] = _typed(text, declared.get("attr.type", "").lower())
        return values


def _is_for_nodes(key: dict[str, str]) -> bool:
    return key.get("for", "all") in ("node", "all")


@lru_cache(1024)
def _typed(text: str, kind: str) -> object:
    """The value under its key's `attr.type`. Text that does not fit the type stays text."""
    if kind in ("", "string"):
        return text
    for number in (int, float):
        with suppress(ValueError):
            return number(text)
    return _TRUTH.get(text.strip().lower(), text.strip() or None)


def read(path: StrPath) -> RawGraph:
    data, elements = content(path), _Elements()
    try:
        elements.parser.Parse(data, True)
    except (InputError, KeyError) as error:
        problem = error if isinstance(error, InputError) else f"the attribute {error} is missing"
        raise InputError(f"line {elements.parser.CurrentLineNumber}: {problem}") from None
    except (expat.ExpatError, LookupError, ValueError) as error:
        raise InputError(f"not XML: {error}") from None
    defaults, own = elements.named(elements.defaults), elements.named(elements.own)
    nodes = {node: defaults | elements.named(data, node) for node, data in elements.nodes.items()}
    return from_records(nodes, elements.ends, elements.is_arc, own, elements.on_edges)
