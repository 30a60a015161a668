"""On several threads, a helper process compiles the kernels. Each test needs a fresh process."""

import platform
import subprocess
import sys

import pytest

from helpers import TEST_DATA, sixmascan

pytestmark = pytest.mark.skipif(
    (sys.platform, platform.machine()) != ("linux", "x86_64"), reason="no helper runs here"
)

SCAN = "scan", TEST_DATA / "genome.fa"


def helped(*options, before="pass", after="pass"):
    """A scan on two threads: its rows, and whether the process had to import LLVM itself."""
    program = f"""if True:
        import os, signal, sys
        from sixmascan.cli import main
        from sixmascan.jit import elf, helper
        {before}
        assert main(sys.argv[1:]) == 0
        {after}
        sys.exit(10 + ("llvmlite" in sys.modules))
    """
    command = [sys.executable, "-c", program, *SCAN, "--threads", "2", *options]
    run = subprocess.run(command, capture_output=True, check=False, timeout=60)
    assert run.returncode in (10, 11), run.stderr.decode()
    assert len(run.stderr.splitlines()) == 1
    return run.stdout, run.returncode == 11


def on_one_thread(*options):
    rows = sixmascan(*SCAN, *options).stdout
    assert rows.count(b"\n") > 10
    return rows


@pytest.mark.parametrize("model", ["plant", "i6ma-vote", "stackingcv-onehot+enac-svm"])
def test_the_helper_compiles_every_kernel_and_they_give_the_same_rows(cpu, model):
    options = "--model", model, "--all", "--format", "tsv"
    assert helped(*options) == (on_one_thread(*options), False)


def test_it_starts_before_numpy_and_is_given_every_kernel_before_the_scan_is_imported():
    spy = """
        def after(call, unless_loaded):
            return lambda *x: sys.exit(1) if unless_loaded in sys.modules else call(*x)
        os.fork = after(os.fork, "numpy")
        helper.Helper.send = after(helper.Helper.send, "sixmascan.scanning.scan")
    """
    assert helped(before=spy) == (on_one_thread(), False)


def test_one_thread_means_one_process():
    before = "os.fork = lambda: sys.exit(1)"
    assert helped("--threads", "1", before=before) == (on_one_thread(), True)


@pytest.mark.parametrize(
    "mishap",
    [
        "os.fork = lambda: os.close(-1)",
        "helper._serve = lambda *_: os.kill(os.getpid(), signal.SIGKILL)",
        "helper._serve = lambda line, cpu, _: line.send(cpu.name)",
        "elf._R_X86_64_64 = -1",
    ],
    ids=["no process", "killed at once", "ends halfway", "a file that cannot be loaded"],
)
def test_without_the_helper_the_scan_compiles_for_itself(mishap):
    assert helped(before=mishap) == (on_one_thread(), True)


@pytest.mark.parametrize("on_child", ["SIG_DFL", "SIG_IGN"])
def test_no_process_is_left(on_child):
    before = f"signal.signal(signal.SIGCHLD, signal.{on_child})"
    after = "import pytest; pytest.raises(ChildProcessError, os.wait)"
    assert helped(before=before, after=after) == (on_one_thread(), False)


def test_an_unknown_cpu_path_is_refused_once(monkeypatch):
    monkeypatch.setenv("SIXMASCAN_CPU", "abacus")
    run = sixmascan(*SCAN, "--threads", 2)
    assert (run.returncode, run.stdout) == (2, b"")
    assert [b"'abacus'" in line for line in run.stderr.splitlines()] == [True]


@pytest.mark.parametrize("number", range(3, 7))
def test_a_descriptor_that_is_not_open_is_not_taken_for_the_helper_s(number):
    for arguments in ((*SCAN, "-o", f"/dev/fd/{number}"), ("scan", f"/dev/fd/{number}")):
        run = sixmascan(*arguments, "--threads", 2, timeout=20)
        assert run.returncode == 1
        assert f"/dev/fd/{number}: ".encode() in run.stderr
