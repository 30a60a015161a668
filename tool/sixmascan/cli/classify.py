"""Say for each of a list of windows whether the A at its centre is 6mA.

It writes a row of TSV for every record, in order, with a score or the reason
why there is none. To score every adenine of longer sequences, use `scan`.
"""

import argparse

from sixmascan.cli.arguments import keywords
from sixmascan.cli.shared_options import add_model_argument, add_threads_argument
from sixmascan.progress import tell

EXAMPLES = """\
examples:
  sixmascan classify windows.fa -o answers.tsv
  sixmascan classify windows.txt --model rice --report answers.html
  sixmascan classify candidates.csv --fpr 0.001
"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "windows",
        metavar="FILE",
        help="windows of 41 bases with A at the centre: FASTA, one a line, or a table; "
        "- for standard input",
    )
    add_threads_argument(parser)

    calls = parser.add_argument_group("what to call")
    add_model_argument(calls)
    add = calls.add_mutually_exclusive_group().add_argument
    add(
        "--fpr",
        type=float,
        metavar="F",
        help="call the scores that at most this share of the model's background adenines reach",
    )
    add(
        "--min-score",
        type=float,
        metavar="S",
        help="call the scores at or above this, 0 to 1 (default: 0.5, for every model)",
    )

    add = parser.add_argument_group("outputs").add_argument
    add(
        "-o",
        "--output",
        default="-",
        metavar="FILE",
        help="where to write the rows; .gz compresses them (default: standard output)",
    )
    add("--report", metavar="FILE", help="one self-contained HTML page of results")


def main(args: argparse.Namespace) -> None:
    from sixmascan.scanning.classify import classify

    tell(classify(**keywords(args)).describe())
