"""`python -m kernel [--plain] CERT...`: the kernel alone, as in `certify check --signs exact`."""

import sys
import traceback

from .core.errors import KernelError
from .core.reader import FILE_BYTES
from .verdict import verify


def main(words: list[str]) -> int:
    statuses = []
    for path in (word for word in words if word != "--plain"):
        try:
            with open(path, "rb") as file:
                data = file.read(FILE_BYTES + 1)
            result = verify(data, "plain" if "--plain" in words else None)
            status, lines = 0, ["verified", *result.report(), f"digest: {result.digest}"]
        except KernelError as error:
            status, lines = error.status, [f"{error.verdict} {error}"]
        except OSError as error:
            status, lines = 2, [f"malformed: {error.strerror}"]
        except Exception:  # Python would exit with 1, which means "rejected".
            status, lines = 70, [traceback.format_exc()]
        text = f"{path!r}: " + "\n  ".join(lines) + "\n"
        sys.stdout.buffer.write(text.encode(errors="backslashreplace"))
        statuses.append(status)
    return max(statuses, key=(0, 3, 2, 1, 70).index, default=2)


if __name__ == "__main__":
    raise SystemExit(main(sys.argv[1:]))
