"""Rebuild bundled models: train each, compare it with its libraries, and write its file."""

import os
from dataclasses import replace
from pathlib import Path
from unittest.mock import patch

import numpy as np

import sixmascan
from benchmarks.models.bundle import CREDITS, MODELS
from benchmarks.models.data import parser, within
from sixmascan.engine.scorer import first_layer
from sixmascan.evaluation.description import model_lines
from sixmascan.jit.backend import usable_cpus
from sixmascan.model.base import Model
from sixmascan.model.file import to_bytes
from sixmascan.model.stack import Boosted
from sixmascan.model.store import model_path
from sixmascan.packed import Letters, pack, unpack
from sixmascan.scanning.genome import GenomeChunks
from sixmascan.scanning.scoring import SiteFinder
from sixmascan.training.fitted_cascade import FittedCascade
from sixmascan.training.fitting import Trained

TOLERANCE = 1e-5


def compared_windows(trained: Trained, data: Path) -> Letters:
    """About 100,000 Drosophila adenines, and sites, since few adenines reach the last stage."""
    chunks = GenomeChunks(data / "genomes/dm3_chr2R.fa.gz")
    ordinary = [unpack(SiteFinder()(chunk).bits[:, ::120]) for chunk in chunks]
    sites = trained.data.labelled.drawn(True, 10_000, np.random.default_rng(0))
    return np.concatenate([*ordinary, sites[(sites != ord("N")).all(axis=1)]])


def agreement(trained: Trained, windows: Letters) -> dict[str, float]:
    """On each CPU path, the largest difference between the engine and the libraries."""
    model, fitted = trained.model, trained.fitted
    if isinstance(fitted, FittedCascade):
        outputs, scores = None, model.scale.score(fitted.margins(pack(windows)))
    else:
        outputs = fitted.outputs(windows)
        scores = fitted.combine(outputs)
    differences = {}
    for cpu in usable_cpus():
        with patch.dict(os.environ, SIXMASCAN_CPU=cpu):
            gaps = []
            if outputs is not None:
                ours = first_layer(model, windows)
                gaps.append(ours - outputs)
                if isinstance(model.second, Boosted):
                    # Trees turn rounding in the first layer into jumps, so each layer stands alone.
                    scores = fitted.combine(ours.astype(np.float64))
            gaps.append(sixmascan.score_windows(windows, model) - scores)
        differences[cpu] = float(max(np.abs(gap).max() for gap in gaps))
    return differences


def described(name: str, model: Model, data: Path, threads: int) -> Model:
    entry = MODELS[name]
    about = {
        **model.about,
        "summary": entry.summary,
        "credit": [credit for key, credit in CREDITS.items() if key in entry.command],
        "command": entry.command,
    }
    if entry.organisms:
        about["species"] = entry.organisms
    if entry.tests:
        about["accuracy"] = [
            sixmascan.evaluate(model=model, threads=threads, **within(data, x)) for x in entry.tests
        ]
    return replace(model, about=about, name=name)


def build(name: str, data: Path, threads: int) -> None:
    trained = sixmascan.train(threads=threads, **within(data, MODELS[name].keywords))
    model = described(name, trained.model, data, threads)
    differences = model.about["agreement"] = agreement(trained, compared_windows(trained, data))
    print(*model_lines(model), f"Largest difference from the libraries: {differences}", sep="\n")
    if max(differences.values()) > TOLERANCE:
        raise SystemExit(f"{name} strays from its libraries, and was not written")
    Path(model_path(name)).write_bytes(to_bytes(model))


def main() -> None:
    options = parser(__doc__)
    options.add_argument("names", nargs="*", metavar="NAME", help="default: all")
    args = options.parse_args()
    if unknown := set(args.names) - set(MODELS):
        options.error(f"no such model: {', '.join(unknown)}; choose from {', '.join(MODELS)}")
    for name in args.names or MODELS:
        build(name, args.data, args.threads)


if __name__ == "__main__":
    main()
