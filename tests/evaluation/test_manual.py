"""The Python in the pages on classifying and evaluating runs."""

import re
from pathlib import Path

import pytest

from helpers import TEST_DATA, fasta
from labelled_data import bed, gatc_genome, motif_windows, table, texts


@pytest.mark.parametrize(
    ("page", "output"), [("classifying.md", "answers.tsv"), ("evaluating.md", "evaluation.html")]
)
def test_the_example_writes_its_output(page, output, tmp_path, monkeypatch):
    text = (TEST_DATA.parent / "docs" / page).read_text("utf-8")
    (example,) = re.findall(r"```python\n(.*?)```", text, re.DOTALL)
    monkeypatch.chdir(tmp_path)
    labelled, (records, sites) = motif_windows(20), gatc_genome(3000)
    Path("windows.fa").write_text(fasta(dict(enumerate(texts(labelled.windows)))))
    Path("test.tsv").write_text(table(labelled))
    Path("genome.fa").write_text(fasta(records))
    Path("sites.bed").write_text(bed(sites))
    exec(example, {})
    assert Path(output).stat().st_size
