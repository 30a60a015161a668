import gzip
import os
import random
import re
import threading

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from helpers import fasta, naive_sites, random_dna
from labelled_data import bed, gatc_genome, pileup_row
from sixmascan.errors import InputError, OutputError
from sixmascan.formats.readers import batches
from sixmascan.labels.measured import NEGATIVE, SITE, bits, open_measured, placing
from sixmascan.labels.measured.adenines import names_if_lacking

RECORDS, SITES = gatc_genome(12_000)
RECORDS |= {"empty": "", "gappy": random_dna(900, 3, "ACGT" * 30 + "N").lower()}
ADENINES = [site[:3] for site in naive_sites(RECORDS)]
SCORABLE = [site for site in ADENINES if site in SITES]
OTHERS = [site for site in ADENINES if site not in SITES]
FLIPPED = {"+": "-", "-": "+"}


@pytest.fixture
def label(tmp_path):
    """Gives the sites, the negatives and the description."""

    def write(name, text):
        (tmp_path / name).write_text(text)
        return tmp_path / name

    def run(*texts, records=RECORDS, regions=None, **filters):
        paths = [write(f"sites{index}", text) for index, text in enumerate(texts)]
        genome, measured = write("genome.fa", fasta(records)), regions and write("part", regions)
        with open_measured(genome, paths, measured, **filters) as labels:
            found = {SITE: [], NEGATIVE: []}
            for record, (name, bases) in enumerate(records.items()):
                states = labels.states(record, np.arange(len(bases)))
                for state, sites in found.items():
                    places = np.flatnonzero(states == state).tolist()
                    sites += [(name, at, "+" if bases[at] in "Aa" else "-") for at in places]
            assert [labels.site_count, labels.negative_count] == [*map(len, found.values())]
            listed = [(labels.names[x], at) for x, at in zip(*labels.sites(), strict=True)]
            assert listed == [site[:2] for site in found[SITE]]
            return found[SITE], found[NEGATIVE], labels.describe()

    return run


def gff(sites, kind="m6A"):
    return "##gff-version 3\n" + "".join(
        f"{name}\tkinModCall\t{kind}\t{at + 1}\t{at + 1}\t40\t{strand}\t.\tcoverage=30\n"
        for name, at, strand in sites
    )


def pileup(sites, coverage=20, percent=90):
    return "".join(pileup_row(*site, coverage, percent) for site in sites)


def columns(text, count):
    return "".join("\t".join(line.split("\t")[:count]) + "\n" for line in text.splitlines())


FORMS = {
    "BED6": bed(SITES),
    "BED3": columns(bed(SITES), 3),
    "unsorted and repeated": bed(SITES[::-1] + SITES[:5]),
    "GFF": gff(SITES),
    "filtered bedMethyl": pileup(SITES),
    "bedMethyl without strands": pileup((name, at, ".") for name, at, _ in SITES),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_of_sites_labels_the_adenines_of_a_naive_search(label, form):
    assert label(FORMS[form])[:2] == (SCORABLE, OTHERS)


FIGURES = {(20, 90): "site", (20, 0): "clear", (20, 30): "doubt", (3, 100): "doubt", (3, 0): "none"}
FEW = ADENINES[::97]
rows = st.lists(st.tuples(st.sampled_from(FEW), st.sampled_from(list(FIGURES)), st.booleans()))
regions = st.tuples(st.sampled_from(["one", "two"]), st.integers(0, 3999), st.integers(0, 9000))


@given(
    files=st.lists(rows, min_size=1, max_size=3),
    regions=st.lists(regions, max_size=3),
    is_small=st.booleans(),
)
def test_any_rows_give_the_labels_of_a_naive_reading(label, files, regions, is_small):
    said, texts, has_pileup = {}, [], False
    for drawn in files:
        lines, kinds = [], []
        for site, figures, is_flipped in [*drawn, (SCORABLE[0], (20, 90), False)]:
            # Pileups have rows for the reads' errors, on the strand that has no A.
            if is_flipped and FIGURES[figures] != "site":
                lines.append(pileup_row(*site[:2], FLIPPED[site[2]], *figures))
            else:
                lines.append(pileup_row(*site, *figures))
                kinds.append(FIGURES[figures])
                said.setdefault(site, set()).add(kinds[-1])
        has_pileup |= kinds.count("clear") + kinds.count("none") > kinds.count("site")
        texts.append("".join(lines))
    inside = [
        site
        for site in ADENINES
        if not regions or any(x == site[0] and 0 <= site[1] - at < size for x, at, size in regions)
    ]
    sites = [x for x in inside if said.get(x, set()) & {"site", "clear"} == {"site"}]
    negatives = [
        site
        for site in inside
        if (said[site] - {"none"} == {"clear"} if site in said else not has_pileup)
    ]
    part = "".join(f"{name}\t{at}\t{at + size}\n" for name, at, size in regions)
    with pytest.MonkeyPatch.context() as patch:
        if is_small:
            patch.setattr(bits, "SLAB_BYTES", 512)
            patch.setattr(bits, "_HELD_IN_MEMORY", 100)
            patch.setattr(batches, "BLOCK_BYTES", 200)
            patch.setattr(placing, "_MOST_GATHERED", 7)
        if sites and negatives:
            assert label(*texts, regions=part or None)[:2] == (sites, negatives)
        else:
            with pytest.raises(InputError, match=r"no site is left|no adenine is left"):
                label(*texts, regions=part or None)


def test_a_shuffled_pileup_gives_negatives_only_where_it_saw_no_methylation(label):
    text = pileup(SCORABLE) + pileup(OTHERS[:900], 20, 0) + pileup(OTHERS[900:950], 3, 0)
    lines = (text + pileup(OTHERS[950:999], 20, 30)).splitlines(True)
    random.Random(0).shuffle(lines)
    sites, negatives, description = label("".join(lines))
    assert (sites, negatives) == (SCORABLE, OTHERS[:900])
    assert "50 with too little coverage" in description
    assert "unlisted adenines are left out" in description


def test_a_pileup_of_mostly_methylated_adenines_says_nothing_of_the_unlisted(label):
    text = pileup(ADENINES[:900]) + pileup(ADENINES[900:1000], 20, 0)
    assert label(text)[:2] == (ADENINES[:900], ADENINES[900:1000])


def test_sites_that_cannot_be_used_are_counted(label):
    at_the_end = ("one", RECORDS["one"].rindex("A"), "+")
    variant = ("one", RECORDS["one"].index("G", 50), "+")
    text = pileup([*SCORABLE, SCORABLE[0], at_the_end, variant]) + pileup(SCORABLE[1:4], 20, 0)
    assert (
        "dropped sites: 1 not on an A, 1 too near an end or an unknown base, "
        "3 with conflicting rows, 1 repeated"
    ) in label(text)[2]


@pytest.mark.parametrize("width", [18, 11])
def test_misread_bases_are_dropped_but_shifted_rows_are_refused(label, width):
    misread = [("one", found.start(), "+") for found in re.finditer("G", RECORDS["one"])][:15]
    text = (
        pileup(SCORABLE) + pileup(OTHERS, 20, 0) + pileup(misread).replace("\t0\t0\n", "\t150\t0\n")
    )
    sites, negatives, description = label(columns(text, width))
    assert (sites, negatives) == (SCORABLE, OTHERS)
    assert "15 not on an A" in description
    shifted = re.sub(
        r"(?m)^(\w+)\t(\d+)\t(\d+)", lambda x: f"{x[1]}\t{x[3]}\t{int(x[3]) + 1}", text
    )
    with pytest.raises(InputError, match="not an A on their strand"):
        label(columns(shifted, width))


def motif_rows(motif, offset, named):
    """Rows as modkit combines them, and the partners' positions."""
    found = [x.start() for x in re.finditer(f"(?={motif.replace('N', '.')})", RECORDS["one"])]
    text = pileup(("one", at + offset, ".") for at in found)
    code = f"a,{motif},{offset}" if named else "a"
    return text.replace("\ta\t", f"\t{code}\t"), {at + len(motif) - 1 - offset for at in found}


@pytest.mark.parametrize("named", [True, False])
@pytest.mark.parametrize(
    "motifs",
    [[("GATC", 1)], [("GANTC", 1)], [("TCGA", 3)], [("GATC", 1), ("TCGA", 3), ("CTGCAG", 4)]],
)
def test_the_partner_of_a_combined_row_is_never_a_negative(label, motifs, named):
    texts, partners = zip(*(motif_rows(*motif, named) for motif in motifs), strict=True)
    sites, negatives, _ = label("".join(texts))
    lost = set(ADENINES).difference(sites, negatives)
    expected = {x for x in ADENINES if x[0] == "one" and x[1] in set().union(*partners)}
    assert lost == expected if named or len(motifs) == 1 else lost >= expected


def test_the_partner_is_no_negative_in_a_list_cut_from_combined_rows(label):
    combined = columns(bed(site for site in SITES if site[2] == "+"), 3)
    assert label(combined)[1] == OTHERS


@pytest.mark.parametrize("strands", ["+-", "+"])
def test_a_pileup_that_lost_its_columns_is_refused(label, strands):
    misread = bed([("one", RECORDS["one"].index("G", 50), "+")])
    with pytest.raises(InputError, match=r"most adenines.*whole bedMethyl"):
        label(bed(site for site in ADENINES[500:900] if site[2] in strands) + misread)


# A row of each layout, its level for a site and for a negative, and the header that explains it.
LEVELS = {
    "bedGraph": ("{name} {start} {end} {level}", 90, 0, "chrom start end percent"),
    "decimals": ("{name} {start} {end} {level}", 0.93, 0.01, "chrom start end fraction"),
    "modkit's bedGraph": ("{name} {start} {end} {level} 30", 1, 0, "chrom start end frac coverage"),
    "counts": ("{name} {start} {end} {level} 27 3", 90, 0, "chrom start end percent ignore ignore"),
    "PacBio": ("{name} {start} {end} {level} Total 30", 91.5, 3.4, "chr start end percent x cov"),
    "score": (
        "{name} {start} {end} x {level} {strand}",
        90,
        2,
        "chr start end name percent strand",
    ),
    "mCaller": (
        "{name} {start} {end} GGMTC {level} {strand} 30",
        *(0.9, 0.0, "chrom start end context fraction strand coverage"),
    ),
    "seventh": (
        "{name} {start} {end} x 0 {strand} {level}",
        *(0.9, 0.02, "chrom start end name score strand fraction"),
    ),
    "words": ("{name} {start} {end} x {level}", "TRUE", "FALSE", "chr start end name fraction"),
    "signs": ("{name} {start} {end} {level}", "90%", "0%", "chrom start end percent"),
    "to 1000": ("{name} {start} {end} x {level}", 900, 0, "chrom start end name permille"),
    "wide": (
        "{name} {start} {end} {level} Total 30 27 3 0.9 0.1",
        *(90, 0, "chrom start end percent type coverage a b c d"),
    ),
    "class": ("{name} {start} {end} {strand} {level}", 1, 0, "chrom start end strand fraction"),
}


@pytest.mark.parametrize("layout", LEVELS)
def test_a_level_is_refused_until_a_header_names_it(label, layout):
    row, high, low, header = LEVELS[layout]
    text = "".join(
        row.format(name=name, start=at, end=at + 1, strand=strand, level=level) + "\n"
        for sites, level in ((SCORABLE, high), (OTHERS[::20], low))
        for name, at, strand in sites
    )
    with pytest.raises(InputError, match="add a first line that names every column"):
        label(text.replace(" ", "\t"))
    for mark in ("", "#"):
        assert label(f"{mark}{header}\n{text}".replace(" ", "\t"))[:2] == (SCORABLE, OTHERS[::20])


def test_a_list_with_scores_like_levels_is_read_once_they_are_ignored(label):
    text = "".join(f"{x}\t{at}\t{at + 1}\tx\t{at % 100}\t{strand}\n" for x, at, strand in SITES)
    with pytest.raises(InputError, match="other numbers `ignore`"):
        label(text)
    assert label("chrom\tstart\tend\tname\tignore\tstrand\n" + text)[:2] == (SCORABLE, OTHERS)


def test_one_coordinate_is_read_once_it_is_written_as_bed(label):
    rows = [(*x, 0.9) for x in SCORABLE] + [(*x, 0) for x in OTHERS[::20]]
    with pytest.raises(InputError, match="one coordinate") as refusal:
        label("".join(f"{name},{at + 1},{strand},{level}\n" for name, at, strand, level in rows))
    header = re.search("`(chrom.*?)`", str(refusal.value))[1]
    text = "".join(f"{name} {at} {at + 1} {strand} {level}\n" for name, at, strand, level in rows)
    assert label(f"{header}\n{text}")[:2] == (SCORABLE, OTHERS[::20])


def test_a_lower_filter_admits_the_sites_that_it_kept_out(label):
    with pytest.raises(InputError, match="lower `min_coverage`"):
        label(pileup(SITES, 5))
    assert label(pileup(SITES, 5), min_coverage=5)[:2] == (SCORABLE, OTHERS)
    assert "cannot apply to sites0" in label(bed(SITES), min_coverage=5)[2]


def moved(change):
    return [change(*site) for site in SITES]


@pytest.mark.parametrize(
    ("sites", "message"),
    [
        (moved(lambda name, at, strand: (name, at + 1, strand)), r"\(100.0%\).*subtract 1"),
        (moved(lambda name, at, strand: (name, at - 1, strand)), "add 1"),
        (moved(lambda name, at, strand: (name, at, FLIPPED[strand])), r"swap \+ and -"),
        (moved(lambda name, at, strand: (name, at, "+")), r"\(50.0%\).*strands are ignored"),
        (moved(lambda name, at, strand: (name, at // 2, strand)), "on this assembly$"),
        ([*SITES, ("one", RECORDS["one"].index("G", 50), "+")], "remove these rows"),
        (moved(lambda name, at, strand: (name, at + 10**6, strand)), "line 1: .*past the end"),
        ([("1", 5, "+"), *SITES], "line 1: no sequence is named '1' in .*'one', 'two'"),
        ([*SITES, ("3", 5, "+")], f"line {len(SITES) + 1}: no sequence is named '3'"),
    ],
)
def test_sites_that_do_not_fit_the_genome_are_refused_with_the_likely_cause(label, sites, message):
    with pytest.raises(InputError, match=message):
        label(bed(sites))


@pytest.mark.parametrize(
    ("regions", "message"),
    [
        ("1\t0\t50\n", "part, line 1: no sequence is named '1'"),
        ("one\t0\t50\ntwo\t5000\t5001\n", "part, line 2: .*starts past the end"),
        ("gappy\t0\t900\n", "no site is left .*outside the regions"),
    ],
)
def test_regions_that_do_not_fit_are_refused(label, regions, message):
    with pytest.raises(InputError, match=message):
        label(bed(SITES), regions=regions)


LONG = random_dna(120_000, 7)


def gatc_sites(records):
    return [
        (name, found.start() + offset, strand)
        for name, bases in records.items()
        for found in re.finditer("GATC", bases)
        for offset, strand in ((1, "+"), (2, "-"))
    ]


def test_a_stretch_with_no_site_is_left_out_unless_regions_name_it(label):
    records = {"long": LONG}
    sites = [site for site in gatc_sites(records) if 40_000 < site[1] < 50_000]
    _, negatives, description = label(bed(sites), records=records)
    first, last = sites[0][1], sites[-1][1]
    inside = [x[:3] for x in naive_sites(records) if first < x[1] < last and x[:3] not in sites]
    assert negatives == inside
    assert f"{len(LONG) - (last - first + 1):,} bases in 2 stretches" in description
    negatives = label(bed(sites), records=records, regions="long\t0\t120000\n")[1]
    assert negatives[0][1] < 30
    assert negatives[-1][1] > 119_900


def test_small_sequences_with_no_site_are_left_out_only_in_a_long_run(label):
    records = {f"c{at}": LONG[at : at + 2000] for at in range(0, len(LONG), 2000)}
    measured = [*list(records)[:10], *list(records)[50:]]
    sites = [x for x in gatc_sites(records) if x[0] in measured and x[0] != "c4000"]
    negatives = label(bed(sites), records=records)[1]
    assert negatives == [
        x[:3] for x in naive_sites(records) if x[0] in measured and x[:3] not in sites
    ]


def test_a_run_of_n_is_no_sign_of_an_unmeasured_stretch(label):
    records = {"gap": LONG[:9000] + "N" * 200_000 + LONG[9000:18_000]}
    sites = [site for site in gatc_sites(records) if not 8000 < site[1] < 210_000]
    found, negatives, _ = label(bed(sites), records=records)
    assert len(found) + len(negatives) == len(naive_sites(records))


@pytest.fixture
def piped(tmp_path):
    def pipe(name, data):
        os.mkfifo(tmp_path / name)
        threading.Thread(target=(tmp_path / name).write_bytes, args=[data], daemon=True).start()
        return tmp_path / name

    return pipe


def test_a_piped_genome_is_kept_for_the_stream_and_then_deleted(piped):
    genome = piped("genome", gzip.compress(fasta(RECORDS).encode()))
    with open_measured(genome, piped("sites", bed(SITES).encode())) as labels:
        assert labels.site_count == len(SCORABLE)
        with open(labels.genome) as copy:
            assert copy.read() == fasta(RECORDS)
    assert not os.path.exists(labels.genome)


def test_a_fault_in_a_piped_genome_names_the_pipe(piped):
    inputs = piped("genome", b">one\nAC*GT\n"), piped("sites", bed(SITES).encode())
    with pytest.raises(InputError, match="genome, line 2"), open_measured(*inputs):
        pass


def test_a_lack_of_temporary_space_names_the_remedy(label, monkeypatch, tmp_path):
    monkeypatch.setattr(bits, "_HELD_IN_MEMORY", 100)
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path / "missing"))
    with pytest.raises(OutputError, match="set TMPDIR"):
        label(bed(SITES))


@pytest.mark.parametrize("padding", range(65_524, 65_538, 3))
def test_a_quick_look_finds_a_name_that_straddles_two_reads(tmp_path, padding):
    (tmp_path / "g").write_text(f">a x>y\n{'A' * (padding - 8)}\n> second\r\nACGT\n>last")
    assert names_if_lacking(tmp_path / "g", ["second", "last"]) is None
    assert names_if_lacking(tmp_path / "g", ["a", "sec"]) == ["a", "second", "last"]
