"""What all the files of sites say about each adenine of one genome."""

from collections import Counter
from collections.abc import Callable

import numpy as np

from sixmascan.errors import InputError
from sixmascan.formats.readers.sites import SiteReader
from sixmascan.formats.readers.sites.rows import Verdict
from sixmascan.labels.measured.adenines import Adenines
from sixmascan.labels.measured.bits import (
    Bytes,
    FileBits,
    covered,
    set_bits,
    slabs,
    total_bits,
)
from sixmascan.labels.measured.partners import find_partners
from sixmascan.labels.measured.placing import PlacedRows, Placer
from sixmascan.labels.measured.stretches import Stretches
from sixmascan.terms import StrPath

_SILENT = (Verdict.THIN, Verdict.NOT_MEASURED)
_DOUBTFUL = (Verdict.THIN_METHYLATED, Verdict.PARTIAL, Verdict.UNIDENTIFIED, Verdict.OTHER)
_MIN_CROWD = 20  # fewer sites may fill a stretch by chance


class Evidence:
    """Add each file, then settle. Neither the files' order nor their rows' changes the result."""

    def __init__(self, adenines: Adenines, doubted: FileBits, silent: FileBits) -> None:
        self._adenines = adenines
        self.methylated = np.zeros(adenines.size, np.uint8)
        self.unmethylated = np.zeros(adenines.size, np.uint8)
        self._doubted = doubted  # some sign of methylation, so never a negative
        self._silent = silent  # listed with no result, so a negative only if another row says so
        self.has_pileup = False  # then an adenine that no file lists was not measured
        self.has_partners = False
        self.dropped: Counter[str] = Counter()  # sites, by the reason
        self._site_rows = 0

    def add(self, reader: SiteReader, genome: StrPath) -> None:
        placer = Placer(reader, self._adenines, genome)
        for index, rows in enumerate(placer):
            self._mark(rows, reader.format == "bedMethyl")
            if index == 0:  # before its misread bases are taken for a sign of a wrong assembly
                self._refuse_a_bare_pileup(reader, placer)
        placed = placer.placed
        self._site_rows += placed[Verdict.METHYLATED]
        self.dropped["not on an A"] += placer.misplaced_sites
        self.dropped["too near an end or an unknown base"] += placer.unknown_sites
        empty_rows = sum(placed[verdict] for verdict in (Verdict.UNMETHYLATED, *_SILENT))
        if reader.has_figures:
            # A file that was filtered to its sites may still have a few empty rows.
            self.has_pileup |= empty_rows > placed[Verdict.METHYLATED] or (
                empty_rows > 0 and self._is_crowded(self._listed)
            )
        elif empty_rows:
            self.has_pileup = True
        self._refuse_a_bare_pileup(reader, placer)

    def settle(self, measured: Stretches | None, unmeasured: Stretches) -> tuple[int, int]:
        """Leave only sites in `methylated` and negatives in `unmethylated`, and count both."""
        listed = site_count = negative_count = 0
        for slab in slabs(self._adenines.size):
            sites, negatives = self.methylated[slab], self.unmethylated[slab]
            usable = self._adenines.scorable(slab)
            listed += total_bits(sites)
            self.dropped["too near an end or an unknown base"] += total_bits(sites & ~usable)
            if measured is not None:
                inside = covered(*measured, slab)
                self.dropped["outside the regions"] += total_bits(sites & usable & ~inside)
                usable &= inside
            conflicts = sites & negatives
            self.dropped["with conflicting rows"] += total_bits(conflicts & usable)
            if not self.has_pileup:
                unknown = self._silent.read(slab)
                if len(unmeasured.starts):
                    unknown |= covered(*unmeasured, slab)
                negatives |= ~unknown
            negatives &= usable & ~sites & ~self._doubted.read(slab)
            if conflicts.any() or (sites & ~usable).any():  # writing would take memory
                sites &= usable & ~conflicts
            site_count += total_bits(sites)
            negative_count += total_bits(negatives)
        self.dropped["repeated"] = self._site_rows - listed
        return site_count, negative_count

    def _mark(self, rows: PlacedRows, is_bedmethyl: bool) -> None:
        is_negative = rows.verdict == Verdict.UNMETHYLATED
        set_bits(self.unmethylated, rows.place[is_negative])
        rows = rows.only(np.flatnonzero(~is_negative))
        set_bits(self.methylated, rows.place[rows.verdict == Verdict.METHYLATED])
        is_silent = np.isin(rows.verdict, _SILENT)
        self._silent.set(rows.place[is_silent])
        self._doubted.set(rows.place[np.isin(rows.verdict, _DOUBTFUL)])
        strandless = rows.only((rows.strand == 0) & ~is_silent)
        for places in find_partners(strandless, self._adenines, is_bedmethyl):
            self._doubted.set(places)
            self.has_partners |= len(places) > 0

    def _refuse_a_bare_pileup(self, reader: SiteReader, placer: Placer) -> None:
        if reader.has_level or placer.placed[Verdict.UNMETHYLATED]:
            return
        if self._is_crowded(lambda slab: self.methylated[slab]):
            problem = (
                "the file lists most adenines of the stretches that it covers, so it seems to be "
                "a pileup that has lost its coverage and percent; give the whole bedMethyl file"
            )
            raise InputError(reader.path, problem)

    def _listed(self, slab: slice) -> Bytes:
        return self.methylated[slab] | self.unmethylated[slab] | self._doubted.read(slab)

    def _is_crowded(self, read: Callable[[slice], Bytes]) -> bool:
        """Whether most adenines of a strand are marked, over the runs of 64 bases with any mark."""
        marked, present = [0, 0], [0, 0]
        for slab in slabs(self._adenines.size):
            words = read(slab).view(np.uint64)
            if len(used := np.flatnonzero(words)):
                for strand, bits in enumerate(self._adenines.by_strand(slab)):
                    nearby = bits.view(np.uint64)[used]
                    marked[strand] += total_bits((nearby & words[used]).view(np.uint8))
                    present[strand] += total_bits(nearby.view(np.uint8))
        pairs = zip(marked, present, strict=True)
        return sum(marked) >= _MIN_CROWD and any(
            2 * some > every >= _MIN_CROWD for some, every in pairs
        )
