"""The options that say how a torch model is fed and read."""

from argparse import ArgumentParser

from certify.screening.gates import split_at_commas


def add_usage(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--inputs",
        dest="columns",
        type=split_at_commas,
        metavar="COLUMNS",
        help="the columns of a .pt2 model's x, as functions of P: 'P, 1 - P, 1'",
    )
    parser.add_argument(
        "--part", type=int, metavar="K", help="the position of the result that decides, from 0"
    )
