"""The options that name labels, which `train` and `evaluate` share."""

import argparse
from collections.abc import Sequence
from typing import Any

from sixmascan.errors import UsageError
from sixmascan.labels.sets import MIN_COVERAGE, MIN_FRACTION, file_identity
from sixmascan.options import option

_OPTIONS = {
    "positives": ("FILE", "windows with 6mA at the centre: FASTA, one a line, or a table"),
    "negatives": ("FILE", "windows with an unmethylated A at the centre; goes with --positives"),
    "windows": ("FILE", "windows with their labels: a table, or FASTA with a label in each header"),
    "genome": ("GENOME", "a genome; goes with --sites"),
    "sites": ("FILE", "its measured 6mA: BED, bedMethyl or ipdSummary GFF; repeat for replicates"),
    "bed": ("FILE", "the part of that genome that was measured (default: all of it)"),
}
# The options that each begin a set of labels, in the order that the API lists the sets.
_LEADERS = ("positives", "windows", "sites")

Typed = Sequence[tuple[str, str]]  # each option's keyword and its file, in the order typed


class _InOrder(argparse.Action):
    def __call__(self, _parser: object, args: argparse.Namespace, path: Any, _: Any = None) -> None:
        args.labels = [*args.labels, (self.option_strings[0].removeprefix("--"), path)]


def add_label_arguments(parser: argparse.ArgumentParser, title: str) -> argparse._ArgumentGroup:
    group = parser.add_argument_group(title)
    add = group.add_argument
    for keyword, (metavar, help_) in _OPTIONS.items():
        add(f"--{keyword}", dest="labels", action=_InOrder, default=[], metavar=metavar, help=help_)
    add(
        "--min-coverage",
        type=int,
        metavar="N",
        help=f"the reads that a site needs, where --sites gives them (default: {MIN_COVERAGE})",
    )
    add(
        "--min-fraction",
        type=float,
        metavar="F",
        help=f"the methylated share of reads that a site needs, 0 to 1 (default: {MIN_FRACTION})",
    )
    return group


def label_keywords(args: argparse.Namespace) -> dict[str, Any]:
    """The label options, as keywords of `train` and `evaluate`."""
    keywords: dict[str, Any] = {keyword: _files(args.labels, keyword) for keyword in _OPTIONS}
    if len(keywords["genome"]) > 1:
        genomes = keywords["genome"]
        owners = _genome_numbers(args.labels, "sites")
        if set(owners) != set(range(len(genomes))):
            raise UsageError(f"each {option('genome')} needs at least one {option('sites')}")
        keywords["genome"] = [genomes[number] for number in owners]
        if 0 < len(keywords["bed"]) != len(owners):
            keywords["bed"] = _bed_for_each_set(args.labels, owners)
    return {**keywords, "min_coverage": args.min_coverage, "min_fraction": args.min_fraction}


def in_api_order(args: argparse.Namespace, weights: Sequence[float] | None) -> list[float] | None:
    """`--weights` follow the sets as they were typed, and the API lists the sets by their kind."""
    if weights is None:
        return None
    typed = [keyword for keyword, _ in args.labels]
    # Where each genome has one file of sites, the set stands where its genome was typed.
    leader = "genome" if typed.count("genome") == typed.count("sites") else "sites"
    kinds = [*_LEADERS[:-1], leader]
    ranks = [kinds.index(keyword) for keyword in typed if keyword in kinds]
    if len(ranks) != len(weights):
        return list(weights)  # for `train` to refuse
    return [weights[i] for i in sorted(range(len(ranks)), key=ranks.__getitem__)]


def _files(typed: Typed, keyword: str) -> list[str]:
    return [path for given, path in typed if given == keyword]


def _genome_numbers(typed: Typed, keyword: str) -> list[int]:
    """The genome that each file of an option goes with.

    If there are as many as genomes, they pair in order. If not, each follows its genome.
    """
    count = len(_files(typed, "genome"))
    if len(_files(typed, keyword)) == count:
        return list(range(count))
    numbers = [
        len(_files(typed[:at], "genome")) - 1
        for at, (given, _) in enumerate(typed)
        if given == keyword
    ]
    if -1 in numbers:
        raise UsageError(f"with several genomes, put each {option(keyword)} after its own genome")
    return numbers


def _bed_for_each_set(typed: Typed, owners: list[int]) -> list[str | None]:
    """A BED file serves every set of its genome, even where that genome was typed again."""
    genomes, beds = _files(typed, "genome"), _files(typed, "bed")
    numbers = _genome_numbers(typed, "bed")
    if len(set(numbers)) < len(numbers):
        raise UsageError(f"give one {option('bed')} for a genome; join its regions into one file")
    own = dict(zip(numbers, beds, strict=True))
    shared = {file_identity(genomes[number]): bed for number, bed in own.items()}
    return [own.get(number) or shared.get(file_identity(genomes[number])) for number in owners]
