import gzip
import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from sklearn.metrics import average_precision_score, roc_auc_score

from helpers import fasta, naive_sites, random_model, reverse_complement, sixmascan
from labelled_data import bed, gatc_genome, motif_windows, table, texts
from sixmascan import score_windows
from sixmascan.cli import main
from sixmascan.model.file import to_bytes

LABELLED = motif_windows(200)


@pytest.fixture
def evaluate(tmp_path, monkeypatch, small_model):
    monkeypatch.chdir(tmp_path)
    Path("labels.tsv").write_text(table(LABELLED))

    def run(arguments):
        assert main(["evaluate", "--model", str(small_model), *arguments.split()]) == 0

    return run


def test_windows_are_judged_at_a_half_whatever_the_models_cut(evaluate, small_model, capfd):
    evaluate("--windows labels.tsv --json figures.json --report page.html")
    figures = json.loads(Path("figures.json").read_text())
    scores = score_windows(LABELLED.windows, small_model)
    assert figures["acc"] == np.mean((scores >= 0.5) == LABELLED.labels)
    assert figures["auc"] == pytest.approx(roc_auc_score(LABELLED.labels, scores))
    assert figures["default_cut"]["recall"] == np.mean(scores[LABELLED.labels] >= 0.7)
    assert figures["seen_in_training"] is None
    low, high = figures["intervals"]["sn"]
    assert f" SN {figures['sn']:.4f} ({low:.4f} to {high:.4f})\n" in capfd.readouterr().out
    assert "Evaluation of small.model" in Path("page.html").read_text()


def test_an_output_named_gz_is_compressed(evaluate):
    evaluate("--windows labels.tsv --json figures.json.gz --report page.html.gz")
    assert "auc" in json.loads(gzip.decompress(Path("figures.json.gz").read_bytes()))
    assert gzip.decompress(Path("page.html.gz").read_bytes()).startswith(b"<!DOCTYPE html>")


def test_two_fasta_files_give_the_figures_of_the_same_table(evaluate, capfd):
    for name, rows in (("p.fa", LABELLED.labels), ("n.fa", ~LABELLED.labels)):
        windows = [*texts(LABELLED.windows[rows]), f"N{name[0].replace('p', 'C') * 19}{'A' * 21}"]
        Path(name).write_text("".join(f">w\n{window.lower()}\n" for window in windows))
    evaluate("--windows labels.tsv --json -")
    expected = json.loads(capfd.readouterr().out)
    evaluate("--positives p.fa --negatives n.fa --json -")
    printed = capfd.readouterr()
    assert json.loads(printed.out) == {**expected, "on": "p.fa and n.fa"}
    assert "dropped 2 with an unknown base" in printed.err


def test_a_genome_is_judged_at_the_true_prevalence(evaluate, small_model, capfd):
    records, sites = gatc_genome(15_000)
    Path("genome.fa").write_text(fasta(records))
    Path("sites.bed").write_text(bed(sites))
    evaluate("--genome genome.fa --sites sites.bed --json figures.json --report page.html")
    figures = json.loads(Path("figures.json").read_text())

    windows = [window for *_, window in naive_sites(records)]
    labels = np.array([window[19:23] == "GATC" for window in windows])
    scores = score_windows(windows, small_model)
    assert figures["prevalence"] == labels.mean()
    assert figures["average_precision"] == pytest.approx(average_precision_score(labels, scores))
    assert figures["default_cut"] == {
        "cut": 0.7,
        "calls": (scores >= 0.7).sum(),
        "recall": (scores >= 0.7)[labels].mean(),
        "precision": labels[scores >= 0.7].mean(),
    }
    assert [top["share"] for top in figures["top"]] == [0.01, 0.001, 0.0001]
    assert "top 0.01% of adenines" in capfd.readouterr().out


def test_several_models_each_give_what_they_give_alone(evaluate, small_model, capfd):
    Path("small.model").write_bytes(to_bytes(random_model(5)))
    alone = []
    for model in (small_model, "small.model"):
        assert main(f"evaluate --windows labels.tsv --model {model} --json -".split()) == 0
        alone.append({**json.loads(capfd.readouterr().out), "model": str(model)})
    evaluate("--windows labels.tsv --model small.model --json both.json --report page.html")
    assert json.loads(Path("both.json").read_text()) == {"models": alone}
    (line,) = (x for x in capfd.readouterr().out.splitlines() if "AUC" in x)
    areas = [f"{x['auc']:.4f}" for x in alone]
    assert areas[0] != areas[1]
    assert line.split()[4::4] == areas
    assert all(area in Path("page.html").read_text() for area in areas)


def test_the_table_has_every_record_with_its_label_and_score(evaluate, small_model):
    first, second = texts(LABELLED.windows[:2])
    records = {"pos =a": first, "neg b": reverse_complement(second), "pos c": first, "-d": "ACG"}
    Path("w.fa").write_text(fasta(records))
    evaluate("--windows w.fa --per-window rows.tsv")
    scores = [f"{x:.6f}" for x in score_windows([first, second], small_model)]
    assert [line.split("\t") for line in Path("rows.tsv").read_text().splitlines()] == [
        ["name", "window", "label", "small.model", "note"],
        ["pos =a", first, "1", scores[0], "."],
        ["neg b", second, "0", scores[1], "T at the centre, so scored on the other strand"],
        ["pos c", first, "1", scores[0], "left out of the figures: repeated"],
        ["'-d", "ACG", "0", "NA", "too short: 3 bases, where 41 are needed"],
    ]


@pytest.mark.usefixtures("evaluate")
def test_json_on_standard_output_stands_alone_under_any_name(small_model):
    arguments = "evaluate", "--windows", "labels.tsv", "--model", small_model
    assert json.loads(sixmascan(*arguments, "--json", "/dev/fd/1").stdout)["positives"] > 0


@pytest.mark.usefixtures("evaluate")
def test_labels_of_one_kind_and_several_sets_are_refused(capfd):
    assert main(["evaluate", "--windows", "labels.tsv", "--windows", "labels.tsv"]) == 2
    assert "one set of labels" in capfd.readouterr().err
    Path("labels.tsv").write_text(table(LABELLED.take(LABELLED.labels)))
    assert main(["evaluate", "--windows", "labels.tsv", "--json", "figures.json"]) == 1
    assert "0 negative windows; both kinds are needed" in capfd.readouterr().err
    assert not Path("figures.json").exists()


@pytest.mark.usefixtures("evaluate")
def test_evaluating_needs_no_training_library():
    script = (
        "import sys; from sixmascan.cli import main\n"
        "sys.modules.update(dict.fromkeys(['sklearn', 'scipy', 'xgboost', 'lightgbm']))\n"
        "sys.exit(main('evaluate --windows labels.tsv --report page.html'.split()))"
    )
    subprocess.run([sys.executable, "-c", script], check=True, capture_output=True)
