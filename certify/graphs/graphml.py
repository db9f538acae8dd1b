"""GraphML. It is read as a stream: a tree of a million edges would take over a gigabyte."""

from typing import BinaryIO
from xml.parsers import expat

from certify.graphs.edgelist import write_edges
from certify.graphs.simple import Graph, feature_name, named_graph
from certify.support.errors import InputError
from certify.support.files import StrPath, read_bytes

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
        self.keys: set[str] = set()
        self.key = self.node = ""
        self.default: str | None = None
        self.text: list[str] | None = None
        self.features: dict[str, str | None] = {}
        self.directed: bool | None = None
        self.edges: list[str] = []
        self.arcs: list[str] = []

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
            case "graph", "node":
                self.node = attributes["id"]
                if self.node in self.features:
                    raise InputError(f"node {self.node!r:.60} is declared twice")
                self.features[self.node] = None
            case "node", "data" if attributes["key"].strip() in self.keys:
                if self.features[self.node] is not None:
                    raise InputError(f"node {self.node!r:.60} has two values of P")
                self.collect()
            case "graphml", "key":
                self.key = attributes["id"].strip()
                on_nodes = attributes.get("for", "all").strip() in ("node", "all")
                if on_nodes and attributes.get("attr.name", self.key).strip() == "P":
                    self.keys.add(self.key)
            case "key", "default" if self.key in self.keys:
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
            if name == "data":
                self.features[self.node] = "".join(self.text)
            else:
                self.default = "".join(self.text)
            self.text = self.parser.CharacterDataHandler = None


def read(path: StrPath) -> Graph:
    data, reader = read_bytes(path), _Elements()
    try:
        reader.parser.Parse(data, True)
    except (InputError, KeyError) as error:
        problem = error if isinstance(error, InputError) else f"the attribute {error} is missing"
        raise InputError(f"line {reader.parser.CurrentLineNumber}: {problem}") from None
    except (expat.ExpatError, LookupError, ValueError) as error:
        raise InputError(f"not XML: {error}") from None
    features = {node: reader.default if p is None else p for node, p in reader.features.items()}
    hint = " and is not declared as a node"
    if not reader.arcs:
        return named_graph(features, reader.edges, "once", hint)
    return named_graph(features, reader.arcs + reader.edges + reader.edges[::-1], "both ways", hint)
