"""Taking each kind of labels through the models and the sinks.

Each way gives the rows of the table of windows as it goes, if they are wanted.
"""

import os
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pyarrow as pa

from sixmascan.errors import InputError
from sixmascan.evaluation.figures import Negatives
from sixmascan.evaluation.sinks import Judged
from sixmascan.formats.readers.cells import from_numpy
from sixmascan.formats.writers.cell_table import (
    chosen_cells,
    decimal_cells,
    fixed_cells,
    safe_cells,
    tsv_rows,
    window_cells,
    with_texts,
)
from sixmascan.formats.writers.text import tsv_cell
from sixmascan.labels.measured import NEITHER, SITE, MeasuredGenome
from sixmascan.labels.window_files import LabelledRecords
from sixmascan.labels.windows import cleaned, left_out
from sixmascan.model.base import Model
from sixmascan.packed import pack, unpack
from sixmascan.results import Sequences
from sixmascan.scanning.centring import FAULTS_IN_WORDS, WINDOW_RULE, Fault
from sixmascan.scanning.chunks import Chunk
from sixmascan.scanning.genome import GenomeChunks
from sixmascan.scanning.scoring import SiteFinder
from sixmascan.scanning.stream import Sink, stream
from sixmascan.scanning.workers import Workers
from sixmascan.terms import StrPath

_BATCH_WINDOWS = 1 << 15
_ASSUMED_PIPE_BYTES = 20_000_000

Sinks = Sequence[Sink[Judged, Any]]
Rows = Iterator[memoryview]


class WindowLabels:
    """Windows from files. Those that cleaning drops have a row, but reach no sink."""

    negatives_from = Negatives.WINDOWS

    def __init__(self, records: LabelledRecords, both_labels: bool = True) -> None:
        self._records, centred = records, records.centred
        self._reasons = left_out(centred, records.labels)
        dropped = np.logical_or.reduce(list(self._reasons.values()))
        unknown = (centred.faults == Fault.UNKNOWN_BASE) & ~dropped
        self._reasons[FAULTS_IN_WORDS[Fault.UNKNOWN_BASE]] = unknown
        self._is_used = ~dropped & ~unknown
        labelled = cleaned(records.source, centred, records.labels, self._reasons)
        self.source, self.description = labelled.source, labelled.describe()
        if both_labels:
            labelled.require_both_labels()
        else:
            self.description = self.description.replace(" and 0 negative", "")
        self.sites = int(labelled.labels.sum())
        self.negatives = len(labelled) - self.sites
        if not self.sites:
            found = self.description.removeprefix(f"{self.source}: ")
            raise InputError(self.source, f"{found}; {WINDOW_RULE}")

    def columns(self, models: Sequence[str]) -> list[str]:
        return ["name", "window", "label", *models, "note"]

    def judge(self, models: Sequence[Model], sinks: Sinks, workers: Workers, rows: bool) -> Rows:
        records = self._records
        is_scorable = records.centred.faults == Fault.NONE
        notes = records.centred.notes()
        for reason, marked in self._reasons.items():
            notes = with_texts(notes, marked & is_scorable, f"left out of the figures: {reason}")

        def score(part: slice) -> tuple[slice, Judged]:
            windows = pack(records.centred.windows[part][is_scorable[part]])
            return part, Judged.by(models, windows, records.labels[part][is_scorable[part]])

        parts = (slice(x, x + _BATCH_WINDOWS) for x in range(0, len(notes), _BATCH_WINDOWS))
        for part, judged in workers.map(score, parts):
            used = np.flatnonzero(self._is_used[part][is_scorable[part]])
            scores = [x[used] for x in judged.millionths]
            for sink in sinks:
                batch = Judged(judged.windows.take(used, axis=1), judged.is_site[used], scores)
                sink.add(sink.prepare(batch))
            if rows:
                table = np.full((len(models), len(notes[part])), -1, np.int32)
                table[:, is_scorable[part]] = judged.millionths
                windows = records.centred.windows[part]
                shown = window_cells(windows, ~is_scorable[part], records.faulty[part])
                texts = safe_cells(records.names[part]), safe_cells(shown)
                labels = chosen_cells("01", records.labels[part])
                yield tsv_rows([*texts, labels, *(decimal_cells(x, 6) for x in table), notes[part]])


class GenomeLabels:
    """The measured adenines of a genome."""

    negatives_from = Negatives.GENOME

    def __init__(self, measured: MeasuredGenome, threads: int) -> None:
        self._measured, self._chunks = measured, GenomeChunks(measured.genome, threads=threads)
        self.source, self.description = measured.source, measured.describe()
        self.sites, self.negatives = measured.site_count, measured.negative_count
        self.sequences = Sequences(measured.names, measured.lengths)

    def columns(self, models: Sequence[str]) -> list[str]:
        return ["chrom", "start", "end", "strand", "window", "label", *models]

    def judge(self, models: Sequence[Model], sinks: Sinks, workers: Workers, rows: bool) -> Rows:
        def judged(chunk: Chunk) -> Judged:
            sites = SiteFinder()(chunk)
            states = self._measured.states(sites.pieces.record[sites.piece], sites.start)
            if len(known := np.flatnonzero(states != NEITHER)) < len(states):
                sites, states = sites.take(known), states[known]
            return Judged.by(models, sites.bits, states == SITE, sites)

        for batch in stream(self._chunks, judged, sinks, workers):
            if rows and len(batch.is_site):
                yield _genome_rows(batch)


class BackgroundLabels:
    """Positive windows, with every adenine of a genome as a negative. Only windows have rows."""

    negatives_from = Negatives.BACKGROUND

    def __init__(
        self, positives: LabelledRecords, genome: StrPath, bed: StrPath | None, threads: int
    ) -> None:
        self._chunks = GenomeChunks(genome, bed=bed, threads=threads)
        self._positives = WindowLabels(positives, both_labels=False)
        name = "standard input" if genome == "-" else os.path.basename(genome)
        self.source = f"{positives.source} against {name}"
        self.description = self._positives.description
        self.sites = self._positives.sites
        # A rough guess does, since it only sets how thinly the logo samples them.
        is_file = self._chunks.can_be_read_again
        self.negatives = (os.path.getsize(genome) if is_file else _ASSUMED_PIPE_BYTES) // 2

    def columns(self, models: Sequence[str]) -> list[str]:
        return self._positives.columns(models)

    def judge(self, models: Sequence[Model], sinks: Sinks, workers: Workers, rows: bool) -> Rows:
        def judged(chunk: Chunk) -> Judged:
            sites = SiteFinder()(chunk)
            return Judged.by(models, sites.bits, np.zeros(len(sites), bool), sites)

        if not sum(len(x.is_site) for x in stream(self._chunks, judged, sinks, workers)):
            raise InputError(self._chunks.path, f"no adenine can be scored; {WINDOW_RULE}")
        yield from self._positives.judge(models, sinks, workers, rows)


Labels = WindowLabels | GenomeLabels | BackgroundLabels


def _genome_rows(batch: Judged) -> memoryview:
    sites = batch.places
    assert sites is not None
    return tsv_rows(
        [
            chosen_cells(list(map(tsv_cell, sites.pieces.names)), sites.piece),
            *(from_numpy(x).cast(pa.string()) for x in (sites.start, sites.end)),
            chosen_cells("+-", sites.minus),
            fixed_cells(unpack(batch.windows)),
            chosen_cells("01", batch.is_site),
            *(decimal_cells(scores, 6) for scores in batch.millionths),
        ]
    )
