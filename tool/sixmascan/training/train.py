"""`sixmascan.train`: files of labels in, a model out."""

from __future__ import annotations

import os
from collections.abc import Sequence
from dataclasses import replace
from importlib.util import find_spec
from typing import TYPE_CHECKING

from sixmascan.errors import SixmascanError
from sixmascan.formats.writers.output import Outputs, check_outputs
from sixmascan.formats.writers.text import write_bytes, write_text
from sixmascan.labels.sets import Beds, Paths, SiteFile, check_inputs, label_sets, listed, paths_of
from sixmascan.labels.training_data import Wishes, gather
from sixmascan.model.file import to_bytes
from sixmascan.scanning.workers import thread_count
from sixmascan.terms import StrPath
from sixmascan.training.settings import Settings

if TYPE_CHECKING:
    from sixmascan.training.fitting import Trained

_LIBRARIES = {"sklearn": "scikit-learn", "xgboost": "xgboost", "lightgbm": "lightgbm"}


def train(
    *,
    positives: Paths = None,
    negatives: Paths = None,
    windows: Paths = None,
    genome: Paths = None,
    sites: Paths = None,
    bed: Beds = None,
    min_coverage: int | None = None,
    min_fraction: float | None = None,
    background: Paths = None,
    related: Paths = None,
    recipe: str = "ranked",
    seed: int = 0,
    trees: int | None = None,
    distil: bool = False,
    weights: Sequence[float] | None = None,
    encodings: str | None = None,
    second_layer: str | None = None,
    hold_out: bool = True,
    random_negatives: bool = False,
    fpr: float | None = None,
    species: str | None = None,
    threads: int = 1,
    output: StrPath | None = None,
    report: StrPath | None = None,
) -> Trained:
    """Fit a model to labelled windows, or to genomes with measured sites.

    The keywords are the options of `sixmascan train`. Each that names files takes a path or a
    list. `weights` has a number for each file of `positives`, then of `windows`, then of `sites`.

    The result has the `model`, which `scan` and `evaluate` take, and its `figures`.
    """
    settings = Settings(
        recipe=recipe,
        seed=seed,
        encodings=encodings,
        second_layer=second_layer,
        trees=trees,
        weights=None if weights is None else tuple(map(float, weights)),
        distil=distil,
        hold_out=hold_out,
        random_negatives=random_negatives,
        fpr=fpr,
        species=species,
    )
    sets = label_sets(
        positives=positives,
        negatives=negatives,
        windows=windows,
        genome=genome,
        sites=sites,
        bed=bed,
        min_coverage=min_coverage,
        min_fraction=min_fraction,
    )
    backgrounds, others, threads = listed(background), listed(related), thread_count(threads)
    genomes = len(backgrounds) + sum(isinstance(x, SiteFile) for x in sets)
    settings.check_data(len(sets), genomes, len(others))
    check_inputs([*backgrounds, *others])
    check_outputs([output, report], [*paths_of(sets), *backgrounds, *others])
    _require_libraries()

    wishes = Wishes(seed, settings.weights, hold_out, recipe != "ranked", random_negatives)
    data = gather(sets, backgrounds, others, wishes, threads)
    # The learners take a second to import, so a faulty file is refused first.
    from sixmascan.training.fitting import fit

    trained = fit(data, settings, threads)
    if output is not None:
        trained = replace(trained, model=replace(trained.model, name=os.path.basename(output)))
    with Outputs() as outputs:
        if output is not None:
            write_bytes(outputs, output, [to_bytes(trained.model)])
        if report is not None:
            from sixmascan.training.page import training_page

            write_text(outputs, report, [training_page(trained)])
    return trained


def _require_libraries() -> None:
    if missing := [name for module, name in _LIBRARIES.items() if find_spec(module) is None]:
        raise SixmascanError(
            f"training needs {', '.join(missing)}; install the `train` extra, "
            'with `pip install ".[train]"` in a clone'
        )
