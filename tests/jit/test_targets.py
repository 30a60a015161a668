"""Every kernel compiles for every CPU path, also those that this machine cannot run."""

import pytest

from sixmascan.engine import (
    answers,
    bits,
    cascades,
    links,
    network,
    rbf,
    sites,
    stages,
    trees,
)
from sixmascan.engine.leaves import TableForm
from sixmascan.formats.readers import fasta
from sixmascan.formats.writers import rows
from sixmascan.formats.writers.columns import FORMATS
from sixmascan.jit.backend import prepare, target_machine
from sixmascan.jit.cpu import CPUS
from sixmascan.jit.kernel import written

KERNELS = [
    (fasta._parse_text,),
    (sites._find_sites,),
    (bits._set_bits,),
    *((sites._cut_windows, many) for many in (False, True)),
    (stages._run_on_sites,),
    (stages._run_on_every_base,),
    *((cascades._apply_scale, many) for many in (False, True)),
    (answers._answer_tallies, 5),
    (answers._answer_thresholds,),
    (network._run_network, 2),
    *((links._add_output, link) for link in (links.sigmoid, links.above_zero)),
    (rbf._sum_rbf, 20),
    *((rows._write_rows, x.columns, 2, many) for x in FORMATS.values() for many in (False, True)),
]


def assembly(cpu):
    text = ""
    forms = {
        depth: TableForm(32, 0) if 2**depth <= cpu.word_table else TableForm(2**depth, 3)
        for depth in (4, 5, 6)
    }
    forests = [(trees._sum_complete, *x, False) for x in forms.items()] + [
        (trees._sum_ladders, forms[5], False)
    ]
    forests += [
        (trees._sum_complete, x, TableForm(max(2**x, cpu.smallest_table), 1), True) for x in forms
    ]
    for write, *settings in KERNELS + forests:
        source = written("kernel", cpu, write, settings)
        module = prepare(source, cpu)
        module.verify()
        text += target_machine(cpu, source.optimised).emit_assembly(module)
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
