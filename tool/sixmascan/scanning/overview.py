"""The report's sink under its old name, until scanning/outputs.py takes `ReportSink`."""

from typing import Any

from sixmascan.scanning.sinks import FinishedScan
from sixmascan.scanning.sinks.report import ReportSink


class Overview:
    def __init__(self, scan: Any) -> None:
        self._scan, self._sink = scan, ReportSink(scan._outputs, scan._path, scan.model)

    def add(self, sites: Any) -> None:
        self._sink.add(self._sink.prepare(sites))

    def findings(self, regions: Any) -> Any:
        x = self._scan
        return self._sink.findings(FinishedScan(x.genome, x.model, x.summary, x.sequences, regions))
