"""From IR to machine code. The only module that imports LLVM, which is slow to load."""

from functools import cache

import llvmlite.binding as llvm

from sixmascan.errors import ResourceError
from sixmascan.jit.cpu import CPUS, Cpu
from sixmascan.jit.kernel import Source


def host_architecture() -> str:
    return llvm.get_process_triple().partition("-")[0].replace("arm64", "aarch64")


@cache
def usable_cpus() -> tuple[str, ...]:
    architecture = host_architecture()
    # Every 64-bit Arm has NEON, and LLVM cannot list the features of some.
    has = llvm.get_host_cpu_features() if architecture == "x86_64" else {"neon": True}
    return tuple(
        cpu.name
        for cpu in CPUS.values()
        if cpu.architecture in ("", architecture) and all(map(has.get, cpu.features))
    )


@cache
def target_machine(cpu: Cpu, optimised: bool) -> llvm.TargetMachine:
    if cpu.architecture in ("", host_architecture()):
        llvm.initialize_native_target()
        llvm.initialize_native_asmprinter()
        triple = llvm.get_process_triple()
    else:
        llvm.initialize_all_targets()
        llvm.initialize_all_asmprinters()
        triple = f"{cpu.architecture}-unknown-linux-gnu"
    features = ",".join(f"+{feature}" for feature in cpu.features)
    target = llvm.Target.from_triple(triple)
    return target.create_target_machine(features=features, opt=int(optimised), jit=True)


def prepare(source: Source, cpu: Cpu) -> llvm.ModuleRef:
    module, tuning = llvm.parse_assembly(source.text), llvm.create_pipeline_tuning_options()
    # Kernels are written as they should run. All they need is their variables put in registers.
    passes = llvm.create_new_module_pass_manager()
    passes.add_sroa_pass()
    passes.run(module, llvm.create_pass_builder(target_machine(cpu, source.optimised), tuning))
    return module


def load(source: Source, cpu: Cpu) -> int:
    """Compile a kernel into this process's memory, and give its address."""
    engine = _engine(cpu, source.optimised)
    engine.add_module(prepare(source, cpu))
    return engine.get_function_address(source.name)


@cache
def _engine(cpu: Cpu, optimised: bool) -> llvm.ExecutionEngine:
    try:
        llvm.check_jit_execution()
    except OSError as error:
        raise ResourceError(
            "this system forbids a program to make machine code in memory, which is how sixmascan "
            "works; run it without that rule (systemd's MemoryDenyWriteExecute, or SELinux's "
            "deny_execmem)"
        ) from error
    return llvm.create_mcjit_compiler(llvm.parse_assembly(""), target_machine(cpu, optimised))
