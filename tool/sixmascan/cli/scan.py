"""Score every adenine of a genome, and write the calls."""

import argparse
import os
import sys
import textwrap

from sixmascan.cli.arguments import keywords
from sixmascan.cli.progress import end_progress
from sixmascan.cli.shared_options import add_model_argument, add_threads_argument
from sixmascan.formats.writers.columns import DEFAULT_BIN_SIZE, FORMATS
from sixmascan.formats.writers.output import is_standard_output
from sixmascan.terms import DEFAULT_MODEL, SCORE_MEANING, STRANDS

EXAMPLES = f"""\
{textwrap.fill(SCORE_MEANING, 79)}

examples:
  sixmascan scan genome.fa.gz -o sites.bed
  sixmascan scan genome.fa -o sites.bed --track calls.bw --report report.html
  sixmascan scan genome.fa --bed genes.bed --per-region genes.tsv -o sites.tsv
  sixmascan scan genome.fa --region chr1:1-50000 --model rice --fpr 0.01
  sixmascan scan genome.fa --top 20 --annotation genes.gff3 -o best.tsv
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
        dest="regions",
        action="append",
        default=[],
        metavar="NAME[:START-END]",
        help="scan this region, 1-based and inclusive; may be repeated, and adds to --bed",
    )
    add(
        "--ignore-missing",
        action="store_true",
        help="skip regions and genes on sequences that the genome does not have",
    )
    add("--strand", choices=STRANDS, default="both", help="strands to scan (default: both)")

    calls = parser.add_argument_group("what to call")
    add_model_argument(calls)
    add = calls.add_mutually_exclusive_group().add_argument
    add(
        "--fpr",
        type=float,
        metavar="F",
        help="call the scores that at most this share of the model's background adenines reach "
        f"(default: the model's own cut, which for {DEFAULT_MODEL} is 0.001)",
    )
    add("--min-score", type=float, metavar="S", help="call the scores at or above this, 0 to 1")
    add("--top", type=int, metavar="N", help="call the N sites with the highest scores")

    add = parser.add_argument_group("sites").add_argument
    add(
        "-o",
        "--output",
        default="-",
        metavar="FILE",
        help="where to write the sites; .gz means BGZF (default: standard output)",
    )
    add("--format", choices=FORMATS, help="default: by the output's ending, or else bed")
    add(
        "--all",
        dest="all_sites",
        action="store_true",
        help="write every scored site, not only the calls",
    )
    add("--index", action="store_true", help="write a tabix index beside an output ending in .gz")

    add = parser.add_argument_group("genes").add_argument
    add(
        "--annotation",
        metavar="FILE",
        help="GFF3 or GTF; adds each site's feature and gene to TSV rows, and genes to the report",
    )
    add(
        "--per-gene",
        metavar="FILE",
        help="adenines scored, calls and their enrichment for each gene, as TSV; needs "
        "--annotation",
    )
    add(
        "--promoter-length",
        type=int,
        metavar="N",
        help="bases upstream of a gene that count as its promoter (default: 1000)",
    )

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
        default=DEFAULT_BIN_SIZE,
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
    from sixmascan.cli.closing_line import closing_line
    from sixmascan.scanning.scan import scan

    if is_standard_output(args.output) and os.isatty(1):
        end_progress()  # a bar would run into the rows
    result = scan(**keywords(args))
    end_progress()
    print(closing_line(result), file=sys.stderr)
