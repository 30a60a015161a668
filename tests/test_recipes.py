"""The recipes in the manual, run as written on a genome whose GATC sites are methylated."""

import os
import re
import shutil
import subprocess
import sys

import numpy as np
import pytest

from helpers import TEST_DATA, fasta, naive_sites, random_dna
from sixmascan.report.ranking import lower_bounds

pytestmark = pytest.mark.skipif(
    not all(map(shutil.which, ("bedtools", "samtools"))), reason="needs bedtools and samtools"
)

RECORDS = {"chr1": random_dna(20_000, 1), "chr2": random_dna(10_000, 2)}
SITES = naive_sites(RECORDS)
GENES = "".join(
    f"chr1\t.\tCDS\t{start + 1}\t{start + 1500}\t.\t+\t0\tID=AT1G0101{i}\n"
    for i, start in enumerate(range(1000, 19_000, 3000))
)


@pytest.fixture
def run(tmp_path):
    (tmp_path / "genome.fa").write_text(fasta(RECORDS))
    (tmp_path / "genes.gff3").write_text(GENES)

    def recipe(heading, page="recipes.md"):
        text = (TEST_DATA.parent / "docs" / page).read_text("utf-8")
        section = text.partition(f"\n## {heading}")[2].partition("\n## ")[0] if heading else text
        # The block with npm starts a server, which runs until it is stopped.
        blocks = [x for x in re.findall(r"```sh\n(.*?)```", section, re.DOTALL) if "npm" not in x]
        assert blocks
        path = os.pathsep.join([os.path.dirname(sys.executable), os.environ["PATH"]])
        command = ["bash", "-euo", "pipefail", "-c", "".join(blocks)]
        subprocess.run(command, cwd=tmp_path, env={**os.environ, "PATH": path}, check=True)

    return recipe


def rows(path):
    return [line.split("\t") for line in path.read_text().splitlines()]


def write_measured(folder, is_methylated):
    pileup, gff = [], ["##gff-version 3\n"]
    for name, at, strand, window in SITES:
        percent, span = 90 * is_methylated(at, window), f"{at}\t{at + 1}"
        pileup.append(f"{name}\t{span}\ta\t20\t{strand}\t{span}\t255,0,0\t20\t{percent}.00\n")
        if percent:
            gff.append(
                f"{name}\tkinModCall\tm6A\t{at + 1}\t{at + 1}\t50\t{strand}\t.\tcoverage=20\n"
            )
    (folder / "measured.bed").write_text("".join(pileup))
    (folder / "basemods.gff").write_text("".join(gff))


def test_calls_are_listed_by_gene_and_by_feature(run, tmp_path):
    run("List the calls")
    header, *sites = rows(tmp_path / "sites.tsv")
    on_chr1 = [row for row in sites if row[0] == "chr1"]
    in_gene = [row for row in on_chr1 if int(row[1]) < 2500]
    in_promoters = [row for row in on_chr1 if int(row[1]) % 3000 < 1000 and int(row[1]) < 16_000]
    assert in_gene
    assert rows(tmp_path / "in_gene.tsv") == [header, *in_gene]
    assert rows(tmp_path / "in_promoters.tsv") == [header, *in_promoters]


def test_promoters_are_ranked_nearly_as_the_report_would(run, tmp_path):
    run("Rank promoters")
    calls, expected, bound = np.array([x[2:] for x in rows(tmp_path / "ranked.tsv")], float).T
    assert (calls > expected).all()
    assert bound.tolist() == sorted(bound, reverse=True)
    assert bound == pytest.approx(lower_bounds(calls, expected), abs=0.05)


def test_the_walk_through_ends_with_twenty_candidates_by_score(run, tmp_path):
    run(None, "walkthrough.md")
    header, *candidates = rows(tmp_path / "ranked.tsv")
    scores = [float(row[header.index("score")]) for row in candidates]
    assert (len(scores), header[-2:]) == (20, ["feature", "gene"])
    assert scores == sorted(scores, reverse=True)


def test_the_files_for_a_browser_are_made(run, tmp_path):
    run("View the calls")
    assert {"genome.fa.fai", "sites.bed.gz.tbi", "calls.bw"} <= set(os.listdir(tmp_path))


def test_supported_calls_are_those_that_were_measured(run, tmp_path):
    write_measured(tmp_path, lambda at, _: at % 2 == 0)
    run("Compare with")
    expected = [row for row in rows(tmp_path / "sites.bed") if int(row[1]) % 2 == 0]
    assert expected
    assert (
        rows(tmp_path / "supported.bed") == rows(tmp_path / "supported_by_pacbio.bed") == expected
    )
    assert "ROC curve" in (tmp_path / "comparison.html").read_text("utf-8")


def test_a_retrained_model_finds_the_motif(run, tmp_path):
    write_measured(tmp_path, lambda _, window: window[19:23] == "GATC")
    run("Retrain")
    called = {(row[0], int(row[1])) for row in rows(tmp_path / "my_sites.bed")}
    motif = {(name, at) for name, at, _, window in SITES if window[19:23] == "GATC"}
    assert len(called & motif) > 0.9 * len(called | motif)
    assert "SHAP" in (tmp_path / "training.html").read_text("utf-8")
