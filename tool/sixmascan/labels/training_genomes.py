"""Opening the genomes that training is given. Each counts once, however often it is named."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import cache
from os import fspath
from os.path import basename, isfile
from typing import NamedTuple

from sixmascan.formats.readers.rereadable import rereadable
from sixmascan.labels.measured import open_measured
from sixmascan.labels.sampling import Survey, TrainingGenome, survey
from sixmascan.labels.sets import SiteFile, file_identity
from sixmascan.options import option
from sixmascan.progress import tell
from sixmascan.terms import StrPath


class TrainingGenomes(NamedTuple):
    of_sets: dict[SiteFile, TrainingGenome]  # replicates share one
    distinct: list[TrainingGenome]  # the first gives the rates for a false-positive rate


@contextmanager
def open_genomes(
    sets: Sequence[SiteFile], backgrounds: Sequence[StrPath], hold_out: bool, seed: int
) -> Iterator[TrainingGenomes]:
    survey_once = cache(survey)

    def surveyed(path: StrPath) -> Survey:
        return survey_once(fspath(path))

    several = len({file_identity(x.genome) for x in sets}) > 1
    replicates: dict[object, list[SiteFile]] = {}
    for files in sets:
        by_content = several and isfile(files.genome)
        key = surveyed(files.genome) if by_content else file_identity(files.genome)
        replicates.setdefault(key, []).append(files)

    with ExitStack() as stack:
        of_sets: dict[SiteFile, TrainingGenome] = {}
        for group in replicates.values():
            first, beds = group[0], [x.bed for x in group if x.bed is not None]
            labels = open_measured(
                first.genome,
                _each_once([x.sites for x in group]),
                _each_once(beds) if len(beds) == len(group) else None,
                first.min_coverage,
                first.min_fraction,
            )
            genome = TrainingGenome.measured(stack.enter_context(labels), hold_out, seed)
            of_sets |= dict.fromkeys(group, genome)

        named_as_background: list[TrainingGenome] = []
        for name in _each_once(backgrounds):
            path = stack.enter_context(rereadable(name))
            known = [*of_sets.values(), *named_as_background]
            same = [x for x in known if surveyed(x.path).same_bases(surveyed(path))]
            if same and same[0].labels:
                tell(f"{basename(name)} keeps the labels that {option('sites')} gives it")
            named_as_background += same[:1] or [
                TrainingGenome.as_background(path, name, surveyed(path))
            ]
        distinct = dict.fromkeys([*named_as_background, *of_sets.values()])
        yield TrainingGenomes(of_sets, list(distinct))


def _each_once(paths: Sequence[StrPath]) -> list[StrPath]:
    return list({file_identity(path): path for path in paths}.values())
