"""Score every adenine of a genome, and write the calls."""

from __future__ import annotations

import argparse
import sys
import textwrap
from contextlib import nullcontext
from typing import TYPE_CHECKING

from sixmascan.cli.threads import add_threads_argument
from sixmascan.errors import UsageError
from sixmascan.formats.writers.columns import FORMATS, format_of, is_compressed
from sixmascan.formats.writers.output import Outputs, check_outputs
from sixmascan.formats.writers.tabix import index_paths, write_index
from sixmascan.terms import DEFAULT_MODEL, SCORE_MEANING, STRANDS

if TYPE_CHECKING:
    from sixmascan.results import Summary

EXAMPLES = f"""\
{textwrap.fill(SCORE_MEANING, 79)}

examples:
  sixmascan scan genome.fa.gz -o sites.bed
  sixmascan scan genome.fa -o sites.bed --track calls.bw --report report.html
  sixmascan scan genome.fa --bed genes.bed --per-region genes.tsv -o sites.tsv
  sixmascan scan genome.fa --region chr1:1-50000 --model rice --fpr 0.01
  sixmascan scan genome.fa --all --threads 4 --index -o all.bed.gz
"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "genome",
        metavar="GENOME",
        help="FASTA, GenBank, EMBL or 2bit, plain or compressed; - for standard input",
    )
    add_threads_argument(parser)

    add = parser.add_argument_group("where to scan (default: everywhere)").add_argument
    add("--bed", metavar="FILE", help="scan only the regions in this BED file")
    add(
        "--region",
        action="append",
        default=[],
        metavar="NAME[:START-END]",
        help="scan this region, 1-based and inclusive; may be repeated, and adds to --bed",
    )
    add(
        "--ignore-missing",
        action="store_true",
        help="skip regions on sequences that the genome does not have",
    )
    add("--strand", choices=STRANDS, default="both", help="strands to scan (default: both)")

    calls = parser.add_argument_group("what to call")
    calls.add_argument(
        "--model",
        default=DEFAULT_MODEL,
        metavar="NAME|FILE",
        help=f"a name from `sixmascan models`, or a trained model (default: {DEFAULT_MODEL})",
    )
    add = calls.add_mutually_exclusive_group().add_argument
    add(
        "--fpr",
        type=float,
        metavar="F",
        help="call the scores that at most this share of the model's background adenines reach "
        f"(default: the model's own cut, which for {DEFAULT_MODEL} is 0.001)",
    )
    add("--min-score", type=float, metavar="S", help="call the scores at or above this, 0 to 1")

    add = parser.add_argument_group("sites").add_argument
    add(
        "-o",
        "--output",
        default="-",
        metavar="FILE",
        help="where to write the sites; .gz means BGZF (default: standard output)",
    )
    add("--format", choices=FORMATS, help="default: by the output's ending, or else bed")
    add("--all", action="store_true", help="write every scored site, not only the calls")
    add("--index", action="store_true", help="write a tabix index beside an output ending in .gz")

    add = parser.add_argument_group("other outputs, from the same pass").add_argument
    add("--report", metavar="FILE", help="one self-contained HTML page of results")
    add(
        "--track",
        metavar="FILE",
        help="calls per scored adenine, in bins: bigWig for .bw or .bigwig, else bedGraph",
    )
    add(
        "--bin-size",
        type=int,
        default=10_000,
        metavar="N",
        help="bases in each bin of the track (default: %(default)s)",
    )
    add(
        "--per-region",
        metavar="FILE",
        help="adenines scored, calls and their rate for each region, as TSV; needs --bed or "
        "--region",
    )
    add(
        "--summary",
        metavar="FILE",
        help="counts of what was scored, skipped and called, as JSON; name it SAMPLE_mqc.json "
        "for MultiQC",
    )


def main(args: argparse.Namespace) -> None:
    from sixmascan.model.store import load_model, model_path

    format_ = args.format or format_of(args.output)
    gathered = [path for path in (args.track, args.per_region, args.report) if path is not None]
    _check_usage(args, gathered, model_path(args.model))
    model = load_model(args.model)
    from sixmascan.scanning.export import write_sites
    from sixmascan.scanning.scan import scan

    with Outputs() as outputs:
        result = scan(
            args.genome,
            model,
            bed=args.bed,
            regions=args.region,
            ignore_missing=args.ignore_missing,
            strand=args.strand,
            fpr=args.fpr,
            min_score=args.min_score,
            all_sites=args.all,
            threads=args.threads,
        )
        if gathered:
            from sixmascan.cli.scan_outputs import gathering
        with gathering(args, result, outputs) if gathered else nullcontext(()) as observers:
            write = outputs.open(args.output).write
            write_sites(result, write, format_, is_compressed(args.output), observers)
        if args.index:
            longest = int(result.sequences.lengths.max())
            write_index(outputs, args.output, header=FORMATS[format_].header, longest=longest)
        if args.summary is not None:
            from sixmascan.formats.writers.summary import summary_json
            from sixmascan.formats.writers.text import write_text

            write_text(outputs, args.summary, [summary_json(result.summary, args.summary)])
    print(closing_line(result.summary), file=sys.stderr)


def _check_usage(args: argparse.Namespace, gathered: list[str], model_file: str) -> None:
    if args.bin_size < 1:
        raise UsageError(f"--bin-size must be at least 1, not {args.bin_size}")
    if args.per_region is not None and args.bed is None and not args.region:
        raise UsageError("--per-region has no regions to count in; add --bed or --region")
    indexes = index_paths(args.output) if args.index else ()
    check_outputs(
        [args.output, *indexes, args.summary, *gathered],
        [args.genome, args.bed, model_file],
    )


def closing_line(summary: Summary) -> str:
    notes = {
        "sequences too short": summary.short_sequences,
        "regions clipped": summary.clipped_regions,
        "regions missing": summary.missing_regions,
    }
    return (
        f"sixmascan: {summary.scored:,} sites scored, {summary.adenines - summary.scored:,} "
        f"skipped, {summary.calls:,} called (model {summary.model}, score >= {summary.cut:.6f})"
        + "".join(f"; {note}: {count:,}" for note, count in notes.items() if count)
    )
