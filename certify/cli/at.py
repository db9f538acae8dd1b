"""`certify at`."""

from argparse import ArgumentParser, Namespace

from flint import fmpq_poly

from certify.algebra.numbers import exact
from certify.algebra.polynomials import polynomial_text
from certify.checking.read_off import Wall, at
from certify.cli.output import Result, Results
from certify.support.errors import Status


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("certificate", metavar="CERT")
    point = "u1,u2,alpha, such as 2/7,3/10,3/5; may be repeated"
    parser.add_argument("--theta", action="append", required=True, metavar="θ", help=point)


def run(args: Namespace) -> Results:
    for result in at(args.certificate, *args.theta, progress=args.progress):
        if isinstance(result, Wall):
            text = f"θ = {result.theta} is on the wall {result.polynomial} = 0: no claim"
            yield Result({"theta": result.theta, "wall": result.polynomial}, text, Status.NO_CLAIM)
            continue
        first = result.first_admissible
        lines = [
            f"θ = {result.theta} is in cell {result.cell}. For every admissible N ≥ N0 = "
            f"{result.threshold} (the multiples of {result.period} from {first} on):",
        ]
        for name, row in result.coefficients.items():
            lines.append(f"  {name:4} {polynomial_text(fmpq_poly(list(map(exact, row))))}")
        as_text = {"threshold": str(result.threshold), "first_admissible": str(first)}
        yield Result(result._asdict() | as_text, "\n".join(lines))
