"""The page of a scan's results."""

import os

import numpy as np
from numpy.typing import NDArray

from sixmascan.findings import Counts, ScanFindings
from sixmascan.model.base import Model
from sixmascan.report.logos import information_logo
from sixmascan.report.page import render
from sixmascan.report.profiles import profiles

MOST_ROWS = 30  # in the tables of sequences and of regions
FEWEST_FOR_LOGO = 5  # with fewer calls, the correction for few windows leaves little or nothing


def scan_page(findings: ScanFindings, model: Model) -> str:
    bins, summary, regions = findings.bins, findings.summary, findings.regions
    scored, calls = (
        np.bincount(bins.record, column, summary.sequences).astype(np.int64)
        for column in (bins.scored, bins.calls)
    )
    return render(
        "scan.html",
        genome="standard input" if findings.genome == "-" else os.path.basename(findings.genome),
        findings=findings,
        summary=summary,
        regions=regions,
        about=model.about.get("summary"),
        ranks=model.ranks,
        names=findings.sequences.names,
        scored=scored,
        calls=calls,
        sequence_rows=np.sort(_largest(scored)).tolist(),
        region_rows=_largest(regions.calls).tolist() if regions else [],
        profiles=profiles(findings, scored),
        logo=information_logo(findings.base_counts) if summary.calls >= FEWEST_FOR_LOGO else None,
    )


def _largest(counts: Counts) -> NDArray[np.intp]:
    return np.argsort(-counts, kind="stable")[:MOST_ROWS]
