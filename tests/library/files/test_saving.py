"""``--out`` leaves either the new file or the old one, and changes nothing else about it."""

import os
import stat
import subprocess
import sys

import pytest

from ddcrp.files.saving import save

resource = pytest.importorskip("resource")
OLD = b"old\n" * 100


@pytest.fixture
def out(tmp_path):
    (path := tmp_path / "out.csv").write_bytes(OLD)
    return path


@pytest.mark.parametrize("kind", ["plain", "symbolic link", "hard link", "new"])
def test_a_failed_write_leaves_the_folder_as_it_was(out, kind):
    path = out if kind == "plain" else out.with_name("other.csv")
    if kind.endswith("link"):
        (path.symlink_to if kind == "symbolic link" else path.hardlink_to)(out)
    before = sorted(out.parent.iterdir())
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    with pytest.raises(OSError, match="too large"):  # noqa: PT012
        resource.setrlimit(resource.RLIMIT_FSIZE, (200, limits[1]))
        try:
            save(path, b"new\n" * 1000)
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert out.read_bytes() == OLD
    assert sorted(out.parent.iterdir()) == before


@pytest.mark.parametrize("link", ["symlink_to", "hardlink_to"])
def test_links_and_permissions_outlast_a_write(out, link):
    out.chmod(0o640)
    getattr(other := out.with_name("other.csv"), link)(out)
    save(other, b"new\n")
    assert out.read_bytes() == b"new\n"
    assert other.samefile(out)
    assert stat.S_IMODE(out.stat().st_mode) == 0o640


def test_a_new_file_gets_the_usual_permissions(out):
    save(new := out.with_name("new.csv"), b"new\n")
    assert new.stat().st_mode == out.stat().st_mode


def test_a_pipe_is_written_to_and_not_replaced(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    with open(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        save(pipe, b"new\n")
        assert reader.read() == b"new\n"


def test_standard_output_is_appended_to(out):
    code = "import pathlib, ddcrp.files.saving as s; s.save(pathlib.Path('/dev/stdout'), b'new')"
    with out.open("ab") as log:
        subprocess.run([sys.executable, "-c", code], stdout=log, check=True)
    assert out.read_bytes() == OLD + b"new"
