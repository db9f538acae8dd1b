"""GML, through networkx."""

import re

from msgspec.structs import replace

from certify.graphs.objects import from_networkx
from certify.graphs.raw import RawGraph, content
from certify.support.errors import InputError
from certify.support.files import StrPath, decode

_OPENING = re.compile(r"^\s*graph\s*\[", re.MULTILINE)


def read(path: StrPath) -> RawGraph:
    """Nodes are named by their labels if each has one of its own, and else by their ids."""
    import networkx

    # networkx refuses a repeated edge unless the file owns up to it, which published ones do not.
    text = _OPENING.sub(r"\g<0> multigraph 1 ", decode(content(path), str(path)), count=1)
    try:
        graph = from_networkx(networkx.parse_gml(text, label=None))
    except (networkx.NetworkXError, AttributeError, LookupError, TypeError, ValueError) as error:
        raise InputError(f"not GML: {error!s:.200}") from None
    except RecursionError:
        raise InputError("not GML: its lists are nested too deep") from None
    labels = [str(label) for label in graph.attributes.get("label", ()) if label is not None]
    names = labels if len(set(labels)) == len(graph.names) else list(map(str, graph.names))
    if len(set(names)) < len(names):
        raise InputError("two nodes have one id, as a number and as text")
    return replace(graph, names=names)
