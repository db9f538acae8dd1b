"""`certify separate`."""

from argparse import ArgumentParser, Namespace

from certify.cli.arguments import add_input, read_input
from certify.cli.claims import separation_lines, separation_record
from certify.cli.output import one_line, progress_bar, report
from certify.generate.separation.separate import separate
from certify.support.errors import Status


def configure(parser: ArgumentParser) -> None:
    add_input(parser)
    parser.add_argument("-o", "--output", required=True, metavar="CERT", help="the file to write")


def run(args: Namespace) -> Status:
    with progress_bar() as progress:
        certificate = separate(read_input(args), progress=progress)
    certificate.write(args.output)
    lines = [f"wrote {one_line(args.output)}, not yet checked", *separation_lines(certificate.data)]
    report(args, {"file": args.output, **separation_record(certificate.data)}, "\n".join(lines))
    return Status.OK
