"""The pipeline and its module, under real Nextflow."""

import csv
import gzip
import json
import re
import shutil

import pytest
import yaml
from installed import (
    AWKWARD,
    CACHE,
    GENES,
    GENOME,
    GENOME_GZ,
    REGIONS,
    ROOT,
    VERSION,
    run,
    sixmascan,
)
from pipeline import PIPELINE, nextflow, write_sheet

MODULE = PIPELINE / "modules/sixmascan/scan"


def rows(path):
    return gzip.decompress(path.read_bytes())


def multiqc_table(folder):
    with (folder / "results/multiqc_data/multiqc_sixmascan_table.txt").open() as file:
        return {row["Sample"]: row for row in csv.DictReader(file, delimiter="\t")}


def test_the_test_profile_gives_the_commands_results(tmp_path):
    nextflow(tmp_path, "run", PIPELINE, "-profile", "test")
    samples = tmp_path / "results/samples"
    assert rows(samples / "whole.bed.gz") == sixmascan(
        "scan", GENOME_GZ, "--annotation", GENES, "--per-gene", tmp_path / "genes.tsv"
    )
    assert (samples / "whole.genes.tsv").read_bytes() == (tmp_path / "genes.tsv").read_bytes()
    assert rows(samples / "regions.bed.gz") == sixmascan(
        *("scan", GENOME, "--bed", REGIONS, "--model", "arabidopsis"),
        *("--per-region", tmp_path / "regions.tsv", "--track", tmp_path / "bw.bw"),
    )
    assert (samples / "regions.regions.tsv").read_bytes() == (tmp_path / "regions.tsv").read_bytes()
    assert (samples / "regions.bw").read_bytes() == (tmp_path / "bw.bw").read_bytes()
    assert (samples / "whole.bed.gz.tbi").exists()
    assert "genome.fa.gz" in (samples / "whole.html").read_text()

    table = multiqc_table(tmp_path)
    assert set(table) == {"whole", "regions"}
    for sample, row in table.items():
        assert float(row["calls"]) == len(rows(samples / f"{sample}.bed.gz").splitlines())
        expected = json.loads((samples / f"{sample}_mqc.json").read_text())["expected"]
        assert float(row["percent_recall"]) == pytest.approx(100 * expected["recall"])
    assert VERSION in (tmp_path / "results/multiqc_data/multiqc_software_versions.txt").read_text()


# The oldest release keeps a name as it was typed and guesses each value's type. The newest turns
# --min-score into minScore, and leaves each value as text.
@pytest.mark.parametrize(
    ("release", "cut", "typed"),
    [
        ("oldest", "--min-score 0.5", "--min-score 0.5 --promoterLength 300 --bin_size 500"),
        ("newest", "--min-score 0.5", "--min-score 0.5 --promoter_length 300 --binSize 500"),
        ("newest", "--top 7", "--top 7 --promoter-length 300 --bin-size 500"),
    ],
)
def test_options_arrive_in_any_spelling(tmp_path, release, cut, typed):
    (tmp_path / "regions.bed").write_text(REGIONS.read_text() + "absent\t1\t100\n")
    sheet = write_sheet(
        tmp_path / "sheet.csv",
        [("genes", GENOME, "regions.bed", GENES, ""), ("no_genes", GENOME, REGIONS, "", "")],
    )
    (tmp_path / "options.yml").write_text("ignore-missing: 'True'\nformat: tsv\n")
    (tmp_path / "site.config").write_text("params.max_memory = '8.GB'")
    log = nextflow(
        *(tmp_path, "run", PIPELINE, "-c", "site.config", "-params-file", "options.yml"),
        *(
            "--input",
            sheet,
            *typed.split(),
            "--track",
            "TRUE",
            "--report",
            "False",
            "--all",
            "FALSE",
        ),
        release=release,
    ).stdout
    assert "it does not use them: max_memory\n" in log

    samples = tmp_path / "results/samples"
    scan = ("scan", GENOME, "--bed", REGIONS, "--format", "tsv", *cut.split())
    assert rows(samples / "no_genes.tsv.gz") == sixmascan(*scan)
    assert rows(samples / "genes.tsv.gz") == sixmascan(
        *(*scan, "--annotation", GENES, "--promoter-length", 300),
        *("--per-gene", tmp_path / "genes.tsv", "--track", tmp_path / "t.bw", "--bin-size", 500),
    )
    assert (samples / "genes.genes.tsv").read_bytes() == (tmp_path / "genes.tsv").read_bytes()
    assert (samples / "genes.bw").read_bytes() == (tmp_path / "t.bw").read_bytes()
    assert not list(samples.glob("*.html"))


def test_names_stay_text_options_arrive_and_a_second_run_resumes(tmp_path):
    # Nextflow stages the first sample's files itself, and the second's from plain copies.
    names = ['-Bob\'s "best" (1); ü', f"{AWKWARD}, *[1]"]
    model = ROOT / "tool/sixmascan/model/bundled/drosophila.model"
    for name in names:
        (tmp_path / name).mkdir()
        shutil.copy(GENOME, tmp_path / name / "genome.fa")
        shutil.copy(REGIONS, tmp_path / f"{name}.bed")
        shutil.copy(GENES, tmp_path / f"{name}.gff3")
        shutil.copy(model, tmp_path / f"{name}.model")
    sheet = write_sheet(
        tmp_path / "my sheet.csv",
        [
            (name, f"{name}/genome.fa", f"{name}.bed", f"{name}.gff3", f"{name}.model")
            for name in names
        ],
    )
    options = ("--all", "--format", "tsv", "--strand", "minus", "--fpr", "0.0001")
    command = ("run", PIPELINE, "--input", sheet, "--report", "false", "--track", "false", *options)
    nextflow(tmp_path, *command, release="oldest")

    samples = tmp_path / "results/samples"
    expected = sixmascan(
        "scan", GENOME, "--bed", REGIONS, "--annotation", GENES, "--model", model, *options
    )
    assert [rows(samples / f"{name}.tsv.gz") for name in names] == [expected, expected]
    assert not [*samples.glob("*.html"), *samples.glob("*.bw")]
    assert set(multiqc_table(tmp_path)) == set(names)
    # A task's tag is its job's name on a cluster, where quotes would be read as syntax.
    log = nextflow(tmp_path, *command, "-resume", release="oldest").stdout
    assert len(re.findall(r"Cached process > SIXMASCAN_SCAN \([\w-]+\)\n", log)) == 2


@pytest.mark.parametrize(
    ("sheet", "message"),
    [
        (f"sample,genome\na,{GENOME}\nA,{GENOME}\n", "more than one row for the sample 'a'"),
        (f"sample;genome;region\na;{GENOME};{REGIONS}\n", "found sample,genome,region"),
        (f"sample,genome\na,{GENOME},{REGIONS}\n", "a cell with no heading"),
        (f"sample,genome\n../a,{GENOME}\n", "a sample name with no '/'"),
        ("sample,genome\na,absent.fa\n", "absent.fa: no such file"),
        (f"sample\tgenome\na\t{REGIONS}\n", "sixmascan: error: genome/regions.bed"),
    ],
    ids=["repeat", "heading", "extra cell", "slash", "no file", "not a genome"],
)
def test_bad_input_stops_the_run_with_its_cause(tmp_path, sheet, message):
    (tmp_path / "sheet.csv").write_text(sheet)
    result = nextflow(tmp_path, "run", PIPELINE, "--input", "sheet.csv", check=False)
    assert result.returncode == 1
    assert message in result.stdout
    assert not list(tmp_path.glob("results/*/*"))


@pytest.mark.parametrize(
    ("release", "typed", "message"),
    [
        ("oldest", "--min-scor 0.9", "Unknown option --min-scor."),
        ("newest", "--min-scor 0.9", "Unknown option --min-scor."),
        ("newest", "-params-file options.json", "Unknown option --bin-sise."),
        ("newest", "--min-score 0.9 --min_score 0.8", "--min_score is given in two spellings"),
        ("newest", "--minScore 0.9 --top 5", "--min_score and --top each set the cut"),
        ("newest", "--track off", "--track takes true or false, not 'off'"),
        ("newest", "--top 1,000", "--top takes one number or word"),
        ("newest", "--input other.csv", "--input is given more than once"),
        ("newest", "other.csv", "'other.csv' belongs to no option"),
        ("newest", "--promoter-length 300", "--promoter_length needs genes"),
    ],
)
def test_no_option_is_silently_ignored(tmp_path, release, typed, message):
    (tmp_path / "sheet.csv").write_text(f"sample,genome\na,{GENOME}\n")
    (tmp_path / "options.json").write_text('{"top": 5, "bin-sise": 100}')
    command = ("run", PIPELINE, "--input", "sheet.csv", *typed.split())
    result = nextflow(tmp_path, *command, release=release, check=False)
    assert result.returncode == 1
    assert message in result.stdout
    assert "Submitted process" not in result.stdout


def test_the_modules_stub_fills_each_documented_output_and_the_versions_topic(tmp_path):
    outputs = yaml.safe_load((MODULE / "meta.yml").read_text())["output"]
    views = "\n".join(f"SIXMASCAN_SCAN.out.{name}.view {{ 'got {name}' }}" for name in outputs)
    (tmp_path / "nextflow.config").write_text("process.ext.args = '--index --format=tsv'")
    (tmp_path / "main.nf").write_text(f"""
        include {{ SIXMASCAN_SCAN }} from '{MODULE}/main'
        workflow {{
            def files = [file('{GENOME}'), file('{REGIONS}'), [], [], file('{GENES}')]
            SIXMASCAN_SCAN([[id: 'a b']] + files, true, true)
            channel.topic('versions').view()
            {views}
        }}
    """)
    lines = nextflow(tmp_path, "run", "main.nf", "-stub").stdout.splitlines()
    assert {f"got {name}" for name in outputs} <= set(lines)
    assert f"[SIXMASCAN_SCAN, sixmascan, {VERSION}]" in lines
    assert [rows(path) for path in tmp_path.glob("work/*/*/a b.tsv.gz")] == [b""]
    assert [json.loads(path.read_text()) for path in tmp_path.glob("work/*/*/*.json")] == [{}]


@pytest.mark.parametrize(
    ("profiles", "settings"),
    [
        ("apptainer,slurm", ["apptainer.enabled = true", "executor = 'slurm'", "sixmascan.sif"]),
        ("conda", ["conda.enabled = true", f"conda = '{PIPELINE}/conf/environment.yml'"]),
    ],
)
def test_the_cluster_profiles_resolve(tmp_path, profiles, settings):
    config = nextflow(
        tmp_path, "config", "-flat", "-profile", profiles, PIPELINE, release="oldest"
    ).stdout
    assert [setting for setting in settings if setting not in config] == []


def test_the_strict_parser_accepts_every_file_but_a_planted_loop(tmp_path):
    planted = tmp_path / "planted.nf"
    planted.write_text("workflow { while (true) { println 1 } }")
    errors = run(
        *(
            "java",
            "-cp",
            CACHE / "nextflow-newest/*",
            ROOT / "tests/wrappers/StrictSyntax.java",
            planted,
        ),
        *PIPELINE.rglob("*.nf"),
        *PIPELINE.rglob("*.config"),
    ).stdout
    assert {line.partition(": ")[0] for line in errors.splitlines()} == {str(planted)}, errors
