"""A file of measured sites: telling its format, and reading its rows in batches."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

import numpy as np

from sixmascan.errors import InputError
from sixmascan.formats.readers.batches import Table, open_table
from sixmascan.formats.readers.bed import BED, is_gff
from sixmascan.formats.readers.sites.bedmethyl import is_bedmethyl, is_from_modkit, read_bedmethyl
from sixmascan.formats.readers.sites.gff import read_gff
from sixmascan.formats.readers.sites.lists import find_columns, read_list
from sixmascan.formats.readers.sites.refused import describe_unreadable
from sixmascan.formats.readers.sites.rows import VERDICT_WORDS, Filters, SiteRows, Verdict
from sixmascan.formats.readers.table import Layout, find_layout, split
from sixmascan.options import option
from sixmascan.terms import StrPath


class SiteReader:
    """Iterate once. The first batch is read at once, so that a wrong file is refused early."""

    def __init__(self, table: Table, filters: Filters) -> None:
        self.path = table.path
        self.counts: Counter[Verdict] = Counter()  # of the rows so far
        self.has_figures = True  # whether the filters can apply
        self.has_level = False  # whether every row says how methylated its base is
        self.marks_misreads = False
        if not table.first_lines:
            raise self._no_site()
        if is_gff(split(table.first_lines[0][1], "\t")):
            self.format, self._batches = "GFF", read_gff(table, filters)
        else:
            self.format, self._batches = self._open_bed(table, filters)
        first = next(self._batches, None)
        if first is None:
            raise self._no_site()
        self.first_batch = first

    def __iter__(self) -> Iterator[SiteRows]:
        rows: SiteRows | None = self.first_batch
        while rows is not None:
            counts = np.bincount(rows.verdict).tolist()
            self.counts.update(dict(zip(Verdict, counts, strict=False)))
            yield rows
            rows = next(self._batches, None)
        if not self.counts[Verdict.METHYLATED]:
            raise self._no_site()

    def describe_rows(self) -> str:
        counts: Counter[str] = Counter()
        for verdict, words in VERDICT_WORDS.items():
            counts[words] += self.counts[verdict]
        return ", ".join(f"{count:,} {words}" for words, count in counts.items() if count)

    def _open_bed(self, table: Table, filters: Filters) -> tuple[str, Iterator[SiteRows]]:
        layout = _layout(table)
        lines = [(at, text) for at, text in table.first_lines if text not in layout.titles]
        if not lines:
            raise self._no_site()
        rows = [layout.fields(text) for _, text in lines]
        if problem := describe_unreadable([*table.comments[-1:], *layout.titles], rows[0]):
            raise InputError(self.path, problem, lines[0][0])
        places = layout.order or range(len(layout.header))
        header = [
            "" if at is None or at >= len(layout.header) else layout.header[at] for at in places
        ]
        columns = find_columns(rows, header)
        # A header may show that a wide table has its figures somewhere else.
        in_place = {"coverage": 9, "percent": 10}.items() >= columns.named.items()
        if is_bedmethyl(rows[0]) and in_place:
            self.has_level, self.marks_misreads = True, is_from_modkit(rows[0])
            return "bedMethyl", read_bedmethyl(table, layout, self.marks_misreads, filters)
        self.has_figures, self.has_level = bool(columns.named), columns.has_level
        return "BED", read_list(table, layout, columns, filters)

    def _no_site(self) -> InputError:
        counts, remedy = self.counts, "check that it is the file you meant"
        if counts[Verdict.THIN_METHYLATED] or counts[Verdict.PARTIAL]:
            remedy = f"lower {option('min_coverage')} or {option('min_fraction')}"
        elif counts[Verdict.UNIDENTIFIED]:
            remedy = "run ipdSummary again with --identify m6A"
        elif counts[Verdict.UNMETHYLATED] and self.has_figures:
            remedy = "check that the sample has 6mA, and that percents run to 100 and not to 1"
        elif counts[Verdict.UNMETHYLATED]:
            remedy = "`-` in column 4 means unmethylated, so write `a` there in the rows of sites"
        problem = f"the file has no 6mA site (rows: {self.describe_rows() or 'none'}); {remedy}"
        return InputError(self.path, problem)


@contextmanager
def open_sites(path: StrPath, filters: Filters) -> Iterator[SiteReader]:
    with open_table(path) as table:
        yield SiteReader(table, filters)


def _layout(table: Table) -> Layout:
    """BED's six columns come first, and then the others, but for row numbers."""
    layout = table.layout(BED)
    if not layout.header and table.comments:
        header = re.sub(r'^([\s"]*)#+ *', r"\1", table.comments[-1])
        with_header = find_layout([(0, header), *table.first_lines], BED, table.path)
        layout = with_header if with_header.header else layout
    if not layout.order:
        return layout
    others = [at for at, name in enumerate(layout.header) if name and at not in layout.order]
    order = list(layout.order)
    if order[:3] == [1, 2, 3]:
        # After row numbers, the usual order holds for the columns that go by other names.
        order = [i + 1 if at is None and i + 1 in others else at for i, at in enumerate(order)]
        others = [at for at in others if at and at not in order]
    return replace(layout, order=[*order, *others])
