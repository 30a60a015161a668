"""Time sixmascan's commands and functions beside the yardstick, and print one table."""

import argparse
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.speed import yardstick
from benchmarks.speed.cases import ON_REQUEST, USUAL, Case, Setting
from benchmarks.speed.inputs import Inputs
from benchmarks.speed.timing import Bench, print_table
from sixmascan.jit.compiler import current_cpu

GROUPS = USUAL | ON_REQUEST
HEADER = "Case", "Seconds", "Peak MB", "Times the yardstick", "Times as fast as"


def row(case: Case, yardstick_rate: float) -> list[str]:
    timed = case.timed
    ratio = timed.sites / timed.seconds / yardstick_rate
    return [
        case.name,
        f"{timed.seconds:.{2 if timed.seconds > 0.01 else 5}f}",
        f"{timed.peak_bytes / 1e6:,.0f}" if timed.peak_bytes else "",
        f"{ratio:,.0f}" if timed.sites >= yardstick.WINDOWS else "",
        f"{case.beside[0]}: {case.beside[1] / timed.seconds:.2f}" if case.beside else "",
    ]


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.speed", description=__doc__)
    parser.add_argument("genome", type=Path, help="20 Mb or more; its bases repeat as needed")
    parser.add_argument("data", type=Path, help="the data folder, as docs/models.md lays it out")
    parser.add_argument(
        "--only",
        nargs="+",
        choices=GROUPS,
        default=USUAL,
        metavar="GROUP",
        help=f"any of {', '.join(USUAL)}; only if named, {', '.join(ON_REQUEST)}",
    )
    parser.add_argument("--beside", metavar="PROGRAM", help="another release, for the headline")
    parser.add_argument("--repeats", type=int, default=5, help="most runs of a case (default: 5)")
    args = parser.parse_args()

    with TemporaryDirectory() as folder:
        inputs = Inputs(args.genome, args.data, Path(folder))
        rate = yardstick.windows_per_second(inputs)
        print(f"Yardstick: {rate:,.0f} windows a second. Best CPU path: {current_cpu().name}.")
        setting = Setting(Bench(Path(folder), args.repeats), inputs, args.beside)
        print_table(HEADER, (row(x, rate) for name in args.only for x in GROUPS[name](setting)))


main()
