"""Where a scan's time goes, and how near the tree kernel is to the CPU's limit."""

import cProfile
import pstats
from collections.abc import Iterator
from contextlib import redirect_stderr
from dataclasses import replace
from io import StringIO

import numpy as np
from numpy.typing import NDArray

from benchmarks.speed.inputs import Inputs
from benchmarks.speed.timing import Bench
from sixmascan import cli, load_model
from sixmascan.engine.layout import Complete, lay_out
from sixmascan.engine.scorer import Scorer
from sixmascan.engine.sites import Search
from sixmascan.formats.readers.fasta import parse_fasta
from sixmascan.formats.readers.genome import BLOCK_BYTES
from sixmascan.formats.writers.output import OutputFile
from sixmascan.formats.writers.rows import RowWriter
from sixmascan.jit.compiler import compiled, current_cpu
from sixmascan.jit.kernel import Arguments, Kernel
from sixmascan.terms import FLANK

_STAGES = {
    "Reading and parsing": parse_fasta,
    "Finding and scoring sites": Scorer.score,
    "Formatting rows": RowWriter.rows,
    "Writing": OutputFile.write,
}
# For a tree and a batch on the `avx512` path, by depth: walking, transposing, and looking up
# leaves of one byte, as `plant` has.
_INSTRUCTIONS = {4: 11 + 20 + 32, 5: 26 + 35 + 32, 6: 57 + 46 + 32}
_CHAINS, _TURNS = 16, 5_000_000


def shares(bench: Bench, inputs: Inputs) -> Iterator[list[str]]:
    start_up = bench.scan(inputs.sequences(1, 1000)).seconds
    columns = [[start_up, *_profile(bench, inputs, *options)] for options in ([], ["--all"])]
    for i, name in enumerate(["Start-up: imports and compiling", *_STAGES, "The rest"]):
        yield [name, *(f"{seconds[i] / sum(seconds):.0%}" for seconds in columns)]


def _profile(bench: Bench, inputs: Inputs, *options: str) -> list[float]:
    output = bench.folder / "sites.bed"
    for _ in range(2):  # the first run compiles the kernels
        output.unlink(missing_ok=True)
        with cProfile.Profile() as profile, redirect_stderr(StringIO()):
            cli.main(["scan", str(inputs.plain), "-o", str(output), *options])
    stats = pstats.Stats(profile)
    seconds = [stats.stats[cProfile.label(x.__code__)][3] for x in _STAGES.values()]
    return [*seconds, stats.total_tt - sum(seconds)]


def _only_vector_instructions(k: Kernel) -> None:
    vectors = k.arguments.array(k.cpu.vector)
    chains = [k.variable(k.cpu.vector, vectors[i]) for i in range(_CHAINS)]
    mask, other = vectors[_CHAINS], vectors[_CHAINS + 1]
    with k.loop(0, _TURNS):
        for chain in chains:
            chain.now = k.cpu.select(mask, other, chain.now)
    for i, chain in enumerate(chains):
        vectors[i] = chain.now


def kernel_limit(bench: Bench, windows: NDArray[np.uint8]) -> str:
    cpu, model, bench = current_cpu(), load_model(), replace(bench, repeats=9)
    layouts = [lay_out(fold) for learner in model.learners for fold in learner.folds]
    if cpu.name != "avx512" or not all(isinstance(layout, Complete) for layout in layouts):
        return "The tree kernel's instructions are counted for the avx512 path only."
    trees = [x.tables.shape for x in layouts]
    needed = sum(count * _INSTRUCTIONS[leaves.bit_length() - 1] for count, leaves in trees)
    # As one sequence, in which finding the sites costs least.
    scorer, bases = Scorer(model), windows.ravel()[:BLOCK_BYTES]
    spans = np.array([[FLANK, len(bases) - FLANK]])
    sites = len(scorer.score(Search(bases, spans)).centres)
    seconds = bench.call(lambda: scorer.score(Search(bases, spans)))
    arguments = Arguments(np.zeros((_CHAINS + 2, cpu.width), np.uint8))
    peak = _CHAINS * _TURNS / bench.call(lambda: compiled(_only_vector_instructions)(arguments))
    rate = needed * sites / cpu.batch / seconds
    each = seconds / sites / sum(count for count, _ in trees)
    return (
        f"Scoring takes {each * 1e9:.3f} ns a tree and window. That is {rate / 1e9:.1f} G vector "
        f"instructions a second, {rate / peak:.0%} of the {peak / 1e9:.1f} G that this CPU reaches "
        "in a loop of nothing else."
    )
