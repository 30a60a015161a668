"""Measure how well a model finds known sites.

On windows, it prints the papers' figures at a cut of 0.5. On a genome, it adds
recall and precision among the top-scoring adenines and at the default cut.
"""

import argparse

from sixmascan.cli.labels import (
    add_label_arguments,
    label_paths,
    label_sets,
    read_set,
    tell,
)
from sixmascan.cli.threads import add_threads_argument
from sixmascan.errors import UsageError
from sixmascan.formats.writers.output import Outputs, check_outputs
from sixmascan.formats.writers.text import write_text
from sixmascan.terms import DEFAULT_MODEL

EXAMPLES = """\
Figures mean something only on labels that the model was not trained on.

examples:
  sixmascan evaluate --genome genome.fa --sites pileup.bed
  sixmascan evaluate --windows test.tsv --model mine.model --json figures.json
"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--model",
        default=DEFAULT_MODEL,
        metavar="NAME|FILE",
        help=f"a name from `sixmascan models`, or a trained model (default: {DEFAULT_MODEL})",
    )
    add_threads_argument(parser)
    add_label_arguments(parser, "labels (one set)")
    add = parser.add_argument_group("outputs, besides the printed figures").add_argument
    add("--json", metavar="FILE", help="the figures as JSON; - prints that instead of the text")
    add("--report", metavar="FILE", help="the figures, curves and a logo, as one HTML page")


def main(args: argparse.Namespace) -> None:
    import json

    from sixmascan.evaluation.evaluate import SCHEMA_VERSION, evaluate
    from sixmascan.evaluation.wording import accuracy_lines
    from sixmascan.model.store import load_model, model_path
    from sixmascan.scanning.workers import thread_count

    given, threads = label_sets(args), thread_count(args.threads)
    if len(given) > 1:
        raise UsageError("evaluate takes one set of labels; run it once for each")
    check_outputs([args.json, args.report], [*label_paths(args), model_path(args.model)])
    model = load_model(args.model)
    labels = read_set(args, *given[0]).scorable()
    evaluation = evaluate(model, labels, threads)
    tell(labels.describe())
    figures = evaluation.as_json()
    with Outputs() as outputs:
        if args.json is not None:
            whole = {"schema_version": SCHEMA_VERSION, "model": model.name, **figures}
            write_text(outputs, args.json, [json.dumps(whole, indent=2) + "\n"])
        if args.report is not None:
            from sixmascan.report.model import model_page
            from sixmascan.training.findings import evaluation_findings

            page = model_page(evaluation_findings(model, labels, evaluation))
            write_text(outputs, args.report, [page])
        if not {args.json, args.report} & {"-", "/dev/stdout"}:
            text = f"model {model.name} " + "\n  ".join(accuracy_lines(figures)) + "\n"
            write_text(outputs, "-", [text])
