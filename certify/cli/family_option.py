"""`--family`, which `graph` and `eval` share."""

from argparse import ArgumentParser, Namespace

from certify.families.family import Family
from certify.families.paper import PAPER


def add_family(parser: ArgumentParser) -> None:
    where = "take the family from this separation or refutation (default: the paper's)"
    parser.add_argument("--family", metavar="CERT", help=where)


def read_family(args: Namespace) -> Family:
    if args.family is None:
        return PAPER
    from certify.checking.read_off import family_of

    return family_of(args.family)
