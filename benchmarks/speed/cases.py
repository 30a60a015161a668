"""What is timed, in groups that can be chosen by name."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

from benchmarks.speed.genes import write_genes
from benchmarks.speed.inputs import CHROMOSOME, MB, Inputs
from benchmarks.speed.measured_sites import write_list, write_pileup
from benchmarks.speed.timing import Bench, Timed
from sixmascan.jit.backend import usable_cpus

TINY, SMALL, LARGE, HUGE = 1000, 30 * MB, 300 * MB, 3000 * MB


class Case(NamedTuple):
    name: str
    timed: Timed
    beside: tuple[str, float] | None = None  # something to compare with, and its seconds


@dataclass(frozen=True)
class Setting:
    bench: Bench
    inputs: Inputs
    other_release: str | None  # its program


Cases = Iterator[Case]

_READ_BATCHES = """
for sites in sixmascan.scan(sys.argv[1], all_sites=sys.argv[2] == "all"):
    sites.chrom, sites.start, sites.strand, sites.score
"""
_SCORE_WINDOWS = """
import timeit
windows = open(sys.argv[1]).read().split()[1::2]
scores = sixmascan.score_windows(windows)
# The best window goes through every stage of the model, so it takes the longest.
for given, repeat in (windows, 3), ([windows[scores.argmax()]], 999):
    times = timeit.repeat(lambda: sixmascan.score_windows(given), number=1, repeat=repeat)
    print(sorted(times)[repeat // 2])
"""


def headline(given: Setting) -> Cases:
    genome, paths = given.inputs.genome(LARGE), usable_cpus()
    for cpu in (path for path in paths if path in (paths[0], "avx2")):
        scans = [("Default scan", (), "sites.bed"), ("`--all` to /dev/null", ("--all",), None)]
        if cpu == paths[0]:
            scans.append(("`--all` to a BED file", ("--all",), "sites.bed"))
        for name, options, to in scans:
            bench, beside = replace(given.bench, cpu=cpu), None
            if given.other_release:
                other = replace(bench, program=given.other_release).scan(genome, *options, to=to)
                beside = "the other release", other.seconds
            yield Case(f"{name}, 300 Mb, `{cpu}`", bench.scan(genome, *options, to=to), beside)


def models(given: Setting) -> Cases:
    bench, large, small = given.bench, given.inputs.genome(LARGE), given.inputs.genome(SMALL)
    plant = "`plant`", bench.scan(large).seconds
    yield Case("`arabidopsis`, 300 Mb", bench.scan(large, "--model", "arabidopsis"), plant)
    every = bench.scan(small, "--model", "stackingcv", "--all")
    yield Case("`stackingcv`, `--all`, 30 Mb", every)
    calls = bench.scan(small, "--model", "stackingcv")
    yield Case("`stackingcv`, 30 Mb", calls, ("`--all`", every.seconds))
    yield Case("`i6ma-vote`, 30 Mb", bench.scan(small, "--model", "i6ma-vote"))


def threads(given: Setting) -> Cases:
    genome = given.inputs.genome(HUGE)
    one, two = (given.bench.scan(genome, "--threads", count) for count in (1, 2))
    genome.unlink()
    yield Case("Default scan, 3 Gb", one)
    yield Case("Default scan, 3 Gb, two threads", two, ("one thread", one.seconds))


def genomes(given: Setting) -> Cases:
    bench, inputs = given.bench, given.inputs
    yield Case("Default scan, 1,000 bases", bench.scan(inputs.genome(TINY)))
    yield Case("Default scan, 30 Mb", bench.scan(inputs.genome(SMALL)))
    yield Case("30 Mb in gzip", bench.scan(inputs.gzipped(SMALL)))
    yield Case("30 Mb in 100,000 contigs", bench.scan(inputs.genome(SMALL, 300)))


def outputs(given: Setting) -> Cases:
    bench, inputs, folder = given.bench, given.inputs, given.bench.folder
    small, large = inputs.genome(SMALL), inputs.genome(LARGE)
    yield Case("`--all` to TSV, 30 Mb", bench.scan(small, "--all", to="sites.tsv"))
    yield Case("`--all` to BED in BGZF, 30 Mb", bench.scan(small, "--all", to="sites.bed.gz"))
    for count in (20, 100_000):
        yield Case(f"`--top {count}`, 300 Mb", bench.scan(large, "--top", count))
    extras = "--index", "--track", folder / "track.bw", "--report", folder / "report.html"
    yield Case("Index, track and report, 300 Mb", bench.scan(large, *extras, to="sites.bed.gz"))
    annotation = folder / "genes.gff3.gz"
    write_genes(annotation, [CHROMOSOME] * (LARGE // CHROMOSOME), spacing=10_000)
    genes = "--annotation", annotation, "--per-gene", folder / "genes.tsv"
    timed = bench.scan(large, *genes, to="sites.tsv")
    yield Case("`--annotation` and `--per-gene`, 30,000 genes in 300 Mb", timed)


def regions(given: Setting) -> Cases:
    genome, table = given.inputs.genome(LARGE), given.bench.folder / "regions.tsv"
    for count in (20_000, 5_000_000):
        bed = given.inputs.regions(LARGE, count, 200)
        timed = given.bench.scan(genome, "--bed", bed, "--per-region", table)
        yield Case(f"`--per-region`, {count:,} regions of 200 bases in 300 Mb", timed)


def classify(given: Setting) -> Cases:
    fasta, table = b">window_%d from a genome\n%b\n", b"%d\t1\t%b\n"
    for count, form, record in ((10, "FASTA", fasta), (MB, "FASTA", fasta), (MB, "a table", table)):
        windows, output = given.inputs.window_file(count, record), given.bench.folder / "out.tsv"
        timed = given.bench.command("classify", windows, "-o", output, output=output)
        yield Case(f"`classify`, {count:,} windows in {form}", timed)


def evaluate(given: Setting) -> Cases:
    bench, inputs, sites = given.bench, given.inputs, given.bench.folder / "measured.bed"
    positives, negatives = inputs.rosaceae("test")
    timed = bench.command("evaluate", "--positives", positives, "--negatives", negatives)
    yield Case("`evaluate`, Rosaceae's 14,598 test windows", timed)
    small = inputs.genome(SMALL)
    write_pileup(small, sites)
    timed = bench.command("evaluate", "--genome", small, "--sites", sites)
    parts = bench.process("awk", "{n += $11} END {print n}", sites), bench.scan(small, "--all")
    sites.unlink()
    beside = "`awk` on the pileup, then `scan --all`", sum(part.seconds for part in parts)
    yield Case("`evaluate`, a pileup of every adenine in 30 Mb", timed, beside)


def train(given: Setting) -> Cases:
    (positives, negatives), model = given.inputs.rosaceae("train"), given.bench.folder / "new.model"
    labels = "--positives", positives, "--negatives", negatives
    timed = given.bench.command("train", *labels, "-o", model, output=model)
    yield Case("`train`, Rosaceae's 58,670 windows", timed)


def python(given: Setting) -> Cases:
    bench, large, small = given.bench, given.inputs.genome(LARGE), given.inputs.genome(SMALL)
    yield Case("Python: `scan`, 300 Mb", bench.python(_READ_BATCHES, large, "calls"))
    yield Case("Python: `scan` of all sites, 30 Mb", bench.python(_READ_BATCHES, small, "all"))
    timed = bench.python("sixmascan.scan(sys.argv[1]).to_dataframe()", large)
    yield Case("Python: `scan(...).to_dataframe()`, 300 Mb", timed)
    timed = replace(bench, repeats=1).python(
        _SCORE_WINDOWS, given.inputs.window_file(MB, b"%d %b\n")
    )
    for name, seconds in zip(
        ("1,000,000 strings", "one window"), timed.printed.split(), strict=True
    ):
        yield Case(f"Python: `score_windows` once warm, {name}", Timed(float(seconds), 0))


def train_genome(given: Setting) -> Cases:
    genome, sites = (given.inputs.data / "genomes" / f"ecoli.{x}.gz" for x in ("fa", "sites.bed"))
    model = given.bench.folder / "new.model"
    timed = given.bench.command(
        "train", "--genome", genome, "--sites", sites, "-o", model, output=model
    )
    yield Case("`train`, the genome of E. coli and its 33,700 sites", timed)


def memory(given: Setting) -> Cases:
    """The sites are random, so only the memory says much about a real `train`."""
    bench = replace(given.bench, repeats=1)
    sites, model = bench.folder / "measured.bed", bench.folder / "new.model"
    for size in (SMALL, LARGE, HUGE):
        genome = given.inputs.genome(size)
        write_list(genome, sites)
        labels = "--genome", genome, "--sites", sites
        what = f"a list of sites in {size // MB:,} Mb"
        yield Case(f"`evaluate`, {what}", bench.command("evaluate", *labels))
        yield Case(f"`train`, {what}", bench.command("train", *labels, "-o", model, output=model))


def annotations(given: Setting) -> Cases:
    """As many genes as wheat has, beside so short a genome that the time is the annotation's."""
    folder = given.bench.folder
    for format_ in ("gff3", "gtf"):
        annotation = folder / f"wheat.{format_}.gz"
        write_genes(annotation, [100_000, *[650 * MB] * 21], spacing=100_000)
        genes = "--annotation", annotation, "--per-gene", folder / "genes.tsv", "--ignore-missing"
        timed = given.bench.scan(given.inputs.genome(100_000), *genes, to="sites.tsv")
        yield Case(f"Reading 136,500 genes from {format_.upper()} in gzip", timed)


def longest(given: Setting) -> Cases:
    """A sequence past 2**31 bases, whose last copy of the genome must call as the first does."""
    genome, last_copy = given.inputs.one_long_line(2200 * MB)
    output = given.bench.folder / "long.bed"
    timed = replace(given.bench, repeats=1).command("scan", genome, "-o", output)
    size = genome.stat().st_size - len(">long\n")
    genome.unlink()

    with output.open() as lines:
        calls = [(int(row[1]), int(row[2]), row[3:]) for row in map(str.split, lines)]
    first, last = (
        [(a - at, b - at, rest) for a, b, rest in calls if 20 <= a - at < size - last_copy - 20]
        for at in (0, last_copy)
    )
    if not first or first != last:
        raise SystemExit("the calls at the far end of the long sequence are wrong")
    yield Case(f"One line of {size / 1e9:.1f} Gb, its far end checked", timed)


def _by_name(*groups: Callable[[Setting], Cases]) -> dict[str, Callable[[Setting], Cases]]:
    return {group.__name__: group for group in groups}


USUAL = _by_name(
    *(headline, models, threads, genomes, outputs, regions),
    *(classify, evaluate, train, train_genome, python, annotations),
)
ON_REQUEST = _by_name(memory, longest)
