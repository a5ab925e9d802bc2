import errno
import os

import pytest

from nnstudio.errors import StudioError
from nnstudio.files import write_atomically


@pytest.fixture
def old(tmp_path):
    path = tmp_path / "network.json"
    path.write_bytes(b"old")
    return path


def test_a_full_disk_leaves_the_old_file_and_no_litter(old, monkeypatch):
    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(StudioError, match="No space left"):
        write_atomically(old, b"new")
    assert old.read_bytes() == b"old"
    assert list(old.parent.iterdir()) == [old]


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX modes and symlinks")
def test_saving_through_a_link_keeps_the_link_and_the_mode(old):
    old.chmod(0o640)
    link = old.with_name("link.json")
    link.symlink_to(old)
    write_atomically(link, b"new")
    assert link.is_symlink()
    assert (old.read_bytes(), old.stat().st_mode & 0o777) == (b"new", 0o640)


@pytest.mark.parametrize("name", [".", "/", "missing/network.json"])
def test_an_impossible_place_is_refused(tmp_path, name):
    with pytest.raises(StudioError, match="Could not save"):
        write_atomically(tmp_path / name, b"new")
