"""Time `classify` on a million windows in each form, and `score_windows` on a single one."""

import argparse
import timeit
from pathlib import Path
from tempfile import TemporaryDirectory

import sixmascan
from benchmarks.speed.timing import SIXMASCAN, Bench, print_table

COUNT = 1_000_000
FORMS = {
    "FASTA": ">window_{number} from a genome\n{window}\n",
    "One a line": "{window}\n",
    "Table": "{number}\t1\t{window}\n",
}


def first_windows(genome: Path) -> list[str]:
    windows: list[str] = []
    for sites in sixmascan.scan(genome, all_sites=True):
        windows += sites.window.astype(str).tolist()
        if len(windows) >= COUNT:
            break
    return windows[:COUNT]


def classify_row(bench: Bench, form: str, windows: list[str], model: str) -> list[str]:
    path, output = bench.folder / "windows", bench.folder / "answers.tsv"
    path.write_text("".join(FORMS[form].format(number=i, window=x) for i, x in enumerate(windows)))
    command = SIXMASCAN, "classify", path, "--model", model, "-o", output
    timed = bench.process(*command, output=output)
    return [form, f"{len(windows):,}", f"{timed.seconds:.2f}", f"{timed.peak_bytes / 1e6:,.0f}"]


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.speed.windows", description=__doc__)
    parser.add_argument("genome", type=Path, help="2 Mb or more, to take the windows from")
    parser.add_argument("--model", default="plant")
    parser.add_argument("--repeats", type=int, default=5, help="runs for each median (default: 5)")
    args = parser.parse_args()

    windows = first_windows(args.genome)
    with TemporaryDirectory() as folder:
        bench = Bench(Path(folder), args.repeats)
        rows = (classify_row(bench, form, windows, args.model) for form in FORMS)
        print_table(("classify", "Windows", "Seconds", "Peak MB"), rows)
    # The best window passes every stage of a model, so it takes the longest.
    best = [windows[sixmascan.score_windows(windows, args.model).argmax()]]
    times = timeit.repeat(lambda: sixmascan.score_windows(best, args.model), number=1, repeat=999)
    print(f"\nscore_windows on one window, once warm: {1000 * sorted(times)[499]:.2f} ms")


if __name__ == "__main__":
    main()
