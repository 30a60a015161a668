"""What a user chooses for training. Importing this loads no learner."""

import math
from dataclasses import dataclass

from sixmascan.errors import UsageError
from sixmascan.options import option

RECIPES = ("ranked", "stackingcv", "i6ma-vote")
PAPER_ENCODINGS = ("onehot", "eiip", "ncp", "enac")
SECOND_LAYER_NAMES = ("svm", "lightgbm", "logistic")
DEFAULT_ENCODINGS = "onehot+eiip"
DEFAULT_FPR = 0.001
MAX_TREES = 5000
MAX_SEED = 2**31 - 1000
MAX_SPECIES_LENGTH = 200


@dataclass(frozen=True)
class Settings:
    """None is the recipe's own choice."""

    recipe: str = "ranked"
    seed: int = 0
    encodings: str | None = None
    second_layer: str | None = None
    trees: int | None = None
    weights: tuple[float, ...] | None = None  # for each set of labels, its share of the whole
    distil: bool = False
    hold_out: bool = True
    random_negatives: bool = False
    fpr: float | None = None
    species: str | None = None

    def __post_init__(self) -> None:
        _one_of("recipe", self.recipe, RECIPES)
        self._only_for("stackingcv", "encodings", self.encodings is not None)
        self._only_for("stackingcv", "second_layer", self.second_layer is not None)
        self._only_for("ranked", "trees", self.trees is not None)
        self._only_for("ranked", "weights", self.weights is not None)
        self._only_for("ranked", "distil", self.distil)
        self._only_for("ranked", "random_negatives", self.random_negatives)
        if self.encodings is not None:
            names = self.encodings.split("+")
            if len(set(names) & set(PAPER_ENCODINGS)) != len(names):
                raise UsageError(
                    f"{option('encodings')} takes {', '.join(PAPER_ENCODINGS)}, each once and "
                    f"joined by +, not {self.encodings!r}"
                )
        if self.second_layer is not None:
            _one_of("second_layer", self.second_layer, SECOND_LAYER_NAMES)
        _between("seed", self.seed, 0, MAX_SEED)
        if self.trees is not None:
            _between("trees", self.trees, 1, MAX_TREES)
        if not all(0 < weight < math.inf for weight in self.weights or ()):
            raise UsageError(f"each of {option('weights')} must be a number above 0")
        if self.fpr is not None and not 0 < self.fpr <= 1:
            raise UsageError(f"{option('fpr')} must be above 0 and at most 1, not {self.fpr:g}")
        if self.species is not None and not (
            self.species.isprintable() and 0 < len(self.species.strip()) <= MAX_SPECIES_LENGTH
        ):
            raise UsageError(
                f"{option('species')} must be one line of 1 to {MAX_SPECIES_LENGTH} characters"
            )

    def check_data(self, sets: int, genomes: int, related: int) -> None:
        """Refuse numbers of inputs that do not go with the settings."""
        self._only_for("ranked", "related", related > 0)
        if self.weights is not None and len(self.weights) != sets:
            raise UsageError(
                f"{option('weights')} needs one number for each set of labels: {sets} here"
            )
        if self.random_negatives and (genomes or not self.hold_out):
            raise UsageError(
                f"{option('random_negatives')} takes its background from held-out windows, so it "
                f"goes with none of {option('genome')}, {option('background')} and "
                f"{option('hold_out')}"
            )
        if self.fpr is not None and not (self.ranks and (genomes or self.random_negatives)):
            raise UsageError(
                f"{option('fpr')} needs a recipe whose scores rank sites, such as ranked, and "
                f"{option('genome')} or {option('background')}"
            )

    @property
    def ranks(self) -> bool:
        """Whether the model will, as `Model.ranks` says."""
        return self.recipe == "ranked" or self.second_layer in ("lightgbm", "logistic")

    def _only_for(self, recipe: str, keyword: str, given: bool) -> None:
        if given and self.recipe != recipe:
            raise UsageError(
                f"{option(keyword)} belongs to {option('recipe')} {recipe}, not to {self.recipe}"
            )


def _one_of(keyword: str, value: str, choices: tuple[str, ...]) -> None:
    if value not in choices:
        raise UsageError(f"{option(keyword)} must be one of {', '.join(choices)}, not {value!r}")


def _between(keyword: str, value: int, low: int, high: int) -> None:
    if not low <= value <= high:
        raise UsageError(f"{option(keyword)} must be between {low} and {high}, not {value}")
