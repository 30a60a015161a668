"""Files that a released format version wrote must keep opening. Never regenerate the samples."""

import json
from pathlib import Path

import pytest

from sixmascan import score_windows


@pytest.mark.parametrize("version", [1])
def test_a_stored_model_keeps_its_scores(version):
    folder = Path(__file__).with_name(f"version-{version}")
    stored = json.loads((folder / "scores.json").read_text())
    for kind, scores in stored["scores"].items():
        found = score_windows(stored["windows"], folder / f"{kind}.model")
        assert found.tolist() == pytest.approx(scores, abs=1e-5)
