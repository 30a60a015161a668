import copy
import json
import pickle
import random
import zlib
from dataclasses import replace

import numpy as np
import pytest

from engine.oracle import random_cascade
from helpers import random_forest, random_model, random_windows
from sixmascan import load_model, score_windows
from sixmascan.errors import ModelError
from sixmascan.model import stack
from sixmascan.model.file import MAX_BYTES, from_bytes, to_bytes
from sixmascan.model.rates import Background, HeldOut
from sixmascan.model.sketch import Sketch
from sixmascan.terms import BASE_QUESTIONS

WINDOWS = random_windows(70)


def models():
    """A small model with each kind of part."""
    rng = np.random.default_rng(0)
    linear = replace(random_model(trees=2, depth=3), background=Background.of(rng.random(5)))
    shapes = (40, 4, 4, 2), (2,), (2,)
    network = stack.Network(*(rng.normal(size=x).astype(np.float32) for x in shapes), 0.0)
    counting = random_forest(rng, trees=2, depth=9, questions=BASE_QUESTIONS + 1, grow=0.6)
    boosted = stack.Boosted(
        random_forest(rng, trees=2, depth=2, questions=3), np.int16([0, 2, 1]), rng.random(3)
    )
    return {
        "linear": linear,
        "cascade": replace(
            random_cascade(stages=2, trees=2, depth=3),
            held_out=HeldOut("a test", np.int32([5, 9]), rng.random(2), rng.random(2)),
            training_sites=Sketch(np.uint8([1, 2, 3])),
        ),
        "rbf": replace(linear, second=stack.Rbf(rng.random((3, 3)), rng.normal(size=3), 2.0, 0.5)),
        "boosted": replace(linear, second=boosted),
        "vote": stack.Stack(
            (stack.Learner("network", (network,)), stack.Learner("forest", (counting,))),
            stack.Vote(),
            tallies=np.int16([[2, 0, 7, 14, -1, -1]]),
            about={"recipe": "a test", "type": ["int16"]},
        ),
    }


FILES = {kind: to_bytes(model) for kind, model in models().items()}
each_kind = pytest.mark.parametrize("kind", FILES)


def parts(data):
    first_line, description, arrays = data[:-4].split(b"\n", 2)
    return first_line, json.loads(description), arrays


def sealed(first_line, description, arrays):
    """A file with a right checksum, as a faulty writer or an editor would leave it."""
    body = b"\n".join([first_line, json.dumps(description).encode(), arrays])
    return body + zlib.crc32(body).to_bytes(4, "little")


def places(described, path=()):
    """The path to every value in a description."""
    if isinstance(described, dict | list):
        for key in described if isinstance(described, dict) else range(len(described)):
            yield (*path, key)
            yield from places(described[key], (*path, key))


def changed(description, path, value):
    holder = description = copy.deepcopy(description)
    for key in path[:-1]:
        holder = holder[key]
    holder[path[-1]] = value
    return description


def is_refused(data):
    """False only if the model loads and gives scores that are scores."""
    try:
        scores = score_windows(WINDOWS, from_bytes(data, "changed"))
    except ModelError as error:
        return "\n" not in str(error) or pytest.fail(f"not one line: {error}")
    assert len(scores) == len(WINDOWS)
    assert 0 <= scores.min() <= scores.max() <= 1
    return False


@each_kind
def test_a_saved_model_keeps_its_bytes_and_scores(kind):
    loaded = from_bytes(FILES[kind], kind)
    assert to_bytes(loaded) == FILES[kind]
    assert (score_windows(WINDOWS, loaded) == score_windows(WINDOWS, models()[kind])).all()


def test_every_changed_byte_and_every_cut_is_refused():
    data = FILES["boosted"]
    for at in range(len(data)):
        assert is_refused(data[:at])
        assert is_refused(data[:at] + bytes([data[at] ^ 1 << at % 8]) + data[at + 1 :])


@each_kind
def test_any_value_in_the_description_is_refused_or_runs(kind):
    first_line, description, arrays = parts(FILES[kind])
    assert not is_refused(sealed(first_line, description, arrays))
    values = [None, True, -1, 0, 1, 3, 2**31, 10**30, -1.0, 1e308, float("nan"), "", "a\nb", [], {}]
    values += [[[]], [-1], [1, 1], "int32", "Forest", "Vote", {"type": "json", "value": [1]}]
    rng = random.Random(0)
    verdicts = {
        is_refused(sealed(first_line, changed(description, path, value), arrays))
        for path in places(description)
        for value in rng.sample(values, 5)
    }
    assert verdicts == {True, False}


@each_kind
def test_any_number_in_the_arrays_is_refused_or_runs(kind):
    first_line, description, arrays = parts(FILES[kind])
    numbers = [np.int16(x) for x in (-32768, -2, -1, 0, 3, 286, 287, 288, 4095, 32767)]
    numbers += [np.float32(x) for x in (np.nan, np.inf, 1024, -1e6, 1e-45)]
    numbers += [np.float64(x) for x in (np.nan, -1e6, 1e6, 1e300, 0)]
    rng, verdicts = random.Random(0), set()
    for _ in range(300):
        mutated = bytearray(arrays)
        for number in rng.sample(numbers, rng.randint(1, 2)):
            # The network's weights fill most of its file, so prefer the end.
            at = rng.randrange(max(len(arrays) - 700, 0), len(arrays) - 8)
            at -= at % number.nbytes
            mutated[at : at + number.nbytes] = number.tobytes()
        verdicts.add(is_refused(sealed(first_line, description, bytes(mutated))))
    assert verdicts == {True, False}


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "not a model file"),
        (b">chr1\nACGT\n", "not a model file"),
        (pickle.dumps({"trees": []}), "pickle"),
        (FILES["linear"][:-9], "damaged or cut short"),
        (FILES["linear"].replace(b"model 2", b"model 3", 1), "version 3.*upgrade"),
        (sealed(b"sixmascan model 1", [], b""), "does not describe a model"),
    ],
    ids=["empty", "FASTA", "pickle", "cut", "newer", "other JSON"],
)
def test_a_file_that_is_no_model_is_named(tmp_path, data, message):
    (tmp_path / "my.model").write_bytes(data)
    with pytest.raises(ModelError, match=rf"my\.model: .*{message}"):
        load_model(tmp_path / "my.model")


def test_a_file_past_the_limit_is_refused(tmp_path):
    with open(tmp_path / "large", "wb") as file:
        file.write(FILES["linear"])
        file.truncate(MAX_BYTES + 1)
    with pytest.raises(ModelError, match="larger than the limit"):
        load_model(tmp_path / "large")


@pytest.mark.parametrize("name", ["plnat", "."])
def test_an_unknown_name_points_to_the_list(name):
    with pytest.raises(ModelError, match="the bundled ones are plant, "):
        load_model(name)
