"""Time `refute` and `check` on one network with tanh, and on the same with hardtanh.

python benchmarks/smooth.py
"""

import tempfile
from pathlib import Path

from timing import certify, markdown, write_workload


def main() -> None:
    print(markdown(["network", "hardtanh s", "tanh s", "ratio"]), markdown(["---"] * 4), sep="\n")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        network, certificate = folder / "network.json", folder / "refutation.json"
        for workload in ("dense-128x4", "dense-400x4"):
            text = write_workload(workload, 1, folder).read_text()
            seconds = []
            for activation in ("hardtanh", "tanh"):
                network.write_text(text.replace('"trrelu"', f'"{activation}"'))
                runs = certify("refute", network, "-o", certificate), certify("check", certificate)
                seconds.append(sum(run.seconds for run in runs))
            print(markdown([workload, *(f"{x:.2f}" for x in (*seconds, seconds[1] / seconds[0]))]))


if __name__ == "__main__":
    main()
