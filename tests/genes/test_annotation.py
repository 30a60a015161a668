"""Every maker's GFF3 and GTF gives each base the feature that a naive painting gives it."""

import gzip
import logging
import random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gene_models import DIALECTS, painted, random_genes
from sixmascan.errors import InputError, UsageError
from sixmascan.genes.annotation import load_annotation
from sixmascan.results import Sequences

LENGTHS = {"one": 900, "two": 500}


@pytest.fixture
def load(tmp_path):
    def from_rows(*rows, promoter_length=10):
        """Each row is "type first last strand attributes" on sequence c, or else a whole line."""
        lines = [
            x if "\n" in x else "c\t.\t{}\t{}\t{}\t.\t{}\t.\t{}\n".format(*x.split(" ", 4))
            for x in rows
        ]
        (tmp_path / "genes").write_bytes("".join(lines).encode(errors="surrogateescape"))
        return load_annotation(tmp_path / "genes", promoter_length)

    return from_rows


def features(annotation, chrom, length):
    places = annotation.origins([chrom]) + np.arange(length)
    identifier = annotation.genes.identifier
    return [(x, {identifier[gene] for gene in genes}) for x, genes in annotation.at(places)]


def stretches(annotation, length=200):
    """Such as "11-20 cds g", counted from 1 and without what is intergenic."""
    found, lines, first = [*features(annotation, "c", length), None], [], 0
    for at, here in enumerate(found):
        if here != found[first]:
            feature, genes = found[first]
            lines += [f"{first + 1}-{at} {feature} {','.join(sorted(genes))}"] if genes else []
            first = at
    return lines


def check(annotation, length=200, names=("c",), ignore_missing=False):
    annotation.check(Sequences(list(names), np.full(len(names), length)), "g.fa", ignore_missing)


@pytest.mark.parametrize("dialect", DIALECTS)
@settings(max_examples=15)
@given(seed=st.integers(0, 10**6), shuffled=st.booleans(), promoter=st.sampled_from([0, 60, 1000]))
def test_overlapping_genes_on_both_strands(load, dialect, seed, shuffled, promoter):
    genes = random_genes(seed, LENGTHS)
    lines = DIALECTS[dialect](genes)
    if shuffled:
        random.Random(seed).shuffle(lines)
    annotation, expected = load(*lines, promoter_length=promoter), painted(genes, promoter)
    for chrom, length in LENGTHS.items():
        assert features(annotation, chrom, length) == [
            expected.get((chrom, at), ("intergenic", set())) for at in range(length)
        ]
    found = annotation.genes
    assert sorted(zip(found.identifier, found.start, found.end, found.strand, strict=True)) == [
        (x.id, x.start, x.end, 1 if x.strand == "+" else -1) for x in genes
    ]


SAVED = {
    "gzip": lambda text: gzip.compress(text.encode()),
    "Windows": lambda text: ("\ufeff" + text.replace("\n", "\r\n")).encode(),
    "no last newline": lambda text: text.rstrip().encode(),
    "spaces": lambda text: text.replace("\t", "   ").encode(),
    "comments": lambda text: (
        "track name=x\n" + text.replace("\n", "\n###\n\n#" + text[:40].replace("\n", "") + "\n")
    ).encode(),
    "a FASTA tail": lambda text: (text + "##FASTA\n>one\nACGT\n>two\tx\nAC\n").encode(),
    "a spreadsheet": lambda text: "".join(
        "\t".join('"' + x.replace('"', '""') + '"' for x in line.split("\t")) + "\n"
        for line in text.splitlines()
    ).encode(),
}


@pytest.mark.parametrize("dialect", ["NCBI", "GTF"])
@pytest.mark.parametrize("way", SAVED)
def test_the_way_that_it_was_saved_changes_nothing(load, tmp_path, dialect, way):
    lines = DIALECTS[dialect](random_genes(1, LENGTHS))
    (tmp_path / "saved.dat").write_bytes(SAVED[way]("".join(lines)))
    saved = load_annotation(tmp_path / "saved.dat", 10)
    assert features(saved, "one", 900) == features(load(*lines), "one", 900)


def test_prokkas_rows_are_genes_also_after_the_sequence_of_a_joined_file(load):
    annotation = load(
        "CDS 21 50 + ID=P_1;gene=dnaA;locus_tag=P_1",
        "repeat_region 60 70 . note=CRISPR",
        "##FASTA\n>c\nACGT\n",
        "tRNA 81 90 - ID=P_2;product=tRNA-Ala",
    )
    assert stretches(annotation) == [
        "11-20 promoter P_1",
        "21-50 cds P_1",
        "81-90 exon P_2",
        "91-100 promoter P_2",
    ]
    assert annotation.genes.name == ["dnaA", "P_2"]


def test_utrs_come_from_a_transcript_with_only_its_cds(load):
    rows = "mRNA 11 100 - ID=t", "CDS 21 30 - Parent=t", "CDS 61 80 - Parent=t"
    assert stretches(load(*rows, promoter_length=0)) == [
        "11-20 utr3 t",
        "21-30 cds t",
        "31-60 intron t",
        "61-80 cds t",
        "81-100 utr5 t",
    ]


def test_several_parents_an_operon_and_a_nested_mirna(load):
    annotation = load(
        "operon 1 200 + ID=op",
        "gene 1 50 + ID=a;Parent=op",
        "ncRNA_gene 1 60 + ID=b;Parent=op",
        "primary_transcript 1 50 + ID=both;Parent=a,b",
        "primary_transcript 1 60 + ID=one;Parent=b",
        "exon 1 10 + Parent=both,one",
        "miRNA 31 40 + ID=m;Parent=one",
    )
    assert stretches(annotation) == [
        "1-10 exon a,b",
        "11-30 intron a,b",
        "31-40 exon b",
        "41-50 intron a,b",
        "51-60 intron b",
    ]


def test_brakers_bare_gene_rows_make_no_second_gene(load):
    about = 'transcript_id "file_1_g1.t1"; gene_id "file_1_g1";'
    annotation = load("gene 1 9 + g1", "transcript 1 9 + g1.t1", f"CDS 1 9 + {about}")
    assert stretches(annotation) == ["1-9 cds file_1_g1"]


def test_a_partial_cds_of_ncbis_gtf_keeps_its_last_codon(load):
    whole, partial = (f'gene_id "{x}"; transcript_id "{x}1";' for x in "wp")
    rows = [f"exon 1 30 + {partial}", f"CDS 1 27 + {partial}"]
    assert stretches(load(*rows)) == ["1-27 cds p", "28-30 utr3 p"]
    rows += [f"exon 101 133 + {whole}", f"CDS 101 127 + {whole}", f"stop_codon 128 130 + {whole}"]
    found = stretches(load(*rows, promoter_length=0))
    assert found == ["1-30 cds p", "101-130 cds w", "131-133 utr3 w"]


def test_names_are_unescaped_and_taken_only_from_their_own_attribute(load):
    gff3 = load("a%7Cb\t.\tgene\t1\t9\t.\t+\t.\tgeneID=no;ID=gene-x%3By;Name=caf\udce9%2C1\n")
    assert (gff3.sequences, gff3.genes.identifier) == (["a|b"], ["gene-x;y"])
    assert gff3.genes.name == ["caf\udce9,1"]
    gtf = load('gene 1 9 + ref_gene_id "no"; gene_id g; note "a gene family; x";')
    assert gtf.genes.identifier == gtf.genes.name == ["g"]


def test_an_identifier_holds_only_on_its_own_sequence(load):
    about = 'gene_id "g1"; transcript_id "t";'
    annotation = load(f"CDS 1 9 + {about}", f"d\t.\tCDS\t101\t109\t.\t+\t.\t{about}\n")
    assert annotation.genes.start.tolist() == [0, 100]


def test_unusual_genes_are_handled_and_counted(load, caplog):
    caplog.set_level(logging.INFO, "sixmascan")
    annotation = load(
        "region 1 200 + ID=c;Is_circular=true",
        "gene 191 210 - ID=round",
        "CDS 191 210 - Parent=round",
        "gene 51 60 + ID=trans;part=1",
        "gene 101 110 - ID=trans;part=2",
        "gene 131 140 . ID=none",
        "exon 151 160 + ID=lost",
    )
    assert stretches(annotation) == [
        "1-10 cds round",
        "11-20 promoter round",
        "51-60 intron trans",
        "101-110 intron trans",
        "131-140 intron none",
        "191-200 cds round",
    ]
    check(annotation)
    for words, note in zip(
        ("no Parent", "origin", "all intron", "several parts", "no one strand"),
        caplog.messages,
        strict=True,
    ):
        assert words in note
        assert note.endswith(": 2 of 3" if words == "all intron" else (": 1", ": 1 of 3"))


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("c\t.\texon\t5\n", "9 columns"),
        ("c\t5\t9\tname\n", "BED"),
        ("exon 1.2E+07 9 + Parent=g", "'1.2E.07' is no position"),
        ("exon 0 9 + Parent=g", "from 1"),
        ("repeat 1 99999999999999999999 + .", "no position"),
        ("exon 9 5 - Parent=g", "after the end"),
        ("exon 5 9 plus Parent=g", "no strand"),
        ("exon 5 9 + Parent=", "Parent is empty"),
        ('exon 5 9 + name "x";', "names no gene"),
        ('exon 5 9 + gene_id "cut sh', "names no gene"),
        ("gene 5 9 + ID=" + "x" * 1001, "over 1,000"),
        (
            "c\t.\tmRNA\t5\t9\t.\t+\t.\tID=a;Parent=b\nc\t.\tmRNA\t5\t9\t.\t+\t.\tID=b;Parent=a\n",
            "own parents",
        ),
    ],
)
def test_a_broken_row_is_refused_with_its_line(load, row, cause):
    with pytest.raises(InputError, match=f"genes, line 3: .*{cause}"):
        load("##gff-version 3\n", "gene 1 9 + ID=g", row)


@pytest.mark.parametrize(
    ("text", "cause"),
    [("\n", "no gene"), ("m6A 5 5 + coverage=9", "no gene"), (">c\nACGT\n", "genome's sequence")],
)
def test_a_file_with_no_genes_is_refused(load, text, cause):
    with pytest.raises(InputError, match=cause):
        load(text)


@pytest.mark.parametrize("length", [-1, 1.5, 10**9])
def test_a_promoter_needs_a_sensible_length(load, length):
    with pytest.raises(UsageError, match="promoter_length"):
        load("gene 1 9 + ID=g", promoter_length=length)


def test_genes_of_another_genome_are_refused(load, caplog):
    caplog.set_level(logging.INFO, "sixmascan")
    annotation = load("gene 101 300 + ID=g", "d\t.\tgene\t1\t9\t.\t+\t.\tID=h\n")
    with pytest.raises(InputError, match=r"line 2: .*'d'.*'c'.*ignore_missing"):
        check(annotation)
    with pytest.raises(InputError, match=r"'c', 'd'.*'chr1'; use the genome's names$"):
        check(annotation, names=["chr1"], ignore_missing=True)
    with pytest.raises(InputError, match="line 1: the gene starts past the end"):
        check(annotation, length=100, ignore_missing=True)
    check(annotation, ignore_missing=True)
    assert [x.rpartition(", so ")[2] for x in caplog.messages] == [
        "skipped: 1 of 2",
        "clipped: 1 of 2",
        "all intron: 2 of 2",
    ]
