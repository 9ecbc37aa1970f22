import errno
import os
import sys

import pytest

from engine import InputError
from mvlr_gui.files.writing import replacing

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX modes and links")


@pytest.fixture
def path(tmp_path):
    (tmp_path / "file").write_bytes(b"old")
    return tmp_path / "file"


def contents(folder):
    return {each.name: each.read_bytes() for each in folder.iterdir()}


def test_the_old_file_stands_until_the_new_one_is_whole(path):
    with replacing(path) as stream:
        stream.write(b"new")
        stream.flush()
        assert path.read_bytes() == b"old"
    assert contents(path.parent) == {"file": b"new"}


@pytest.mark.parametrize("step", ["fsync", "replace"])
def test_a_full_disk_is_named_and_changes_nothing(path, monkeypatch, step):
    def fail(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, step, fail)
    with pytest.raises(InputError, match=r"“file”.*No space left"), replacing(path) as stream:
        stream.write(b"new")
    assert contents(path.parent) == {"file": b"old"}


def test_what_cannot_be_replaced_is_named(path, monkeypatch):
    with pytest.raises(InputError, match="folder"), replacing(path.parent):
        pass
    with pytest.raises(InputError, match="No such file"), replacing(path.parent / "gone" / "file"):
        pass
    monkeypatch.setattr(os, "access", lambda *_: False)  # An administrator may write to anything.
    with pytest.raises(InputError, match="read-only"), replacing(path):
        pass
    assert contents(path.parent) == {"file": b"old"}


def test_a_file_that_is_held_for_a_moment_is_still_written(path, monkeypatch):
    refusals, replace = [PermissionError(errno.EACCES, "Access is denied")] * 2, os.replace

    def busy(*paths):
        if refusals:
            raise refusals.pop()
        replace(*paths)

    monkeypatch.setattr(sys, "platform", "win32")
    monkeypatch.setattr(os, "replace", busy)
    with replacing(path) as stream:
        stream.write(b"new")
    assert contents(path.parent) == {"file": b"new"}


def test_a_file_that_another_program_holds_is_named(path, monkeypatch):
    def deny(*_):
        raise PermissionError(errno.EACCES, "Access is denied")

    if sys.platform != "win32":
        monkeypatch.setattr(sys, "platform", "win32")
        monkeypatch.setattr(os, "replace", deny)
    with (
        path.open("rb"),
        pytest.raises(InputError, match=r"“file”.*open in another program"),
        replacing(path),
    ):
        pass
    assert contents(path.parent) == {"file": b"old"}


@posix_only
def test_a_link_stays_a_link_and_a_private_file_stays_private(path):
    path.chmod(0o600)
    link = path.with_name("link")
    link.symlink_to(path)
    with replacing(link) as stream:
        assert os.fstat(stream.fileno()).st_mode & 0o777 == 0o600
        stream.write(b"new")
    assert link.is_symlink() and path.read_bytes() == b"new"
    assert path.stat().st_mode & 0o777 == 0o600
