"""The options that say how to read a user's graphs, for `eval`, `decide` and `train`."""

from argparse import ArgumentParser, Namespace
from typing import Any

from certify.support.errors import InputError

_AS_GIVEN = ("simplify", "ends", "features", "labels", "unlabelled", "split")


def add_graph_options(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--feature",
        action="append",
        default=[],
        metavar="P=SOURCE",
        help="where the graph has a feature: P=ATTRIBUTE, P=@LABEL_FILE or P=@FILE:COLUMN, each"
        " with =VALUE after it unless the values are 0 and 1; may be repeated for P2, P3, ...",
    )
    changes = "drop loops and repeated edges, make one-way edges undirected, and say how many"
    parser.add_argument("--simplify", action="store_true", help=changes)
    header = "whether the first row of an edge list or CSV file is a header, if that is in doubt"
    parser.add_argument("--header", choices=("yes", "no"), help=header)
    ends = "its columns with the ends of an edge, by heading or by number from 1"
    parser.add_argument("--ends", metavar="A,B", help=ends)


def add_label_options(parser: ArgumentParser) -> None:
    add_graph_options(parser)
    features = "in place of --feature, the attributes of nodes that a network reads, with commas"
    parser.add_argument("--features", type=_names, metavar="NAMES", help=features)
    labels = (
        "what to predict: ATTRIBUTE or @FILE:COLUMN, with =VALUE for that value against the rest"
        " (default: graph_labels, y, label or node_labels)"
    )
    parser.add_argument("--labels", metavar="NAME", help=labels)
    unlabelled = "leave out what has this label or no label; `none` leaves out only the latter"
    parser.add_argument("--unlabelled", metavar="VALUE", help=unlabelled)
    split = "the column to use, from 0, of masks that hold several splits"
    parser.add_argument("--split", type=int, metavar="K", help=split)


def _names(text: str) -> list[str]:
    return [name.strip() for name in text.split(",") if name.strip()]


def graph_options(args: Namespace) -> dict[str, Any]:
    """Those that the command has, as the keywords of the function of the same name."""
    features = {}
    for word in args.feature:
        name, equals, source = word.partition("=")
        if not equals or name in features:
            raise InputError(f"give each feature once, as in --feature P={word:.60}")
        features[name] = source
    options = {name: getattr(args, name) for name in _AS_GIVEN if name in args}
    if features and options.get("features") is not None:
        raise InputError("give the features with --feature or with --features, not with both")
    options["header"] = None if args.header is None else args.header == "yes"
    return options | ({"features": features} if features else {})
