"""What every model has, however it scores: a cut, and what is known about its scores."""

from dataclasses import dataclass, field
from typing import Any

from sixmascan.errors import UsageError
from sixmascan.model.checks import require
from sixmascan.model.rates import UNKNOWN_YIELD, Background, Expected, HeldOut
from sixmascan.model.sketch import Sketch
from sixmascan.options import option
from sixmascan.terms import SCALE


@dataclass(frozen=True, eq=False, kw_only=True)
class Model:
    """A `Stack` or a `Cascade`. Each part checks itself when it is made."""

    background: Background | None = None
    cut: int = SCALE // 2  # the default cut, in millionths
    held_out: HeldOut | None = None
    training_sites: Sketch | None = None
    # For people, not for the engine: recipe, species, data, credit, library versions, accuracy.
    about: dict[str, Any] = field(default_factory=dict)
    name: str = "unsaved"  # the bundled name, or the name of the file it came from

    def __post_init__(self) -> None:
        require(isinstance(self.background, Background | None), "the background is not one")
        require(isinstance(self.cut, int) and 0 <= self.cut <= SCALE + 1, "the cut is no score")
        require(isinstance(self.held_out, HeldOut | None), "the held-out scores are damaged")
        require(isinstance(self.training_sites, Sketch | None), "the training sites are damaged")
        require(isinstance(self.about, dict), "the description is not a JSON object")

    @property
    def ranks(self) -> bool:
        """Whether a higher score means that the model is surer."""
        return True

    @property
    def highest_score(self) -> int:
        """No window scores more than this, in millionths."""
        return SCALE

    @property
    def organisms(self) -> str | None:
        """What the model is for, in words that can follow "for", if its maker said so."""
        species = self.about.get("species")
        return "".join(filter(str.isprintable, species)) if isinstance(species, str) else None

    @property
    def fpr_background(self) -> Background | None:
        """The background, if a false-positive rate makes sense for this model."""
        return self.background if self.ranks else None

    def cut_at_fpr(self, fpr: float) -> int:
        """The lowest printed score, in millionths, that at most this share of adenines reach."""
        background = self.fpr_background
        if background is None:
            reason = "it has no background" if self.ranks else "its scores do not rank sites"
            raise UsageError(
                f"model {self.name} takes no {option('fpr')}, because {reason}; "
                f"use {option('min_score')}, or a model such as plant"
            )
        if fpr < background.finest_rate:
            raise UsageError(
                f"{option('fpr')} {fpr:g} is finer than the {background.size:,} background "
                f"adenines of model {self.name} can show; give {background.finest_rate:.2g} or "
                f"more, or ask for the best sites with {option('top')}"
            )
        return background.cut(fpr)

    def expected(self, cut: int) -> Expected:
        """What to expect of the calls at a cut, given in millionths."""
        return self.held_out.expected(cut) if self.held_out else UNKNOWN_YIELD
