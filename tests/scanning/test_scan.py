"""Properties of a scan, against a naive enumeration."""

import gzip
import pickle
import threading
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

import sixmascan
from helpers import fasta, naive_sites, random_dna, random_model, reverse_complement
from sixmascan.errors import InputError, UsageError
from sixmascan.formats.readers import genome

MODEL = random_model()
LONG = {
    "first": random_dna(3000, 1),
    "tiny": "ACGT",
    "last": random_dna(1500, 2, "ACGT" * 40 + "N"),
}

runs = st.builds(
    random_dna, st.integers(0, 150), st.integers(0, 99), st.sampled_from(["ACGT", "acgt", "AT"])
)
sequences = st.lists(runs | st.sampled_from(["N", "nnn", "R", "-"]), max_size=5).map("".join)
genomes = st.lists(sequences, min_size=1, max_size=6).map(
    lambda bases: {f"s{i}" * (1 + 3 * i): sequence for i, sequence in enumerate(bases)}
)
block_sizes = st.integers(5, 400)


@pytest.fixture
def scanned(tmp_path, monkeypatch):
    def scan(records, block=1 << 18, width=60, model=MODEL, **options):
        monkeypatch.setattr(genome, "BLOCK_BYTES", block)
        monkeypatch.setattr(genome, "_HEAD_BYTES", block)
        (tmp_path / "genome.fa").write_text(fasta(records, width))
        return sixmascan.scan(tmp_path / "genome.fa", model, **options)

    return scan


def rows(scan):
    return [
        (chrom, start, strand, window.decode(), score)
        for x in scan
        for chrom, start, strand, window, score in zip(
            x.chrom, x.start.tolist(), x.strand, x.window, x.score.tolist(), strict=True
        )
    ]


@pytest.fixture
def text(scanned, tmp_path):
    def written(records, *layout, compress=False, **options):
        path = tmp_path / ("sites.tsv.gz" if compress else "sites.tsv")
        scanned(records, *layout, output=path, **options)
        return path.read_bytes()

    return written


@given(genomes, block_sizes, st.sampled_from(["both", "plus", "minus"]))
def test_sites_are_those_of_a_naive_enumeration(scanned, cpu, records, block, strand):
    assume(naive_sites(records))
    signs, centres = {"both": ("+-", "AT"), "plus": ("+", "A"), "minus": ("-", "T")}[strand]
    expected = [site for site in naive_sites(records) if site[2] in signs]
    scores = sixmascan.score_windows([site[3] for site in expected], MODEL)
    scan = scanned(records, block, strand=strand, all_sites=True)
    assert rows(scan) == [(*site, score) for site, score in zip(expected, scores, strict=True)]

    near_end = [
        not 20 <= i < len(bases) - 20
        for bases in records.values()
        for i, base in enumerate(bases.upper())
        if base in centres
    ]
    summary = scan.summary
    assert (summary.adenines, summary.scored) == (len(near_end), len(expected))
    assert summary.skipped["near_end"] == sum(near_end)
    assert summary.calls == (scores >= 0.7).sum()
    assert scan.sequences.lengths.tolist() == [len(bases) for bases in records.values()]


@pytest.mark.parametrize("share", [1, 0.5, 0.01])
def test_a_chunk_of_many_rounds_loses_no_site_and_no_call(scanned, cpu, share):
    bases = random_dna(30_000, 3) + "N" * 20_000 + random_dna(20_000, 4, "AT")
    records = {"long": bases, **{f"s{i}": random_dna(41 + i % 90, i) for i in range(500)}}
    sites = naive_sites(records)
    # So few at a time that each lot is found in one round.
    lots = np.array_split([site[3] for site in sites], 20)
    scores = np.concatenate([sixmascan.score_windows(lot, MODEL) for lot in lots])
    cut = np.quantile(scores, 1 - share, method="lower")
    scan = scanned(records, min_score=cut)
    assert rows(scan) == [(*site, x) for site, x in zip(sites, scores, strict=True) if x >= cut]
    assert scan.summary.scored == len(sites) > 40_000


@given(genomes)
def test_reverse_complement_gives_mirrored_rows(scanned, records):
    assume(naive_sites(records))
    flipped = {name: reverse_complement(records[name]) for name in reversed(records)}
    mirrored = [
        (name, len(records[name]) - 1 - start, "+-"[strand == "+"], window, score)
        for name, start, strand, window, score in rows(scanned(flipped, all_sites=True))
    ]
    assert rows(scanned(records, all_sites=True)) == mirrored[::-1]


@given(st.floats(0, 0.9) | st.integers(0, 2000))
def test_calls_are_the_rows_of_all_that_reach_the_cut(scanned, text, cut):
    if isinstance(cut, int):
        cut = rows(scanned(LONG, all_sites=True))[cut][4]
    header, *every = text(LONG, all_sites=True, min_score=cut).splitlines()
    called = [row for row in every if float(row.split()[4]) >= cut]
    assert text(LONG, min_score=cut).splitlines() == [header, *called]
    assert called == [row for row in every if row.split()[6] == b"1"]


@given(st.integers(30, 3000), st.integers(1, 200), st.integers(1, 4), st.booleans())
def test_bytes_do_not_depend_on_threads_chunks_or_wrapping(text, block, width, threads, compress):
    expected = text(LONG, all_sites=True, compress=compress)
    assert text(LONG, block, width, all_sites=True, threads=threads, compress=compress) == expected


def test_rows_made_in_parts_are_the_same(text, monkeypatch):
    expected = text(LONG, all_sites=True)
    monkeypatch.setattr("sixmascan.formats.writers.rows._LARGEST_PART", 50_000)
    assert text(LONG, all_sites=True) == expected


def test_compressed_rows_are_the_plain_ones(text):
    packed = text(LONG, 700, all_sites=True, threads=2, compress=True)
    assert gzip.decompress(packed) == text(LONG, all_sites=True)


@given(
    st.lists(
        st.tuples(st.sampled_from(["first", "last"]), st.integers(0, 1499), st.integers(0, 900))
    ),
    st.integers(30, 3000),
    st.integers(0, 3),
)
def test_regions_give_the_matching_rows_of_a_full_scan(scanned, tmp_path, regions, block, typed):
    regions = [("last", 7, 30), *regions]
    spans = [(name, start, start + size + 1) for name, start, size in regions]
    (tmp_path / "r.bed").write_text("".join(f"{n}\t{a}\t{b}\n" for n, a, b in spans[typed:]))
    expected = [
        row
        for row in rows(scanned(LONG, all_sites=True))
        if any(name == row[0] and start <= row[1] < end for name, start, end in spans)
    ]
    bed = tmp_path / "r.bed" if spans[typed:] else None
    texts = [f"{name}:{start + 1:,}-{end}" for name, start, end in spans[:typed]]
    scan = scanned(LONG, block, all_sites=True, bed=bed, regions=texts)
    assert rows(scan) == expected
    assert scan.summary.clipped_regions == sum(end > len(LONG[name]) for name, _, end in spans)


@pytest.mark.parametrize("order", [1, -1])
def test_a_whole_name_wins_over_a_range_wherever_it_stands(scanned, order):
    records = dict([("a", random_dna(300)), ("a:1-100", random_dna(200, 1))][::order])
    found = rows(scanned(records, 50, all_sites=True, regions="a:1-100"))
    assert [row[:4] for row in found] == naive_sites({"a:1-100": records["a:1-100"]})


@given(st.floats(0.06, 1))
def test_fpr_cuts_at_the_lowest_score_that_few_enough_reach(scanned, fpr):
    background = np.repeat(MODEL.background.scores, MODEL.background.counts)
    cut = scanned(LONG, fpr=fpr).cut
    assert (background >= cut).mean() <= fpr
    assert cut == 0 or (background >= cut - 1).mean() > fpr


def test_fpr_needs_a_background(scanned):
    with pytest.raises(UsageError, match=r"no background.*`min_score`"):
        scanned(LONG, model=replace(MODEL, background=None), fpr=0.01)


def test_no_more_threads_run_than_were_asked_for(scanned):
    before = threading.active_count()
    running = {threading.active_count() - before for _ in scanned(LONG, 100, threads=3)}
    assert max(running) <= 2
    assert threading.active_count() == before


def test_kept_batches_of_calls_do_not_hold_the_genome(scanned):
    scan = scanned({"long": random_dna(600_000)}, min_score=0.9)
    assert len(pickle.dumps(list(scan))) < 10_000 + 30 * scan.summary.calls


@pytest.mark.parametrize("attribute", ["summary", "sequences"])
def test_a_scan_is_summarised_only_after_it_is_read(scanned, attribute):
    scan = scanned(LONG)
    with pytest.raises(UsageError, match=r"until it has been read.*iterate"):
        getattr(scan, attribute)
    assert len(rows(scan)) == scan.summary.calls
    assert scan.sequences.names == list(LONG)


@pytest.mark.parametrize(
    ("window", "problem"),
    [("A" * 40, "40 bases"), ("N" + "A" * 40, "other than"), ("T" * 41, "centre is not A")],
)
def test_a_bad_window_is_named(window, problem):
    with pytest.raises(InputError, match=rf"windows\[1\].*{problem}"):
        sixmascan.score_windows(["a" * 41, window], MODEL)
