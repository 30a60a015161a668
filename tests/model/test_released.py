"""Files that a released format version wrote must keep opening. Never regenerate the samples."""

import hashlib
import json
from pathlib import Path

import pytest

from helpers import TEST_DATA
from labelled_data import as_windows
from sixmascan import load_model, scan, score_windows
from sixmascan.model.file import FORMAT_VERSION
from sixmascan.packed import pack

HERE = Path(__file__).parent


def stored(name):
    return json.loads((HERE / name).read_text())


@pytest.mark.parametrize("version", range(1, FORMAT_VERSION + 1))
def test_a_stored_model_keeps_its_scores(version):
    sample = stored(f"version-{version}/scores.json")
    for kind, scores in sample["scores"].items():
        found = score_windows(sample["windows"], HERE / f"version-{version}" / f"{kind}.model")
        assert found.tolist() == pytest.approx(scores, abs=1e-5)


@pytest.mark.parametrize(("kind", "digest"), stored("version-1/scans.json").items())
def test_a_version_1_model_writes_the_bytes_that_release_0_1_wrote(kind, digest, tmp_path):
    model, output = HERE / "version-1" / f"{kind}.model", tmp_path / "sites.tsv"
    scan(TEST_DATA / "genome.fa", model, all_sites=True, output=output)
    assert hashlib.sha256(output.read_bytes()).hexdigest() == digest


def test_a_version_2_model_keeps_its_rates_its_yield_and_its_training_sites():
    sample, model = stored("version-2/scores.json"), load_model(HERE / "version-2/cascade.model")
    assert list(model.expected(model.cut)) == sample["expected"]
    assert model.background.fpr(model.cut) == sample["fpr"]
    windows = pack(as_windows(*sample["windows"]))
    assert model.training_sites.holds(windows).tolist() == sample["trained_on"]
