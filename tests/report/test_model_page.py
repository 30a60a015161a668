"""What the pages of `train` and `evaluate` show."""

import numpy as np
import pytest
from sklearn.metrics import auc, average_precision_score, roc_auc_score

from helpers import random_windows
from pages import Page
from sixmascan.evaluation.figures import Evaluation, Negatives
from sixmascan.evaluation.metrics import Ranking
from sixmascan.evaluation.page import accuracy_page
from sixmascan.report.logos import BASE_COLOURS, Shap, count_bases
from sixmascan.report.model import MODEL_COLOURS

ROC, PRECISION = "Plot: recall by false-positive rate", "Plot: precision by recall"
LOGO = "Two-sample logo of the positives against the negatives"
POSITIVES, NEGATIVES = random_windows(3000, 1), random_windows(3000, 2)


def model_page(title="Training", facts=(), evaluations=None, positives=POSITIVES, shap=None):
    counts = count_bases(positives), count_bases(NEGATIVES)
    return accuracy_page(title, facts, evaluations or {}, *counts, shap)


def assessed(positives, negatives, signal=2, kind=Negatives.GENOME):
    labels = np.repeat([True, False], [positives, negatives])
    noise = np.random.default_rng(0).normal(size=len(labels))
    scores = (1 / (1 + np.exp(1 - signal * labels - noise))).round(6)
    return labels, scores, Evaluation("held out", Ranking.of(labels, scores), 600_000, kind)


def test_each_models_curves_enclose_the_areas_that_scikit_learn_finds():
    models = {"good": assessed(6000, 9000), "<b>poor": assessed(6000, 9000, signal=1)}
    page = Page(model_page(evaluations={name: x[2] for name, x in models.items()}))
    (roc,), (precision,) = page.plots[ROC], page.plots[PRECISION]
    for colour, (name, (labels, scores, _)) in zip(MODEL_COLOURS, models.items(), strict=False):
        areas = roc_auc_score(labels, scores), average_precision_score(labels, scores)
        called = scores >= 0.6
        recall = called[labels].mean()
        dots = (called[~labels].mean(), recall), (recall, labels[called].mean())
        for plot, area, dot in zip((roc, precision), areas, dots, strict=True):
            x, y = plot.points(colour)  # the curve, and then its dot
            assert auc(x[:-1], y[:-1]) == pytest.approx(area, abs=0.003)
            assert (x[-1], y[-1]) == pytest.approx(dot, abs=0.001)
        rows = [row for row in page.tables["figures cards"] if row[0] == name]
        assert [cell[:8] for cell in rows[1][1:]] == [f"{area:.4f} (" for area in areas]


def test_a_background_gives_no_precision():
    page = Page(model_page(evaluations={"m": assessed(200, 3000, kind=Negatives.BACKGROUND)[2]}))
    assert ROC in page.plots
    assert PRECISION not in page.plots
    assert "precision" not in page.text.lower()


def test_rare_sites_get_a_log_axis_and_a_small_page():
    html = model_page(evaluations={"m": assessed(500, 500_000)[2]})
    assert "log scale" in Page(html).plots[ROC][0].labels[0]
    assert len(html) < 200_000


def test_the_two_sample_logo_shows_real_differences_only():
    assert "No difference is significant" in model_page()
    positives = POSITIVES.copy()
    positives[:1500, 23] = ord("G")
    page = Page(model_page(positives=positives))
    for base, colour in zip(b"ACGT", BASE_COLOURS, strict=True):
        difference = np.mean(positives[:, 23] == base) - np.mean(NEGATIVES[:, 23] == base)
        assert page.plots[LOGO][0].letters(colour) == {3: pytest.approx(100 * difference, abs=0.1)}
    assert "Most enriched: G at +3." in page.text


def test_shap_values_are_shown_by_position_and_base():
    windows, values = random_windows(300), np.zeros((300, 41), np.float32)
    values[:, 26] = np.where(windows[:, 26] == ord("C"), 1.5, -0.5)
    values[:, 18] = np.where(windows[:, 18] == ord("T"), -0.25, 0)
    page = Page(model_page(shap=Shap(windows, values, "a forest")))
    (logo,) = page.plots["Logo of mean SHAP values by position and base"]
    expected = [{6: -0.5}, {6: 1.5}, {6: -0.5}, {6: -0.5, -2: -0.25}]
    for colour, heights in zip(BASE_COLOURS, expected, strict=True):
        assert logo.letters(colour) == pytest.approx(heights, abs=0.005)
    (swarm,) = page.plots["Plot: SHAP values of single windows, by position and base"]
    across, down = swarm.numbers("stroke", BASE_COLOURS[1], 2).T
    highest = np.isclose(swarm.values(across, "x"), 1.5, atol=0.01)
    assert highest.sum() == (windows[:, 26] == ord("C")).sum()
    assert down[highest].max() < down[~highest].min()


def test_users_text_stays_text():
    facts = [("Data", "<script>a.tsv"), ("Data", "b\udcfc.tsv")]
    html = model_page(title="<script>", facts=facts)
    page = Page(html.encode().decode())
    assert "script" not in page.tags
    assert page.tables["facts"] == [["Data", "<script>a.tsv"], ["", "b\ufffd.tsv"]]
