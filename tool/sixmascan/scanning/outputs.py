"""The files that a scan is asked for: their checks, and the sinks that write them."""

from __future__ import annotations

import os
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from sixmascan import progress
from sixmascan.errors import UsageError
from sixmascan.formats.writers.columns import DEFAULT_BIN_SIZE, FORMATS, format_of
from sixmascan.formats.writers.output import Outputs, check_outputs
from sixmascan.formats.writers.tabix import index_paths, renew_index, write_index
from sixmascan.formats.writers.text import write_text
from sixmascan.model.base import Model
from sixmascan.options import option
from sixmascan.scanning.sinks import FinishedScan, ScanSink
from sixmascan.scanning.workers import Workers
from sixmascan.terms import StrPath

if TYPE_CHECKING:
    from sixmascan.genes.annotation import Annotation


@dataclass(frozen=True, kw_only=True)
class ScanFiles:
    """The keywords of `scan` that name or shape an output."""

    output: StrPath | None = None
    format: str | None = None
    index: bool = False
    report: StrPath | None = None
    track: StrPath | None = None
    bin_size: int = DEFAULT_BIN_SIZE
    per_region: StrPath | None = None
    per_gene: StrPath | None = None
    summary: StrPath | None = None

    @property
    def paths(self) -> list[StrPath]:
        paths = self.output, self.summary, self.track, self.per_region, self.per_gene, self.report
        return [path for path in paths if path is not None]

    @property
    def count_in_regions(self) -> bool:
        return self.per_region is not None or self.report is not None

    @property
    def count_in_genes(self) -> bool:
        return self.per_gene is not None or self.report is not None

    @property
    def show_annotation(self) -> bool:
        return self.count_in_genes or (self.output is not None and self._row_format == "tsv")

    @property
    def count_scored_sites(self) -> bool:
        """Whether some output needs to know where the adenines are that were not called."""
        return self.count_in_regions or self.count_in_genes or self.track is not None

    def check(self, inputs: list[StrPath | None], has_regions: bool) -> None:
        if self.format is not None and self.format not in FORMATS:
            raise UsageError(
                f"{option('format')} must be one of {', '.join(FORMATS)}, not {self.format!r}"
            )
        if self.format is not None and self.output is None:
            raise UsageError(f"{option('format')} is the format of {option('output')}; give both")
        if self.bin_size < 1:
            raise UsageError(f"{option('bin_size')} must be at least 1, not {self.bin_size}")
        if self.per_region is not None and not has_regions:
            raise UsageError(
                f"{option('per_region')} has no regions to count in; "
                f"add {option('bed')} or {option('regions')}"
            )
        check_outputs([*self.paths, *(index_paths(self.output) if self.index else ())], inputs)
        if self.bin_size != DEFAULT_BIN_SIZE and self.track is None:
            progress.tell(f"{option('bin_size')} has no effect without {option('track')}")

    def sinks(
        self,
        outputs: Outputs,
        model: Model,
        annotation: Annotation | None,
        ignore_missing: bool,
        workers: Workers,
    ) -> list[ScanSink[Any]]:
        """Each is imported only if it is wanted, so that a plain scan starts quickly."""
        sinks: list[ScanSink[Any]] = []
        genes = None
        if annotation is not None:
            from sixmascan.scanning.sinks.genes import GeneSink

            genes = GeneSink(
                annotation, ignore_missing, outputs, self.per_gene, self.count_in_genes
            )
            sinks.append(genes)
        if self.output is not None:
            from sixmascan.scanning.sinks.rows import RowSink

            sinks.append(
                RowSink(outputs, self.output, self._row_format, model, annotation, workers)
            )
        if self.track is not None:
            from sixmascan.scanning.sinks.track import TrackSink

            sinks.append(TrackSink(outputs, self.track, self.bin_size))
        if self.report is not None:
            from sixmascan.scanning.sinks.report import ReportSink

            sinks.append(ReportSink(outputs, self.report, model, genes))
        return sinks

    def finish(self, outputs: Outputs, scan: FinishedScan) -> None:
        """Write what needs no sink of its own. The sinks have finished by now."""
        if self.per_region is not None and scan.regions is not None:
            from sixmascan.formats.writers.region_table import region_table

            write_text(outputs, self.per_region, region_table(scan.regions, scan.summary))
        if self.summary is not None:
            from sixmascan.formats.writers.summary import summary_json

            write_text(outputs, self.summary, [summary_json(scan.summary, self.summary)])
        longest = int(scan.sequences.lengths.max())
        if self.output is not None:
            index = write_index if self.index else renew_index
            index(outputs, self.output, header=FORMATS[self._row_format].header, longest=longest)
        if self.track is not None:
            renew_index(outputs, self.track, header=False, longest=longest)

    @property
    def _row_format(self) -> str:
        return self.format or format_of(os.fspath(self.output or ""))
