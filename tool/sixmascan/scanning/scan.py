"""`sixmascan.scan`: from the options to a scan that is ready to run."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from sixmascan import progress
from sixmascan.errors import UsageError
from sixmascan.formats.writers.columns import DEFAULT_BIN_SIZE
from sixmascan.model.base import Model
from sixmascan.model.store import load_model, model_path
from sixmascan.options import option
from sixmascan.scanning.cut import choose_cut
from sixmascan.scanning.genome import GenomeChunks
from sixmascan.scanning.outputs import ScanFiles
from sixmascan.scanning.run import Scan
from sixmascan.scanning.workers import thread_count
from sixmascan.terms import DEFAULT_MODEL, SCALE, STRANDS, StrPath

if TYPE_CHECKING:
    from sixmascan.genes.annotation import Annotation


def scan(
    genome: StrPath,
    model: Model | StrPath = DEFAULT_MODEL,
    *,
    bed: StrPath | None = None,
    regions: Iterable[str] | str = (),
    ignore_missing: bool = False,
    strand: str = "both",
    fpr: float | None = None,
    min_score: float | None = None,
    top: int | None = None,
    all_sites: bool = False,
    threads: int = 1,
    annotation: StrPath | None = None,
    promoter_length: int | None = None,
    output: StrPath | None = None,
    format: str | None = None,
    index: bool = False,
    report: StrPath | None = None,
    track: StrPath | None = None,
    bin_size: int = DEFAULT_BIN_SIZE,
    per_region: StrPath | None = None,
    per_gene: StrPath | None = None,
    summary: StrPath | None = None,
) -> Scan:
    """Score a genome's adenines. The keywords are the options of `sixmascan scan`.

    If a keyword names a file to write, the scan runs at once, and the files are complete when
    this returns. Otherwise the genome is read when you iterate over the result, or ask for its
    `to_dataframe()`. These give the calls, or every site with `all_sites`.
    """
    if strand not in STRANDS:
        raise UsageError(f"{option('strand')} must be one of {', '.join(STRANDS)}, not {strand!r}")
    threads = thread_count(threads)
    typed = [regions] if isinstance(regions, str) else list(regions)
    files = ScanFiles(
        output=output,
        format=format,
        index=index,
        report=report,
        track=track,
        bin_size=bin_size,
        per_region=per_region,
        per_gene=per_gene,
        summary=summary,
    )
    model_file = None if isinstance(model, Model) else model_path(model)
    files.check([genome, bed, annotation, model_file], has_regions=bed is not None or bool(typed))
    model = load_model(model)
    if top is not None:
        _check_top(top, model, cut_is_given=fpr is not None or min_score is not None)
    cut = choose_cut(model, fpr, min_score)
    genes = _load_annotation(annotation, promoter_length, files)
    chunks = GenomeChunks(
        genome,
        bed=bed,
        regions=typed,
        ignore_missing=ignore_missing,
        large=not all_sites and (top is not None or cut >= SCALE // 2),
        threads=threads,
    )
    result = Scan(chunks, model, cut, top, strand, all_sites, threads, genes, ignore_missing)
    if files.paths:
        result.write(files)
    return result


def _check_top(top: int, model: Model, cut_is_given: bool) -> None:
    if cut_is_given:
        raise UsageError(
            f"{option('top')}, {option('fpr')} and {option('min_score')} each set the cut; "
            "give one of them"
        )
    if not hasattr(top, "__index__") or top < 1:
        raise UsageError(f"{option('top')} must be a whole number, at least 1, not {top!r}")
    if not model.ranks:
        progress.tell(
            f"the highest scores of model {model.name} are not its surest sites; "
            f"for {option('top')}, use a model such as {DEFAULT_MODEL}"
        )


def _load_annotation(
    path: StrPath | None, promoter_length: int | None, files: ScanFiles
) -> Annotation | None:
    if path is None:
        for keyword, value in (("per_gene", files.per_gene), ("promoter_length", promoter_length)):
            if value is not None:
                raise UsageError(f"{option(keyword)} needs genes; add {option('annotation')}")
        return None
    if files.output is not None and not files.show_annotation:
        progress.tell(
            f"BED has no column for features or genes; to see them, set {option('format')} to "
            f"tsv, or add {option('per_gene')} or {option('report')}"
        )
    from sixmascan.genes.annotation import load_annotation

    return load_annotation(path, promoter_length)
