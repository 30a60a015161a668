"""Compiling kernels to machine code in memory."""

import ctypes
import threading
from collections.abc import Callable, Hashable, Mapping
from functools import cache, cached_property, partial

import llvmlite.binding as llvm

from sixmascan.jit.cpu import Cpu, current_cpu, host_architecture
from sixmascan.jit.kernel import Arguments, Kernel

_FUNCTION = ctypes.CFUNCTYPE(None, ctypes.c_void_p, ctypes.c_void_p)


class Compiled:
    """Machine code, made by the time that it is first needed. Calling it releases the GIL."""

    def __init__(self, locate: Callable[[], int]) -> None:
        self._locate = locate

    @cached_property
    def address(self) -> int:
        return self._locate()

    def __call__(self, arguments: Arguments) -> None:
        _FUNCTION(self.address)(arguments.address, None)


def target_machine(cpu: Cpu) -> llvm.TargetMachine:
    if cpu.architecture in ("", host_architecture()):
        llvm.initialize_native_target()
        llvm.initialize_native_asmprinter()
        triple = llvm.get_process_triple()
    else:
        llvm.initialize_all_targets()
        llvm.initialize_all_asmprinters()
        triple = f"{cpu.architecture}-unknown-linux-gnu"
    features = ",".join(f"+{feature}" for feature in cpu.features)
    return llvm.Target.from_triple(triple).create_target_machine(features=features, opt=1, jit=True)


def write_module(kernels: Mapping[str, Kernel], machine: llvm.TargetMachine) -> llvm.ModuleRef:
    module = llvm.parse_assembly("".join(kernel.text(name) for name, kernel in kernels.items()))
    builder = llvm.create_pass_builder(machine, llvm.create_pipeline_tuning_options())
    # Kernels are written as they should run. All they need is their variables put in registers.
    passes = llvm.create_new_module_pass_manager()
    passes.add_sroa_pass()
    passes.run(module, builder)
    for function in (module.get_function(name) for name, x in kernels.items() if not x.hot):
        function.add_function_attribute("noinline")  # which LLVM requires beside the next
        function.add_function_attribute("optnone")
    return module


class _Compiler:
    def __init__(self, cpu: Cpu) -> None:
        self._cpu, self._machine = cpu, target_machine(cpu)
        self._engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), self._machine)
        self._compiled: dict[Hashable, Compiled] = {}
        self._waiting: dict[str, Kernel] = {}
        self.aside = False

    def compile(self, write: Callable[..., None], settings: tuple[Hashable, ...]) -> Compiled:
        if (write, settings) not in self._compiled:
            kernel, name = Kernel(self._cpu), f"{write.__name__}{len(self._compiled)}"
            write(kernel, *settings)
            self._waiting[name] = kernel
            self._compiled[write, settings] = Compiled(partial(self._locate, name))
            if self.aside:
                self.start()
        return self._compiled[write, settings]

    def start(self) -> None:
        # The thread makes a single call, since after each it would wait 5 ms for the GIL. Until
        # that returns, llvmlite's own lock holds back every other.
        self._hand_over()
        threading.Thread(target=self._engine.finalize_object).start()

    def _hand_over(self) -> None:
        # As one module, since LLVM takes a millisecond or two to start on each.
        if self._waiting:
            self._engine.add_module(write_module(self._waiting, self._machine))
            self._waiting.clear()

    def _locate(self, name: str) -> int:
        with _compiling:
            self._hand_over()
            return self._engine.get_function_address(name)


_compiler = cache(_Compiler)
_compiling = threading.Lock()


def compiled(write: Callable[..., None], *settings: Hashable) -> Compiled:
    """The machine code of `write(kernel, *settings)`, compiled once in a process."""
    with _compiling:
        return _compiler(current_cpu()).compile(write, settings)


def compile_aside() -> None:
    """Compile the kernels asked for so far in another thread, and each later one likewise."""
    with _compiling:
        compiler = _compiler(current_cpu())
        compiler.aside = True
        compiler.start()
