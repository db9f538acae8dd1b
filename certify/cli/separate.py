"""`certify separate`."""

from argparse import ArgumentParser, Namespace

from certify.cli.arguments import add_input, read_input
from certify.cli.claims import separation_lines, separation_record
from certify.cli.output import one_line, progress_bar, report
from certify.generate.separation.separate import separate
from certify.language.printing import as_read
from certify.support.errors import Status


def configure(parser: ArgumentParser) -> None:
    add_input(parser)
    parser.add_argument("-o", "--output", required=True, metavar="CERT", help="the file to write")


def run(args: Namespace) -> Status:
    query = read_input(args)
    with progress_bar() as progress:
        certificate = separate(query, progress=progress)
    certificate.write(args.output)
    record = {"file": args.output, "query": as_read(query), **separation_record(certificate.data)}
    lines = [f"wrote {one_line(args.output)}, not yet checked", f"query: {record['query']}"]
    report(args, record, "\n".join([*lines, *separation_lines(certificate.data)]))
    return Status.OK
