"""The page of a scan's results."""

import os
from collections.abc import Sequence

import numpy as np

from sixmascan.genes.annotation import FEATURES
from sixmascan.report.findings import ScanFindings, Site
from sixmascan.report.logos import information_logo
from sixmascan.report.page import render
from sixmascan.report.profiles import profiles, region_plot
from sixmascan.report.ranking import ranked
from sixmascan.terms import SCALE

MOST_ROWS = 30  # in the tables of genes, of regions and of sequences
FEWEST_FOR_LOGO = 5  # with fewer calls, the correction for few windows leaves little or nothing


def scan_page(findings: ScanFindings) -> str:
    summary, regions, genes = findings.summary, findings.regions, findings.genes
    scored, calls = (
        np.bincount(findings.density.record, counts, summary.sequences).astype(np.int64)
        for counts in findings.density.counts
    )
    rate, model, best = summary.calls / max(summary.scored, 1), findings.model, findings.best
    plots = profiles(findings, scored)
    gene_rows = ranked(genes.in_genes[0], genes.in_genes[1], rate, MOST_ROWS) if genes else []
    return render(
        "scan.html",
        genome="standard input" if findings.genome == "-" else os.path.basename(findings.genome),
        annotation_file=genes and os.path.basename(genes.annotation.path),
        findings=findings,
        summary=summary,
        model=model,
        expected=model.expected(round(summary.cut * SCALE)),
        expected_of_best=best and model.expected(round(best[-1].score * SCALE)),
        best=_with_genes(best, findings),
        every=_with_genes(findings.every or [], findings),
        rate=rate,
        features=genes and list(zip(FEATURES, *genes.by_feature.tolist(), strict=True)),
        gene_rows=[row for row in gene_rows if row.calls > row.expected],
        regions=regions,
        region_rows=regions and ranked(regions.scored, regions.calls, rate, MOST_ROWS),
        region_plot=region_plot(regions, rate)
        if regions and summary.scored and not plots
        else None,
        profiles=plots,
        names=findings.sequences.names,
        scored=scored,
        calls=calls,
        sequence_rows=np.sort(np.argsort(-scored, kind="stable")[:MOST_ROWS]).tolist(),
        logo=information_logo(findings.base_counts) if summary.calls >= FEWEST_FOR_LOGO else None,
    )


def _with_genes(sites: Sequence[Site], findings: ScanFindings) -> list[tuple[Site, str, list[int]]]:
    """Each site with its feature and its genes' numbers."""
    if findings.genes is None:
        return [(site, "", []) for site in sites]
    annotation, names = findings.genes.annotation, findings.sequences.names
    origins = annotation.origins([names[site.record] for site in sites])
    found = annotation.at(origins + np.array([site.start for site in sites], np.int64))
    return [
        (site, *feature_and_genes) for site, feature_and_genes in zip(sites, found, strict=True)
    ]
