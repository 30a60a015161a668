"""The programs that .ci/wrappers installs, and what these tests share."""

import os
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
GENOME = ROOT / "test-data/genome.fa"
GENOME_GZ = ROOT / "test-data/genome.fa.gz"
REGIONS = ROOT / "test-data/regions.bed"
GENES = ROOT / "test-data/genes.gff3"

CACHE = Path(os.environ["SIXMASCAN_CI_CACHE"])
PRODUCT = Path(os.environ["SIXMASCAN_CI_SCRATCH"]) / "product"

# A shell that read this as code would change it or fail on it.
AWKWARD = 'Bob\'s "best" $HOME $(echo x) `echo y` ü'


def run(*command, check=True, **options):
    """Run a program; its output is text, with the errors mixed in."""
    result = subprocess.run(
        [str(word) for word in command],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        timeout=1200,
        **options,
    )
    assert not (check and result.returncode), result.stdout[-8000:]
    return result


def sixmascan(*arguments):
    """What the bare command writes to standard output: the oracle for every wrapper."""
    return subprocess.check_output([PRODUCT / "bin/sixmascan", *map(str, arguments)])


VERSION = sixmascan("--version").decode().split()[1]
