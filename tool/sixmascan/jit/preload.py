"""Loading LLVM's large library in another thread, while Python imports the rest of llvmlite."""

import ctypes
import os
import tempfile  # noqa: F401 (llvmlite imports it, and its C modules would wait for the loader)
import threading

import llvmlite
from llvmlite.utils import get_library_name


def preload_llvm() -> None:
    path = os.path.join(os.path.dirname(llvmlite.__file__), "binding", get_library_name())
    # `ctypes.CDLL(path)` would keep the GIL.
    threading.Thread(target=ctypes.CDLL(None).dlopen, args=(os.fsencode(path), os.RTLD_NOW)).start()
