"""A whole file: the statement for the reader, then the certificate for Lean's kernel."""

import json
from typing import Any

from certify import __version__
from certify.checking.view import Verified
from certify.generate.certificate import Certificate
from certify.report.lean.size import LIMIT, size_of
from certify.report.lean.statements import statement_of
from certify.support.errors import InputError

_FILE = """\
import Checker.Written

/-!
# A theorem from a certificate of the kind `{kind}`

Written by certify {version} from the certificate with the digest
{digest}.
Compile it with `certify lean FILE`, or with `lake env lean FILE` in certify's proofs/ folder.

To know what is proved, read down to `Claim`. Its terms are those of `Paper/Statements.lean` and
`Beyond/Statements.lean`. What follows it needs no trust, since Lean's kernel checks it.
-/

set_option autoImplicit false
set_option linter.unusedVariables false
set_option maxHeartbeats 0
set_option maxRecDepth 100000

noncomputable section

namespace {namespace}

open Paper Beyond
open scoped Classical

variable {{K : Type}} [ArchimedeanField K]

{definitions}

/-- {says} -/
abbrev Claim (K : Type) [ArchimedeanField K] : Prop :=
  {claim}

/-! ## The proof -/

noncomputable def certificate : Checker.Certificate := certificate% r#"{certificate}"#

theorem stated : Claim = certificate.claim {vectors} := by kernel_rfl

theorem accepted : certificate.accepted = true := by kernel_rfl

theorem claim (K : Type) [ArchimedeanField K] : Claim K := certificate.proves stated accepted K

#print axioms claim
"""


def lean_file(result: Verified) -> str:
    """The text of a file that proves what the certificate claims."""
    certificate = bytes(Certificate(_needed(json.loads(result.data))))
    size = size_of(result.claim, len(certificate))
    if size > LIMIT:
        raise InputError(
            f"this certificate is too large for Lean's kernel: it has {len(result.data):,} bytes "
            f"and size {size:,}, past the limit of {LIMIT:,}. `certify check --lean` verifies it "
            "with the compiled Lean checker"
        )
    statement = statement_of(result.claim)
    return _FILE.format(
        kind=result.kind,
        version=__version__,
        digest=result.digest,
        namespace=f"Certified.{result.kind.capitalize()}_{result.digest[:8]}",
        definitions="\n\n".join(statement.definitions),
        says=statement.says,
        claim="\n  ".join(statement.lines),
        certificate=certificate.decode(),
        vectors=str(statement.vectors).lower(),
    )


def _needed(document: dict[str, Any]) -> dict[str, Any]:
    """Without what the proof does not use. The kernel has read every string that is left."""
    document.pop("remarks", None)
    if document["kind"] == "locality":
        document["literal"] = False
        document["cells"] = [cell | {"point": None} for cell in document["cells"]]
    return document
