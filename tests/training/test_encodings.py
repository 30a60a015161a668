import numpy as np
import pytest

from helpers import random_windows
from labelled_data import as_windows
from sixmascan.model.encodings import ENCODINGS, encode
from sixmascan.terms import SPLITS

WORKED = as_windows("ACGTNGG" + "T" * 13 + "A" + "C" * 20)


@pytest.mark.parametrize(
    ("encoding", "width", "first"),
    [
        ("onehot", 164, [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0]),
        ("eiip", 41, [0.1260, 0.1340, 0.0806, 0.1335, 0]),
        ("ncp", 123, [1, 1, 1, 0, 1, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0]),
        # ACGTN, CGTNG and GTNGG
        ("enac", 148, [0.2, 0.2, 0.2, 0.2, 0, 0.2, 0.4, 0.2, 0, 0, 0.6, 0.2]),
    ],
)
def test_each_encoding_gives_its_worked_example(encoding, width, first):
    (row,) = encode(WORKED, encoding)
    assert len(row) == width
    assert row[: len(first)].tolist() == pytest.approx(first)


def test_dinucleotides_are_one_hot_over_five_symbols():
    row = encode(WORKED, "dinucleotide").reshape(40, 25)
    assert (np.sort(row) == [0] * 24 + [1]).all()
    assert row.argmax(axis=1)[:6].tolist() == [1, 7, 13, 19, 22, 12]  # AC CG GT TN NG GG


def test_joined_encodings_stand_side_by_side_across_blocks():
    windows = random_windows(9000)
    joined = encode(windows, "onehot+eiip")
    assert (joined[:, :164] == (windows[:, :, None] == list(b"ACGT")).reshape(-1, 164)).all()
    assert (joined[-1:, 164:] == encode(windows[-1:], "eiip")).all()


def answers(question, windows):
    if isinstance(question, bool):
        return question
    held = sum(
        np.isin(windows[:, term // 7], list(SPLITS[term % 7].encode())) for term in question.terms
    )
    return (held >= question.needed) != question.negated


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_a_question_answers_as_the_split_that_it_came_from(encoding):
    windows = random_windows(200)
    for column, values in zip(ENCODINGS[encoding], encode(windows, encoding).T, strict=True):
        for threshold in {-0.5, *np.float32(column.levels).tolist()}:
            assert (answers(column.above(threshold), windows) == (values > threshold)).all()
