from dataclasses import replace

import numpy as np
import pytest
from scipy.special import logit

from helpers import fasta, naive_sites, random_dna, random_windows
from labelled_data import as_windows, motif_windows, saved, table
from sixmascan import score_windows, train
from sixmascan.labels.windows import Labelled
from sixmascan.model.encodings import encode
from sixmascan.model.file import from_bytes, to_bytes
from sixmascan.packed import pack, unpack
from sixmascan.training import ranked
from sixmascan.training.page import explain

pytestmark = pytest.mark.usefixtures("short_lessons")

GENOME = {"chr": random_dna(120_000)}
TEST = motif_windows(1000, seed=3, noise=0)


def has_motif(windows):
    return (windows[:, 19:23] == list(b"GAGG")).all(axis=1)


def accuracy(model):
    return np.mean((score_windows(TEST.windows, model) >= 0.5) == TEST.labels)


@pytest.fixture(scope="module")
def background(tmp_path_factory):
    return saved(tmp_path_factory.mktemp("background"), "genome.fa", fasta(GENOME))


@pytest.fixture(scope="module")
def trained(background, short_lessons):
    labels = saved(background.parent, "labels.tsv", table(motif_windows(400, noise=0)))
    return train(windows=labels, background=background, trees=15)


def test_a_seed_gives_the_same_bytes_on_any_number_of_threads(background, tmp_path):
    labels = saved(tmp_path, "labels.tsv", table(motif_windows(100)))

    def made(seed, threads):
        result = train(windows=labels, background=background, trees=4, seed=seed, threads=threads)
        return to_bytes(result.model)

    assert made(1, 1) == made(1, 3) != made(2, 1)


def test_a_saved_cascade_scores_as_its_library_does(trained, cpu):
    model = from_bytes(to_bytes(trained.model), "saved")
    margins = trained.fitted.margins(pack(TEST.windows))
    assert 0.1 < np.mean(margins >= model.stages[-1].entry) < 0.9
    assert np.abs(score_windows(TEST.windows, model) - model.scale.score(margins)).max() < 1e-5


def test_the_background_gives_the_rates_of_new_adenines(trained):
    model = trained.model
    assert model.cut == model.cut_at_fpr(0.001)
    new = [window for *_, window in naive_sites({"chr": random_dna(60_000, seed=7)})]
    share = np.mean(score_windows(new, model) >= model.cut_at_fpr(0.01) / 1e6)
    assert 0.006 < share < 0.014


def test_no_score_has_a_rate_of_zero(trained):
    assert trained.model.background.fpr(1_000_000) == 1 / trained.model.background.size


def test_a_cut_of_a_half_suits_balanced_classes_despite_the_background(trained):
    assert accuracy(trained.model) > 0.97


def test_the_stated_recall_is_that_of_new_sites(trained):
    model = trained.model
    cut = model.cut_at_fpr(0.008)
    found = np.mean(score_windows(TEST.windows[TEST.labels], model) >= cut / 1e6)
    assert 0.2 < found < 0.8
    assert model.expected(cut).recall == pytest.approx(found, abs=0.2)
    assert model.expected(cut).precision is None


def test_the_model_knows_its_training_sites_and_no_others(trained):
    labelled, sketch = trained.data.labelled, trained.model.training_sites
    assert sketch.holds(pack(labelled.windows[labelled.labels])).all()
    assert sketch.holds(trained.data.held_out.windows).mean() < 0.03
    assert sketch.holds(pack(random_windows(5000, seed=11))).mean() < 0.003


def test_the_kept_negatives_are_hard_and_their_weights_undo_that():
    sites = pack(TEST.windows[TEST.labels])
    genome = pack(random_windows(200_000, seed=8))
    (rows,) = ranked._hard_negatives(sites, [genome], 200, np.random.default_rng(0), 0)
    hard = has_motif(rows.windows)
    assert hard.mean() > 4 / 64
    assert np.average(hard, weights=rows.weights) == pytest.approx(1 / 64, rel=0.3)


def test_known_sites_in_a_background_genome_are_not_negatives(background, tmp_path):
    windows = as_windows(*(window for *_, window in naive_sites(GENOME)))
    sites = windows[has_motif(windows)]
    labels = saved(tmp_path, "sites.tsv", table(Labelled("", sites, np.ones(len(sites), bool))))
    result = train(windows=labels, background=background, trees=15)
    for negatives in (result.data.genome_negatives[0].windows, *result.data.background.parts):
        assert not has_motif(unpack(negatives)).any()
    assert result.model.background.size > 10_000
    assert result.figures["auc"] > 0.99


def contrary(count):
    windows = motif_windows(count, 2, noise=0)
    return table(replace(windows, labels=~windows.labels))


@pytest.mark.parametrize(("weights", "motif_wins"), [((9, 1), True), ((1, 9), False)])
def test_the_heavier_set_wins_where_sets_disagree(weights, motif_wins, tmp_path):
    first = saved(tmp_path, "first.tsv", table(motif_windows(400, 1, noise=0)))
    second = saved(tmp_path, "second.tsv", contrary(400))
    model = train(windows=[first, second], weights=weights, trees=8).model
    assert (score_windows(TEST.windows[TEST.labels], model).mean() > 0.5) == motif_wins


def test_a_related_species_that_disagrees_does_not_mislead(tmp_path):
    own = saved(tmp_path, "own.tsv", table(motif_windows(400, 1, noise=0)))
    other = saved(tmp_path, "other.tsv", contrary(2000))
    assert accuracy(train(windows=own, related=other, trees=20).model) > 0.9


def test_random_negatives_serve_as_a_background(tmp_path):
    labels = saved(tmp_path, "labels.tsv", table(motif_windows(2400, noise=0)))
    model = train(windows=labels, random_negatives=True, fpr=0.05, trees=8).model
    assert model.background.size == 200
    share = np.mean(score_windows(random_windows(5000, seed=11), model) >= model.cut / 1e6)
    assert 0.01 < share < 0.1


def test_without_a_hold_out_every_window_is_fitted_on_and_nothing_is_claimed(tmp_path):
    labels = saved(tmp_path, "labels.tsv", table(motif_windows(200)))
    result = train(windows=labels, hold_out=False, trees=2)
    assert (len(result.data.labelled), result.figures, result.model.held_out) == (200, None, None)


def test_shap_values_lie_at_the_motif(trained):
    values = explain(trained.fitted, TEST.windows[:100]).values
    assert set(np.argsort(-np.abs(values).mean(axis=0))[:3]) == {19, 21, 22}


def test_a_stack_s_shap_values_add_up_to_xgboost_s_margin(tmp_path):
    labels = saved(tmp_path, "labels.tsv", table(motif_windows(200)))
    fitted, windows = train(windows=labels, recipe="stackingcv").fitted, TEST.windows[:100]
    features = encode(windows, fitted.encoding)
    margins = [logit(x.predict_proba(features)[:, 1]) for x in fitted.folds["xgboost"]]
    assert np.ptp(np.mean(margins, axis=0) - explain(fitted, windows).values.sum(axis=1)) < 1e-3
