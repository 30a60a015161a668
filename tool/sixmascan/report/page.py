"""Filling a page's template. Every value is escaped, so users' text stays text."""

import os
from numbers import Integral

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from sixmascan import __version__
from sixmascan.options import option
from sixmascan.shares import rough_percent
from sixmascan.terms import FLANK, SCORE_MEANING, WIDTH


def render(template: str, **values: object) -> str:
    environment = Environment(
        loader=FileSystemLoader(os.path.join(os.path.dirname(__file__), "templates")),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters.update(number=_number, counted=_counted, percent=_percent)
    environment.filters.update(share=rough_percent, ratio=_ratio)
    environment.globals.update(version=__version__, meaning=SCORE_MEANING, FLANK=FLANK, WIDTH=WIDTH)
    environment.globals.update(option=option)
    page = environment.get_template(template).render(values)
    # A name may hold bytes that are not UTF-8.
    return page.encode(errors="surrogateescape").decode(errors="replace")


def _number(value: float) -> str:
    if isinstance(value, Integral):
        return f"{value:,}"
    return f"{value:.2g}" if 0 < abs(value) < 0.001 else f"{value:.4f}"


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def _percent(part: float, whole: float = 1) -> str:
    if not whole:
        return "NA"
    return f"{float(f'{100 * part / whole:.3g}'):.10f}".rstrip("0").rstrip(".") + "%"


def _ratio(above: float, below: float = 1) -> str:
    return f"{above / below:,.2f}" if below else "NA"
