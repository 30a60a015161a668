"""Asking for a scan's kernels early, so that a second CPU compiles them during the imports.

Importing numpy takes as long as compiling, so nothing that this module imports may import it.
"""

from __future__ import annotations

from contextlib import AbstractContextManager
from typing import TYPE_CHECKING

from sixmascan.engine.curves import add_output, sigmoid
from sixmascan.engine.rows import answer_bases
from sixmascan.engine.sites_kernel import find_sites
from sixmascan.engine.steps import MARGIN, drop_below, run_stages
from sixmascan.formats.columns import FORMATS
from sixmascan.formats.fasta_kernel import parse_text
from sixmascan.formats.rows_kernel import write_rows
from sixmascan.jit.compiler import compiled, compiling_aside

if TYPE_CHECKING:
    from sixmascan.model.stack import Model


def before_numpy(format_: str) -> AbstractContextManager[None]:
    """Start on the kernels that do not depend on the model."""
    compiled(parse_text)
    compiled(find_sites)
    compiled(run_stages)
    compiled(write_rows, FORMATS[format_].columns)
    # Making a step asks for its kernel, which is the same whatever the step's numbers.
    answer_bases()
    add_output(sigmoid, MARGIN, 0.0, 0.0, MARGIN)
    drop_below(MARGIN, 0.0)
    return compiling_aside()


def with_model(model: Model) -> None:
    """Go on to its smallest fold model's kernel, which as a rule serves the others too."""
    from sixmascan.engine.scorer import add_fold, cost

    folds = (fold for learner in model.learners for fold in learner.folds)
    add_fold(model, min(folds, key=cost), 0.0, MARGIN)
