"""`evaluate`: how well do some models find known sites?"""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import chain
from json import dumps
from typing import Any

from sixmascan.errors import UsageError
from sixmascan.evaluation.figures import Evaluation as _Evaluation
from sixmascan.evaluation.figures import Figures
from sixmascan.evaluation.judging import BackgroundLabels, GenomeLabels, Labels, Sinks, WindowLabels
from sixmascan.evaluation.page import accuracy_page
from sixmascan.evaluation.sinks import BaseCounts, ScoreCounts
from sixmascan.evaluation.wording import seen_in_words, seen_warning
from sixmascan.formats.writers.output import Outputs, check_outputs
from sixmascan.formats.writers.text import tsv_cell, write_bytes, write_text
from sixmascan.labels.measured import open_measured
from sixmascan.labels.sets import (
    Beds,
    LabelSet,
    Paths,
    RankedWindows,
    SiteFile,
    file_identity,
    label_sets,
    paths_of,
    ranked_windows,
)
from sixmascan.labels.window_files import read_labelled_records, read_positive_records
from sixmascan.model.base import Model
from sixmascan.model.store import model_path
from sixmascan.options import option
from sixmascan.progress import tell
from sixmascan.scanning.windows import kept_model
from sixmascan.scanning.workers import Workers
from sixmascan.terms import DEFAULT_MODEL, StrPath

SCHEMA_VERSION = 1


def evaluate(
    model: Model | StrPath | Sequence[Model | StrPath] = DEFAULT_MODEL,
    *,
    positives: Paths = None,
    negatives: Paths = None,
    windows: Paths = None,
    genome: Paths = None,
    sites: Paths = None,
    bed: Beds = None,
    min_coverage: int | None = None,
    min_fraction: float | None = None,
    background: StrPath | None = None,
    threads: int = 1,
    json: StrPath | None = None,
    report: StrPath | None = None,
    per_window: StrPath | None = None,
) -> Figures:
    """Set scores against labels. The arguments are those of `sixmascan evaluate`.

    The result is what `json` holds: the figures, or for several models `{"models": [...]}`.
    """
    given: dict[str, Any] = {
        **{"positives": positives, "negatives": negatives, "windows": windows},
        **{"genome": genome, "sites": sites, "bed": bed},
        **{"min_coverage": min_coverage, "min_fraction": min_fraction},
    }
    sets: Sequence[LabelSet | RankedWindows]
    sets = (
        _one_set(label_sets(**given))
        if background is None
        else [ranked_windows(background, **given)]
    )
    asked = [model] if isinstance(model, Model | str | os.PathLike) else list(model)
    model_files = [model_path(x) for x in asked if not isinstance(x, Model)]
    check_outputs([json, report, per_window], [*paths_of(sets), *model_files])
    models = _by_name(asked)

    with Workers(threads) as workers, Outputs() as outputs, _opened(sets, threads) as labels:
        tell(labels.description)
        counts = [ScoreCounts(x, number) for number, x in enumerate(models.values())]
        bases = BaseCounts(labels.sites, labels.negatives)
        sinks: Sinks = [*counts, *([] if report is None else [bases])]
        rows = labels.judge(list(models.values()), sinks, workers, per_window is not None)
        if per_window is None:
            list(rows)
        else:
            header = "\t".join(map(tsv_cell, labels.columns(list(models)))) + "\n"
            write_bytes(outputs, per_window, chain([os.fsencode(header)], rows))

        evaluations = {
            name: x.finish(labels.source, labels.negatives_from)
            for name, x in zip(models, counts, strict=True)
        }
        objects = [
            {"schema_version": SCHEMA_VERSION, "model": name, **x.as_json()}
            for name, x in evaluations.items()
        ]
        result = objects[0] if len(objects) == 1 else {"models": objects}
        warnings = [
            words for name, x in evaluations.items() if (words := seen_warning(name, x.seen))
        ]
        for warning in warnings:
            tell(warning)
        if json is not None:
            write_text(outputs, json, [dumps(result, indent=2) + "\n"])
        if report is not None:
            facts = [("Labels", labels.description), *_model_facts(models, evaluations)]
            title = f"Evaluation of {', '.join(models)}"
            page = accuracy_page(title, facts, evaluations, *bases.counts, warnings=warnings)
            write_text(outputs, report, [page])
    return result


def _one_set(sets: list[LabelSet]) -> list[LabelSet]:
    genomes = {file_identity(x.genome) if isinstance(x, SiteFile) else None for x in sets}
    if len(sets) > 1 and (len(genomes) > 1 or None in genomes):
        raise UsageError(
            "evaluate takes one set of labels, or replicates on one genome; run it once for each"
        )
    return sets


@contextmanager
def _opened(sets: Sequence[LabelSet | RankedWindows], threads: int) -> Iterator[Labels]:
    first = sets[0]
    if isinstance(first, RankedWindows):
        positives = read_positive_records(first.positives)
        yield BackgroundLabels(positives, first.background, first.bed, threads)
    elif isinstance(first, SiteFile):
        replicates = [x for x in sets if isinstance(x, SiteFile)]
        sites = [x.sites for x in replicates]
        # A replicate with no BED file was measured everywhere.
        beds = [x.bed for x in replicates if x.bed is not None]
        bed = list(dict.fromkeys(beds)) if len(beds) == len(sites) else None
        filters = first.min_coverage, first.min_fraction
        with open_measured(first.genome, sites, bed, *filters) as measured:
            yield GenomeLabels(measured, threads)
    else:
        yield WindowLabels(read_labelled_records(first))


def _by_name(asked: Sequence[Model | StrPath]) -> dict[str, Model]:
    """Files that share a name go by their paths, and models that share even those by a number."""
    if not asked:
        raise UsageError(f"give at least one {option('model')}")
    loaded = [kept_model(x) for x in asked]
    uses = Counter(x.name for x in loaded)
    models: dict[str, Model] = {}
    for number, (given, model) in enumerate(zip(asked, loaded, strict=True), 1):
        name = model.name if uses[model.name] == 1 or isinstance(given, Model) else os.fspath(given)
        models[f"{name} ({number})" if name in models else name] = model
    return models


def _model_facts(
    models: dict[str, Model], evaluations: dict[str, _Evaluation]
) -> list[tuple[str, str]]:
    uses = [("Model", f"{name} is for {x.organisms}") for name, x in models.items() if x.organisms]
    seen = [f"{name}: {seen_in_words(x.seen)}" for name, x in evaluations.items()]
    return [*uses, *(("Seen in training", words) for words in seen)]


def __getattr__(name: str) -> Any:
    if name not in ("Evaluation", "rank_genomes"):
        raise AttributeError(name)
    from sixmascan.evaluation import in_memory

    return getattr(in_memory, name)
