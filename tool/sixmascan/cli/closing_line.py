"""The line that ends a scan: what was found, and how far to trust it."""

from sixmascan.formats.readers.mistaken_windows import are_windows, use_classify
from sixmascan.results import Summary
from sixmascan.scanning.run import Scan
from sixmascan.shares import rough_percent


def closing_line(scan: Scan) -> str:
    summary, organisms = scan.summary, scan.model.organisms
    sentences = [_counts(summary)]
    if organisms:
        sentences.append(f"The model is for {organisms}")
    if summary.expected["recall"] is not None:
        sentences.append(_expected(summary))
    if are_windows(scan.sequences.lengths):
        sentences.append(f"The sequences seem to be windows; {use_classify()}")
    return "sixmascan: " + ". ".join(sentences) + ("." if len(sentences) > 1 else "")


def _counts(summary: Summary) -> str:
    notes = {
        "sequences too short": summary.short_sequences,
        "regions clipped": summary.clipped_regions,
        "regions missing": summary.missing_regions,
    }
    top = "" if summary.top is None else f"top {summary.top:,}, "
    return (
        f"{summary.scored:,} sites scored, {summary.adenines - summary.scored:,} skipped, "
        f"{summary.calls:,} called (model {summary.model}, {top}score >= {summary.cut:.6f})"
        + "".join(f"; {note}: {count:,}" for note, count in notes.items() if count)
    )


def _expected(summary: Summary) -> str:
    expected = summary.expected
    words = (
        f"In held-out data from {expected['measured_on']}, this cut finds "
        f"{rough_percent(expected['recall'])} of measured sites"
    )
    if expected["precision"] is not None:
        words += f", and {rough_percent(expected['precision'])} of its calls were measured sites"
    return words
