"""What every experiment is given: the data, the sample sizes and the work folder."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from benchmarks.papers.fits import kept
from sixmascan.labels.sets import WindowFile, WindowPair
from sixmascan.labels.windows import Labelled, read_labelled

ROSACEAE = "rosaceae.train"


@cache
def _read(folder: Path, name: str) -> Labelled:
    table = folder / f"{name}.tsv.gz"
    if table.exists():
        return read_labelled(WindowFile(table))
    return read_labelled(WindowPair(folder / f"{name}.pos.fa.gz", folder / f"{name}.neg.fa.gz"))


@dataclass(frozen=True)
class Study:
    data: Path
    work: Path
    seed: int = 0
    # The most windows that each slow step fits on; 0 is all of them.
    svm_windows: int = 10_000
    species_windows: int = 20_000
    vote_windows: int = 10_000
    tsne_windows: int = 1_500

    def read(self, name: str) -> Labelled:
        """One of the published sets, cleaned."""
        return _read(self.data / "published", name)

    def sample(self, count: int, most: int) -> NDArray[np.intp]:
        """At most `most` of `count` rows, in their order."""
        return np.sort(np.random.default_rng(self.seed).permutation(count)[: most or count])

    def read_sample(self, name: str, most: int) -> Labelled:
        whole = self.read(name)
        return whole.take(self.sample(len(whole), most))

    def run(self, fit: Callable[..., NDArray[Any]], *arguments: Any) -> NDArray[Any]:
        return kept(self.work, fit, *arguments)
