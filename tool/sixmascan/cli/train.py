"""Train a model on labelled windows, or on a genome with measured sites.

Several sets of labels are pooled. This needs the training libraries, which
`pip install ".[train]"` in a clone adds.
"""

from __future__ import annotations

import argparse
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from typing import TYPE_CHECKING

from sixmascan.cli.labels import (
    add_label_arguments,
    label_paths,
    label_sets,
    read_set,
    tell,
)
from sixmascan.cli.threads import add_threads_argument
from sixmascan.errors import SixmascanError, UsageError
from sixmascan.formats.writers.output import Outputs, check_outputs
from sixmascan.formats.writers.text import write_text
from sixmascan.training import settings
from sixmascan.training.settings import Settings

if TYPE_CHECKING:
    from sixmascan.training.train import Trained

EXAMPLES = """\
examples:
  sixmascan train --genome genome.fa --sites pileup.bed -o mine.model
  sixmascan train --windows labels.tsv --background genome.fa -o mine.model
  sixmascan train --positives p.fa --negatives n.fa --recipe stackingcv -o m.model
"""

_LIBRARIES = {"sklearn": "scikit-learn", "xgboost": "xgboost", "lightgbm": "lightgbm"}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_threads_argument(parser)
    add_label_arguments(parser, "labels (one set or more, of any kinds)")

    add = parser.add_argument_group("other data").add_argument
    add(
        "--background",
        action="append",
        default=[],
        metavar="GENOME",
        help="take this genome's adenines as negatives; may be repeated, and the first sets --fpr",
    )
    add(
        "--related",
        action="append",
        default=[],
        metavar="TSV",
        help="windows of another species, to learn from where it agrees; may be repeated",
    )

    add = parser.add_argument_group("recipe").add_argument
    add(
        "--recipe",
        choices=settings.RECIPES,
        default=Settings.recipe,
        help="ranked, for scanning genomes, or one of the two published ones (default: ranked)",
    )
    add("--seed", type=int, default=0, metavar="N", help="for sampling and fitting (default: 0)")
    add(
        "--trees",
        type=int,
        metavar="N",
        help="ranked: trees in each of the 15 fold models; fewer scan faster "
        f"(default: by the number of sites, at most {settings.DEFAULT_TREES})",
    )
    add(
        "--distil",
        action="store_true",
        default=None,
        help="ranked: fit the trees to small neural networks, for a slightly better ranking; "
        "takes several times as long",
    )
    add(
        "--weights",
        type=float,
        nargs="+",
        metavar="W",
        help="ranked: how much each set of labels counts, in the order given "
        "(default: by its number of positives)",
    )
    add(
        "--encodings",
        metavar="A+B",
        help=f"stackingcv: any of {', '.join(settings.PAPER_ENCODINGS)} "
        f"(default: {settings.DEFAULT_ENCODINGS})",
    )
    add(
        "--second-layer",
        choices=settings.SECOND_LAYER_NAMES,
        help="stackingcv: the learner on top (default: svm)",
    )

    add = parser.add_argument_group("outputs").add_argument
    add("-o", "--output", required=True, metavar="MODEL", help="where to write the model")
    add(
        "--report",
        metavar="FILE",
        help="accuracy, curves, a logo and SHAP values, as one HTML page",
    )


def main(args: argparse.Namespace) -> None:
    from sixmascan.evaluation.wording import accuracy_lines, cut_in_words
    from sixmascan.model.file import to_bytes

    if args.output == "-" and sys.stdout is not None and sys.stdout.isatty():
        raise UsageError("a model is no text for a terminal; give -o a file")
    inputs = [*label_paths(args), *args.background, *args.related]
    check_outputs([args.output, args.report], inputs)
    with Outputs() as outputs:
        trained = fit(args)
        outputs.open(args.output).write(to_bytes(trained.model))
        if args.report is not None:
            from sixmascan.report.model import model_page
            from sixmascan.training.findings import training_findings

            page = model_page(training_findings(trained, os.path.basename(args.output)))
            write_text(outputs, args.report, [page])
    for figures in trained.model.about["accuracy"]:
        tell("\n  ".join(accuracy_lines(figures)))
    tell(f"wrote {args.output}; its default cut is {cut_in_words(trained.model)}")


def fit(args: argparse.Namespace) -> Trained:
    """Read the inputs that the arguments name, say what they held, and train."""
    from sixmascan.labels.genomes import read_background
    from sixmascan.labels.windows import read_table
    from sixmascan.scanning.workers import thread_count

    weights = tuple(args.weights) if args.weights else None
    chosen = Settings(
        args.recipe, args.seed, args.encodings, args.second_layer, args.trees, weights, args.distil
    )
    given, threads = label_sets(args), thread_count(args.threads)
    chosen.check_data(len(given), len(args.related))
    if missing := [name for module, name in _LIBRARIES.items() if find_spec(module) is None]:
        raise SixmascanError(
            f"training needs {', '.join(missing)}; install the `train` extra, "
            'with `pip install ".[train]"` in a clone'
        )
    sets = [read_set(args, *files) for files in given]
    related = [read_table(path) for path in args.related]
    backgrounds = [read_background(path) for path in args.background]

    from sixmascan.training.stacking import Work
    from sixmascan.training.train import train

    with _fit_progress() as progress:
        return train(sets, chosen, backgrounds, related, Work(threads, progress, tell))


@contextmanager
def _fit_progress() -> Iterator[Callable[[int, int], None]]:
    """A bar on a terminal. Training takes minutes, so a log gets a few lines instead."""
    if not (sys.stderr and sys.stderr.isatty()):

        def log(done: int, total: int) -> None:
            if done % 5 == 0:
                tell(f"fitted {done} of {total} models" if done else f"fitting {total} models")

        yield log
        return
    from tqdm import tqdm

    bars: list[tqdm[None]] = []  # made late, after the lines about the data

    def show(done: int, total: int) -> None:
        if not bars:
            bars.append(tqdm(total=total, unit="model", leave=False, desc="fitting"))
        if not done:
            bars[0].reset(total)
        bars[0].update(done - bars[0].n)

    try:
        yield show
    finally:
        for bar in bars:
            bar.close()
