"""`python -m kernel CERT...`: the kernel alone, as `certify check --signs exact` runs it."""

import sys
import traceback

from .core.errors import KernelError
from .core.reader import FILE_BYTES
from .verdict import verify


def main(paths: list[str]) -> int:
    statuses = []
    for path in paths:
        try:
            with open(path, "rb") as file:
                data = file.read(FILE_BYTES + 1)
            status, lines = 0, ["verified", *verify(data).report()]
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
