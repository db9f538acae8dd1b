"""The option that says what the columns of a model's x are."""

from argparse import ArgumentParser

from certify.screening.gates import split_at_commas


def add_inputs(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--inputs",
        dest="columns",
        type=split_at_commas,
        metavar="COLUMNS",
        help="the columns of a .pt2 model's x, as functions of P: 'P, 1 - P, 1'",
    )
