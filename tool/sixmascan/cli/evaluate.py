"""Measure how well one model, or several, finds known sites.

On windows, it prints the papers' figures at a cut of 0.5. On a genome, it adds
recall and precision among the top-scoring adenines. Every figure has a 95%
confidence interval.
"""

import argparse

from sixmascan.cli.arguments import keywords
from sixmascan.cli.labels import add_label_arguments, label_keywords
from sixmascan.cli.progress import end_progress
from sixmascan.cli.shared_options import add_threads_argument
from sixmascan.formats.writers.output import Outputs, is_standard_output
from sixmascan.formats.writers.text import write_text
from sixmascan.terms import DEFAULT_MODEL

EXAMPLES = """\
Figures mean something only on sites that the model was not trained on. The
first line of figures says what share of them it has seen.

examples:
  sixmascan evaluate --genome genome.fa --sites pileup.bed
  sixmascan evaluate --windows test.tsv --model mine.model --model plant
  sixmascan evaluate --positives sites.fa --background genome.fa --json out.json
"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--model",
        action="append",
        metavar="NAME|FILE",
        help="a name from `sixmascan models`, or a trained model; repeat it to compare models "
        f"(default: {DEFAULT_MODEL})",
    )
    add_threads_argument(parser)
    add = add_label_arguments(parser, "labels (one set)").add_argument
    add(
        "--background",
        metavar="GENOME",
        help="rank --positives among this genome's adenines, in place of --negatives",
    )

    add = parser.add_argument_group("genes, with --genome and --sites").add_argument
    add(
        "--annotation",
        metavar="FILE",
        help="GFF3 or GTF; sets measured sites beside calls by feature, along genes and along "
        "sequences",
    )
    add(
        "--promoter-length",
        type=int,
        metavar="N",
        help="bases upstream of a gene that count as its promoter (default: 1000)",
    )
    add(
        "--ignore-missing",
        action="store_true",
        help="skip genes on sequences that the genome does not have",
    )

    add = parser.add_argument_group("outputs, besides the printed figures").add_argument
    add("--json", metavar="FILE", help="the figures as JSON; - prints that instead of the text")
    add("--report", metavar="FILE", help="the figures, curves and a logo, as one HTML page")
    add("--per-window", metavar="FILE", help="each window's label and scores, as TSV")
    add("--per-gene", metavar="FILE", help="each gene's measured sites and calls, as TSV")


def main(args: argparse.Namespace) -> None:
    from sixmascan.evaluation.evaluate import evaluate
    from sixmascan.evaluation.wording import full_lines

    options = {**keywords(args), **label_keywords(args), "model": args.model or DEFAULT_MODEL}
    del options["labels"]
    # Asked before the run, which may replace the file that standard output goes to.
    files = args.json, args.report, args.per_window, args.per_gene
    prints = not any(map(is_standard_output, files))
    result = evaluate(**options)
    end_progress()
    if prints:
        with Outputs() as outputs:
            write_text(outputs, "-", ["\n".join(full_lines(result.get("models", [result]))) + "\n"])
