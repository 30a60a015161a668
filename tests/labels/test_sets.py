"""Which files go together, through the keywords and on the command line."""

import argparse
import os

import pytest

from sixmascan.cli.labels import add_label_arguments, in_api_order, label_keywords
from sixmascan.errors import InputError, UsageError
from sixmascan.labels.sets import SiteFile, WindowFile, WindowPair, label_sets


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ["g", "h", "a", "b", "c", "x", "y", "p", "n", "w"]:
        (tmp_path / name).write_text(name)


def parsed(line):
    parser = argparse.ArgumentParser()
    add_label_arguments(parser, "labels")
    return parser.parse_args(line.split())


def typed(line):
    return label_sets(**label_keywords(parsed(line)))


def test_a_keyword_takes_a_path_or_a_list(tmp_path):
    sets = label_sets(genome="g", sites=["a", "b"], windows=tmp_path / "w", min_coverage=3)
    replicates = [SiteFile("g", name, min_coverage=3) for name in "ab"]
    assert sets == [WindowFile(tmp_path / "w"), *replicates]
    assert label_sets(positives=["p"], negatives="n") == [WindowPair("p", "n")]


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("--sites a --genome g", "ga"),
        ("--genome g --genome h --sites a --sites b", "ga hb"),
        ("--genome g --sites a --sites b --bed x", "gax gbx"),
        ("--genome g --sites a --bed x --sites b --bed y", "gax gby"),
        ("--genome g --sites a --sites b --genome h --sites c", "ga gb hc"),
        ("--genome g --sites a --bed x --genome h --sites b", "gax hb"),
        ("--genome g --sites a --genome h --sites b --bed y", "ga hby"),
        ("--genome g --sites a --genome g --sites b --bed x", "gax gbx"),
        ("--genome g --sites a --sites b --bed x --genome h --sites c --bed y", "gax gbx hcy"),
    ],
)
def test_sites_and_regions_go_with_their_genome(line, expected):
    assert typed(line) == [SiteFile(*letters) for letters in expected.split()]


@pytest.mark.parametrize(
    "line",
    [
        "",
        "--positives p",
        "--positives p --positives w --negatives n",
        "--genome g",
        "--sites a",
        "--genome g --genome h --sites a",
        "--sites a --genome g --genome h --sites b --sites c",
        "--genome g --sites a --bed x --bed y",
        "--windows w --bed x",
        "--windows w --min-coverage 5",
    ],
)
def test_an_option_that_would_go_unused_is_refused(line):
    with pytest.raises(UsageError):
        typed(line)


def test_one_bed_is_not_spread_over_two_genomes():
    with pytest.raises(UsageError, match="one `bed` for each"):
        label_sets(genome=["g", "h"], sites=["a", "b"], bed="x")


def test_weights_follow_the_sets_as_typed():
    args = parsed("--genome g --windows w --sites a --negatives n --positives p")
    weights = in_api_order(args, [1, 2, 3])
    sets = label_sets(**label_keywords(args))
    assert dict(zip(sets, weights, strict=True)) == {
        SiteFile("g", "a"): 1,
        WindowFile("w"): 2,
        WindowPair("p", "n"): 3,
    }


def test_a_mistyped_path_is_refused_and_a_pipe_is_left_unopened():
    os.mkfifo("pipe")
    with pytest.raises(InputError, match="missing: no such file"):
        label_sets(genome="g", sites=["pipe", "missing"])
