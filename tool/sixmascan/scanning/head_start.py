"""With a second thread, LLVM compiles a scan's kernels while Python imports numpy.

So nothing that this module imports may import numpy.
"""

from sixmascan.engine.curves import add_output, sigmoid
from sixmascan.engine.rows import answer_bases
from sixmascan.engine.sites_kernel import find_sites
from sixmascan.engine.steps import MARGIN, drop_below, run_stages
from sixmascan.formats.columns import FORMATS
from sixmascan.formats.fasta_kernel import parse_text
from sixmascan.formats.rows_kernel import write_rows
from sixmascan.jit.compiler import compile_aside, compiled


def start_compiling(format_: str) -> None:
    """Begin with the kernels that do not depend on the model."""
    compiled(parse_text)
    compiled(find_sites)
    compiled(run_stages)
    compiled(write_rows, FORMATS[format_].columns)
    # Making a step asks for its kernel, which is the same whatever the step's numbers.
    answer_bases()
    add_output(sigmoid, MARGIN, 0.0, 0.0, MARGIN)
    drop_below(MARGIN, 0.0)
    compile_aside()
