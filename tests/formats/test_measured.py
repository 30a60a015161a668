import pytest

from sixmascan.errors import InputError, UsageError
from sixmascan.formats.readers.measured import METHYLATED, UNCERTAIN, UNMETHYLATED, read_measured

SITES = [("chr1", 99, 1, METHYLATED), ("chr2", 0, -1, METHYLATED)]
MODKIT_HEADER = (
    "chrom chromStart chromEnd name score strand thickStart thickEnd color valid_coverage "
    "percent_modified count_modified count_canonical\n"
).replace(" ", "\t")


def pileup(chrom, at, strand, coverage=30, percent=90.0, code="a", gap="\t"):
    bed = [chrom, at, at + 1, code, coverage, strand, at, at + 1, "255,0,0"]
    return "\t".join(map(str, bed)) + "\t" + gap.join(map(str, [coverage, percent, 1, 2])) + "\n"


def gff(chrom, at, strand, kind="m6A", notes="coverage=30;context=ACGT;IPDRatio=5.1"):
    return f"{chrom}\tkinModCall\t{kind}\t{at + 1}\t{at + 1}\t60\t{strand}\t.\t{notes}\n"


def both(row, **options):
    return row("chr1", 99, "+", **options) + row("chr2", 0, "-", **options)


FORMS = {
    "BED6": "chr1\t99\t100\t6mA\t0\t+\nchr2\t0\t1\t6mA\t0\t-\n",
    "BED4 with a strand": "chr1,99,100,+\nchr2,0,1,-\n",
    "BED12": "chr1 99 100 a 0 + 99 100 0 1 1, 0,\nchr2 0 1 a 0 - 0 1 0 1 1, 0,\n",
    "a scan's TSV": "chrom\tstart\tend\tstrand\tscore\tfpr\tcall\twindow\n"
    "chr1\t99\t100\t+\t0.9\tNA\t1\tACGT\nchr2\t0\t1\t-\t0.9\tNA\t1\tACGT\n",
    "bedMethyl": both(pileup),
    "bedMethyl with a header": MODKIT_HEADER + both(pileup),
    "bedMethyl with a motif": both(pileup, code="a,GATC,1"),
    "bedMethyl with any modification of A": both(pileup, code="A"),
    "bedMethyl with spaces": both(pileup, gap=" "),
    "bedMethyl with decimal commas": both(pileup, percent="90,5").replace("\t", ";"),
    "bedMethyl with 5mC": both(pileup, code="m") + both(pileup) + both(pileup, code="21839"),
    "GFF": "##gff-version 3\n" + both(gff, kind="m4C") + both(gff),
    "GFF with frac": both(gff, notes="coverage=30;frac=0.9;fracLow=0.1"),
}


@pytest.fixture
def read(tmp_path):
    def measured(text, **filters):
        (tmp_path / "sites").write_text(text)
        return read_measured(tmp_path / "sites", **filters)

    return measured


def rows(measured):
    chroms = [measured.names[index] for index in measured.chrom]
    return list(zip(chroms, measured.position, measured.strand, measured.state, strict=True))


@pytest.mark.parametrize("form", FORMS)
def test_every_format_gives_the_same_sites(read, form):
    assert rows(read(FORMS[form])) == SITES


@pytest.mark.parametrize(
    "text", ["chr1\t9\t10\n", "chr1\t9\t10\tx\t0\t.\n", pileup("chr1", 9, ".")]
)
def test_a_strand_may_be_unknown(read, text):
    assert rows(read(text)) == [("chr1", 9, 0, METHYLATED)]


def test_a_pileup_is_sorted_into_sites_negatives_and_neither(read):
    figures = [(10, 50), (9, 100), (10, 49.99), (10, 5), (10, 5.01), (9, 0)]
    text = "".join(pileup("chr1", at, "+", *pair) for at, pair in enumerate(figures))
    measured = read(text + pileup("chr1", 9, "+", code="h"))
    assert measured.state.tolist() == [
        *(METHYLATED, UNCERTAIN, UNCERTAIN, UNMETHYLATED, UNCERTAIN, UNCERTAIN)
    ]
    assert measured.counts == {
        "methylated": 1,
        "unmethylated": 1,
        "with too little coverage": 2,
        "with too small a methylated fraction": 2,
        "of other modifications": 1,
    }
    assert read(text, min_coverage=9, min_fraction=0.4999).counts["methylated"] == 3


def test_a_pileup_saved_with_float_coordinates_is_still_filtered(read):
    text = both(pileup, percent=0).replace("\t99\t100", "\t99.0\t100.0") + pileup("chr1", 5, "+")
    assert read(text).counts == {"methylated": 1, "unmethylated": 2}


def test_a_gff_row_that_fails_a_filter_is_no_negative(read):
    doubtful = [
        gff("chr1", 1, "+", notes="coverage=9"),
        gff("chr1", 2, "+", notes="coverage=50;frac=0.01"),
        gff("chr1", 3, "+", kind="modified_base"),
    ]
    measured = read(gff("chr1", 0, "+") + "".join(doubtful))
    assert measured.state.tolist() == [METHYLATED, UNCERTAIN, UNCERTAIN, UNCERTAIN]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", r"no 6mA site \(rows: none\)"),
        (both(pileup, code="m"), "2 of other modifications"),
        (both(pileup, coverage=3), "2 with too little coverage.*--min-coverage"),
        ("chr1\t9\t9\n", "line 1: .*not one base.*subtract 1"),
        ("chr1\t5\t6\t0\t30\nchr1\t9\t10\t0.25\t28\n", "line 2: .*bedGraph"),
        ("chr1\t9\t50\n", "line 1: 9 to 50 is not one base"),
        ("chr1\t9\t10\tx\t0\tplus\n", "line 1: the strand 'plus'"),
        (both(pileup) + "chr1\t9\t10\n", "line 3: not a bedMethyl row"),
        (both(pileup, percent=""), "line 1: not a bedMethyl row"),
        (both(pileup, percent="nan"), "line 1: the percent 'nan'"),
        (both(pileup, percent=101), "line 1: the percent '101' is not a number from 0 to 100"),
        (both(gff) + "chr1\t9\t10\n", "line 3: not a GFF row"),
        (gff("chr1", -1, "+"), "line 1: 0 to 0 is not one base"),
        (both(gff, notes="frac=high"), "line 1: the frac 'high'"),
    ],
)
def test_a_fault_is_named_with_its_line(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text)


def test_a_percentage_is_no_fraction(read):
    with pytest.raises(UsageError, match="from 0 to 1"):
        read(both(pileup), min_fraction=50)
