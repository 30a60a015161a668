import gzip
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sixmascan.errors import InputError
from sixmascan.formats.readers.cells import texts_of
from sixmascan.formats.readers.regions import read_regions

CLEAN = "chr1\t100\t2000\tgeneA\n2\t0\t50\tgeneB\n"
REGIONS = [("chr1", 100, 2000, "geneA"), ("2", 0, 50, "geneB")]
HEADER = "chrom\tstart\tend\tname\n"


def quoted(text):
    return re.sub(r"[^\t\n]+", r'"\g<0>"', text)


SAME = {
    "clean": CLEAN,
    "gzip": gzip.compress(CLEAN.encode()),
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "no final newline": CLEAN.rstrip(),
    "BOM": "\ufeff" + CLEAN,
    "BED12": CLEAN.replace("\n", "\t0\t-\t0\t0\t255,0,0\t2\t1,2,\t0,9,\n"),
    "BED12 with spaces": CLEAN.replace("\t", " ").replace("\n", " 0 - 0 0 0 3 1,2,3, 0,4,9,\n"),
    "comments": "# made 1 2 3\n\n" + CLEAN.replace("\n", "\n  \n#\tx\n"),
    "Latin-1 comment": b"# R\xfcgen\n" + CLEAN.encode(),
    "UCSC lines": 'browser position chr1:1-9\ntrack name="a 1" priority=2\n' + CLEAN + "track\n",
    "header": HEADER + CLEAN,
    "commented header": "#" + HEADER + CLEAN,
    "header in other words": "Chromosom\tAnfang\tEnde\n" + CLEAN,
    "header of three": "chrom\tstart\tend\n" + CLEAN,
    "title rows": "Table 1: promoters\t\t\t\nExported on 2024-05-01\n\t\t\t\n" + HEADER + CLEAN,
    "joined files": "".join(f"\ufeff{HEADER}{row}" for row in CLEAN.splitlines(True)),
    "commas": (HEADER + CLEAN).replace("\t", ",") + ",,,\n",
    "commas and spaces": CLEAN.replace("\t", ", "),
    "semicolons": "sep=;\n" + (HEADER + CLEAN).replace("\t", ";"),
    "spaces": " " + CLEAN.replace("\t", "   ").replace("\n", " \n"),
    "padded cells": CLEAN.replace("\t", " \t\xa0"),
    "mixed separators": "chr1\t100\t2000\tgeneA\n2 0\t50 geneB\n",
    "quotes": quoted(HEADER + CLEAN),
    "quotes and commas": quoted(HEADER + CLEAN).replace("\t", ","),
    "grouped digits": CLEAN.replace("2000", "2,000"),
    "floats": CLEAN.replace("00\t", "00.0\t"),
    "every digit, with an exponent": CLEAN.replace("2000", "2.000E+03").replace("50", "5.000e+01"),
    "other column order": "Name,End,Start,Chr\ngeneA,2000,100,chr1\ngeneB,50,0,2\n",
    "write.csv": '"","chr","start","end","name"\n"1","chr1",100,2000,"geneA"\n"2","2",0,50,"geneB"',
    "write.table": '"V1" "V2" "V3" "V4"\n"1" "chr1" 100 2000 "geneA"\n"2" "2" 0 50 "geneB"\n',
}

REFUSED = {
    "": "no regions",
    "# only a note\n" + HEADER: "no regions",
    "chr1\t9\t5\n": r"line 1: the start \(9\) is after the end \(5\)",
    CLEAN + "chr1\t-1\t5\n": "line 3: the start '-1' is negative",
    CLEAN + "chr1\t5\t1.2E+07\n": "line 3: .*scientific notation.*lost",
    "chr1\t1\t2.55e+01\n": "line 1: the end '2.55e.01'",
    "chr1\t1e+05\t100100\n": "line 1: .*scipen",
    "chr1\t1.000\t2.000\n": "line 1: the start '1.000' is not a whole number",
    "chr1\t1 500\t2 500\n": "line 1: the start '1 500' is not a whole number",
    "chr1\t1_0\t20\n": "line 1: .*not a whole number",
    f"chr1\t1\t{10**30}\n": "line 1: .*digits",
    "chr1\t1O0\t200\n" + CLEAN: "line 1: the start '1O0'",
    "chr1\tNA\tNA\n" + CLEAN: "line 1: the start 'NA'",
    "chr1\t\t200\t300\n" + CLEAN: "line 1: the start ''",
    "chr1\t\t\tgeneC\n" + CLEAN: "line 1: the start ''",
    "chr1\t#REF!\t#REF!\n" + CLEAN: "line 1: the start '#REF!'",
    HEADER + "chr1\tsee\tabove\n" + CLEAN: "line 2: the start 'see'",
    "chr1\n" + CLEAN: "line 1: expected the columns",
    "chr1 100\n" + CLEAN: "line 1: expected the columns",
    "chr1:100-200\n" + CLEAN: "line 1: .*three columns",
    "Chromosom\tAnfang\tEnde\nchr1\tx1\t5\n": "line 2: the start 'x1'",
    CLEAN + "chr1\tfrom here\tto there\n": "line 3: the start",
    CLEAN + "#N/A\t5\tx\n": "line 3: the end",
    CLEAN + "\t5\t9\n": "line 3: expected the columns",
    "##gff-version 3\nchr1\tTAIR10\tgene\t3\t9\t.\t+\t.\tID=a\n": "line 2: .*GTF.*`annotation`",
    'chr1\thavana\texon\t3\t9\t.\t-\t.\tgene_id "a"; x "b";\n' * 60: "line 1: .*GFF3 or GTF",
    ">chr1 strawberry\nACGT\n": "line 1: .*FASTA",
    "##fileformat=VCFv4.2\nchr1\t5\t77\tA\tC\n": "VCF",
    'chr1,100,2000,"a name over\ntwo lines"\n': "line 2: expected the columns",
    "seqnames,start,end,width\nchr1,1,10,10\n": "line 2: .*count from 1",
    '"chr" "start" "end"\n"1" "1" 100 200\n': "line 2: .*row.names=FALSE",
}


@pytest.fixture
def read(tmp_path):
    def rows(text):
        path = tmp_path / "regions.bed"
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        regions = read_regions(path)
        chroms = [regions.names[index] for index in regions.chrom]
        labels = texts_of(regions.label.combine_chunks())
        return list(zip(chroms, regions.start, regions.end, labels, strict=True))

    return rows


@pytest.mark.parametrize("form", SAME)
def test_a_saved_form_gives_the_same_regions(read, form):
    assert read(SAME[form]) == REGIONS


@pytest.mark.parametrize("text", REFUSED, ids=range(len(REFUSED)))
def test_a_fault_is_named_with_its_line(read, text):
    with pytest.raises(InputError, match=REFUSED[text]):
        read(text)


def test_utf16_is_named(read):
    with pytest.raises(InputError, match=r"UTF-16.*save it as UTF-8"):
        read(CLEAN.encode("utf-16"))


def test_a_line_past_the_limit_is_refused(read):
    with pytest.raises(InputError, match="line 3: the line has over"):
        read(CLEAN + "A" * 3_000_000)


@pytest.mark.parametrize("name", ["a,1;2", "5' UTR", 'a"b', '"open', "<script>", "=A1", "Rügen"])
def test_names_stay_as_they_are(read, name):
    assert read(f"{name}\t1\t2\t{name}\n") == [(name, 1, 2, name)]


@pytest.mark.parametrize("chrom", ["track", "track_1", "browser", "chrom"])
def test_a_sequence_may_be_named_like_a_keyword(read, chrom):
    assert read(f"{chrom}\t5\t5\n") == [(chrom, 5, 5, "")]


def test_line_numbers_count_every_line_of_a_long_file(tmp_path):
    (tmp_path / "x").write_text("# note\r\n" + "chr1\t1\t2\r\n\r\n" * 40_000, newline="")
    assert read_regions(tmp_path / "x").line.tolist() == list(range(2, 80_002, 2))


words = st.text("abcXY019_.:|<=", min_size=1, max_size=6)
tables = st.lists(
    st.tuples(words, st.integers(0, 2**33), st.integers(0, 999), words), min_size=1, max_size=5
).map(lambda rows: [(chrom, at, at + size, name) for chrom, at, size, name in rows])


@given(
    rows=tables,
    separator=st.sampled_from(["\t", ",", ";", " "]),
    newline=st.sampled_from(["\n", "\r\n", "\r", "\n\n"]),
    quote=st.sampled_from(["", '"']),
    header=st.sampled_from([[], [("Chr", "Start", "End", "Name")], [("a", "b", "c", "d")]]),
)
def test_any_mix_of_forms_gives_the_same_regions(read, rows, separator, newline, quote, header):
    lines = (separator.join(f"{quote}{cell}{quote}" for cell in row) for row in header + rows)
    assert read(newline.join(lines)) == rows


@settings(max_examples=400)
@given(rows=tables, data=st.data())
def test_a_changed_line_is_refused_or_read_as_it_stands(read, rows, data):
    lines = ["\t".join(map(str, row)).encode() for row in rows]
    which = data.draw(st.integers(0, len(rows) - 1))
    at = data.draw(st.integers(0, len(lines[which]) - 1))
    new = data.draw(st.sampled_from([b"", *(bytes([byte]) for byte in b"\t\0\xff-e7xN:")]))
    lines[which] = lines[which][:at] + new + lines[which][at + 1 :]
    try:
        found = read(b"\n".join(lines))
    except InputError:
        return
    cells = [line.decode(errors="surrogateescape").split("\t") for line in lines]
    assert [row[:3] for row in found] == [(row[0], int(row[1]), int(row[2])) for row in cells]
