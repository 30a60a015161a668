"""The engine against the libraries that fitted the model, on each CPU path."""

from functools import cache

import numpy as np
import pytest

from helpers import random_windows
from labelled_data import motif_windows
from sixmascan import score_windows
from sixmascan.engine.scorer import first_layer
from sixmascan.errors import ModelError
from sixmascan.labels.examples import Examples, stratified_folds
from sixmascan.labels.training_data import TrainingData
from sixmascan.model.encodings import encode
from sixmascan.model.file import from_bytes, to_bytes
from sixmascan.model.store import VARIANT_ENCODINGS
from sixmascan.training import convert, published
from sixmascan.training.fitting import checked_model, fit
from sixmascan.training.learners import FIRST_LAYER, SECOND_LAYERS, VOTERS
from sixmascan.training.settings import Settings

TOLERANCE = 1e-5
WINDOWS = np.concatenate([motif_windows(700, seed=5).windows, random_windows(400, seed=6)])


def training_set():
    """With unknown bases that predict the label, so that some splits only separate N."""
    labelled = motif_windows(240)
    labelled.windows[np.flatnonzero(labelled.labels)[::3], 24] = ord("N")
    return labelled


@cache
def fitted_recipe(recipe):
    labelled = training_set()
    examples = Examples.of(labelled.windows, labelled.labels, stratified_folds(labelled.labels, 0))
    fitted = fit(TrainingData(examples, [], [], None, None, []), Settings(recipe), 1).fitted
    return fitted, from_bytes(to_bytes(fitted.to_model()), "saved"), fitted.outputs(WINDOWS)


@pytest.mark.parametrize("recipe", ["stackingcv", "i6ma-vote"])
def test_each_recipe_and_each_of_its_learners_score_as_the_libraries_do(recipe, cpu):
    fitted, model, outputs = fitted_recipe(recipe)
    assert (outputs.std(axis=0) > 0.1).all()
    assert np.abs(first_layer(model, WINDOWS) - outputs).max() < TOLERANCE
    assert np.abs(score_windows(WINDOWS, model) - fitted.combine(outputs)).max() < TOLERANCE


@cache
def fitted_learners(encoding):
    labelled = training_set()
    features = encode(labelled.windows, encoding)
    learners = {name: make(0).set_params(n_estimators=30) for name, make in FIRST_LAYER.items()}
    return {name: [x.fit(features, labelled.labels)] for name, x in learners.items()}


@pytest.mark.parametrize("encoding", [*VARIANT_ENCODINGS, "eiip", "enac", "dinucleotide"])
def test_each_learner_agrees_with_its_library_on_each_encoding(encoding, cpu):
    learners = fitted_learners(encoding)
    features = encode(WINDOWS, encoding)
    expected = np.column_stack([x.predict_proba(features)[:, 1] for (x,) in learners.values()])
    second = SECOND_LAYERS["logistic"](0).fit(expected, expected[:, 0] > 0.5)
    model = convert.to_model(learners, encoding, second)
    assert np.abs(first_layer(model, WINDOWS) - expected).max() < TOLERANCE


@pytest.mark.parametrize("second_layer", SECOND_LAYERS)
def test_each_second_layer_agrees_with_its_library(second_layer, cpu):
    first, labels = fitted_recipe("stackingcv")[0].first, training_set().labels
    fitted = published.stackingcv(first, labels, "onehot+eiip", second_layer, 0)
    model = fitted.to_model()
    expected = fitted.second.predict_proba(first_layer(model, WINDOWS).astype(float))[:, 1]
    assert expected.std() > 0.1
    assert np.abs(score_windows(WINDOWS, model) - expected).max() < TOLERANCE


@cache
def timid_voter(name):
    """Regularised until its probabilities are far from 0 and 1, where an error would not show."""
    settings = {"sgd": {"alpha": 0.3}, "lda": {"shrinkage": 1}, "mlp": {}}[name]
    labelled = training_set()
    voter = VOTERS[name](0).set_params(**settings)
    return voter.fit(encode(labelled.windows, "dinucleotide"), labelled.labels)


@pytest.mark.parametrize("voter", ["sgd", "lda", "mlp"])
def test_a_voter_keeps_its_margin_and_not_only_its_sign(voter, cpu):
    estimator = timid_voter(voter)
    features = encode(WINDOWS, "dinucleotide").astype(float)
    if voter == "mlp":
        expected = estimator.predict_proba(features)[:, 1]
    else:
        expected = 1 / (1 + np.exp(-estimator.decision_function(features)))
    second = SECOND_LAYERS["logistic"](0).fit([[0], [1]], [0, 1])
    model = convert.to_model({voter: [estimator]}, "dinucleotide", second)
    assert np.abs(first_layer(model, WINDOWS)[:, 0] - expected).max() < TOLERANCE


def test_out_of_fold_outputs_come_from_the_model_that_did_not_see_the_window():
    first, labelled = fitted_recipe("stackingcv")[0].first, training_set()
    fold = stratified_folds(labelled.labels, 0)
    features = encode(labelled.windows, "onehot+eiip")
    for number, estimator in enumerate(first.folds["xgboost"]):
        held = fold == number
        alone = FIRST_LAYER["xgboost"](0).fit(features[~held], labelled.labels[~held])
        expected = alone.predict_proba(features[held])[:, 1]
        assert first.out_of_fold[held, 0] == pytest.approx(expected)
        assert estimator.predict_proba(features[held])[:, 1] == pytest.approx(expected)


def test_a_library_that_stores_its_trees_differently_is_noticed(monkeypatch):
    read = convert._TREE_READERS["XGBClassifier"]
    monkeypatch.setitem(convert._TREE_READERS, "XGBClassifier", lambda x: (read(x)[0], 0.3))
    with pytest.raises(ModelError, match="does not score as the fitted one"):
        checked_model(fitted_recipe("stackingcv")[0], WINDOWS)


def test_a_vote_is_the_share_of_five():
    scores = score_windows(WINDOWS, fitted_recipe("i6ma-vote")[1])
    assert {0, 1} <= set(scores) <= {0, 0.2, 0.4, 0.6, 0.8, 1}
