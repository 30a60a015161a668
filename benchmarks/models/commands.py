"""Running the arguments of `train` and `evaluate` in this process, on files in the data folder."""

import argparse
from pathlib import Path

from sixmascan.cli import build_parser
from sixmascan.cli.labels import label_sets, read_set
from sixmascan.cli.train import fit
from sixmascan.labels.genomes import Genome
from sixmascan.labels.windows import Labelled
from sixmascan.training.train import Trained


def parser(description: str) -> argparse.ArgumentParser:
    options = argparse.ArgumentParser(description=description)
    options.add_argument("data", type=Path, help="the data folder that docs/models.md describes")
    options.add_argument("--threads", type=int, default=1)
    return options


def _parse(data: Path, command: str) -> argparse.Namespace:
    words = [str(data / word) if "/" in word else word for word in command.split()]
    return build_parser(words[:1]).parse_args(words)


def train(data: Path, arguments: str, threads: int) -> Trained:
    return fit(_parse(data, f"train {arguments} --threads {threads} -o unused"))


def read(data: Path, labels: str) -> Labelled | Genome:
    args = _parse(data, f"evaluate {labels}")
    (files,) = label_sets(args)
    return read_set(args, *files)
