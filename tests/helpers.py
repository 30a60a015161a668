"""Slow, plain oracles and random inputs that tests in several folders share."""

import random
import subprocess
import sys
from collections import deque
from pathlib import Path

import numpy as np

from sixmascan.model import stack
from sixmascan.model.rates import Background
from sixmascan.terms import BASE_QUESTIONS

TEST_DATA = Path(__file__).parent.parent / "test-data"
_COMPLEMENT = str.maketrans("ACGTacgt", "TGCAtgca")


def sixmascan(*arguments, **options):
    """Run the command in a process of its own. Its output comes back as bytes."""
    command = [sys.executable, "-m", "sixmascan", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, check=False, **options)


def reverse_complement(sequence):
    return sequence.translate(_COMPLEMENT)[::-1]


def random_dna(length, seed=0, letters="ACGT"):
    return "".join(random.Random(seed).choices(letters, k=length))


def random_windows(count, seed=0):
    windows = np.frombuffer(b"ACGT", np.uint8)[
        np.random.default_rng(seed).integers(0, 4, (count, 41))
    ]
    windows[:, 20] = ord("A")
    return windows


def fasta(records, width=60):
    """FASTA text for a dict of names and sequences."""
    return "".join(
        f">{name}\n" + "".join(f"{bases[i : i + width]}\n" for i in range(0, len(bases), width))
        for name, bases in records.items()
    )


def naive_sites(records):
    """(name, position, strand, window) for every site."""
    sites = []
    for name, bases in records.items():
        for i in range(20, len(bases) - 20):
            window = bases[i - 20 : i + 21].upper()
            if window[20] in "AT" and set(window) <= set("ACGT"):
                plus = window[20] == "A"
                sites.append((name, i, "-+"[plus], window if plus else reverse_complement(window)))
    return sites


def random_forest(rng, trees=12, depth=4, questions=BASE_QUESTIONS, grow=0.85, size=0.5, step=None):
    question, waiting = [], deque([0] * trees)
    while waiting:
        level = waiting.popleft()
        if level < depth and rng.random() < grow:
            question.append(rng.integers(questions))
            waiting += [level + 1] * 2
        else:
            question.append(stack.LEAF)
    value = rng.uniform(-size, size, question.count(stack.LEAF)).astype(np.float32)
    if step:
        value = np.rint(value / step) * step
    return stack.Forest(trees, np.array(question, np.int16), value, float(rng.normal()))


def random_model(seed=0, **forest):
    """A small stack with a linear second layer and a background. It has learnt nothing."""
    rng = np.random.default_rng(seed)
    learners = tuple(
        stack.Learner(name, tuple(random_forest(rng, **forest) for _ in range(2))) for name in "abc"
    )
    background = Background.of(rng.random(2000) ** 2)
    second = stack.Linear(rng.uniform(1, 4, 3), -3.5)
    return stack.Stack(learners, second, background=background, cut=700_000)
