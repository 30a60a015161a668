"""What every layer agrees on: the window, the printed score and what it means."""

from os import PathLike

FLANK = 20
WIDTH = 2 * FLANK + 1

# Scores are printed with six decimals, and calls are made on the printed score,
# so a score travels as a whole number of millionths.
SCALE = 1_000_000

BASES = "ACGT"  # their order in every table
STRANDS = {"both": "+-", "plus": "+", "minus": "-"}

# Bases travel as the bytes A, C, G, T and UNKNOWN, with BORDER between sequences.
UNKNOWN, BORDER = ord("N"), ord("\n")

# Two bits of a base's ASCII code tell it from the others: "strong" is set in C and G, and "keto"
# in G and T. A window is two integers, the strong and the keto bits of its bases along the plus
# strand, the first base in the lowest bit. Bits past the window's end mean nothing.
STRONG_BIT, KETO_BIT = 1, 2
BASE_OF_BITS = "ACTG"  # at strong + 2 * keto

# The seven ways to split four bases in two. Question number `position * 7 + split` asks
# "is the base at this position of the window one of SPLITS[split]?".
SPLITS = ("A", "C", "G", "T", "AC", "AG", "AT")
BASE_QUESTIONS = WIDTH * len(SPLITS)

DEFAULT_MODEL = "plant"

SCORE_MEANING = (
    "A score says how much the 41 bases around an adenine resemble sites that sequencing called "
    "6mA in the model's training data. It is neither a measurement nor a probability: it is the "
    "same in every tissue, and most calls in a plant or animal genome are not methylated. The "
    "share of adenines called follows a genome's base composition, so many calls are no sign of "
    "methylation."
)

StrPath = str | PathLike[str]
