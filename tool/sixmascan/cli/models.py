"""List the bundled models, or show one model's data, credit, cut and accuracy."""

import argparse

EXAMPLES = """\
examples:
  sixmascan models
  sixmascan models plant
  sixmascan models mine.model
"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "model", nargs="?", metavar="NAME|FILE", help="a bundled model's name, or a trained model"
    )


def main(args: argparse.Namespace) -> None:
    from sixmascan.evaluation.wording import model_lines
    from sixmascan.formats.writers.output import Outputs
    from sixmascan.model.store import BUNDLED, load_model

    if args.model is None:
        width = max(map(len, BUNDLED))
        lines = [f"{name:{width}}  {load_model(name).about['summary']}" for name in BUNDLED]
    else:
        lines = model_lines(load_model(args.model))
    with Outputs() as outputs:
        outputs.open("-").write("".join(f"{line}\n" for line in lines).encode(errors="replace"))
