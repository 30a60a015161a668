"""Every kernel compiles for every CPU path, also those that this machine cannot run."""

import pytest

from sixmascan.engine import comparisons, curves, network, rbf, rows, sites_kernel, steps, trees
from sixmascan.engine.leaves import Tables
from sixmascan.errors import UsageError
from sixmascan.formats.readers import fasta_kernel
from sixmascan.formats.writers import rows_kernel
from sixmascan.formats.writers.columns import FORMATS
from sixmascan.jit.backend import prepare, target_machine
from sixmascan.jit.compiler import current_cpu
from sixmascan.jit.cpu import CPUS
from sixmascan.jit.kernel import Kernel, Source

KERNELS = [
    (fasta_kernel.parse_text,),
    (sites_kernel.find_sites,),
    (steps.run_stages,),
    (steps._drop_below,),
    (rows._answer_bases,),
    (comparisons._answer_tallies, 5),
    (comparisons._answer_thresholds,),
    (network._run_network, 2),
    (curves._add_output, curves.sigmoid),
    (curves._add_output, curves.above_zero),
    (rbf._sum_rbf, 20),
    *((rows_kernel.write_rows, format_.columns) for format_ in FORMATS.values()),
]


def assembly(cpu):
    machine, text = target_machine(cpu), ""
    forms = {
        depth: Tables(32, 0) if 2**depth <= cpu.word_table else Tables(2**depth, 3)
        for depth in (4, 5, 6)
    }
    forests = [(trees._sum_complete, *x) for x in forms.items()] + [(trees._sum_ladders, forms[5])]
    forests += [(trees._sum_complete, x, Tables(max(2**x, cpu.smallest_table), 1)) for x in forms]
    for write, *settings in KERNELS + forests:
        kernel = Kernel(cpu)
        write(kernel, *settings)
        module = prepare(Source(kernel.text("kernel"), [] if kernel.hot else ["kernel"]), cpu)
        module.verify()
        text += machine.emit_assembly(module)
    return text


@pytest.mark.parametrize(
    ("name", "used", "unused"),
    [
        ("avx512", ["vpermb", "vpternlog"], []),
        ("avx512bw", ["vpshufb", "zmm"], ["vpermb"]),
        ("avx2", ["vpshufb", "ymm"], ["zmm", "vpternlog", "kmov"]),
        ("neon", ["tbl", ".16b"], ["xmm"]),
        ("portable", [], ["ymm", "pshufb"]),
    ],
)
def test_each_path_uses_its_own_instructions_and_no_others(name, used, unused):
    text = assembly(CPUS[name])
    assert [word for word in used + unused if word in text] == used
    # A call to the C library would have to be found at run time, and may not be.
    assert "memset" not in text
    assert "memcpy" not in text


def test_a_path_that_cannot_run_here_is_refused(monkeypatch):
    monkeypatch.setenv("SIXMASCAN_CPU", "abacus")
    with pytest.raises(UsageError, match=r"'abacus'.*portable"):
        current_cpu()
