"""The options that name labels, which `train` and `evaluate` share."""

from __future__ import annotations

import argparse
import sys
from typing import TYPE_CHECKING, Any

from sixmascan.errors import UsageError

if TYPE_CHECKING:
    from sixmascan.labels.genomes import Genome
    from sixmascan.labels.windows import Labelled

_OPTIONS = {
    "--positives": ("FASTA", "41-base windows with 6mA at the centre; goes with --negatives"),
    "--negatives": ("FASTA", "41-base windows with an unmethylated A at the centre"),
    "--windows": ("TSV", "a table of windows, with the columns `sequence` and `label`"),
    "--genome": ("GENOME", "a genome; goes with --sites"),
    "--sites": ("FILE", "its measured 6mA sites: BED, modkit bedMethyl or ipdSummary GFF"),
}
_PARTNERS = {"--positives": "--negatives", "--genome": "--sites"}


class _InOrder(argparse.Action):
    def __call__(self, _parser: object, args: argparse.Namespace, path: Any, _: Any = None) -> None:
        args.labels = [*args.labels, (self.option_strings[0], path)]


def add_label_arguments(parser: argparse.ArgumentParser, title: str) -> None:
    add = parser.add_argument_group(title).add_argument
    for option, (metavar, help_) in _OPTIONS.items():
        add(option, dest="labels", action=_InOrder, default=[], metavar=metavar, help=help_)
    add(
        "--min-coverage",
        type=int,
        default=10,
        metavar="N",
        help="the reads that a site needs, where --sites gives them (default: 10)",
    )
    add(
        "--min-fraction",
        type=float,
        default=0.5,
        metavar="F",
        help="the methylated share of reads that a site needs, 0 to 1 (default: 0.5)",
    )


def label_paths(args: argparse.Namespace) -> list[str]:
    return [path for _, path in args.labels]


def label_sets(args: argparse.Namespace) -> list[tuple[str, ...]]:
    """Each set's leading option and its files, in the order given."""
    given = {option: [path for x, path in args.labels if x == option] for option in _OPTIONS}
    for leader, partner in _PARTNERS.items():
        if len(given[leader]) != len(given[partner]):
            raise UsageError(f"each {leader} needs one {partner}, and the other way round")
    if not args.labels:
        raise UsageError(
            "give labels: --positives with --negatives, or --windows, or --genome with --sites"
        )
    return [
        (option, path, given[_PARTNERS[option]].pop(0)) if option in _PARTNERS else (option, path)
        for option, path in args.labels
        if option not in _PARTNERS.values()
    ]


def read_set(args: argparse.Namespace, option: str, *paths: str) -> Labelled | Genome:
    from sixmascan.formats.readers.measured import read_measured
    from sixmascan.labels.genomes import read_measured_genome
    from sixmascan.labels.windows import read_fasta_pair, read_table

    if option == "--genome":
        genome, sites = paths
        measured = read_measured(sites, args.min_coverage, args.min_fraction)
        return read_measured_genome(genome, measured)
    return read_table(*paths) if option == "--windows" else read_fasta_pair(*paths)


def tell(message: str) -> None:
    print(f"sixmascan: {message}", file=sys.stderr)
