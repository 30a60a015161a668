"""Our bigWig files, as two independent readers see them."""

import numpy as np
import pybigtools
import pyBigWig
import pytest

from sixmascan.errors import OutputError
from sixmascan.formats.writers import bigwig, track
from sixmascan.formats.writers.output import Outputs
from sixmascan.results import Bins, Sequences


def write(path, lengths, record, start, size):
    """A track with random values. Returns each sequence's intervals."""
    calls = np.random.default_rng(0).integers(0, 65, len(start))
    bins = Bins(np.array(record, int), np.array(start, int), np.full(len(start), 64), calls)
    blocks = [Bins(*(x[at : at + 100] for x in bins)) for at in range(0, len(start), 100)]
    sequences = Sequences(list(lengths), np.array(list(lengths.values())))
    with Outputs() as outputs:
        track.write_track(outputs, path, sequences, lambda: blocks, size)
    names, intervals = list(lengths), {name: [] for name in lengths}
    for i, at, value in zip(record, start, calls / 64, strict=True):
        intervals[names[i]].append((at, min(at + size, lengths[names[i]]), value))
    return intervals


@pytest.fixture(params=["shallow", "deep"])
def written(request, tmp_path, monkeypatch):
    if request.param == "deep":
        monkeypatch.setattr(bigwig, "_NODE_ITEMS", 3)
        monkeypatch.setattr(bigwig, "_SECTION_ITEMS", 7)
    rng = np.random.default_rng(1)
    lengths = {f"c{i}": int(rng.integers(1, 2000)) for i in range(40, 0, -1)} | {"long": 200_003}
    bins = [
        (i, start)
        for i, length in enumerate(lengths.values())
        for start in range(0, length, 10)
        if i != 5 and rng.random() < 0.8
    ]
    path = str(tmp_path / "track.bigWig")
    return path, lengths, write(path, lengths, *zip(*bins, strict=True), 10)


def test_both_readers_find_every_interval(written):
    path, lengths, intervals = written
    with pyBigWig.open(path) as first, pybigtools.open(path) as second:
        assert first.chroms() == second.chroms() == lengths
        for name, expected in intervals.items():
            assert list(first.intervals(name) or ()) == list(second.records(name)) == expected
        middle = [x for x in intervals["long"] if 90_000 <= x[0] < 91_000]
        assert list(first.intervals("long", 90_000, 91_000)) == middle


def test_zoom_levels_and_totals_sum_up_the_intervals(written):
    path, _, intervals = written
    with pybigtools.open(path) as file:
        assert file.zooms() == [80, 640, 5120, 40_960]
        for zoom in file.zooms():
            for name in ("c7", "long"):
                start, end, value = np.array(intervals[name]).T
                covered = 0
                for low, high, found in file.zoom_records(zoom, name):
                    inside = (start >= low) & (end <= high)
                    bases, values = (end - start)[inside], value[inside]
                    assert high - low <= zoom
                    assert (found["min_val"], found["max_val"]) == (values.min(), values.max())
                    assert found["sum"] == pytest.approx(bases @ values)
                    assert found["sum_squares"] == pytest.approx(bases @ values**2)
                    covered += found["bases_covered"]
                assert covered == (end - start).sum()
        start, end, value = np.concatenate([x for x in intervals.values() if x]).T
        totals = file.info()["summary"]
        assert totals["basesCovered"] == (end - start).sum()
        assert totals["mean"] == pytest.approx(np.average(value, weights=end - start))


def test_more_sequences_than_one_node_can_count(tmp_path):
    lengths = {f"contig{i}": 300 for i in range(66_000)}
    path = str(tmp_path / "track.bw")
    intervals = write(path, lengths, [0, 40_000, 65_999], [0, 0, 0], 10_000)
    with pyBigWig.open(path) as file:
        assert file.chroms() == lengths
        assert list(file.intervals("contig65999")) == intervals["contig65999"]


def test_coordinates_hold_up_to_the_limit_of_the_format(tmp_path):
    path = str(tmp_path / "track.bw")
    intervals = write(path, {"wheat": 2**32 - 1}, [0, 0], [0, 4_294_960_000], 10_000)
    with pybigtools.open(path) as file:  # pyBigWig reads such coordinates as negative
        assert list(file.records("wheat")) == intervals["wheat"]
    with pytest.raises(OutputError, match="bedgraph"):
        write(path, {"lungfish": 2**32}, [0], [0], 10_000)
