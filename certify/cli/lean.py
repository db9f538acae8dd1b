"""`certify lean`."""

from argparse import ArgumentParser, Namespace

from certify.cli.output import one_line, progress_bar, report
from certify.report.lean.compiling import built_proofs, lean
from certify.support.errors import Status, worst


def configure(parser: ArgumentParser) -> None:
    files = "a file from `explain -o Proof.lean`; with none, print the folder of the built proofs"
    parser.add_argument("files", nargs="*", metavar="FILE", help=files)
    parser.add_argument("--proofs", metavar="PATH", help="the proofs/ folder of certify's source")


def run(args: Namespace) -> Status:
    if not args.files:
        with progress_bar() as progress:
            folder = str(built_proofs(args.proofs, progress))
        report(args, {"proofs": folder}, folder)
    statuses = []
    for file in args.files:
        with progress_bar() as progress:
            compiled, output = lean(file, proofs=args.proofs, progress=progress)
        verdict = "compiles" if compiled else "does not compile"
        record = {"file": file, "compiles": compiled, "output": output}
        report(args, record, f"{one_line(file)}: {verdict}\n{output}".rstrip())
        statuses.append(Status.OK if compiled else Status.REJECTED)
    return worst(statuses)
