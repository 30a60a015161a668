from dataclasses import replace

import pytest

from benchmarks.models.bundle import MODELS
from helpers import random_model
from sixmascan import load_model
from sixmascan.cli import main
from sixmascan.model.file import to_bytes
from sixmascan.model.store import BUNDLED, MAIN_MODELS, SPECIES_MODELS


def test_the_list_leads_with_the_species_and_folds_the_variants(capfd):
    assert main(["models"]) == 0
    names = [x.split()[0] for x in capfd.readouterr().out.splitlines() if x[:1].islower()]
    assert names[: len(MAIN_MODELS) + 1] == [*MAIN_MODELS, "stackingcv-ENCODINGS-LEARNER"]


@pytest.mark.parametrize("name", BUNDLED)
def test_a_bundled_model_shows_its_data_credit_cut_and_accuracy(name, capfd):
    assert main(["models", name]) == 0
    headings = {line[:14].strip() for line in capfd.readouterr().out.splitlines()}
    assert {"Data", "Credit", "Default cut", "Accuracy", "Command"} <= headings


@pytest.mark.parametrize("name", MODELS)
def test_a_bundled_model_was_made_by_its_recorded_command(name):
    assert load_model(name).about["command"] == MODELS[name].command


@pytest.mark.parametrize("name", BUNDLED)
def test_our_models_cut_at_a_rate_and_the_published_ones_at_a_half(name):
    model = load_model(name)
    if name in SPECIES_MODELS:
        assert model.cut == model.cut_at_fpr(MODELS[name].keywords["fpr"])
        assert model.organisms
        assert 0 < model.expected(model.cut).recall < 1
        assert max(model.about["agreement"].values()) < 1e-5
    else:
        assert model.cut == 500_000


def shown(about, tmp_path):
    (tmp_path / "mine.model").write_bytes(to_bytes(replace(random_model(), about=about)))
    return main(["models", str(tmp_path / "mine.model")])


def test_a_description_cannot_steer_the_terminal(tmp_path, capfd):
    assert shown({"data": ["\x1b[2Jcleared"]}, tmp_path) == 0
    assert "?[2Jcleared" in capfd.readouterr().out


@pytest.mark.parametrize("about", [{"accuracy": [{}]}, {"libraries": 3}, {"data": 1}])
def test_a_malformed_description_is_an_error(about, tmp_path, capfd):
    assert shown(about, tmp_path) == 1
    assert "its description is not one" in capfd.readouterr().err
