"""Choosing the lowest score that is a call."""

from sixmascan.errors import UsageError
from sixmascan.model.base import Model
from sixmascan.options import option
from sixmascan.terms import SCALE


def choose_cut(
    model: Model, fpr: float | None, min_score: float | None, default: int | None = None
) -> int:
    """In millionths. With neither option it is `default`, or else the model's own cut."""
    if fpr is not None and min_score is not None:
        raise UsageError(
            f"{option('fpr')} and {option('min_score')} both set the cut; give one of them"
        )
    if fpr is not None:
        if not 0 < fpr <= 1:
            raise UsageError(
                f"{option('fpr')} must be above 0 and at most 1, such as 0.001, not {fpr:g}"
            )
        return _reachable(model, model.cut_at_fpr(fpr), f"{option('fpr')} {fpr:g}")
    if min_score is not None:
        if not 0 <= min_score <= 1:
            raise UsageError(f"{option('min_score')} must be between 0 and 1, not {min_score:g}")
        nearest = round(min_score * SCALE)
        cut = nearest + int(nearest / SCALE < min_score)
        return _reachable(model, cut, f"{option('min_score')} {min_score}")
    return model.cut if default is None else default


def _reachable(model: Model, cut: int, asked: str) -> int:
    if cut > model.highest_score:
        raise UsageError(
            f"{asked} would call nothing, since model {model.name} gives no score above "
            f"{model.highest_score / SCALE:.6f}; choose a lower cut"
        )
    return cut
