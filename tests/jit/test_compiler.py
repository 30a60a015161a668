"""Running a kernel: its arguments, and the systems and processes in which it has to work."""

import re
import subprocess
import sys
import textwrap

import numpy as np
import pytest

from helpers import TEST_DATA
from sixmascan.errors import UsageError
from sixmascan.jit.arguments import Double, Doubles, Integer, ListOfInt32s
from sixmascan.jit.compiler import current_cpu, run
from sixmascan.jit.values import F64


def weigh(k, arrays, *, counts: ListOfInt32s, size: Integer, weight: Double, sums: Doubles):
    with k.loop(0, size) as i:
        for number in range(arrays):
            sums[i] += counts[number][i].to(F64) * weight
    return size * -2


def arguments():
    counts = [np.array([1, 2], np.int32), np.array([10, 20], np.uint32)]
    return {"sums": np.zeros(2), "weight": -0.5, "size": 2, "counts": counts}


def test_arguments_reach_a_kernel_by_name():
    given = arguments()
    assert run(weigh, 2, **given) == -4
    assert given["sums"].tolist() == [-5.5, -11]


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("sums", np.zeros(2, np.float32)),
        ("sums", np.zeros(2, np.int64)),
        ("sums", np.zeros(4)[::2]),
        ("sums", [0.0, 0.0]),
        ("counts", [np.zeros(2, np.int64)]),
        ("size", 2.0),
        ("weight", None),
        ("unheard_of", 1),
    ],
)
def test_a_wrong_argument_is_refused_by_name(name, value):
    with pytest.raises(TypeError, match=name):
        run(weigh, 2, **{**arguments(), name: value})


def test_a_path_that_cannot_run_here_is_refused(monkeypatch):
    monkeypatch.setenv("SIXMASCAN_CPU", "abacus")
    with pytest.raises(UsageError, match=r"'abacus'.*portable"):
        current_cpu()


def python(script, *given):
    command = [sys.executable, "-c", textwrap.dedent(script), *map(str, given)]
    return subprocess.run(command, capture_output=True, text=True, check=False, timeout=120)


@pytest.mark.skipif(sys.platform != "linux", reason="prctl is Linux's")
def test_a_ban_on_executable_memory_gives_one_line_and_no_file(small_model, tmp_path):
    script = """
        import ctypes, runpy, sys
        PR_SET_MDWE, REFUSE_EXEC_GAIN = 65, 1
        if ctypes.CDLL(None).prctl(PR_SET_MDWE, REFUSE_EXEC_GAIN, 0, 0, 0):
            sys.exit(77)
        runpy.run_module("sixmascan", run_name="__main__")
    """
    genome = TEST_DATA / "genome.fa"
    done = python(script, "scan", genome, "--model", small_model, "-o", tmp_path / "sites.bed")
    if done.returncode == 77:
        pytest.skip("this Linux has no PR_SET_MDWE")
    assert done.returncode == 1
    (line,) = done.stderr.splitlines()
    assert "forbids" in line
    assert not list(tmp_path.iterdir())


def test_a_child_scores_though_forked_while_a_thread_compiled_or_scored(small_model):
    script = """
        import os, signal, sys, threading, time
        from sixmascan import score_windows

        def score():
            return score_windows(["ACGT" * 10 + "A"], sys.argv[1])

        def keep_scoring():
            while True:
                score()

        threading.Thread(target=keep_scoring, daemon=True).start()
        for _ in range(8):
            if not (child := os.fork()):
                signal.alarm(30)
                os.write(1, b"%f " % score()[0])
                os._exit(0)
            time.sleep(0.03)
        for _ in range(8):
            os.wait()
        os.write(1, b"%f " % score()[0])
        os._exit(0)
    """
    done = python(script, small_model)
    scores = done.stdout.split()
    assert (len(scores), len(set(scores))) == (9, 1), done.stderr


def test_the_manuals_kernel_runs(cpu):
    page = (TEST_DATA.parent / "docs/engine.md").read_text()
    *_, example = re.findall(r"```python\n(.*?)```", page, re.DOTALL)
    names = {}
    exec(example, names)
    assert run(names["count_letter"], "T", text=names["bases"], size=7) == 2
