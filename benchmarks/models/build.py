"""Rebuild bundled models: train each, compare it with its libraries, and record its accuracy."""

import argparse
import os
from dataclasses import replace
from pathlib import Path
from unittest.mock import patch

import joblib
import numpy as np

from benchmarks.models import commands
from benchmarks.models.bundle import CREDITS, MODELS
from sixmascan.engine.scorer import first_layer
from sixmascan.evaluation.evaluate import evaluate
from sixmascan.evaluation.wording import model_lines
from sixmascan.jit.backend import usable_cpus
from sixmascan.labels.genomes import read_background
from sixmascan.model.base import Model
from sixmascan.model.file import to_bytes
from sixmascan.model.stack import Boosted
from sixmascan.model.store import model_path
from sixmascan.scanning.windows import score_windows
from sixmascan.training.published import stackingcv
from sixmascan.training.stacking import Fitted
from sixmascan.training.train import Trained, checked_model

COMPARED_WINDOWS = 100_000
TOLERANCE = 1e-5


def fit(name: str, data: Path, threads: int, first_layers: dict[str, Trained]) -> Trained:
    """Variants that differ only in the second layer share one fit of the first."""
    arguments = MODELS[name].arguments
    first, _, learner = arguments.partition(" --second-layer ")
    if not learner:
        return commands.train(data, arguments, threads)
    if first not in first_layers:
        first_layers[first] = commands.train(data, f"{first} --second-layer logistic", threads)
    trained = first_layers[first]
    fitted, rows = trained.fitted, trained.examples
    fitted = stackingcv(fitted.first, rows.labels, fitted.encoding, learner, seed=0)
    about = {**trained.model.about, "second_layer": learner, "accuracy": []}
    return Trained(replace(checked_model(fitted, rows.windows), about=about), fitted, rows, None)


def agreement(model: Model, fitted: Fitted, data: Path) -> dict[str, float]:
    """On each CPU path, the largest difference from the libraries over real windows."""
    genome = read_background(data / "genomes/dm3_chr2R.fa.gz")
    rng = np.random.default_rng(0)
    sample = genome.sample_negatives(2 * COMPARED_WINDOWS, rng)
    windows = genome.windows(rng.choice(sample, COMPARED_WINDOWS, replace=False))
    outputs = fitted.outputs(windows)
    scores = fitted.combine(outputs)
    differences = {}
    for cpu in usable_cpus():
        with patch.dict(os.environ, SIXMASCAN_CPU=cpu):
            ours = first_layer(model, windows)
            if isinstance(model.second, Boosted):
                # Trees turn rounding in the first layer into jumps, so each layer stands alone.
                scores = fitted.combine(ours.astype(np.float64))
            gaps = (
                np.abs(ours - outputs).max(),
                np.abs(score_windows(windows, model) - scores).max(),
            )
        differences[cpu] = float(max(gaps))
    return differences


def described(name: str, model: Model, data: Path, threads: int) -> Model:
    entry = MODELS[name]
    tests = [evaluate(model, commands.read(data, x), threads).as_json() for x in entry.tests]
    about = {
        **model.about,
        "summary": entry.summary,
        "credit": [credit for key, credit in CREDITS.items() if key in entry.arguments],
        "command": f"sixmascan train {entry.arguments}",
        "accuracy": tests or model.about["accuracy"],
    }
    return replace(model, about=about, name=name)


def write(name: str, trained: Trained, args: argparse.Namespace) -> None:
    if args.fitted:
        joblib.dump(trained.fitted, args.fitted / f"{name}.joblib")
    model = described(name, trained.model, args.data, args.threads)
    differences = model.about["agreement"] = agreement(model, trained.fitted, args.data)
    print(*model_lines(model), f"Largest difference from the libraries: {differences}", sep="\n")
    if max(differences.values()) > TOLERANCE:
        raise SystemExit(f"{name} strays from its libraries, and was not written")
    Path(model_path(name)).write_bytes(to_bytes(model))


def main() -> None:
    parser = commands.parser(__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help="default: all")
    parser.add_argument("--fitted", type=Path, help="keep the libraries' objects in this folder")
    args = parser.parse_args()
    if unknown := set(args.names) - set(MODELS):
        parser.error(f"no such model: {', '.join(unknown)}; choose from {', '.join(MODELS)}")
    first_layers: dict[str, Trained] = {}
    for name in args.names or MODELS:
        trained = fit(name, args.data, args.threads, first_layers)
        write(name, trained, args)


if __name__ == "__main__":
    main()
