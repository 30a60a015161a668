"""A scan's columns and counts for genes, against a naive painting."""

import csv

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import sixmascan
from gene_models import gff3, painted, random_genes
from helpers import fasta, naive_sites, random_dna, random_model
from pages import Page
from sixmascan.errors import InputError

MODEL = random_model()
RECORDS = {"one": random_dna(1500, 1), "bare": random_dna(200, 2), "two": random_dna(700, 3)}
LENGTHS = {"two": 700, "one": 1500}


def table(path):
    with path.open(newline="") as file:
        return list(csv.DictReader(file, delimiter="\t"))


@pytest.fixture
def scan(tmp_path):
    (tmp_path / "genome.fa").write_text(fasta(RECORDS))

    def run(lines, **options):
        (tmp_path / "genes.gff3").write_text("".join(lines))
        files = {"output": tmp_path / "sites.tsv", "per_gene": tmp_path / "genes.tsv"}
        options = {"annotation": tmp_path / "genes.gff3", **files, **options}
        sixmascan.scan(tmp_path / "genome.fa", MODEL, **options)
        return table(files["output"]), table(files["per_gene"])

    return run


@settings(max_examples=12)
@given(
    seed=st.integers(0, 10**6),
    cut=st.sampled_from([{"min_score": 0.5}, {"min_score": 0.5, "all_sites": True}, {"top": 90}]),
    in_regions=st.booleans(),
)
def test_sites_genes_and_the_page_agree_with_a_painting(scan, tmp_path, seed, cut, in_regions):
    genes, report = random_genes(seed, LENGTHS), tmp_path / "report.html"
    regions = ["one:301-900", "bare", "two"] if in_regions else []
    sites, rows = scan(gff3(genes), promoter_length=80, report=report, regions=regions, **cut)
    expected, nothing = painted(genes, 80), ("intergenic", {"."})
    assert list(sites[0])[-2:] == ["feature", "gene"]
    for site in sites:
        found = site["feature"], set(site["gene"].split(","))
        assert found == expected.get((site["chrom"], int(site["start"])), nothing)

    scored = {(name, at) for name, at, _, _ in naive_sites(RECORDS)}
    scored = {x for x in scored if not in_regions or x[0] != "one" or 300 <= x[1] < 900}
    calls = {(x["chrom"], int(x["start"])) for x in sites if x["call"] == "1"}
    assert calls
    for gene, row in zip(genes, sorted(rows, key=lambda row: row["gene"]), strict=True):
        about = gene.id, f"name of {gene.id}; 1", gene.chrom, gene.start, gene.end, gene.strand
        assert list(row.values())[:6] == list(map(str, about))
        for prefix, span in (("", range(gene.start, gene.end)), ("promoter_", gene.promoter(80))):
            n, called = (len(x & {(gene.chrom, at) for at in span}) for x in (scored, calls))
            assert (int(row[f"{prefix}scored"]), int(row[f"{prefix}calls"])) == (n, called)
            at_rate, enrichment = n * len(calls) / len(scored), row[f"{prefix}enrichment"]
            assert float(row[f"{prefix}expected"]) == pytest.approx(at_rate)
            assert float(enrichment) == pytest.approx(called / at_rate) if n else enrichment == "NA"

    page = Page(report.read_text("utf-8"))
    order = "cds", "utr5", "utr3", "exon", "intron", "promoter", "intergenic"
    assert [row[1:3] for row in page.tables["features"][1:]] == [
        [f"{sum(expected.get(x, nothing)[0] == feature for x in y):,}" for y in (scored, calls)]
        for feature in order
    ]
    for chrom, start, *_, feature, named, _ in page.tables["top"][1:]:
        right_feature, right_genes = expected.get((chrom, int(start)), ("intergenic", set()))
        assert feature == right_feature
        assert {x.split()[0] for x in named.split(", ") if x} == right_genes


def test_a_genes_name_stays_text(scan, tmp_path):
    line = 'one\t.\tgene\t1\t1500\t.\t+\t.\tID==A1;Name=<script>"x%09\n'
    sites, (row,) = scan([line], min_score=0.5, report=tmp_path / "report.html")
    assert (sites[0]["gene"], row["gene"], row["name"]) == ("'=A1", "'=A1", '<script>"x\t')
    page = Page((tmp_path / "report.html").read_text("utf-8"))
    assert "script" not in page.tags
    assert '=A1 <script>"x' in page.text


def test_a_missing_sequence_leaves_no_file_and_the_remedy_works(scan, tmp_path):
    lines = [f"{name}\t.\tgene\t101\t200\t.\t+\t.\tID={name}\n" for name in ("one", "chrM")]
    with pytest.raises(InputError, match="ignore_missing"):
        scan(lines)
    assert not list(tmp_path.glob("*.tsv"))
    _, (present, missing) = scan(lines, ignore_missing=True)
    assert int(present["scored"]) == sum(base in "AT" for base in RECORDS["one"][100:200])
    assert (missing["scored"], missing["enrichment"]) == ("0", "NA")
