"""GraphML. It is read as a stream: a tree of a million edges would take over a gigabyte."""

from typing import BinaryIO
from xml.parsers import expat

from certify.graphs.edgelist import write_edges
from certify.graphs.raw import EDGE_ATTRIBUTES_IGNORED, Listing, RawGraph, content, numbered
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
        """The attribute of nodes that each key stands for."""
        self.defaults: dict[str, str] = {}
        self.nodes: dict[str, dict[str, str]] = {}
        """The data of each node, by key."""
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
                self.collect()
            case "graphml" | "graph", "key":  # Some exporters put their keys inside the graph.
                self.key = attributes["id"].strip()
                if attributes.get("for", "all").strip() in ("node", "all"):
                    self.key_names[self.key] = attributes.get("attr.name", self.key).strip()
            case "key", "default" if self.key in self.key_names:
                self.collect()
            case "graphml", "graph" if self.directed is None:
                self.directed = _choice(
                    {"edgedefault": "undirected"} | attributes, "edgedefault", _DIRECTED
                )
            case _, "graph" | "hyperedge":
                raise InputError("a second or nested graph, or a hyperedge: give one simple graph")
            case None, root if root != "graphml":
                raise InputError(f"not GraphML: its root element is {root!r:.80}")

    def collect(self) -> None:
        self.text = []
        self.parser.CharacterDataHandler = self.text.append

    def end(self, tag: str) -> None:
        name = self.open.pop()
        if self.text is not None and name in ("data", "default"):
            target = self.nodes[self.node] if name == "data" else self.defaults
            target[self.key] = "".join(self.text)
            self.text = self.parser.CharacterDataHandler = None

    def attributes(self) -> dict[str, list[str | None]]:
        """Several keys may share a name: networkx writes one for each type of value."""
        defaults = {self.key_names[key]: value for key, value in self.defaults.items()}
        table = {name: [defaults.get(name)] * len(self.nodes) for name in self.key_names.values()}
        for number, (node, data) in enumerate(self.nodes.items()):
            given = set()
            for key, value in data.items():
                name = self.key_names.get(key, key)
                if name in given:
                    raise InputError(f"node {node!r:.60} has two values of {name:.60}")
                given.add(name)
                if name not in table:  # Gephi does not declare all its keys.
                    table[name] = [None] * len(self.nodes)
                table[name][number] = value
        return table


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
    listing: Listing = "both ways" if arcs else "once"
    return RawGraph(names, pairs, listing, elements.attributes(), notes=elements.notes)
