"""From a cascade's margins to scores that can be read."""

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit

from sixmascan.model.cascade import ScoreScale

RAREST_SCORE = 0.99  # of the background's best adenine; what is left keeps the order above that
_LOWEST, _HIGHEST, _STEP = -16.0, 24.0, 2.0**-7
_MARGINS = np.arange(_LOWEST, _HIGHEST + _STEP, _STEP)
_FEWEST_ABOVE_ZERO = 10  # fewer adenines cannot show one tenfold step
_RANK_STEP = 1.25

SIGMOID = ScoreScale(_LOWEST, _STEP, expit(_MARGINS).astype(np.float32))


def rarity_scale(background: NDArray[np.float32]) -> ScoreScale:
    """The sigmoid up to 0.5. Above it, each tenfold step in rarity adds the same amount.

    `background` holds the margins of ordinary adenines.
    """
    ascending = np.sort(background[background > 0])
    if len(ascending) < _FEWEST_ABOVE_ZERO:
        return SIGMOID
    steps = int(np.log(len(ascending)) / np.log(_RANK_STEP))
    ranks = np.geomspace(1, len(ascending), steps, endpoint=False).astype(int)
    knots = np.unique(ascending[-ranks]).astype(np.float64)
    # Adenines that tie share the middle one of their ranks.
    below, not_above = (np.searchsorted(ascending, knots, side) for side in ("left", "right"))
    rank = len(ascending) - (below + not_above - 1) / 2
    # One more is counted at 0, so that even the commonest knot lies above 0.5.
    rarity = 1 - np.log(rank) / np.log(len(ascending) + 1)
    knot_scores = 0.5 + (RAREST_SCORE - 0.5) * rarity

    scores = np.interp(_MARGINS, np.append(0, knots), np.append(0.5, knot_scores))
    beyond = (_MARGINS - knots[-1]).clip(min=0)
    scores += (1 - RAREST_SCORE) * beyond / (beyond + 2)
    scores = np.where(_MARGINS < 0, expit(_MARGINS), scores)
    return ScoreScale(_LOWEST, _STEP, scores.astype(np.float32))
