"""A scan's summary as JSON, which under the right name is also MultiQC's custom content."""

import json
import os
from typing import Any

from sixmascan.results import Summary
from sixmascan.terms import SCORE_MEANING, StrPath

MULTIQC_ENDING = "_mqc.json"

_WHOLE = "{:,.0f}"
_HEADERS = {
    "model": {"title": "Model"},
    "cut": {"title": "Cut", "description": "The lowest score that is a call", "format": "{:.6f}"},
    "sequences": {"title": "Sequences", "format": _WHOLE},
    "bases": {"title": "Bases", "format": _WHOLE},
    "scored": {"title": "Scored", "description": "Adenines scored", "format": _WHOLE},
    "skipped": {
        "title": "Skipped",
        "description": "Adenines too near a sequence's end or an unknown base",
        "format": _WHOLE,
    },
    "calls": {"title": "Calls", "description": "Adenines that reach the cut", "format": _WHOLE},
    "percent_called": {
        "title": "Called",
        "description": "Calls per 100 scored adenines. It does not measure methylation",
        "format": "{:.3f}",
        "suffix": "%",
    },
    "percent_recall": {
        "title": "Expected recall",
        "description": "The share of held-out measured sites that this cut calls",
        "format": "{:.1f}",
        "suffix": "%",
    },
    "percent_precision": {
        "title": "Expected precision",
        "description": "The share of held-out calls at this cut that were measured sites",
        "format": "{:.1f}",
        "suffix": "%",
    },
    "measured_on": {
        "title": "Measured on",
        "description": "Where the expected figures come from. They may not hold elsewhere",
    },
}


def summary_json(summary: Summary, path: StrPath) -> str:
    """SAMPLE_mqc.json also gets the keys of a MultiQC table, with one row named SAMPLE."""
    content, name = summary.as_json(), os.path.basename(path)
    if name.endswith(MULTIQC_ENDING):
        content |= _multiqc_table(summary, name.removesuffix(MULTIQC_ENDING) or "sixmascan")
    return json.dumps(content, indent=2) + "\n"


def _multiqc_table(summary: Summary, sample: str) -> dict[str, Any]:
    from html import escape

    values = summary.as_json() | {"skipped": summary.adenines - summary.scored}
    # MultiQC puts names into its page as HTML.
    sample, values["model"] = escape(sample, quote=False), escape(summary.model, quote=False)
    if summary.scored:
        values["percent_called"] = 100 * summary.calls / summary.scored
    for figure in ("recall", "precision"):
        if summary.expected[figure] is not None:
            values[f"percent_{figure}"] = 100 * summary.expected[figure]
    if summary.expected["measured_on"] is not None:
        values["measured_on"] = escape(summary.expected["measured_on"], quote=False)
    shown = [key for key in _HEADERS if key in values]
    return {
        "id": "sixmascan",
        "section_name": "sixmascan",
        "description": f"Predicted DNA 6mA sites. {SCORE_MEANING}",
        "plot_type": "table",
        "pconfig": {"id": "sixmascan_table", "title": "sixmascan", "no_violin": True},
        # No colour scale: it would suggest that more calls are better, or worse.
        "headers": {key: {**_HEADERS[key], "scale": False} for key in shown},
        "data": {sample: {key: values[key] for key in shown}},
    }
