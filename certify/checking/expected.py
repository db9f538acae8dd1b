"""`--against`, `--kind` and `--target`: what the user asked a certificate to be about."""

from typing import TYPE_CHECKING

from certify.kernel.core.errors import Malformed, Rejected
from certify.kernel.verdict import KINDS as KINDS
from certify.kernel.verdict import Verified
from certify.support.errors import InputError

if TYPE_CHECKING:
    from certify.inputs import Source
    from certify.language.expression import Expression


class Expected:
    def __init__(self, against: "Source | None", kind: str | None, target: "Source | None") -> None:
        if kind not in (None, *KINDS):
            raise InputError(f"kind is one of {', '.join(KINDS)}")
        given = {"expression": against, "target": target}
        read = {key: _read(source) for key, source in given.items() if source is not None}
        if read.keys() == given.keys():
            read["expression"].provenance.require_same_features(read["target"].provenance)
        self.kind = kind
        self.digests = {key: digest_of(expression) for key, expression in read.items()}
        """Of the expressions that were given, by their keys in a certificate."""
        self.formulas = {key: _formula(expression) for key, expression in read.items()}
        self.needs_an_edge = any(expression.needs_an_edge for expression in read.values())
        """Whether one of them is a torch export, which says nothing of a graph without edges."""
        self.open_threshold = {key for key in read if read[key].provenance.open_threshold}
        """The keys of those that are models whose code does not fix a threshold."""
        self.unfolded = {key: digest_of(e, unfold=True) for key, e in read.items() if e.symbolic}
        """The digests of those that are symbolic, with each unit of a layer as a step."""

    def enforce(self, result: Verified, data: bytes) -> None:
        if self.kind not in (None, result.kind):
            raise _mismatch("kind", expected=self.kind, found=result.kind)
        proof, stated = result.proof, result.proof.subjects
        is_symbolic = result.kind == "symbolic-locality"
        for key, digest in (self.digests | (self.unfolded if is_symbolic else {})).items():
            found = stated[key].digest if key in stated else f"none, in this {result.kind}"
            if found != digest:
                formulas = self._formulas(key, result)
                raise _mismatch(key, **formulas, expected=digest, found=found)
        has_no_edge = (
            proof.kind in ("refutation", "separation", "architecture") and proof.has_no_edge
        )
        if self.needs_an_edge and has_no_edge:
            problem = "the certificate holds, but an export says nothing of a graph without edges"
            raise Rejected("other-expression", problem)
        if self.open_threshold and not self._holds_at_every_threshold(result, data):
            problem = (
                "the certificate holds if the model accepts above 0, but its code does not fix "
                "that; give --threshold, or threshold= to from_torch"
            )
            raise Rejected("other-expression", problem)

    def _formulas(self, key: str, result: Verified) -> dict[str, str]:
        """Two networks may print alike, so these go beside the digests and do not replace them."""
        from certify.checking.decoding import recover

        if key not in result.proof.subjects:
            return {}
        own = recover(result.proof.subjects[key], result.remarks if key == "expression" else {})
        return {"expected_formula": self.formulas[key], "found_formula": _formula(own)}

    def _holds_at_every_threshold(self, result: Verified, data: bytes) -> bool:
        if result.proof.kind != "refutation" or "target" in self.open_threshold:
            return result.kind.endswith("locality")  # That is a claim about values alone.
        from certify.checking.rival import defeats_every_threshold

        return defeats_every_threshold(result.proof, data)

    def covers_less(self, result: Verified) -> bool:
        """Whether the claim is about all graphs, and what was given only about those with edges."""
        return self.needs_an_edge and result.proof.kind == "equivalence"


def _mismatch(what: str, **details: object) -> Rejected:
    problem = f"the certificate holds, but its {what} is not the one that you asked for"
    return Rejected(f"other-{what}", problem, **details)


def _read(source: "Source") -> "Expression":
    from certify.inputs import with_unknowns  # A plain check does not pay for loading the language.

    return with_unknowns(source)


def _formula(expression: "Expression") -> str:
    from certify.language.printing import as_read

    return as_read(expression)


def digest_of(expression: "Expression", unfold: bool = False) -> str:
    from certify.kernel.core.expression import read_expression
    from certify.language.to_json import statement
    from certify.language.unfolding import without_layers

    expression = without_layers(expression) if unfold else expression
    try:
        return read_expression(statement(expression), inexact=True).digest
    except Malformed as error:
        raise InputError(str(error)) from None
