"""`certify lean`."""

from argparse import ArgumentParser, Namespace

from certify.cli.output import one_line, progress_bar, report
from certify.support.errors import NoClaim, Status, worst
from certify.theorems.compiling import built_proofs, lean


def configure(parser: ArgumentParser) -> None:
    files = "a file from `explain -o Proof.lean`; with none, print the folder of the built proofs"
    parser.add_argument("files", nargs="*", metavar="FILE", help=files)
    parser.add_argument("--proofs", metavar="PATH", help="the proofs/ folder of certify's source")


def run(args: Namespace) -> Status:
    if not args.files:
        with progress_bar() as progress:
            folder = str(built_proofs(args.proofs, progress))
        report(args, {"proofs": folder}, folder)
    return worst([_judge(file, args) for file in args.files])


def _judge(file: str, args: Namespace) -> Status:
    try:
        with progress_bar() as progress:
            result = lean(file, proofs=args.proofs, progress=progress)
    except NoClaim as error:
        record = {"file": file, "compiles": None, "output": str(error), "theorems": ()}
        report(args, record, f"{one_line(file)}: undecided: {error}")
        return Status.NO_CLAIM
    verdict = "compiles, and proves on the standard axioms:" if result else "is refused"
    theorems = (f"  {one_line(name)}" for name in result.theorems)
    text = "\n".join([f"{one_line(file)}: {verdict}", *theorems, result.output]).rstrip()
    report(args, {"file": file, **result._asdict()}, text)
    return Status.OK if result else Status.REJECTED
