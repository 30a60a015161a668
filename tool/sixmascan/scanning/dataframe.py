"""A scan's sites as a pandas table. pandas is optional, so only this file imports it."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import chain
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from sixmascan.errors import UsageError
from sixmascan.formats.writers.columns import ANNOTATION_COLUMNS
from sixmascan.model.base import Model
from sixmascan.results import NO_SITES, Sites

if TYPE_CHECKING:
    from pandas import DataFrame

    from sixmascan.genes.annotation import Annotation

_FPR_DECIMALS = 7  # as in the TSV


def sites_dataframe(
    batches: Iterable[Sites], model: Model, annotation: Annotation | None
) -> DataFrame:
    try:
        import pandas
    except ImportError as error:
        raise UsageError("`to_dataframe` needs pandas; run `pip install pandas`") from error

    parts = [_columns(sites, model, annotation) for sites in chain([NO_SITES], batches)]
    names = list(parts[0])
    columns = {name: np.concatenate([part.pop(name) for part in parts]) for name in names}
    return pandas.DataFrame(columns, copy=False)


def _columns(sites: Sites, model: Model, annotation: Annotation | None) -> dict[str, NDArray[Any]]:
    background = model.fpr_background
    fpr = background.fpr(sites.millionths) if background else np.full(len(sites), np.nan)
    columns: dict[str, NDArray[Any]] = {
        "chrom": sites.chrom,
        "start": sites.start,
        "end": sites.end,
        "strand": sites.strand.astype(object),
        "score": sites.score,
        "fpr": fpr.round(_FPR_DECIMALS),
        "call": sites.call.astype(np.int64),
        "window": np.array([window.decode() for window in sites.window.tolist()], object),
    }
    if annotation:
        columns.update(zip(ANNOTATION_COLUMNS, annotation.columns(sites), strict=True))
    return columns
