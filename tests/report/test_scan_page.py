"""What the page of a scan shows. tests/cli/test_scan_outputs.py checks its tables."""

from collections import Counter
from dataclasses import replace
from math import log, log2

import numpy as np
import pytest

import sixmascan
from helpers import fasta, random_dna, random_model, reverse_complement
from pages import Page
from sixmascan import counting
from sixmascan.model.rates import HeldOut
from sixmascan.model.stack import Rbf
from sixmascan.report import svg
from sixmascan.report.logos import BASE_COLOURS
from sixmascan.terms import SCORE_MEANING

MODEL = random_model()
DENSITY, SCORES = "Plot: Called (%) by position", "Plot: Score by position"


@pytest.fixture
def report(tmp_path):
    def make(records, model=MODEL, name="genome.fa", **options):
        """The page, and the columns of every site."""
        (tmp_path / name).write_text(fasta(records))
        sixmascan.scan(tmp_path / name, model, report=tmp_path / "page.html", **options)
        options.pop("top", None)
        batches = list(sixmascan.scan(tmp_path / name, model, all_sites=True, **options))
        columns = {
            column: np.concatenate([getattr(sites, column) for sites in batches])
            for column in ("chrom", "start", "score", "call", "window")
        }
        return (tmp_path / "page.html").read_text("utf-8"), columns

    return make


def test_it_opens_with_the_counts_the_model_the_cut_and_the_meaning(report):
    html, sites = report({"a": random_dna(30_000) + "N" + "A" * 50, "b": "ACGT"}, strand="plus")
    page, calls, scored = Page(html), sites["call"].sum(), len(sites["call"])
    opening = page.text.partition(SCORE_MEANING)[0]
    assert f"{calls:,} calls among {scored:,} scored adenines" in opening
    assert f"({100 * calls / scored:.3g}%)" in opening
    assert "genome.fa: 2 sequences, 30,055 bases" in opening
    assert all(x in opening for x in ("the plus strand", MODEL.name, "0.700000 or more"))
    bases = random_dna(30_000)
    skipped = {label.split()[-1]: int(n.replace(",", "")) for label, n in page.tables["skipped"]}
    assert skipped["sequence"] == bases[:20].count("A") + 20 + 1
    assert skipped["N"] == bases[-20:].count("A") + 20
    assert skipped["bases"] == 1


def test_density_is_calls_per_scored_adenine_and_gaps_are_grey(report):
    bases = random_dna(20_000, 1) + "N" * 10_000 + random_dna(20_000, 2, "ACGTAT")
    html, sites = report({"chr": bases})
    page = Page(html)
    size = int(page.text.rpartition("in bins of ")[2].split()[0].replace(",", ""))
    (plot,) = page.plots[DENSITY]
    assert plot.labels == ["Position (kb)", "Called (%)"]
    scored, calls = (np.bincount(sites["start"] // size, x) for x in (None, sites["call"]))
    left, right, height = plot.bars(svg.SKY)
    assert left * 1000 == pytest.approx(np.flatnonzero(calls) * size, abs=10)
    assert (right - left) * 1000 == pytest.approx(size, abs=20)
    percent = 100 * calls[calls > 0] / scored[calls > 0]
    assert height == pytest.approx(percent, abs=percent.max() / 500)
    assert page.text.index("no map of methylation") > page.text.index("What was skipped")
    left, right, _ = plot.bars(svg.PALE)
    assert (left.min(), right.max()) == pytest.approx((20, 30), abs=0.02)


def test_chromosomes_share_one_scale(report):
    html, _ = report({"a": random_dna(20_000), "b": random_dna(20_000, 1, "AC")})
    first, second = Page(html).plots[DENSITY]
    assert first.values([0, 100], "y") == pytest.approx(second.values([0, 100], "y"))


def test_the_logo_is_the_information_of_the_calls_on_their_own_strands(report):
    html, sites = report({"chr": random_dna(30_000)}, fpr=0.2)
    windows = [window.decode() for window in sites["window"][sites["call"]]]
    (plot,) = Page(html).plots["Sequence logo of the calls"]
    drawn = dict(zip("ACGT", map(plot.letters, BASE_COLOURS), strict=True))
    assert sum(map(len, drawn.values())) > 3
    for i in range(41):
        shares = {x: n / len(windows) for x, n in Counter(w[i] for w in windows).items()}
        bits = 2 + sum(p * log2(p) for p in shares.values()) - 3 / (2 * log(2) * len(windows))
        for base, heights in drawn.items():
            assert heights.get(i - 20, 0) == pytest.approx(shares.get(base, 0) * bits, abs=0.006)


def test_a_pasted_sequence_has_a_dot_for_every_site(report):
    html, sites = report({"pasted": random_dna(400)}, min_score=0.5)
    (plot,) = Page(html).plots[SCORES]
    for colour, chosen in ((svg.BLUE, sites["call"]), (svg.GREY, ~sites["call"])):
        x, y = plot.points(colour)
        assert chosen.any()
        assert np.floor(x).tolist() == sites["start"][chosen].tolist()
        assert y == pytest.approx(sites["score"][chosen], abs=0.002)


def test_pasted_windows_share_one_plot(report):
    windows = {f"w{i}": random_dna(20, i) + "A" + random_dna(20, -i - 99) for i in range(10)}
    page = Page(report(windows)[0])
    assert len(page.plots[SCORES]) == 1
    assert [row[0] for row in page.tables["every"][1:]] == list(windows)


def test_many_contigs_make_a_small_page_that_still_shows_the_chromosomes(report, monkeypatch):
    monkeypatch.setattr(counting, "MOST_BINS", 2000)
    contigs = {f"contig{i}": random_dna(100, i) for i in range(3000)}
    html, sites = report({"chrB": random_dna(20_000), **contigs, "chrA": random_dna(50_000, 1)})
    page = Page(html)
    assert len(html) < 150_000
    assert "every" not in page.tables
    assert len(page.plots[DENSITY]) == 3
    on_contigs = ~np.isin(sites["chrom"], ["chrA", "chrB"])
    assert f"3,000 other sequences, end to end {sites['call'][on_contigs].sum():,} " in page.text
    rows = page.tables["sequences"][1:]
    assert (rows[0][0], rows[-2][0], rows[-1][0]) == ("chrB", "chrA", "2,972 others")
    totals = [sum(int(row[i].replace(",", "")) for row in rows) for i in (1, 2, 3)]
    assert totals == [370_000, len(sites["call"]), sites["call"].sum()]


def test_a_region_is_plotted_where_it_lies(report):
    html, _ = report({"chr": random_dna(300_000)}, regions="chr:200001-230000")
    left, right, _ = Page(html).plots[DENSITY][0].bars(svg.SKY)
    assert (left.min(), right.max()) == pytest.approx((200, 230), abs=0.1)


def test_a_few_regions_get_a_plot_each_and_many_a_bar_each(report):
    records = {"chr": random_dna(300_000)}
    html, sites = report(records, regions=["chr:1001-4000", "chr:200001-230000"])
    short, long = Page(html).plots[DENSITY]
    for plot, span in ((short, (1, 4)), (long, (200, 230))):
        left, right, _ = plot.bars(svg.SKY)
        assert (left.min(), right.max()) == pytest.approx(span, abs=0.25)

    html, sites = report(records, regions=[f"chr:{i}0001-{i}1000" for i in range(1, 30)])
    page, number = Page(html), sites["start"] // 10_000 - 1
    assert DENSITY not in page.plots
    _, _, height = page.plots["Plot: share called by region"][0].bars(svg.SKY)
    percent = 100 * np.bincount(number, sites["call"]) / np.bincount(number)
    assert height == pytest.approx(percent[percent > 0], abs=0.02)


def test_it_says_what_the_model_is_for_and_what_to_expect(report):
    records, scores = {"chr": random_dna(500)}, np.array([100_000, 800_000], np.int32)
    unknown = Page(report(records)[0]).text
    assert "does not name the organisms" in unknown
    assert "no stored test" in unknown
    held_out = HeldOut("a newt", scores, np.array([30.0, 10.0]), np.array([9000.0, 110.0]))
    model = replace(MODEL, about={"species": "newts"}, held_out=held_out)
    opening = Page(report(records, model)[0]).text.partition("Best candidates")[0]
    for words in ("is for newts", "on a newt", "found 25% of", "8.3% were", "about 1 in 12"):
        assert words in opening


@pytest.mark.parametrize("cut", [{"min_score": 0.5}, {"top": 40}])
def test_repeated_windows_are_marked_with_their_number_of_calls(report, cut):
    repeat = random_dna(800, 5)
    records = {"a": repeat + random_dna(3000), "b": reverse_complement(repeat), "c": repeat[:400]}
    html, sites = report(records, min_score=0.5)
    if "top" in cut:
        sites["call"] = np.argsort(np.argsort(-sites["score"], kind="stable")) < cut["top"]
        html, _ = report(records, **cut)
    copies = Counter(window.decode() for window in sites["window"][sites["call"]])
    cells = [row[-1].partition(" ") for row in Page(html).tables["top"][1:]]
    assert {copies[window] > 1 for window, _, _ in cells} == {True, False}
    for window, _, mark in cells:
        assert mark == (f"repeated: {copies[window]} calls" if copies[window] > 1 else "")


def test_a_scan_without_calls_says_so(report):
    page = Page(report({"chr": random_dna(30_000)}, min_score=MODEL.highest_score / 1e6)[0])
    assert "0 calls among" in page.text
    assert "No adenine reaches the cut" in page.text
    assert list(page.plots) == [DENSITY]


def test_a_model_that_cannot_rank_is_flagged(report):
    rbf = replace(MODEL, second=Rbf(np.full((1, 3), 0.5), np.array([3.0]), 1.0, 0.0))
    records = {"chr": random_dna(200)}
    assert "do not rank" in report(records, rbf)[0]
    assert "do not rank" not in report(records)[0]


def test_names_stay_text_and_nothing_is_fetched(report):
    name = "<script>alert('&amp;')</script>"
    model = replace(MODEL, name="<iframe>", about={"summary": "<object>"})
    page = Page(report({name: random_dna(500)}, model, name="<embed>.fa")[0])
    assert not page.tags & {"script", "iframe", "object", "embed", "link"}
    assert all(text in page.text for text in ("<iframe>: <object>", "scan of <embed>.fa"))
    assert page.tables["every"][1][0] == name
    assert {link.partition(",")[0] for link in page.links} == {
        "data:image/svg+xml;base64",
        "#every",
    }
