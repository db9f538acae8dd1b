"""`certify lean`."""

from argparse import ArgumentParser, Namespace

from certify.cli.output import Result, Results, one_line
from certify.support.errors import NoClaim, Status
from certify.theorems.compiling import built_proofs, lean


def configure(parser: ArgumentParser) -> None:
    files = "a file from `explain -o Proof.lean`; with none, print the folder of the built proofs"
    parser.add_argument("files", nargs="*", metavar="FILE", help=files)
    parser.add_argument("--proofs", metavar="PATH", help="the proofs/ folder of certify's source")


def run(args: Namespace) -> Results:
    if not args.files:
        folder = str(built_proofs(args.proofs, args.progress))
        yield Result({"proofs": folder}, folder)
    yield from (_judge(file, args) for file in args.files)


def _judge(file: str, args: Namespace) -> Result:
    try:
        result = lean(file, proofs=args.proofs, progress=args.progress)
    except NoClaim as error:
        record = {"file": file, "compiles": None, "output": str(error), "theorems": ()}
        return Result(record, f"{one_line(file)}: undecided: {error}", Status.NO_CLAIM)
    verdict = "compiles, and proves on the standard axioms:" if result else "is refused"
    theorems = (f"  {one_line(name)}" for name in result.theorems)
    text = "\n".join([f"{one_line(file)}: {verdict}", *theorems, result.output]).rstrip()
    status = Status.OK if result else Status.REJECTED
    return Result({"file": file, **result._asdict()}, text, status)
