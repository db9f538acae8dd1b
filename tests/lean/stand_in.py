"""A shell script in the place of `lake`."""

import os

import pytest


def install_lake(folder, script, version="4.33.0"):
    if os.name != "posix":
        pytest.skip("the stand-in for lake is a shell script")
    answer = f'if [ "$1" = --version ]; then echo "Lake (Lean version {version})"; exit; fi'
    (folder / "lake").write_text(f"#!/bin/sh\n{answer}\n{script}\n", "utf-8")
    (folder / "lake").chmod(0o755)
