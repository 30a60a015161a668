"""The options that several commands share."""

import argparse

from sixmascan.terms import DEFAULT_MODEL


def add_model_argument(group: argparse._ArgumentGroup) -> None:
    group.add_argument(
        "--model",
        default=DEFAULT_MODEL,
        metavar="NAME|FILE",
        help=f"a name from `sixmascan models`, or a trained model (default: {DEFAULT_MODEL})",
    )


def add_threads_argument(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--threads",
        type=int,
        default=1,
        metavar="N",
        help="threads to use; 0 for all the CPUs that the process may use (default: 1)",
    )
