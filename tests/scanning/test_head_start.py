"""With a second thread, kernels compile during the imports. Each test needs a fresh process."""

import subprocess
import sys

import pytest

from helpers import TEST_DATA


def printed_by(program, *arguments):
    return subprocess.check_output([sys.executable, "-c", program, *arguments], text=True).split()


def test_compiling_begins_before_numpy_is_imported():
    program = """if True:
        import sys
        from sixmascan.cli import main
        from sixmascan.jit import compiler
        compiler.compile_aside = lambda: print("numpy" in sys.modules)
        main(sys.argv[1:])
    """
    arguments = "scan", TEST_DATA / "genome.fa", "-o", "/dev/null"
    assert printed_by(program, *arguments, "--threads", "2") == ["False"]
    assert printed_by(program, *arguments) == []


@pytest.mark.parametrize("format_", ["bed", "tsv"])
def test_it_asks_for_just_the_kernels_that_a_default_scan_needs(format_):
    program = """if True:
        import sys
        from sixmascan.cli import main
        from sixmascan.jit import compiler
        write_module = compiler.write_module
        def tell(kernels, machine):
            for name in kernels:
                print(name.rstrip("0123456789"), "sixmascan.scanning.scan" in sys.modules, sep=":")
            return write_module(kernels, machine)
        compiler.write_module = tell
        main(sys.argv[1:])
    """
    arguments = "scan", TEST_DATA / "genome.fa", "-o", "/dev/null", "--format", format_
    needed = [line.partition(":")[0] for line in printed_by(program, *arguments)]
    assert len(needed) > 5
    ahead = printed_by(program, *arguments, "--threads", "2")
    assert sorted(ahead) == sorted(f"{name}:False" for name in needed)


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_the_library_that_is_preloaded_is_llvmlite_s_own():
    program = """if True:
        import threading
        from sixmascan.jit.preload import preload_llvm

        def loaded():
            return {line.split()[-1] for line in open("/proc/self/maps") if "libllvmlite" in line}

        print(len(loaded()))
        preload_llvm()
        for thread in threading.enumerate()[1:]:
            thread.join()
        print(len(loaded()))
        import llvmlite.binding
        print(len(loaded()))
    """
    assert printed_by(program) == ["0", "1", "1"]
