"""The sink that counts a scan's adenines and calls by feature and by gene."""

from functools import cached_property

from sixmascan.arrays import Integers
from sixmascan.formats.writers.output import Outputs
from sixmascan.formats.writers.text import write_text
from sixmascan.genes.annotation import Annotation
from sixmascan.genes.counts import GeneCounter, GeneCounts
from sixmascan.genes.table import CALL_COLUMNS, gene_table
from sixmascan.results import Sites
from sixmascan.scanning.sinks import FinishedScan
from sixmascan.terms import StrPath

Counted = tuple[Integers, Integers] | None


class GeneSink:
    """Without `count`, it only checks at the end that the annotation fits the genome."""

    def __init__(
        self,
        annotation: Annotation,
        ignore_missing: bool,
        outputs: Outputs,
        per_gene: StrPath | None,
        count: bool,
    ) -> None:
        self._annotation, self._ignore_missing = annotation, ignore_missing
        self._outputs, self._per_gene, self._count = outputs, per_gene, count
        self._counter = GeneCounter(annotation, sets=2)

    def prepare(self, sites: Sites) -> Counted:
        if not self._count:
            return None
        return self._counter.count(sites.pieces, [sites.scored, sites.centres[sites.call]])

    def add(self, counted: Counted) -> None:
        if counted:
            self._counter.add(counted)

    def finish(self, scan: FinishedScan) -> None:
        self._annotation.check(scan.sequences, scan.genome, self._ignore_missing)
        if self._per_gene is not None:
            write_text(self._outputs, self._per_gene, gene_table(self.counts, {1: CALL_COLUMNS}))

    @cached_property
    def counts(self) -> GeneCounts:
        """Of the scored adenines and the calls, once the stream has ended."""
        return self._counter.counts()
