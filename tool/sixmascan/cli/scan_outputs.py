"""The track, the table of regions and the report: what `scan` can gather beside the sites."""

import argparse
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

from sixmascan.findings import RegionCounts
from sixmascan.formats.writers.output import Outputs
from sixmascan.formats.writers.region_table import region_table
from sixmascan.formats.writers.text import write_text
from sixmascan.results import Sites
from sixmascan.scanning.scan import Scan
from sixmascan.scanning.tallies import BinTally, RegionTally

Observer = Callable[[Sites], object]


@contextmanager
def gathering(args: argparse.Namespace, scan: Scan, outputs: Outputs) -> Iterator[list[Observer]]:
    """Gives what must see each batch. The files are written when the block has run the scan."""
    regions = _RegionObserver(scan)
    with ExitStack() as stack:
        observers: list[Observer] = []
        if args.per_region is not None or args.report is not None:
            observers.append(regions.add)
        if args.track is not None:
            observers.append(stack.enter_context(_track(args.track, args.bin_size, scan, outputs)))
        if args.report is not None:
            observers.append(stack.enter_context(_report(args.report, regions, scan, outputs)))
        yield observers
    if args.per_region is not None and (counts := regions.counts()):
        write_text(outputs, args.per_region, region_table(counts, scan.summary))


class _RegionObserver:
    """Starts its tally late, since a scan knows its regions only from its first batch on."""

    def __init__(self, scan: Scan) -> None:
        self._scan = scan
        self._tally: RegionTally | None = None

    def add(self, sites: Sites) -> None:
        if regions := self._scan.regions:
            self._tally = self._tally or RegionTally(regions)
            self._tally.add(sites)

    def counts(self) -> RegionCounts | None:
        regions = self._scan.regions
        return (self._tally or RegionTally(regions)).counts(regions) if regions else None


@contextmanager
def _track(path: str, bin_size: int, scan: Scan, outputs: Outputs) -> Iterator[Observer]:
    from sixmascan.formats.writers.track import open_track

    tally = BinTally(bin_size)
    with open_track(outputs, path, bin_size) as track:

        def add(sites: Sites) -> None:
            for bins in tally.add(sites):
                track.add(bins)

        yield add
        track.add(tally.last)
        track.write(scan.sequences)


@contextmanager
def _report(
    path: str, regions: _RegionObserver, scan: Scan, outputs: Outputs
) -> Iterator[Observer]:
    from sixmascan.report.scan import scan_page
    from sixmascan.scanning.overview import Overview

    overview = Overview(scan)
    yield overview.add
    write_text(outputs, path, [scan_page(overview.findings(regions.counts()), scan.model)])
