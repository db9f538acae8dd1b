"""`check --smt2`: a certificate's sign claims as files for any SMT solver."""

import os
from hashlib import sha256
from pathlib import Path

from certify.checking.sign_claims import SignClaim
from certify.checking.smt import smt2
from certify.support.errors import InputError
from certify.support.files import atomic

MOST_FILES = 1_000


class ClaimFiles:
    """Writes one certificate's sign claims. The names hold its hash, so no two share one."""

    def __init__(self, folder: str, file: str | None, data: bytes) -> None:
        stem = "certificate" if file in (None, "-") else Path(str(file)).stem[:50]
        self.count = self.claims = 0
        self.prefix = os.path.join(folder, f"{stem}-{sha256(data).hexdigest()[:12]}")
        try:
            os.makedirs(folder, exist_ok=True)
        except OSError as error:
            raise InputError(f"cannot make the folder {folder}: {error.strerror}") from None

    def write(self, claims: list[SignClaim]) -> None:
        """One to a file, or as few to a file as keeps the number of files within its limit."""
        size = -(-len(claims) // MOST_FILES) or 1
        for start in range(0, len(claims), size):
            self._write(claims[start : start + size])
        self.claims = len(claims)

    def _write(self, claims: list[SignClaim]) -> None:
        self.count += 1
        question = smt2([claim.conditions for claim in claims], claims[0].family)
        what = "The sign claim holds" if len(claims) == 1 else "These sign claims all hold"
        path = Path(f"{self.prefix}-{self.count:05}.smt2")
        text = (
            f"; {what} exactly if this is unsatisfiable.\n"
            "(set-info :smt-lib-version 2.6)\n(set-logic QF_NRA)\n"
            f"{question}\n(check-sat)\n(exit)\n"
        ).encode()
        if not os.path.lexists(path):
            with atomic(path) as file:
                file.write(text)
        elif not (path.is_file() and os.access(path, os.R_OK) and path.read_bytes() == text):
            raise InputError(f"{path} exists and holds something else; choose another folder")
