import errno
import os
import stat
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

from sixmascan.errors import OutputError, UsageError
from sixmascan.formats.writers.output import Outputs, check_outputs


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))


def files():
    return {path.name: path.read_text() for path in Path().iterdir() if path.is_file()}


def write(path, data=b"new"):
    with Outputs() as outputs:
        outputs.open(path).write(data)


def write_by_name(path, data=b"new"):
    with Outputs() as outputs:
        Path(outputs.temporary(path)).write_bytes(data)


both_ways = pytest.mark.parametrize("save", [write, write_by_name])


def test_outputs_appear_together_at_the_end():
    with Outputs() as outputs:
        with outputs.open("a") as file:
            file.write(np.frombuffer(b"1234", np.uint16))
            file.write(b"")
        Path(outputs.temporary("b")).write_text("5")
        assert not {"a", "b"} & files().keys()
    assert files() == {"a": "1234", "b": "5"}


@pytest.mark.parametrize("path", ["large", os.devnull])
def test_no_byte_is_lost_when_written_pages_leave_the_cache(path):
    blocks = np.random.default_rng(0).integers(256, size=(7, 3 << 20), dtype=np.uint8)
    with Outputs() as outputs:
        file = outputs.open(path)
        assert sum(map(file.write, blocks)) == blocks.size
    assert Path(path).read_bytes() == (blocks.tobytes() if path == "large" else b"")


@pytest.mark.parametrize("failure", [ValueError, SystemExit, KeyboardInterrupt])
def test_a_failure_leaves_older_files_and_nothing_else(failure):
    def run():
        with Outputs() as outputs:
            outputs.open("old").write(b"new")
            outputs.temporary("other")
            raise failure

    Path("old").write_text("old")
    with pytest.raises(failure):
        run()
    assert files() == {"old": "old"}


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")
def test_one_full_disk_keeps_the_other_outputs_absent():
    def run():
        with Outputs() as outputs:
            outputs.open("a").write(b"1")
            Path(outputs.temporary("/dev/full")).write_text("2")

    with pytest.raises(OutputError, match=r"^/dev/full: .*No space left.*free some space"):
        run()
    assert files() == {}


@both_ways
@pytest.mark.parametrize("exists", [True, False])
def test_a_link_stays_a_link(save, exists):
    os.symlink("target", "link")
    if exists:
        Path("target").write_text("older and longer")
    save("link")
    assert os.path.islink("link")
    assert files() == {"link": "new", "target": "new"}


@both_ways
def test_a_fifo_is_written_through(save):
    os.mkfifo("fifo")
    data = bytes(1 << 20)
    with ThreadPoolExecutor() as pool:
        received = pool.submit(Path("fifo").read_bytes)
        save("fifo", data)
    assert received.result() == data
    assert stat.S_ISFIFO(os.stat("fifo").st_mode)
    assert files() == {}


@both_ways
def test_a_descriptor_opened_for_appending_is_appended_to(save):
    Path("log").write_text("old ")
    with open("log", "ab") as log:
        os.symlink(f"/dev/fd/{log.fileno()}", "link")
        save("link")
    assert Path("log").read_text() == "old new"


@pytest.mark.parametrize("path", [None, "-", "/dev/stdout"])
def test_standard_output_has_several_names(capfd, path):
    write(path)
    assert (capfd.readouterr().out, files()) == ("new", {})


def test_a_non_blocking_pipe_gets_every_byte():
    reader, writer = os.pipe()
    os.set_blocking(writer, False)
    data = os.urandom(1 << 20)
    with open(reader, "rb") as pipe, ThreadPoolExecutor() as pool:
        received = pool.submit(pipe.read)
        with open(writer, "wb"):
            write(f"/dev/fd/{writer}", data)
        assert received.result() == data


def test_a_closed_pipe_is_no_output_error():
    reader, writer = os.pipe()
    os.close(reader)
    with open(writer, "wb"), pytest.raises(BrokenPipeError):
        write(f"/dev/fd/{writer}")


def test_a_new_file_follows_the_umask_and_a_replaced_one_keeps_its_mode():
    Path("private").touch(0o600)
    umask = os.umask(0o027)
    try:
        write("fresh")
        write("private")
    finally:
        os.umask(umask)
    assert [stat.S_IMODE(os.stat(name).st_mode) for name in ("fresh", "private")] == [0o640, 0o600]


def test_a_file_mounted_into_a_container_is_filled_in_place(monkeypatch):
    def busy(*_):
        raise OSError(errno.EBUSY, "Device or resource busy")

    Path("mounted").write_text("older and longer")
    monkeypatch.setattr(os, "replace", busy)
    write("mounted")
    assert files() == {"mounted": "new"}


def test_a_read_only_folder_takes_only_a_file_that_was_made_beforehand(monkeypatch):
    # Permissions do not bind root, who runs the tests in containers.
    monkeypatch.setattr(os, "access", lambda path, _mode: not os.path.isdir(path))
    Path("made").write_text("older and longer")
    inode = os.stat("made").st_ino
    check_outputs(["made"], [])
    write("made")
    assert (files(), os.stat("made").st_ino) == ({"made": "new"}, inode)
    with pytest.raises(OutputError, match="read-only"):
        check_outputs(["other"], [])


def test_the_longest_file_name_works():
    write("n" * 255)
    assert files() == {"n" * 255: "new"}


@pytest.mark.parametrize("output", ["genome", "./genome", "soft", "hard"])
def test_an_input_under_any_name_is_no_output(output):
    Path("genome").touch()
    os.symlink("genome", "soft")
    os.link("genome", "hard")
    with pytest.raises(UsageError, match="also an input"):
        check_outputs([output], [None, "genome"])


@pytest.mark.parametrize("outputs", [("a", "./a"), ("a", "link"), ("-", "-"), ("-", "/dev/stdout")])
def test_two_outputs_do_not_share_a_file(outputs):
    os.symlink("a", "link")
    with pytest.raises(UsageError, match="also another output"):
        check_outputs(outputs, [])


def test_two_inputs_do_not_share_standard_input():
    with pytest.raises(UsageError, match="only one input"):
        check_outputs([], ["-", "/dev/stdin"])


@pytest.mark.parametrize(
    ("output", "cause"),
    [
        ("absent/a", "does not exist"),
        (".", "names a folder"),
        ("absent/", "names a folder"),
        ("file/a", "Not a directory"),
        ("n" * 300, "too long"),
    ],
)
def test_an_output_with_no_place_is_refused(output, cause):
    Path("file").touch()
    with pytest.raises(OutputError, match=cause):
        check_outputs([output], [])


def test_harmless_outputs_pass_and_nothing_is_made():
    check_outputs([None, None, "/dev/null", "/dev/null", "-", "/dev/stderr", "a"], ["absent", "-"])
    assert files() == {}


def test_standard_output_is_known_under_any_name():
    os.symlink("/dev/fd/1", "link")
    program = "import sys; from sixmascan.formats.writers.output import is_standard_output as f\n"
    program += "print(*map(f, sys.argv[1:]))"
    names = "-", "/dev/stdout", "/dev/fd/1", "link", "printed", "other", "/dev/stderr"
    with open("printed", "w") as file:
        subprocess.run([sys.executable, "-c", program, *names], stdout=file, check=True)
    assert Path("printed").read_text().split() == ["True"] * 5 + ["False"] * 2
