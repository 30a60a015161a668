"""`evaluate` on the stream, against a naive search of the genome and scikit-learn."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

from helpers import fasta, naive_sites, random_model
from labelled_data import as_windows, bed, gatc_genome
from pages import Page
from sixmascan import score_windows
from sixmascan.errors import InputError, UsageError
from sixmascan.evaluation.evaluate import evaluate
from sixmascan.evaluation.wording import accuracy_lines, full_lines
from sixmascan.formats.readers import genome as genome_reader
from sixmascan.model.sketch import Sketch
from sixmascan.packed import pack

MODEL = random_model()
RECORDS, SITES = gatc_genome(9000)
ADENINES = naive_sites(RECORDS)
WINDOWS = np.array([window for *_, window in ADENINES])
IS_SITE = np.array([window[19:23] == "GATC" for window in WINDOWS])
MEASURED = {"genome": "genome.fa", "sites": "sites.bed"}


@pytest.fixture
def scores(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(genome_reader, "BLOCK_BYTES", 1500)
    monkeypatch.setattr(genome_reader, "_HEAD_BYTES", 1500)
    Path("genome.fa").write_text(fasta(RECORDS))
    Path("sites.bed").write_text(bed(SITES))
    Path("positives.txt").write_text("\n".join(WINDOWS[IS_SITE]))
    Path("part.bed").write_text("one\t1000\t6000\n")
    return score_windows(WINDOWS.tolist(), MODEL)


def in_part():
    return np.array([name == "one" and 1000 <= at < 6000 for name, at, *_ in ADENINES])


@pytest.mark.parametrize("threads", [1, 2])
def test_the_table_of_a_genome_has_each_measured_adenine_in_order(scores, threads):
    figures = evaluate(MODEL, **MEASURED, bed="part.bed", per_window="rows.tsv", threads=threads)
    kept = in_part()
    assert Path("rows.tsv").read_text().splitlines()[1:] == [
        f"{name}\t{at}\t{at + 1}\t{strand}\t{window}\t{IS_SITE[i]:d}\t{scores[i]:.6f}"
        for i, (name, at, strand, window) in enumerate(ADENINES)
        if kept[i]
    ]
    assert figures["negatives"] == (kept & ~IS_SITE).sum()
    assert figures["auc"] == pytest.approx(roc_auc_score(IS_SITE[kept], scores[kept]))


@pytest.mark.usefixtures("scores")
def test_replicates_are_merged():
    Path("a.bed").write_text(bed(SITES[::2] + SITES[:10]))
    Path("b.bed").write_text(bed(SITES[1::2]))
    merged = evaluate(MODEL, genome="genome.fa", sites=["a.bed", "b.bed"])
    assert merged == {**evaluate(MODEL, **MEASURED), "on": "genome.fa and a.bed, b.bed"}


@pytest.mark.parametrize("regions", [None, "part.bed"])
def test_positives_are_ranked_among_a_backgrounds_adenines(scores, regions):
    figures = evaluate(MODEL, positives="positives.txt", background="genome.fa", bed=regions)
    sites, others = scores[IS_SITE], scores[in_part()] if regions else scores
    labels = np.repeat([1, 0], [len(sites), len(others)])
    assert figures["auc"] == pytest.approx(roc_auc_score(labels, np.concatenate([sites, others])))
    assert figures["default_cut"]["recall"] == np.mean(sites >= 0.7)
    edge = np.sort(others)[::-1][int(0.01 * len(others))]
    assert np.mean(sites > edge) <= figures["top"][0]["recall"] <= np.mean(sites >= edge)
    assert figures["top"][0]["precision"] is figures["default_cut"]["precision"] is None
    assert "precision" not in "".join(full_lines([figures]))


@pytest.mark.parametrize(
    "labels", [MEASURED, {"positives": "positives.txt", "background": "genome.fa"}]
)
def test_sites_that_the_model_was_trained_on_are_counted_and_set_apart(scores, labels, caplog):
    caplog.set_level("INFO")
    is_seen = np.arange(IS_SITE.sum()) % 4 > 0
    sketch = Sketch.of(pack(as_windows(*WINDOWS[IS_SITE][is_seen])))
    trained = replace(MODEL, training_sites=sketch, name="trained")
    seen, unknown = evaluate([trained, MODEL], **labels, report="page.html")["models"]
    assert (seen["seen_in_training"], unknown["seen_in_training"]) == (is_seen.mean(), None)
    assert seen["unseen"]["positives"] == (~is_seen).sum()
    assert seen["unseen"]["sn"] == np.mean(scores[IS_SITE][~is_seen] >= 0.5)
    warning = f"Model trained was trained on {is_seen.mean():.1%} of these sites"
    assert warning in caplog.text
    text = Page(Path("page.html").read_text()).text
    assert text.index(warning) < text.index("AUC")
    assert f"{is_seen.mean():.1%} of the sites" in full_lines([seen, unknown])[2]
    assert "Most enriched:" in text


@pytest.mark.usefixtures("scores")
@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"positives": "positives.txt"}, "needs one `negatives`"),
        ({"background": "genome.fa"}, "needs one `positives`"),
        ({"background": "genome.fa", **MEASURED}, "not with `genome`"),
        ({"windows": "positives.txt", **MEASURED}, "one set of labels"),
        ({**MEASURED, "json": "sites.bed"}, "also an input"),
        ({**MEASURED, "per_gene": "genes.tsv"}, "add `annotation`"),
        ({"windows": "positives.txt", "annotation": "x.gff"}, "`annotation` needs `genome`"),
        ({**MEASURED, "model": []}, "at least one `model`"),
    ],
)
def test_keywords_that_do_not_go_together_are_named(keywords, message):
    with pytest.raises(UsageError, match=message):
        evaluate(**keywords)


def test_each_models_calls_are_set_beside_the_measured_sites_of_a_gene(scores):
    gene = "one\t.\tgene\t1001\t6000\t.\t+\t.\tID=g1\n"
    Path("genes.gff3").write_text(gene + gene.replace("one", "absent").replace("g1", "g2"))
    keywords = {**MEASURED, "annotation": "genes.gff3", "per_gene": "genes.tsv", "report": "p.html"}
    models = [MODEL, replace(MODEL, cut=500_000, name="loose")]
    with pytest.raises(InputError, match=r"'absent' in genome\.fa.*`ignore_missing`"):
        evaluate(models, **keywords)
    found = evaluate(models, **keywords, ignore_missing=True)["models"]
    header, row = (line.split("\t") for line in Path("genes.tsv").read_text().splitlines()[:2])
    counts = [int(row[header.index(x)]) for x in ("scored", "measured", "calls", "calls_loose")]
    inside = in_part()
    assert counts == [(inside & x).sum() for x in (inside, IS_SITE, scores >= 0.7, scores >= 0.5)]
    assert [x["annotation"]["calls"] for x in found] == [(scores >= x).sum() for x in (0.7, 0.5)]
    assert "model loose at its default cut" in full_lines(found)
    assert "intergenic" in Page(Path("p.html").read_text()).text.lower()


@pytest.mark.usefixtures("scores")
def test_a_background_with_nothing_to_score_is_refused():
    Path("genome.fa").write_text(fasta({"x": "N" * 100}))
    with pytest.raises(InputError, match=r"genome\.fa: no adenine can be scored"):
        evaluate(MODEL, positives="positives.txt", background="genome.fa", per_window="rows.tsv")
    assert not Path("rows.tsv").exists()


def test_figures_that_an_older_model_file_stores_still_print():
    stored = {"on": "x", "positives": 1, "negatives": 2, "cut": 0.5, "auc": 0.75}
    stored |= dict.fromkeys(["sn", "sp", "acc", "mcc", "average_precision"], 0.5)
    stored["top"] = [{"share": 0.01, "recall": 0.25, "precision": 0.125}]
    stored["default_cut"] = {"cut": 0.9, "calls": 1234, "recall": 0.5, "precision": 0.5}
    assert [" ".join(line.split()) for line in accuracy_lines(stored)[2:]] == [
        "over all cuts: AUC 0.7500 average precision 0.5000",
        "top 1% of adenines: recall 0.2500 precision 0.1250",
        "at the default cut, 0.900000: recall 0.5000 precision 0.5000 calls 1,234",
    ]
