"""GraphML. It is read as a stream: a tree of a million edges would take over a gigabyte."""

from contextlib import suppress
from typing import BinaryIO
from xml.parsers import expat

from certify.graphs.edgelist import write_edges
from certify.graphs.raw import EDGE_ATTRIBUTES_IGNORED, RawGraph, columns, content, numbered
from certify.graphs.simple import Graph, feature_name
from certify.support.errors import InputError
from certify.support.files import StrPath

_HEAD = b"""\
<?xml version="1.0" encoding="UTF-8"?>
<graphml xmlns="http://graphml.graphdrawing.org/xmlns">
"""
_NAMESPACES = ("", "http://graphml.graphdrawing.org/xmlns")
_TRUTH = {"true": True, "false": False, "1": True, "0": False}
_DIRECTED = {"directed": True, "undirected": False}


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


def _choice(attributes: dict[str, str], name: str, meanings: dict[str, bool]) -> bool:
    """What an attribute with a few possible values means. XML allows spaces around them."""
    word = attributes[name].strip().lower()
    if word not in meanings:
        raise InputError(f"{name} is one of {', '.join(meanings)}, not {attributes[name]!r:.60}")
    return meanings[word]


class _Elements:
    def __init__(self) -> None:
        self.parser = expat.ParserCreate(namespace_separator=" ")
        self.parser.StartElementHandler, self.parser.EndElementHandler = self.start, self.end
        self.parser.EntityDeclHandler = self.entity
        self.open: list[str] = []
        self.key_names: dict[str, str] = {}
        """The attribute that each key stands for."""
        self.key_types: dict[str, str] = {}
        self.node_keys: set[str] = set()
        self.is_for_nodes = False
        self.defaults: dict[str, str] = {}
        self.nodes: dict[str, dict[str, str]] = {}
        """The data of each node, by key."""
        self.graph_data: dict[str, str] = {}
        self.target = self.defaults
        """Which of these gets the text that is being collected."""
        self.key = self.node = ""
        self.text: list[str] | None = None
        self.directed: bool | None = None
        self.edges: list[str] = []
        self.arcs: list[str] = []
        self.notes: tuple[str, ...] = ()

    def entity(self, *_: object) -> None:
        raise InputError("XML entity declarations are refused")

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        # Editors add elements of their own namespaces, which may share a name with GraphML's.
        space, _, name = tag.rpartition(" ")
        parent = self.open[-1] if self.open else None
        self.open.append(name if space in _NAMESPACES else tag)
        match parent, self.open[-1]:
            case "graph", "edge":
                is_arc = self.directed
                if "directed" in attributes:
                    is_arc = _choice(attributes, "directed", _TRUTH)
                ends = self.arcs if is_arc else self.edges
                ends += attributes["source"], attributes["target"]
            case "edge", "data":
                self.notes = (EDGE_ATTRIBUTES_IGNORED,)
            case "graph", "node":
                self.node = attributes["id"]
                if self.node in self.nodes:
                    raise InputError(f"node {self.node!r:.60} is declared twice")
                self.nodes[self.node] = {}
            case "node", "data":
                self.key = attributes["key"].strip()
                if self.key in self.nodes[self.node]:
                    raise InputError(f"node {self.node!r:.60} has two values of {self.key:.60}")
                self.collect(self.nodes[self.node])
            case "graph", "data":
                self.key = attributes["key"].strip()
                self.collect(self.graph_data)
            case "graphml" | "graph", "key":  # Some exporters put their keys inside the graph.
                self.key = attributes["id"].strip()
                self.is_for_nodes = attributes.get("for", "all").strip() in ("node", "all")
                if self.is_for_nodes or self.key not in self.node_keys:
                    self.key_names[self.key] = attributes.get("attr.name", self.key).strip()
                    self.key_types[self.key] = attributes.get("attr.type", "").strip().lower()
                if self.is_for_nodes:
                    self.node_keys.add(self.key)
            case "key", "default" if self.is_for_nodes:
                self.collect(self.defaults)
            case "graphml", "graph" if self.directed is None:
                self.directed = _choice(
                    {"edgedefault": "undirected"} | attributes, "edgedefault", _DIRECTED
                )
            case _, "graph" | "hyperedge":
                raise InputError("a second or nested graph, or a hyperedge: give one simple graph")
            case None, root if root != "graphml":
                raise InputError(f"not GraphML: its root element is {root!r:.80}")

    def collect(self, target: dict[str, str]) -> None:
        self.text, self.target = [], target
        self.parser.CharacterDataHandler = self.text.append

    def end(self, tag: str) -> None:
        name = self.open.pop()
        if self.text is not None and name in ("data", "default"):
            self.target[self.key] = "".join(self.text)
            self.text = self.parser.CharacterDataHandler = None

    def named(self, data: dict[str, str]) -> dict[str, object]:
        """Several keys may share a name: networkx writes one for each type of value."""
        values = {}
        for key, text in data.items():
            name = self.key_names.get(key, key)  # Gephi does not declare all its keys.
            if name in values and data is not self.defaults:
                raise InputError(f"a node or the graph has two values of {name:.60}")
            values[name] = _typed(text, self.key_types.get(key, ""))
        return values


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
    names, edges, arcs = list(elements.nodes), elements.edges, elements.arcs
    pairs = numbered(names, arcs + edges + edges[::-1] if arcs else edges)
    defaults = elements.named(elements.defaults)
    return RawGraph(
        names,
        pairs,
        "both ways" if arcs else "once",
        columns([defaults | elements.named(data) for data in elements.nodes.values()]),
        graph_attributes=columns([elements.named(elements.graph_data)]),
        notes=elements.notes,
    )
