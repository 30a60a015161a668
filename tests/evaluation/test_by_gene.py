"""Measured sites beside calls, against counts made one base at a time."""

import csv
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

import sixmascan
from gene_models import gff3, painted, random_genes
from helpers import fasta, naive_sites, random_dna, random_model
from pages import Page
from sixmascan.evaluation.by_gene_wording import comparison_lines
from sixmascan.evaluation.correlation import spearman
from sixmascan.report import svg

RECORDS = {"one": random_dna(20_000, 1), "two": random_dna(9000, 2), "short": random_dna(300, 3)}
GENES = random_genes(4, {"one": 20_000, "two": 9000}, count=14, longest=3000)
MODELS = [replace(random_model(i), name=f"<m{i}>", cut=550_000) for i in range(2)]
SCORED = {(name, at) for name, at, _, _ in naive_sites(RECORDS)}
MEASURED = {(name, at) for name, at, _, window in naive_sites(RECORDS) if window[21:23] == "GG"}


@pytest.fixture(scope="module")
def evaluated(tmp_path_factory):
    """The folder of the outputs, and for each model its JSON and its calls."""
    folder = tmp_path_factory.mktemp("by_gene")
    genome, sites, annotation = (folder / x for x in ("g.fa", "sites.bed", "genes.gff3"))
    genome.write_text(fasta(RECORDS))
    sites.write_text("".join(f"{name}\t{at}\t{at + 1}\n" for name, at in sorted(MEASURED)))
    annotation.write_text("".join(gff3(GENES)))
    files = {"per_gene": folder / "genes.tsv", "report": folder / "page.html"}
    result = sixmascan.evaluate(MODELS, genome=genome, sites=sites, annotation=annotation, **files)
    calls = [
        {
            x
            for batch in sixmascan.scan(genome, model)
            for x in zip(batch.chrom, batch.start.tolist(), strict=True)
        }
        for model in MODELS
    ]
    assert all(calls)
    return folder, [(x["annotation"], y) for x, y in zip(result["models"], calls, strict=True)]


def assert_rates(found, places, calls):
    """A place may be listed several times."""
    scored = sum(x in SCORED for x in places)
    assert found["scored"] == scored
    for rates, sites in ((found["measured"], MEASURED), (found["calls"], calls)):
        count = sum(x in sites for x in places)
        assert rates["count"] == count
        if scored:
            enrichment = count / scored / (len(sites) / len(SCORED))
            assert rates["enrichment"] == pytest.approx(enrichment)
            assert rates["interval"][0] <= rates["enrichment"] < rates["interval"][1]


def test_by_feature(evaluated):
    features = painted(GENES, 1000)
    for comparison, calls in evaluated[1]:
        for found in comparison["by_feature"]:
            places = [x for x in SCORED if features.get(x, ["intergenic"])[0] == found["feature"]]
            assert_rates(found, places, calls)


def test_along_coding_genes_in_their_own_direction(evaluated):
    parts = {x: [] for x in ("upstream", "start", "body", "end", "downstream")}
    for gene in (x for x in GENES if any(y.coding for y in x.transcripts)):
        places = [(gene.chrom, at) for at in range(gene.start - 800, gene.end + 800)]
        places = places if gene.strand == "+" else places[::-1]
        tip = 800 + min(400, (gene.end - gene.start) // 2)
        cuts = [0, 800, tip, len(places) - tip, -800, None]
        for i, part in enumerate(parts.values()):
            part += places[cuts[i] : cuts[i + 1]]
    for comparison, calls in evaluated[1]:
        assert [x["part"] for x in comparison["along_genes"]["parts"]] == list(parts)
        for found in comparison["along_genes"]["parts"]:
            assert_rates(found, parts[found["part"]], calls)


def test_along_sequences(evaluated):
    for comparison, calls in evaluated[1]:
        along = comparison["along_sequences"]
        size, bins = along["bin_size"], along["bins"]
        assert Counter(x["chrom"] for x in bins) == {"one": 20, "two": 9, None: 1}
        for found in bins:
            start, chrom = found["start"] or 0, found["chrom"] or "short"
            assert_rates(found, [(chrom, at) for at in range(start, start + size)], calls)
        rates = np.array([[x[key]["rate"] for x in bins] for key in ("measured", "calls")])
        assert (along["spearman"], along["interval"]) == spearman(*rates)


def test_spearmans_correlation_ranks_ties_by_their_mean():
    correlation, (low, high) = spearman(np.array([1, 2, 2, 4, 50.0]), np.array([1, 3, 2, 9, 8.0]))
    assert correlation == pytest.approx(np.corrcoef([1, 2.5, 2.5, 4, 5], [1, 3, 2, 5, 4])[0, 1])
    assert -1 < low < correlation < high < 1
    assert spearman(np.zeros(9), np.arange(9.0)) == (None, None)


def test_the_table_has_the_measured_sites_and_every_models_calls(evaluated):
    folder, ((_, first), (_, second)) = evaluated
    with (folder / "genes.tsv").open() as file:
        rows = {row["gene"]: row for row in csv.DictReader(file, delimiter="\t")}
    columns = {"scored": SCORED, "measured": MEASURED, "calls": first, "calls_<m1>": second}
    for gene in GENES:
        for prefix, span in (("", range(gene.start, gene.end)), ("promoter_", gene.promoter(1000))):
            for column, sites in columns.items():
                count = sum((gene.chrom, at) in sites for at in span)
                assert rows[gene.id][prefix + column] == str(count)


def test_the_page_and_the_printed_lines_show_the_same_figures(evaluated):
    folder, (_, (comparison, _)) = evaluated
    page, cds = Page((folder / "page.html").read_text("utf-8")), comparison["by_feature"][0]
    header, row, *_ = page.tables["by-feature"]
    assert header == ["Feature", "Adenines", "Measured", "<m0>", "<m1>"]
    measured, calls = (
        "{:.2f} ({:.2f} to {:.2f})".format(cds[key]["enrichment"], *cds[key]["interval"])
        for key in ("measured", "calls")
    )
    assert row[2].startswith(measured)
    assert row[4].startswith(calls)
    assert f"cds {measured} {calls}" in [" ".join(x.split()) for x in comparison_lines(comparison)]
    assert not page.tags & {"m0", "m1"}
    (plot,) = page.plots["Plot: enrichment along genes"]
    dots = next(x for x in plot.paths if x.get("stroke") == svg.VERMILLION and "h0" in x.get("d"))
    drawn = [float(x.split()[1]) for x in dots.get("d").split("h0")[:-1]]
    steps = [x["calls"]["enrichment"] for x in comparison["along_genes"]["steps"]]
    assert plot.values(drawn, "y") == pytest.approx(steps, abs=0.01)
