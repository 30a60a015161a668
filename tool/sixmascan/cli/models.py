"""List the bundled models, or show one model's data, credit, cut and accuracy."""

import argparse

EXAMPLES = """\
examples:
  sixmascan models
  sixmascan models plant
  sixmascan models mine.model
"""

_ADVICE = """\
A model finds far fewer sites in other organisms than in its own. Bacteria need a
model trained on their own measurements. `sixmascan models NAME` shows one in full."""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "model", nargs="?", metavar="NAME|FILE", help="a bundled model's name, or a trained model"
    )


def main(args: argparse.Namespace) -> None:
    from sixmascan.evaluation.description import model_lines
    from sixmascan.formats.writers.output import Outputs
    from sixmascan.model.store import load_model

    lines = _listing() if args.model is None else model_lines(load_model(args.model))
    with Outputs() as outputs:
        outputs.open("-").write("".join(f"{line}\n" for line in lines).encode(errors="replace"))


def _listing() -> list[str]:
    from sixmascan.model import store

    def entry(name: str) -> str:
        return f"{name:13} {store.load_model(name).about['summary']}"

    return [
        *map(entry, store.SPECIES_MODELS),
        "",
        *map(entry, store.PUBLISHED_MODELS),
        "stackingcv-ENCODINGS-LEARNER",
        f"{'':13} the {len(store.VARIANTS)} published variants of 6mA-StackingCV, where",
        f"{'':13} ENCODINGS is one of {', '.join(store.VARIANT_ENCODINGS)}",
        f"{'':13} and LEARNER one of {', '.join(store.VARIANT_LEARNERS)}",
        "",
        _ADVICE,
    ]
