"""Object files, loaded without LLVM, run as LLVM wrote them."""

import ctypes

import pytest

from sixmascan.jit import elf
from sixmascan.jit.backend import host_architecture, object_file
from sixmascan.jit.cpu import CPUS
from sixmascan.jit.kernel import Source

pytestmark = pytest.mark.skipif(host_architecture() != "x86_64", reason="loads x86-64 alone")


def load(text):
    return elf.load(object_file(Source(text, []), CPUS["portable"]))


def test_each_function_finds_its_own_constants():
    constants = {"first": 1.5, "second": -3.25, "third": 1024.0}
    add = "define double @%s(double %%x) nounwind { %%y = fadd double %%x, %s  ret double %%y }"
    addresses = load("\n".join(add % pair for pair in constants.items()))
    function = ctypes.CFUNCTYPE(ctypes.c_double, ctypes.c_double)
    assert {name: function(at)(10) - 10 for name, at in addresses.items()} == constants


@pytest.mark.parametrize("variable", ["external global i64", "global i64 0"])
def test_a_symbol_that_has_no_bytes_in_the_file_is_refused(variable):
    with pytest.raises(ValueError, match="outside the file"):
        load(f"@x = {variable}\ndefine ptr @address() nounwind {{ ret ptr @x }}")


def test_another_kind_of_relocation_is_refused():
    # Without `nounwind`, a function has a table for exceptions, with relative addresses.
    with pytest.raises(ValueError, match="of kind"):
        load("define void @nothing() { ret void }")
