"""What the pages of `train` and `evaluate` show."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn.metrics import auc, average_precision_score, roc_auc_score

from helpers import random_windows
from pages import Page
from sixmascan.evaluation.metrics import Ranking
from sixmascan.findings import Assessment, ModelFindings, Shap
from sixmascan.report import svg
from sixmascan.report.logos import BASE_COLOURS
from sixmascan.report.model import model_page

ROC, PRECISION = "Plot: recall by false-positive rate", "Plot: precision by recall"
LOGO = "Two-sample logo of the positives against the negatives"
PLAIN = ModelFindings("Training of x", [], [], random_windows(3000, 1), random_windows(3000, 2))


def assessed(positives, negatives):
    labels = np.repeat([True, False], [positives, negatives])
    noise = np.random.default_rng(0).normal(size=len(labels))
    scores = (1 / (1 + np.exp(1 - 2 * labels - noise))).round(6)
    ranking = Ranking.of(labels, scores)
    figures = {"At <b>": {"AUC": 0.98765, "Precision": 0.000123, "Calls": 1234}}
    assessment = Assessment("Held out", figures, ranking.cuts, ranking.true, ranking.false, 600_000)
    return labels, scores, model_page(replace(PLAIN, assessments=[assessment]))


def test_the_curves_enclose_the_areas_that_scikit_learn_finds():
    labels, scores, html = assessed(2000, 3000)
    page, called = Page(html), scores >= 0.6
    (roc,), (precision,) = page.plots[ROC], page.plots[PRECISION]
    assert auc(*roc.points(svg.BLUE)) == pytest.approx(roc_auc_score(labels, scores), abs=0.002)
    expected = average_precision_score(labels, scores)
    assert auc(*precision.points(svg.BLUE)) == pytest.approx(expected, abs=0.002)
    marks = np.ravel([plot.points(svg.VERMILLION) for plot in (roc, precision)])
    recall = called[labels].mean()
    expected = [called[~labels].mean(), recall, recall, labels[called].mean()]
    assert marks == pytest.approx(expected, abs=0.001)
    assert page.tables["figures"] == [["AUC", "Precision", "Calls"], ["0.9877", "0.00012", "1,234"]]


def test_rare_sites_get_a_log_axis_and_a_small_page():
    _, _, html = assessed(500, 500_000)
    assert "log scale" in Page(html).plots[ROC][0].labels[0]
    assert len(html) < 100_000


def test_the_two_sample_logo_shows_real_differences_only():
    assert "No difference is significant" in model_page(PLAIN)
    positives = PLAIN.positives.copy()
    positives[:1500, 23] = ord("G")
    page = Page(model_page(replace(PLAIN, positives=positives)))
    for base, colour in zip(b"ACGT", BASE_COLOURS, strict=True):
        difference = np.mean(positives[:, 23] == base) - np.mean(PLAIN.negatives[:, 23] == base)
        assert page.plots[LOGO][0].letters(colour) == {3: pytest.approx(100 * difference, abs=0.1)}
    assert "Most enriched: G at +3." in page.text


def test_shap_values_are_shown_by_position_and_base():
    windows, values = random_windows(300), np.zeros((300, 41), np.float32)
    values[:, 26] = np.where(windows[:, 26] == ord("C"), 1.5, -0.5)
    values[:, 18] = np.where(windows[:, 18] == ord("T"), -0.25, 0)
    page = Page(model_page(replace(PLAIN, shap=Shap(windows, values, "a forest"))))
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
    html = model_page(replace(PLAIN, title="<script>", facts=facts))
    page = Page(html.encode().decode())
    assert "script" not in page.tags
    assert page.tables["facts"] == [["Data", "<script>a.tsv"], ["", "b\ufffd.tsv"]]
