"""Train a model on labelled windows, or on a genome with measured sites.

Several sets of labels are pooled. This needs the training libraries, which
`pip install ".[train]"` in a clone adds.
"""

import argparse
import sys

from sixmascan.cli.arguments import keywords
from sixmascan.cli.labels import add_label_arguments, in_api_order, label_keywords
from sixmascan.cli.progress import end_progress
from sixmascan.cli.shared_options import add_threads_argument
from sixmascan.errors import UsageError
from sixmascan.progress import tell
from sixmascan.training import settings
from sixmascan.training.settings import Settings

EXAMPLES = """\
examples:
  sixmascan train --genome genome.fa --sites pileup.bed -o mine.model
  sixmascan train --windows labels.tsv --background genome.fa -o mine.model
  sixmascan train --positives p.fa --negatives n.fa --recipe stackingcv -o m.model
"""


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
        metavar="FILE",
        help="windows of another species, to learn from where it agrees; may be repeated",
    )

    add(
        "--random-negatives",
        action="store_true",
        help="the negative windows are a random sample of adenines, so take them as background",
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
        help="ranked: trees in the last stage (default: 300, or 1500 with --distil)",
    )
    add(
        "--distil",
        action="store_true",
        help="ranked: distil thoroughly, from more networks into more trees, for a better "
        "ranking; takes several minutes",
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

    add(
        "--no-hold-out",
        dest="hold_out",
        action="store_false",
        help="fit on every label, and so measure nothing; for when you have a test set of your own",
    )

    add = parser.add_argument_group("outputs").add_argument
    add("--species", metavar="NAME", help="the organism, for scans with this model to name")
    add(
        "--fpr",
        type=float,
        metavar="F",
        help="make the model's default cut the score that this share of adenines reach "
        f"(default: the best F1 with --genome, else {settings.DEFAULT_FPR} with --background)",
    )
    add("-o", "--output", required=True, metavar="MODEL", help="where to write the model")
    add(
        "--report",
        metavar="FILE",
        help="accuracy, curves, a logo and SHAP values, as one HTML page",
    )


def main(args: argparse.Namespace) -> None:
    from sixmascan.evaluation.description import cut_in_words
    from sixmascan.evaluation.wording import accuracy_lines
    from sixmascan.formats.writers.output import is_standard_output
    from sixmascan.training.train import train

    if is_standard_output(args.output) and sys.stdout is not None and sys.stdout.isatty():
        raise UsageError("a model is no text for a terminal; give -o a file")
    given = keywords(args) | label_keywords(args)
    given["weights"] = in_api_order(args, args.weights)
    del given["labels"]
    trained = train(**given)
    end_progress()
    if trained.figures:
        tell("\n  ".join(accuracy_lines(trained.figures)))
    tell(f"wrote {args.output}; its default cut is {cut_in_words(trained.model)}")
