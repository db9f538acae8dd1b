"""`certify lean`."""

from argparse import ArgumentParser, Namespace

from certify.cli.output import one_line, progress_bar, report
from certify.support.errors import Status, worst
from certify.support.lake import build, compile_file, find_project


def configure(parser: ArgumentParser) -> None:
    files = "a file from `explain -o Proof.lean`; with none, print the folder of the built proofs"
    parser.add_argument("files", nargs="*", metavar="FILE", help=files)
    parser.add_argument("--proofs", metavar="PATH", help="the proofs/ folder of certify's source")


def run(args: Namespace) -> Status:
    project = find_project(args.proofs, option="--proofs")
    with progress_bar() as progress:
        build(project, "Checker.Written", progress=progress)
    if not args.files:
        report(args, {"proofs": str(project)}, str(project))
    statuses = []
    for file in args.files:
        compiled, output = compile_file(project, file)
        verdict = "compiles" if compiled else "does not compile"
        record = {"file": file, "compiles": compiled, "output": output}
        report(args, record, f"{one_line(file)}: {verdict}\n{output}".rstrip())
        statuses.append(Status.OK if compiled else Status.REJECTED)
    return worst(statuses)
