from dataclasses import replace

import numpy as np
import pytest
from scipy.special import logit

from helpers import fasta, naive_sites, random_dna, random_windows
from labelled_data import motif_windows
from sixmascan import score_windows
from sixmascan.labels.genomes import read_background
from sixmascan.labels.windows import Labelled
from sixmascan.model.encodings import encode
from sixmascan.model.file import to_bytes
from sixmascan.training.findings import shap_by_position
from sixmascan.training.learners import NonNegativeSvm
from sixmascan.training.settings import Settings
from sixmascan.training.stacking import Work
from sixmascan.training.train import train

QUICK = Settings(trees=8)


def has_motif(windows):
    return (windows[:, 19:23] == list(b"GAGG")).all(axis=1)


@pytest.fixture(scope="module")
def background(tmp_path_factory):
    path = tmp_path_factory.mktemp("background") / "genome.fa"
    path.write_text(fasta({"chr": random_dna(120_000)}))
    return read_background(path)


@pytest.fixture(scope="module")
def trained(background):
    return train([motif_windows(400, noise=0)], Settings(trees=15), [background])


def test_a_seed_gives_the_same_bytes_on_any_number_of_threads(background):
    def made(seed, threads):
        settings = replace(QUICK, seed=seed)
        return to_bytes(train([motif_windows()], settings, [background], work=Work(threads)).model)

    assert made(1, 1) == made(1, 3) != made(2, 1)


def test_the_background_gives_the_rates_of_new_adenines(trained):
    model = trained.model
    assert model.cut == model.cut_at_fpr(0.001)
    new = [window for *_, window in naive_sites({"chr": random_dna(60_000, seed=7)})]
    share = np.mean(score_windows(new, model) >= model.cut_at_fpr(0.01) / 1e6)
    assert 0.004 < share < 0.014


def test_a_cut_of_a_half_suits_balanced_classes_despite_the_background(trained):
    test = motif_windows(1000, seed=3, noise=0)
    assert np.mean((score_windows(test.windows, trained.model) >= 0.5) == test.labels) > 0.97


def test_the_kept_negatives_are_hard_and_their_weights_undo_that(trained):
    rows = trained.examples.take(~trained.examples.labels)
    hard = has_motif(rows.windows)
    assert hard.mean() > 4 / 64
    assert np.average(hard, weights=rows.weights) == pytest.approx(1 / 64, rel=0.3)


def test_known_sites_in_a_background_genome_are_not_negatives(background):
    rng = np.random.default_rng(0)
    windows = background.windows(background.sample_negatives(10**6, rng))
    sites = windows[has_motif(windows)]
    only_sites = Labelled("sites", sites, np.ones(len(sites), bool))
    result = train([only_sites], Settings(trees=15), [background])
    assert not has_motif(result.examples.windows[~result.examples.labels]).any()
    assert (score_windows(sites, result.model) * 1e6 > result.model.background.scores[-1]).all()


def opposed_sets():
    first, second = motif_windows(400, 1, noise=0), motif_windows(400, 2, noise=0)
    return first, replace(second, labels=~second.labels)


@pytest.mark.parametrize(("weights", "motif_wins"), [((9, 1), True), ((1, 9), False)])
def test_the_heavier_set_wins_where_sets_disagree(weights, motif_wins):
    model = train(opposed_sets(), replace(QUICK, weights=weights)).model
    test = motif_windows(200, seed=3, noise=0)
    assert (score_windows(test.windows[test.labels], model).mean() > 0.5) == motif_wins


def test_a_related_species_that_disagrees_does_not_mislead():
    own, _ = opposed_sets()
    other = motif_windows(2000, 2, noise=0)
    model = train([own], Settings(trees=20), related=[replace(other, labels=~other.labels)]).model
    test = motif_windows(400, seed=3, noise=0)
    assert np.mean((score_windows(test.windows, model) >= 0.5) == test.labels) > 0.9


def test_labels_without_a_signal_are_not_reported_as_learnt():
    noise = Labelled("noise", random_windows(600), np.arange(600) % 2 == 0)
    assert train([noise], QUICK).evaluation.ranking.auc() < 0.6


def test_the_second_layer_gives_no_learner_a_negative_weight():
    rng = np.random.default_rng(0)
    labels = rng.random(500) < 0.5
    outputs = np.column_stack([labels, labels, ~labels]) * 0.5 + rng.random((500, 3)) * 0.5
    good, also_good, contrary = NonNegativeSvm().fit(outputs, labels).coef_[0]
    assert min(good, also_good) > 1
    assert contrary == 0


def test_shap_values_lie_at_the_motif_and_add_up_to_the_margin(trained):
    windows = motif_windows(100, seed=4, noise=0).windows
    values = shap_by_position(trained.fitted, windows)
    assert set(np.argsort(-np.abs(values).mean(axis=0))[:3]) == {19, 21, 22}
    features = encode(windows, trained.fitted.encoding)
    margins = [logit(x.predict_proba(features)[:, 1]) for x in trained.fitted.folds["xgboost"]]
    assert np.ptp(np.mean(margins, axis=0) - values.sum(axis=1)) < 1e-3
