import os
import stat
import subprocess
import sys

import pytest

from dwellsim._base.errors import InputError
from dwellsim._base.files import read_text, replacing, write_file, writing


def test_a_failure_leaves_the_earlier_file_and_nothing_else(tmp_path):
    (path := tmp_path / "a.txt").write_text("earlier")
    with pytest.raises(KeyboardInterrupt), replacing(path, force=True) as staged:
        staged.write_text("half")
        raise KeyboardInterrupt
    assert [file.read_text() for file in tmp_path.iterdir()] == ["earlier"]


def test_a_replaced_file_keeps_its_mode_and_its_links(tmp_path):
    (private := tmp_path / "private.txt").touch(0o600)
    (link := tmp_path / "link.txt").symlink_to(private)
    write_file(link, "café")
    assert private.read_text("utf-8") == "café"
    assert (link.is_symlink(), stat.S_IMODE(private.stat().st_mode)) == (True, 0o600)


def test_a_folder_appears_whole(tmp_path):
    with replacing(out := tmp_path / "new" / "folder") as staged:
        write_file(staged / "a", b"a")
        assert not out.exists()
    assert [file.name for file in out.iterdir()] == ["a"]


def test_a_pipe_is_written_to_and_not_replaced(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    with os.fdopen(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        write_file(pipe, "through")
        assert reader.read() == b"through"


@pytest.mark.parametrize(("name", "cause"), [(".", "is a folder"), ("a/b", "cannot be written")])
def test_a_path_that_cannot_be_a_file_is_named(tmp_path, name, cause):
    (tmp_path / "a").touch()
    with pytest.raises(InputError, match=cause):
        write_file(tmp_path / name, "text")


def test_only_our_own_unchanged_output_is_replaced_without_force(tmp_path):
    (path := tmp_path / "index.html").write_text("by hand")
    with pytest.raises(InputError, match=r"already exists.*--force"):
        write_file(path, "first")
    write_file(path, "first", force=True)
    write_file(path, "second")
    path.write_text("edited")
    with pytest.raises(InputError, match="has changed since"):
        write_file(path, "third")
    assert path.read_text() == "edited"


def test_only_our_own_folder_is_replaced(tmp_path):
    for name in "ab":
        with replacing(tmp_path / "out") as staged:
            write_file(staged / name, name)
    assert [file.name for file in (tmp_path / "out").iterdir()] == ["b"]
    with pytest.raises(InputError, match="not empty"), replacing(tmp_path, force=True):
        pass


@pytest.mark.parametrize("name", ["ours.txt", "link", "hard", "folder/new.csv"])
def test_not_even_force_writes_over_or_into_what_was_read(tmp_path, name):
    write_file(source := tmp_path / "ours.txt", "input")
    (tmp_path / "link").symlink_to(source)
    (tmp_path / "hard").hardlink_to(source)
    (tmp_path / "folder").mkdir()
    with pytest.raises(InputError, match="input"), writing(reads=[tmp_path / "folder"], force=True):
        write_file(tmp_path / name, read_text(source, 1).upper())
    assert source.read_text() == "input"


def test_what_a_killed_run_left_is_removed_and_a_living_runs_is_not(tmp_path):
    script = (
        "import os, sys, pathlib, dwellsim._base.files as files\n"
        "with files.replacing(pathlib.Path(sys.argv[1])) as staged:\n"
        "    staged.write_text('half'); os._exit(9)"
    )
    subprocess.run([sys.executable, "-c", script, tmp_path / "a"], check=False)
    assert len(list(tmp_path.iterdir())) == 1
    with replacing(tmp_path / "a") as staged:
        staged.write_text("whole")
        write_file(tmp_path / "b", "meanwhile")
    assert sorted(file.name for file in tmp_path.iterdir()) == ["a", "b"]
