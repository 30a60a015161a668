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
from sixmascan.evaluation.by_gene import gene_table
from sixmascan.evaluation.figures import Figures
from sixmascan.evaluation.judging import BackgroundLabels, GenomeLabels, Labels, Sinks, WindowLabels
from sixmascan.evaluation.outcome import Outcome
from sixmascan.evaluation.sinks import BaseCounts, ComparisonByGene, ScoreCounts
from sixmascan.formats.writers.output import Outputs, check_outputs
from sixmascan.formats.writers.text import tsv_cell, write_bytes, write_text
from sixmascan.genes.annotation import Annotation, load_annotation
from sixmascan.labels.measured import open_measured
from sixmascan.labels.sets import (
    Beds,
    LabelSet,
    Paths,
    RankedWindows,
    SiteFile,
    file_identity,
    label_sets,
    listed,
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
    annotation: StrPath | None = None,
    promoter_length: int | None = None,
    ignore_missing: bool = False,
    threads: int = 1,
    json: StrPath | None = None,
    report: StrPath | None = None,
    per_window: StrPath | None = None,
    per_gene: StrPath | None = None,
) -> Figures:
    """Set scores against labels. The arguments are those of `sixmascan evaluate`.

    The result is what `json` holds: the figures, or for several models `{"models": [...]}`.
    """
    sets = _one_set(
        background,
        positives=positives,
        negatives=negatives,
        windows=windows,
        genome=genome,
        sites=sites,
        bed=bed,
        min_coverage=min_coverage,
        min_fraction=min_fraction,
    )
    asked = [model] if isinstance(model, Model | str | os.PathLike) else list(model)
    model_files = [model_path(x) for x in asked if not isinstance(x, Model)]
    check_outputs([json, report, per_window, per_gene], [*paths_of(sets), *model_files, annotation])
    models = _by_name(asked)
    genes = _genes(sets, annotation, promoter_length, ignore_missing, per_gene)

    with Workers(threads) as workers, Outputs() as outputs:
        with _opened(sets, threads) as labels:
            tell(labels.description)
            counts = [ScoreCounts(x, number) for number, x in enumerate(models.values())]
            bases = BaseCounts(labels.sites, labels.negatives)
            by_gene = []
            if genes and isinstance(labels, GenomeLabels):
                genes.check(labels.sequences, listed(genome)[0], ignore_missing)
                by_gene = [
                    ComparisonByGene(genes, labels.sequences, x.cut, number)
                    for number, x in enumerate(models.values())
                ]
            sinks: Sinks = [*counts, *by_gene, *([] if report is None else [bases])]
            rows = labels.judge(list(models.values()), sinks, workers, per_window is not None)
            if per_window is None:
                list(rows)  # there are none, but the sinks are filled on the way
            else:
                header = "\t".join(map(tsv_cell, labels.columns(list(models)))) + "\n"
                write_bytes(outputs, per_window, chain([os.fsencode(header)], rows))

        source, negatives_from, description = (
            labels.source,
            labels.negatives_from,
            labels.description,
        )
        del labels, rows  # most of the memory, which the figures need next
        evaluations = (x.finish(source, negatives_from) for x in counts)
        outcome = Outcome(
            description,
            models,
            dict(zip(models, evaluations, strict=True)),
            dict(zip(models, (x.finish() for x in by_gene), strict=False)),
        )
        for warning in outcome.warnings():
            tell(warning)
        figures = outcome.as_json()
        if json is not None:
            write_text(outputs, json, [dumps(figures, indent=2) + "\n"])
        if per_gene is not None:
            write_text(outputs, per_gene, gene_table(outcome.by_gene))
        if report is not None:
            write_text(outputs, report, [outcome.page(*bases.counts)])
    return figures


def _one_set(background: StrPath | None, **keywords: Any) -> Sequence[LabelSet | RankedWindows]:
    """One set of labels, or several that are replicates on one genome."""
    if background is not None:
        return [ranked_windows(background, **keywords)]
    if keywords["positives"] and not keywords["negatives"]:
        raise UsageError(
            f"{option('positives')} needs one {option('negatives')}, or a genome as "
            f"{option('background')} to be ranked in"
        )
    sets = label_sets(**keywords)
    genomes = {file_identity(x.genome) if isinstance(x, SiteFile) else None for x in sets}
    if len(sets) > 1 and (len(genomes) > 1 or None in genomes):
        raise UsageError(
            "evaluate takes one set of labels, or replicates on one genome; run it once for each"
        )
    return sets


def _genes(
    sets: Sequence[LabelSet | RankedWindows],
    annotation: StrPath | None,
    promoter_length: int | None,
    ignore_missing: bool,
    per_gene: StrPath | None,
) -> Annotation | None:
    if annotation is None:
        for keyword, is_given in (
            ("per_gene", per_gene is not None),
            ("promoter_length", promoter_length is not None),
            ("ignore_missing", ignore_missing),
        ):
            if is_given:
                raise UsageError(f"{option(keyword)} is about genes; add {option('annotation')}")
        return None
    if not isinstance(sets[0], SiteFile):
        raise UsageError(
            f"{option('annotation')} needs {option('genome')} with {option('sites')}, since "
            "windows have no place among genes"
        )
    return load_annotation(annotation, promoter_length)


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
