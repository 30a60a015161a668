"""One model's figures on one set of labels, in the form that JSON and model files hold."""

from dataclasses import dataclass
from enum import Enum
from typing import Any

from sixmascan.evaluation.intervals import auc_interval, mcc_interval, wilson
from sixmascan.evaluation.metrics import BALANCED_CUT, TOP_SHARES, Ranking, paper_metrics
from sixmascan.terms import SCALE

Figures = dict[str, Any]


class Negatives(Enum):
    """Where the negatives came from, which decides the figures that mean something."""

    WINDOWS = "windows"  # chosen by someone, so they do not say how rare sites are
    GENOME = "genome"  # the other adenines of the sequence that the sites lie in
    BACKGROUND = "background"  # a genome's adenines, among which the true sites are unknown


@dataclass(frozen=True, eq=False)
class Evaluation:
    on: str  # the labels, in words
    ranking: Ranking
    cut: int = BALANCED_CUT  # the model's default cut, in millionths
    negatives: Negatives = Negatives.WINDOWS
    estimated: bool = False  # the counts were scaled up from a sample, so they give no intervals
    seen: float | None = None  # the share of the positives that the model was trained on
    unseen: Figures | None = None  # from `unseen_figures`, if some were seen and some were not

    def as_json(self) -> Figures:
        """A figure that these labels cannot give is None."""
        ranking = self.ranking
        figures: Figures = {
            "on": self.on,
            "negatives_from": self.negatives.value,
            "positives": ranking.positives,
            "negatives": ranking.negatives,
            "seen_in_training": self.seen,
            "cut": BALANCED_CUT / SCALE,
            **paper_metrics(ranking),
        }
        called = ranking.at_cut(self.cut)
        figures["default_cut"] = {
            "cut": self.cut / SCALE,
            "calls": called["calls"],
            "recall": called["sn"],
            "precision": called["precision"],
        }
        if self.negatives is Negatives.GENOME:
            figures["prevalence"] = ranking.positives / (ranking.positives + ranking.negatives)
            figures["average_precision"] = ranking.average_precision()
            figures["top"] = [ranking.at_top(share) for share in TOP_SHARES]
        else:
            figures["default_cut"]["sp"] = called["sp"]
        if self.negatives is Negatives.BACKGROUND:
            figures |= dict.fromkeys(["acc", "mcc", "prevalence", "average_precision"])
            figures["default_cut"] |= dict.fromkeys(["calls", "precision"])
            figures["top"] = [
                {"share": share, "recall": ranking.recall_at_fpr(share), "precision": None}
                for share in TOP_SHARES
            ]
        if not self.estimated:
            figures["intervals"] = _intervals(figures, ranking)
        if self.unseen:
            figures["unseen"] = self.unseen
        return figures


def unseen_figures(ranking: Ranking, cut: int) -> Figures:
    """Of a ranking without the sites that were trained on. They hold at any prevalence."""
    shares = {"sn": ranking.at_cut(BALANCED_CUT)["sn"], "recall": ranking.at_cut(cut)["sn"]}
    intervals = {key: wilson(share, ranking.positives) for key, share in shares.items()}
    return {
        "positives": ranking.positives,
        **shares,
        "auc": ranking.auc(),
        "intervals": {**intervals, "auc": auc_interval(ranking)},
    }


def _intervals(figures: Figures, ranking: Ranking) -> Figures:
    """The interval of each figure, under the keys that lead to that figure."""
    positives, negatives = ranking.positives, ranking.negatives
    everything = positives + negatives
    trials = {
        **dict.fromkeys(["sn", "recall"], positives),
        "sp": negatives,
        **dict.fromkeys(["acc", "prevalence"], everything),
        "average_precision": positives,  # a mean over the sites (Boyd, Eng and Page 2013)
    }

    def of_shares(shares: Figures, calls: float = 0) -> Figures:
        return {
            key: wilson(shares[key], count)
            for key, count in {**trials, "precision": calls}.items()
            if shares.get(key) is not None
        }

    intervals = {**of_shares(figures), "auc": auc_interval(ranking)}
    if figures["mcc"] is not None:
        intervals["mcc"] = mcc_interval(ranking, BALANCED_CUT)
    intervals["default_cut"] = of_shares(figures["default_cut"], figures["default_cut"]["calls"])
    if "top" in figures:
        intervals["top"] = [of_shares(x, max(x["share"] * everything, 1)) for x in figures["top"]]
    return intervals
