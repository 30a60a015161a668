import gzip
import json
import os
from pathlib import Path

import pytest

from helpers import fasta, random_dna
from labelled_data import bed, gatc_genome, motif_windows, table, texts
from sixmascan import load_model, scan
from sixmascan.cli import main
from sixmascan.model.file import to_bytes
from sixmascan.training import train

LABELLED = motif_windows(120)
pytestmark = pytest.mark.usefixtures("short_lessons")


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("labels.tsv").write_text(table(LABELLED))
    for name, rows in (("pos.fa", LABELLED.labels), ("neg.fa", ~LABELLED.labels)):
        Path(name).write_text("".join(f">w\n{x}\n" for x in texts(LABELLED.windows[rows])))
    Path("other.fa").write_text(fasta({"chr": random_dna(12_000, seed=4)}))


def trained(arguments):
    assert main(["train", *arguments.split(), "-o", "out.model"]) == 0
    return load_model("out.model")


@pytest.mark.parametrize("recipe", ["--trees 20", "--recipe stackingcv", "--recipe i6ma-vote"])
def test_a_model_trained_on_one_genome_finds_gatc_in_another(recipe, capfd):
    records, sites = gatc_genome(20_000)
    Path("genome.fa").write_text(fasta(records))
    Path("sites.bed").write_text(bed(sites))
    model = trained(f"--genome genome.fa --sites sites.bed {recipe} --report page.html")
    assert model.about["cut"] == "the best F1 on held-out stretches"
    assert "on held-out stretches of genome.fa and sites.bed" in capfd.readouterr().err
    assert "SHAP" in Path("page.html").read_text()

    batches = list(scan("other.fa", "out.model", all_sites=True))
    found = [
        (window[19:23] == b"GATC", call)
        for batch in batches
        for window, call in zip(batch.window, batch.call, strict=True)
    ]
    true = found.count((True, True))
    assert true > 0.8 * sum(is_site for is_site, _ in found)
    assert true > (0.8 if recipe == "--trees 20" else 0.1) * sum(call for _, call in found)


def test_the_measured_genome_given_again_as_background_changes_nothing():
    records, sites = gatc_genome(8_000)
    Path("genome.fa").write_text(fasta(records))
    Path("sites.bed").write_text(bed(sites))
    labels = "--genome genome.fa --sites sites.bed --trees 2"
    assert to_bytes(trained(f"{labels} --background genome.fa")) == to_bytes(trained(labels))


def test_a_name_that_ends_in_gz_gives_a_gzip_file_that_loads():
    assert main(["train", "--windows", "labels.tsv", "--trees", "2", "-o", "m.model.gz"]) == 0
    assert gzip.decompress(Path("m.model.gz").read_bytes()) == to_bytes(load_model("m.model.gz"))


def test_the_default_cut_is_a_rate_only_with_a_background():
    plain = trained("--windows labels.tsv --trees 3")
    assert (plain.cut, plain.background) == (500_000, None)
    model = trained("--windows labels.tsv --trees 3 --background other.fa")
    assert model.cut == model.cut_at_fpr(0.001) != 500_000


def test_a_model_that_cannot_rank_keeps_the_cut_of_a_half_and_still_gets_a_page():
    model = trained("--windows labels.tsv --recipe i6ma-vote --background other.fa --report r.html")
    assert (model.cut, model.background) == (500_000, None)
    assert "SHAP" in Path("r.html").read_text()


def test_the_chosen_encodings_and_second_layer_are_used():
    options = "--recipe stackingcv --encodings enac --second-layer lightgbm"
    model = trained(f"--positives pos.fa --negatives neg.fa {options}")
    assert len(model.tallies) > 0
    assert type(model.second).__name__ == "Boosted"


def test_it_says_what_it_dropped_within_and_across_sets(capfd):
    window = texts(LABELLED.windows)[0]
    with open("labels.tsv", "a") as file:
        file.write(f"ACGT\t1\n{window}\t{LABELLED.labels[0]:d}\n{'C' * 41}\t0\nN{window[1:]}\t1\n")
    trained("--windows labels.tsv --positives pos.fa --negatives neg.fa --trees 3")
    messages = capfd.readouterr().err
    reasons = "1 shorter than 41 bases, 1 without A or T at the centre, 1 repeated"
    assert f"dropped {reasons}, 1 with an unknown base" in messages
    assert "dropped on pooling: 120 repeated" in messages


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        ("", 2, "give labels"),
        ("--positives pos.fa", 2, "each --positives needs one --negatives"),
        ("--sites labels.tsv", 2, "each --sites needs its --genome"),
        ("--windows labels.tsv --encodings ncp", 2, "belongs to --recipe stackingcv"),
        ("--windows labels.tsv --recipe stackingcv --encodings kmer", 2, "takes onehot"),
        ("--windows labels.tsv --recipe i6ma-vote --related labels.tsv", 2, "--recipe ranked"),
        ("--windows labels.tsv --recipe stackingcv --distil", 2, "--recipe ranked"),
        ("--windows labels.tsv --weights 1 2", 2, "one number for each set"),
        ("--windows labels.tsv --weights nan", 2, "above 0"),
        ("--windows labels.tsv --fpr 0.01", 2, "--genome or --background"),
        ("--windows labels.tsv --random-negatives --background other.fa", 2, "goes with none"),
        ("--windows labels.tsv --seed -1", 2, "--seed must be"),
        ("--windows labels.tsv --trees 0", 2, "--trees must be"),
        ("--windows labels.tsv --report labels.tsv", 2, "also an input"),
        ("--windows missing.tsv", 1, "missing.tsv"),
        ("--windows pos.fa", 1, "--positives"),
        ("--positives pos.fa --negatives pos.fa", 1, "with both labels"),
        ("--positives other.fa --negatives neg.fa", 1, "1 of even length"),
        ("--windows labels.tsv --background labels.tsv", 1, "labels.tsv"),
    ],
)
def test_bad_input_gets_one_line_and_leaves_no_file(arguments, status, message, capfd):
    before = sorted(os.listdir())
    assert main(["train", *arguments.split(), "-o", "out.model"]) == status
    (line,) = capfd.readouterr().err.splitlines()
    assert message in line
    assert sorted(os.listdir()) == before


def test_a_missing_library_names_the_extra(monkeypatch, capfd):
    monkeypatch.setattr(train, "find_spec", lambda name: None if name == "xgboost" else name)
    assert main(["train", "--windows", "labels.tsv", "-o", "out.model"]) == 1
    assert "needs xgboost; install the `train` extra" in capfd.readouterr().err


def test_a_model_names_its_inputs_but_not_their_folder(tmp_path):
    about = json.dumps(trained(f"--windows {tmp_path}/labels.tsv --trees 3").about)
    assert "labels.tsv" in about
    assert tmp_path.name not in about
