"""A file for each sink on the stream. Those of a scan have the form that is given here."""

from dataclasses import dataclass
from typing import Protocol, TypeVar

from sixmascan.model.base import Model
from sixmascan.results import RegionCounts, Sequences, Sites, Summary
from sixmascan.scanning.stream import Sink

Part = TypeVar("Part")


@dataclass(frozen=True, eq=False)
class FinishedScan:
    genome: str
    model: Model
    summary: Summary
    sequences: Sequences
    regions: RegionCounts | None  # if the scan has regions, and an output that counts in them


class ScanSink(Sink[Sites, Part], Protocol[Part]):
    """Count `sites.scored` and the calls apart: a call need not come with its scored site.

    A scan for the top N knows its calls only at the end. So it first gives every chunk's scored
    sites with no calls, and then, in genome order again, batches that hold nothing but calls.
    """

    def finish(self, scan: FinishedScan, /) -> None:
        """Write the output."""
