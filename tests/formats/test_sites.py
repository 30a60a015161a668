import re

import pytest

from sixmascan.errors import InputError, UsageError
from sixmascan.formats.readers import batches
from sixmascan.formats.readers.sites import open_sites
from sixmascan.formats.readers.sites.rows import Filters, Verdict

SITES = [("chr1", 99, 1, Verdict.METHYLATED), ("chr2", 0, -1, Verdict.METHYLATED)]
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


def as_r_writes(text):
    rows = [line.split("\t") for line in text.splitlines()]
    header = ["", *(f"V{at + 1}" for at in range(len(rows[0])))]
    table = [header, *([str(number), *row] for number, row in enumerate(rows, 1))]
    return "".join(",".join(f'"{cell}"' for cell in row) + "\n" for row in table)


FORMS = {
    "BED6": "chr1\t99\t100\t6mA\t0\t+\nchr2\t0\t1\t6mA\t0\t-\n",
    "BED6 with low scores": "chr1\t99\t100\t6mA\t3\t+\nchr2\t0\t1\t6mA\t990\t-\n",
    "BED6 with high fractions": "chr1\t99\t100\t6mA\t0.6\t+\nchr2\t0\t1\t6mA\t1\t-\n",
    "BED6 with qualities": "chr1\t99\t100\tsite\t21\t+\nchr2\t0\t1\tsite\t93\t-\n",
    "BED6 with IPD ratios": "chr1\t99\t100\tsite\t2.5\t+\nchr2\t0\t1\tsite\t7.1\t-\n",
    "BED6 with the reference base": "chr1\t99\t100\tA\t0\t+\nchr2\t0\t1\tT\t0\t-\n",
    "BED4 with a strand": "chr1,99,100,+\nchr2,0,1,-\n",
    "BED5 with a strand": "chr1,99,100,x,+\nchr2,0,1,y,-\n",
    "BED12": "chr1 99 100 a 0 + 99 100 0 1 1, 0,\nchr2 0 1 a 0 - 0 1 0 1 1, 0,\n",
    "a scan's TSV": "chrom\tstart\tend\tstrand\tscore\tfpr\tcall\twindow\n"
    "chr1\t99\t100\t+\t0.9\tNA\t1\tACGT\nchr2\t0\t1\t-\t0.95\tNA\t1\tACGT\n",
    "named figures": "Strand;Frac;End;Start;Chr;Depth\n+;0,9;100;99;chr1;30\n-;1;1;0;chr2;12\n",
    "bedMethyl": both(pileup),
    "bedMethyl with a header": MODKIT_HEADER + both(pileup),
    "bedMethyl with a commented header": "#" + MODKIT_HEADER + both(pileup),
    "bedMethyl with a motif": both(pileup, code="a,GATC,1"),
    "bedMethyl with any modification of A": both(pileup, code="A"),
    "bedMethyl with no name": both(pileup, code="."),
    "bedMethyl with a name": both(pileup, code="6mA"),
    "bedMethyl with spaces": both(pileup, gap=" "),
    "bedMethyl of both kinds": pileup("chr1", 99, "+", gap=" ") + pileup("chr2", 0, "-"),
    "bedMethyl with only spaces": both(pileup).replace("\t", " "),
    "bedMethyl with decimal commas": both(pileup, percent="90,5").replace("\t", ";"),
    "bedMethyl from R": as_r_writes(both(pileup)),
    "bedMethyl with 5mC": both(pileup, code="m") + both(pileup) + both(pileup, code="21839"),
    "bedMethyl with a named 5mC": both(pileup, code="5mC") + both(pileup, code="6mA"),
    "GFF": "##gff-version 3\n" + both(gff, kind="m4C") + both(gff),
    "GFF with frac": both(gff, notes="coverage=30;frac=0.9;fracLow=0.1"),
}


@pytest.fixture
def read(tmp_path):
    def rows(text, min_coverage=10, min_fraction=0.5):
        (tmp_path / "sites").write_text(text)
        with open_sites(tmp_path / "sites", Filters(min_coverage, min_fraction)) as reader:
            return [
                (batch.names[chrom], *rest)
                for batch in reader
                for chrom, *rest in zip(
                    batch.chrom, batch.position, batch.strand, batch.verdict, strict=True
                )
                if rest[-1] != Verdict.OTHER
            ]

    return rows


def verdicts(rows):
    return [Verdict(row[-1]).name for row in rows]


@pytest.mark.parametrize("form", FORMS)
def test_every_format_gives_the_same_sites(read, form):
    assert read(FORMS[form]) == SITES


@pytest.mark.parametrize("form", [form for form in FORMS if form.startswith("bedMethyl")])
def test_no_form_of_bedmethyl_makes_a_site_of_an_unmethylated_row(read, form):
    text = re.sub(r"(chr2.*)90[.,][05]", r"\g<1>0", FORMS[form])
    assert verdicts(read(text)) == ["METHYLATED", "UNMETHYLATED"]


@pytest.mark.parametrize(
    "text", ["chr1\t9\t10\n", "chr1\t9\t10\tx\t0\t.\n", pileup("chr1", 9, ".")]
)
def test_a_strand_may_be_unknown(read, text):
    assert read(text) == [("chr1", 9, 0, Verdict.METHYLATED)]


def test_serial_numbers_are_names(read):
    text = "".join(f"chr1\t{at}\t{at + 1}\t{at}\n" for at in range(12))
    assert verdicts(read(text)) == ["METHYLATED"] * 12


def test_a_pileup_is_sorted_into_sites_negatives_and_neither(read):
    expected = {
        (10, 50): "METHYLATED",
        (9, 100): "THIN_METHYLATED",
        (10, 49.99): "PARTIAL",
        (10, 5): "UNMETHYLATED",
        (10, 5.01): "PARTIAL",
        (9, 0): "THIN",
        (30, "nan"): "NOT_MEASURED",
        (30, "-nan"): "NOT_MEASURED",
        (30, "NA"): "NOT_MEASURED",
        (0, 100): "NOT_MEASURED",
    }
    text = "".join(pileup("chr1", at, "+", *pair) for at, pair in enumerate(expected))
    assert verdicts(read(text)) == list(expected.values())
    assert verdicts(read(text, 9, 0.4999)).count("METHYLATED") == 3
    assert verdicts(read(text, 0, 0)).count("METHYLATED") == 5


def test_a_pileup_saved_with_float_coordinates_is_still_filtered(read):
    text = both(pileup, percent=0).replace("\t99\t100", "\t99.0\t100.0") + pileup("chr1", 5, "+")
    assert verdicts(read(text)) == ["UNMETHYLATED", "UNMETHYLATED", "METHYLATED"]


def test_a_gff_row_that_fails_a_filter_is_no_negative(read):
    rows = [
        gff("chr1", 0, "+"),
        gff("chr1", 1, "+", notes="coverage=9"),
        gff("chr1", 2, "+", notes="coverage=50;frac=0.01"),
        gff("chr1", 3, "+", kind="modified_base"),
    ]
    assert verdicts(read("".join(rows))) == [
        *("METHYLATED", "THIN_METHYLATED", "PARTIAL", "UNIDENTIFIED")
    ]


@pytest.mark.parametrize("name", ["-", "unmethylated", "Unmodified", "non-6mA", "negative"])
@pytest.mark.parametrize("rest", ["\t.\t+", "\t.\t.", ""])
def test_a_name_may_say_that_a_row_is_unmethylated(read, name, rest):
    text = f"chr1\t1\t2\t{name}{rest}\n" * 6 + f"chr1\t5\t6\ta{rest}\n"
    assert verdicts(read(text)) == ["UNMETHYLATED"] * 6 + ["METHYLATED"]


def test_a_level_is_judged_over_the_whole_file(read, monkeypatch):
    monkeypatch.setattr(batches, "BLOCK_BYTES", 1024)
    with pytest.raises(InputError, match="column 5 seems to hold a level"):
        read("chr1\t1\t2\tx\t0\t+\n" * 500 + "chr1\t5\t6\tx\t90\t+\n")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", r"no 6mA site \(rows: none\)"),
        (MODKIT_HEADER, r"no 6mA site \(rows: none\)"),
        (both(pileup, code="m"), "2 of other modifications"),
        (both(pileup, coverage=3), "2 with too little coverage.*`min_coverage`"),
        (both(pileup, percent=0.9), "2 unmethylated.*percents run to 100"),
        (both(gff, kind="modified_base"), "--identify m6A"),
        ("chr1\t9\t9\n", "line 1: .*not one base.*subtract 1"),
        ("chr1\t9\t50\n", "line 1: 9 to 50 is not one base"),
        ("chr1\t9\t10\tx\t0\tplus\n", "line 1: the strand 'plus'"),
        (both(pileup) + "chr1\t9\t10\n", "line 3: this is not a bedMethyl row"),
        (both(pileup, code="a,a,GATC"), "line 1: .*'a,a,GATC' in column 4"),
        (both(pileup, percent=101), "line 1: the percent '101' is not a number from 0 to 100"),
        ("chrom start end fraction\nchr1 5 6 90\n", "line 2: the fraction '90'"),
        (both(gff) + "chr1\t9\t10\n", "line 3: this is not a GFF row"),
        (gff("chr1", -1, "+"), "line 1: 0 to 0 is not one base"),
        (both(gff, notes="frac=high"), "line 1: the frac 'high'"),
        ("chr1\t9\t10\t-\t0\t+\n", "`-` in column 4 means unmethylated"),
        ("chr1\t9\t10\tx\t0.2\nchr1\t19\t20\tx\t0.9\n", "column 5 seems to hold a level"),
        (">chr1\nACGT\n", "line 1: .*FASTA"),
        ("chr1\t1e+05\t100001\n", "scientific notation"),
        ("chr1\t99999\t1e+05\n", "scientific notation"),
        ("chr1\t500\n", "one coordinate"),
        ("chr1:500\t+\n", "one coordinate"),
        ("chr1\t500\t+\t500\t1.2\t28.8\t29\t1\t30\t0.9667\tGGATC\n", "one coordinate"),
        ("chr1\t500\t30\t0.9\n", "one coordinate"),
        ('refName,tpl,strand,base,score\n"chr1",1,0,A,10\n', "ipdSummary's CSV.*GFF"),
        ("#chrom\tstart\tend\tcoverage\tfire_coverage\nchr1\t5\t6\t30\t0\n", "fibertools"),
        ("read_id\tforward_read_position\tref_position\nf00d\t5\t6\n", "a row for each read"),
    ],
)
def test_a_fault_is_named_with_its_line(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text)


def test_a_percentage_is_no_fraction():
    with pytest.raises(UsageError, match="from 0 to 1"):
        Filters(10, 50)
