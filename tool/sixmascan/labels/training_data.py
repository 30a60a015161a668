"""From the files that `train` is given to the windows that it fits on, and those that it may not.

Nothing that is fitted on occurs among the held-out windows, or anywhere in a held-out stretch,
whichever file it came from.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sixmascan.errors import InputError
from sixmascan.labels.examples import FOLDS, Examples, pooled, stratified_folds
from sixmascan.labels.holdout import PARTS
from sixmascan.labels.sampling import Drawn, TrainingGenome
from sixmascan.labels.sets import LabelSet, SiteFile, WindowFile
from sixmascan.labels.training_genomes import open_genomes
from sixmascan.labels.windows import WINDOW_RULE, Labelled, read_labelled
from sixmascan.packed import NO_WINDOWS, Letters, Packed, WindowSet, pack, unpack
from sixmascan.progress import tell
from sixmascan.scanning.centring import counted
from sixmascan.scanning.sinks.sample import Sample
from sixmascan.terms import StrPath

MIN_WINDOWS = 4 * FOLDS  # of each label

_NEGATIVES = 3_000_000  # that are drawn from all the genomes together
_MOST_HELD_OUT_WINDOWS = 2000  # of each label: enough to measure a share within 0.01
_NO_FAIR_TEST = (
    "nearly every window has a copy in a held-out stretch, so no test would be fair, and the model "
    "has no held-out figures"
)


@dataclass(frozen=True)
class Wishes:
    """What a recipe and its user ask of the data."""

    seed: int
    weights: Sequence[float] | None  # one for each set of labels
    hold_out: bool
    # The published recipes take windows with N, balanced classes, and measure by their folds.
    as_published: bool
    random_negatives: bool  # the negative windows are a fair sample, and so can be the background


class HeldOutWindows(NamedTuple):
    on: str  # in words
    windows: Packed
    labels: NDArray[np.bool_]
    stands_for: NDArray[np.float64]  # the number of adenines that each was drawn from
    in_genome: bool  # so that sites are as rare as they really are


class BackgroundWindows(NamedTuple):
    source: str
    parts: list[Packed]


@dataclass(frozen=True, eq=False)
class TrainingData:
    labelled: Examples  # the sites, and the negatives that came as windows
    genome_negatives: list[Sample]  # of each genome, tagged with their folds
    related: list[Letters]  # the sites of each related species
    background: BackgroundWindows | None
    held_out: HeldOutWindows | None
    notes: list[str]


def gather(
    sets: Sequence[LabelSet],
    backgrounds: Sequence[StrPath],
    related: Sequence[StrPath],
    wishes: Wishes,
    threads: int,
) -> TrainingData:
    given = {x: read_labelled(x) for x in sets if not isinstance(x, SiteFile)}
    if not wishes.as_published:
        given = {files: windows.scorable() for files, windows in given.items()}
    others = [_related_sites(path) for path in related]
    site_files = [x for x in sets if isinstance(x, SiteFile)]

    with open_genomes(site_files, backgrounds, wishes.hold_out, wishes.seed) as genomes:
        drawn = _draw(genomes.distinct, list(given.values()), wishes, threads)
        sources: list[Labelled | TrainingGenome] = [
            genomes.of_sets[x] if isinstance(x, SiteFile) else given[x] for x in sets
        ]
        labelled, dropped = pooled(_weighed(sources, drawn, wishes))
        data = _assemble(labelled, drawn, others)
        del drawn, labelled
        if wishes.hold_out and not site_files and not wishes.as_published:
            data = _hold_out_windows(data, ", ".join(x.source for x in sources), wishes)
        apart = _without(data, _forbidden(data, genomes.distinct, threads))

    is_all_copies = min(_label_counts(apart)) < MIN_WINDOWS <= min(_label_counts(data))
    if not is_all_copies and len(apart.labelled) < len(data.labelled):
        dropped["that also occur in a held-out stretch"] = len(data.labelled) - len(apart.labelled)
    data = replace(data, held_out=None) if is_all_copies else apart

    _require_enough(data, sources, dropped)
    notes = [
        *(x.describe() for x in given.values()),
        *(_describe(x) for x in genomes.distinct),
        *([f"dropped on pooling: {counted(dropped)}"] if dropped else []),
        *([_NO_FAIR_TEST] if is_all_copies else []),
        *(f"related species, {x.describe()}" for x in others),
    ]
    for note in notes:
        tell(note)
    return replace(data, notes=notes)


def _related_sites(path: StrPath) -> Labelled:
    windows = read_labelled(WindowFile(path)).scorable()
    if not windows.labels.any():
        raise InputError(path, f"a related species must give some 6mA windows, {WINDOW_RULE}")
    return windows


def _describe(genome: TrainingGenome) -> str:
    if genome.labels:
        return genome.labels.describe()
    return f"background, {genome.source}: {genome.negative_count:,} adenines"


def _draw(
    genomes: list[TrainingGenome], given: list[Labelled], wishes: Wishes, threads: int
) -> dict[TrainingGenome, Drawn]:
    negatives = _NEGATIVES
    if wishes.as_published:
        sites = sum(int(x.labels.sum()) for x in given)
        sites += sum(x.labels.site_count for x in genomes if x.labels)
        negatives = min(max(sites, 3 * MIN_WINDOWS), 300_000)
    return {
        genome: genome.draw(negatives // len(genomes), genome is genomes[0], wishes.seed, threads)
        for genome in genomes
    }


def _weighed(
    sources: list[Labelled | TrainingGenome], drawn: dict[TrainingGenome, Drawn], wishes: Wishes
) -> list[Examples]:
    """Each source's windows. The replicates of a genome are one source, and their weights add."""
    shares = dict.fromkeys(sources, 0.0)
    for source, weight in zip(sources, wishes.weights or (), strict=False):
        shares[source] += weight / max(wishes.weights or ())
    sets = []
    for source, share in shares.items():
        if isinstance(source, Labelled):
            folds = stratified_folds(source.labels, wishes.seed)
            examples = Examples.of(source.windows, source.labels, folds)
        else:
            sites = drawn[source].sites
            examples = Examples.of(unpack(sites.windows), True, sites.tags, from_genome=True)
        if wishes.weights:
            examples = examples.scaled(share / (examples.labels.sum() or len(examples) or 1))
        sets.append(examples)
    return sets


def _assemble(
    labelled: Examples, drawn: dict[TrainingGenome, Drawn], related: list[Labelled]
) -> TrainingData:
    """No window that is a known site is left among a genome's negatives."""
    held_sites = [x.held_out_sites.windows for x in drawn.values()]
    sites = WindowSet(np.hstack([pack(labelled.windows[labelled.labels]), *held_sites]))
    negatives = [x.negatives.take(~sites.holds(x.negatives.windows)) for x in drawn.values()]
    background = None
    if drawn:
        genome, first = next(iter(drawn.items()))
        parts = []
        while first.background:  # each part is freed as soon as it has been sifted
            part = first.background.pop()
            parts.append(part.take(~sites.holds(part.windows)).windows)
        if not any(part.size for part in parts):
            raise InputError(genome.source, "no adenine is left for a background; give a genome")
        background = BackgroundWindows(genome.source, parts)
    own = WindowSet(pack(labelled.windows))
    others = [x.windows[x.labels & ~own.holds(pack(x.windows))] for x in related]
    return TrainingData(labelled, negatives, others, background, _held_out_stretches(drawn), [])


def _held_out_stretches(drawn: dict[TrainingGenome, Drawn]) -> HeldOutWindows | None:
    held = {genome.source: x for genome, x in drawn.items() if genome.hold_out}
    if not held:
        return None
    parts = [
        part
        for genome, x in drawn.items()
        if genome.hold_out
        for part in (
            (x.held_out_sites, True, 1 / x.site_share),
            (x.held_out_negatives, False, 1 / x.held_out_negative_share),
        )
    ]
    samples, labels, stands_for = zip(*parts, strict=True)
    sizes, sources = [x.size for x in samples], ", ".join(held)
    if not sum(sizes[1::2]):
        raise InputError(sources, "no negative lies in a held-out stretch; give more rows")
    return HeldOutWindows(
        f"held-out stretches of {sources}",
        np.hstack([x.windows for x in samples]),
        np.repeat(labels, sizes),
        np.repeat(stands_for, sizes),
        in_genome=True,
    )


def _hold_out_windows(data: TrainingData, source: str, wishes: Wishes) -> TrainingData:
    """With no measured genome, some of the given windows are held out at random."""
    labelled, rng = data.labelled, np.random.default_rng(wishes.seed)
    is_held = np.zeros(len(labelled), bool)
    for label in (True, False):
        rows = rng.permutation(np.flatnonzero(labelled.labels == label))
        most = len(rows) if wishes.random_negatives and not label else _MOST_HELD_OUT_WINDOWS
        is_held[rows[: max(min(len(rows) // PARTS, most, len(rows) - MIN_WINDOWS), 0)]] = True
    held, background = labelled.take(is_held), data.background
    if not held.labels.any():
        return data
    windows, on = pack(held.windows), f"held-out windows of {source}"
    if wishes.random_negatives and not held.labels.all():
        background = BackgroundWindows(f"the negative {on}", [windows[:, ~held.labels]])
    held_out = HeldOutWindows(on, windows, held.labels, np.ones(len(held)), in_genome=False)
    return replace(data, labelled=labelled.take(~is_held), background=background, held_out=held_out)


def _forbidden(data: TrainingData, genomes: list[TrainingGenome], threads: int) -> WindowSet:
    """The windows that must not be fitted on, or at least those of them that would be."""
    if data.held_out is None or not data.held_out.in_genome:
        return WindowSet(data.held_out.windows if data.held_out else NO_WINDOWS)
    letters = [data.labelled.windows, *data.related]
    fitted = np.hstack([*map(pack, letters), *(x.windows for x in data.genome_negatives)])
    return WindowSet(
        np.hstack([x.touching_held_out(fitted, threads) for x in genomes if x.hold_out])
    )


def _without(data: TrainingData, forbidden: WindowSet) -> TrainingData:
    negatives = [x.take(~forbidden.holds(x.windows)) for x in data.genome_negatives]
    related = [x[~forbidden.holds(pack(x))] for x in data.related]
    return replace(
        data,
        labelled=data.labelled.take(~forbidden.holds(pack(data.labelled.windows))),
        genome_negatives=[x for x in negatives if x.size],
        related=[x for x in related if len(x)],
    )


def _label_counts(data: TrainingData) -> tuple[int, int]:
    positives = int(data.labelled.labels.sum())
    return positives, len(data.labelled) - positives + sum(x.size for x in data.genome_negatives)


def _require_enough(
    data: TrainingData, sources: list[Labelled | TrainingGenome], dropped: dict[str, int]
) -> None:
    positives, negatives = _label_counts(data)
    if min(positives, negatives) < MIN_WINDOWS:
        by_file = (Counter(x.dropped) for x in sources if isinstance(x, Labelled))
        dropped = sum(by_file, Counter(dropped))
        problem = (
            f"{positives:,} positive and {negatives:,} negative windows are left to fit on"
            + (f" (dropped: {counted(dropped)})" if dropped else "")
            + f"; training needs {MIN_WINDOWS} of each label, {WINDOW_RULE}"
        )
        raise InputError(", ".join(x.source for x in dict.fromkeys(sources)), problem)
