"""The table of counts for each region."""

from collections.abc import Iterator
from itertools import islice

from sixmascan.findings import RegionCounts
from sixmascan.results import Summary

COLUMNS = ("chrom", "start", "end", "name", "scored", "calls", "rate", "relative_rate")

_BLOCK_ROWS = 1 << 14


def region_table(counts: RegionCounts, summary: Summary) -> Iterator[str]:
    """`rate` is calls per scored adenine, and `relative_rate` that over the whole scan's."""

    def line(chrom: str, start: int, end: int, name: str, scored: int, calls: int) -> str:
        rate = _ratio(calls, scored)
        relative = _ratio(calls * summary.scored, scored * summary.calls)
        return f"{chrom}\t{start}\t{end}\t{name}\t{scored}\t{calls}\t{rate}\t{relative}\n"

    start, end, scored, calls = (
        column.tolist() for column in (counts.start, counts.end, counts.scored, counts.calls)
    )
    lines = map(line, counts.chrom, start, end, counts.name, scored, calls)
    yield "\t".join(COLUMNS) + "\n"
    while text := "".join(islice(lines, _BLOCK_ROWS)):
        yield text


def _ratio(above: int, below: int) -> str:
    return f"{above / below:.7g}" if below else "NA"
