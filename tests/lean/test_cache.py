"""An installed package's proofs are built in a cache."""

import os

import pytest

from certify.support import lake
from certify.support.errors import InputError


@pytest.fixture
def shipped(tmp_path, monkeypatch):
    (folder := tmp_path / "site" / "certify" / "proofs").mkdir(parents=True)
    for name in ("lakefile.toml", "lean-toolchain", "lake-manifest.json", "A.lean"):
        (folder / name).write_text("one")
    monkeypatch.setattr(lake, "_PACKAGE", folder.parent)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    return folder


def test_the_copy_is_kept_until_the_sources_change(shipped, tmp_path):
    copy = lake.find_project()
    assert copy.is_relative_to(tmp_path / "cache") and (copy / "A.lean").read_text() == "one"
    (copy / "built").touch()
    assert (lake.find_project() / "built").exists()
    (shipped / "A.lean").write_text("two")
    assert (lake.find_project() / "A.lean").read_text() == "two"


def test_a_cache_that_cannot_be_written_is_named(shipped, tmp_path):
    (tmp_path / "cache").touch()
    with pytest.raises(InputError, match="XDG_CACHE_HOME"):
        lake.find_project()


@pytest.mark.skipif(os.name != "posix", reason="the stand-in for lake is a shell script")
def test_a_build_reports_its_progress(shipped, tmp_path, monkeypatch):
    (tmp_path / "lake").write_text("#!/bin/sh\necho '✔ [1/2] Built A'; echo '✔ [2/2] Built B'\n")
    (tmp_path / "lake").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    seen = []
    lake.build(lake.find_project(), "A", progress=lambda what, *counts: seen.append(counts))
    assert seen == [(1, 2), (2, 2)]
