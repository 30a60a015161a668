"""Time sixmascan beside the yardstick, and print the ratios."""

import argparse
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.speed import cases, models, stages, threads, yardstick
from benchmarks.speed.inputs import Inputs
from benchmarks.speed.timing import Bench, Timed, print_table
from sixmascan.jit.compiler import current_cpu

WINDOWS = 200_000


def row(name: str, timed: Timed, per_second: float) -> list[str]:
    rates = [f"{timed.rate / 1e6:.1f}", f"{timed.rate / per_second:,.0f}"]
    rates = rates if timed.sites >= WINDOWS else ["", ""]
    return [name, f"{timed.seconds:.2f}", *rates, f"{timed.peak_bytes / 1e6:,.0f}"]


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.speed", description=__doc__)
    parser.add_argument("genome", type=Path, help="a chromosome of 20 Mb or more")
    parser.add_argument("data", type=Path, help="the data folder, as docs/models.md lays it out")
    parser.add_argument("--full", action="store_true", help="every case; needs 4 GB in TMPDIR")
    parser.add_argument("--fitted", type=Path, help="with --full: the libraries' fits, to time too")
    parser.add_argument("--repeats", type=int, default=5, help="runs for each median (default: 5)")
    args = parser.parse_args()

    with TemporaryDirectory() as folder:
        bench = Bench(Path(folder), args.repeats)
        inputs = Inputs(args.genome, bench.folder)
        windows = yardstick.real_windows(inputs.plain, WINDOWS)
        per_second = yardstick.windows_per_second(bench, args.data, windows)
        print(f"Yardstick: {per_second:,.0f} windows a second. CPU path: {current_cpu().name}.")

        timings = cases.headline(bench, inputs)
        if args.full:
            groups = cases.formats, cases.shapes, cases.longest, cases.cpu_paths
            more = (timing for group in groups for timing in group(bench, inputs))
            timings = chain(timings, more, cases.training(bench, args.data))
        header = "Case", "Seconds", "M sites/s", "Times the yardstick", "Peak MB"
        print_table(header, (row(name, timed, per_second) for name, timed in timings))
        if args.full:
            print_table(threads.HEADER, threads.gains(bench, inputs))
            print_table(models.HEADER, models.compare(bench, args.fitted, inputs, windows))
            print_table(("Stage", "Default scan", "`--all` to BED"), stages.shares(bench, inputs))
            print(f"\n{stages.kernel_limit(bench, windows)}")


main()
