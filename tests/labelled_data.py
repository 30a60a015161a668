"""Generated labels with a known answer, for the tests of training."""

import re

import numpy as np

from helpers import random_dna, random_windows
from sixmascan.labels.windows import Labelled


def motif_windows(count=300, seed=0, noise=0.1):
    """Positives have GAGG around the centre, but for a share of labels that are flipped."""
    windows = random_windows(count, seed)
    labels = np.arange(count) % 2 == 0
    windows[labels, 19:23] = list(b"GAGG")
    flipped = np.random.default_rng(seed + 1).random(count) < noise
    return Labelled("generated", windows, labels ^ flipped)


def texts(windows):
    return [window.tobytes().decode() for window in windows]


def as_windows(*sequences):
    return np.array([list(sequence.encode()) for sequence in sequences], np.uint8)


def table(labelled):
    rows = zip(texts(labelled.windows), labelled.labels, strict=True)
    return "sequence\tlabel\n" + "".join(f"{window}\t{label:d}\n" for window, label in rows)


def gatc_genome(length=30_000, seed=0):
    """Two sequences, and (name, position, strand) for the A on each strand of every GATC."""
    records = {"one": random_dna(length, seed), "two": random_dna(length // 3, seed + 1)}
    sites = [
        (name, found.start() + offset, strand)
        for name, bases in records.items()
        for found in re.finditer("GATC", bases)
        for offset, strand in ((1, "+"), (2, "-"))
    ]
    return records, sites


def bed(sites):
    return "".join(f"{name}\t{at}\t{at + 1}\t6mA\t0\t{strand}\n" for name, at, strand in sites)


def pileup_row(name, at, strand, coverage, percent):
    fields = name, at, at + 1, "a", coverage, strand, at, at + 1, "255,0,0", coverage, percent
    return "\t".join(map(str, (*fields, *[0] * 7))) + "\n"


def saved(folder, name, text):
    (folder / name).write_text(text)
    return folder / name
