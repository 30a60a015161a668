"""Running real Nextflow, offline, from the jars that .ci/wrappers installs."""

import csv
import os
import shlex

from installed import CACHE, PRODUCT, ROOT, run

PIPELINE = ROOT / "nextflow"
OPENED = ("java.io", "java.lang", "java.net", "java.nio", "java.util", "sun.nio.ch", "sun.nio.fs")
JAVA = (
    *("java", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Dfile.encoding=UTF-8"),
    *(f"--add-opens=java.base/{package}=ALL-UNNAMED" for package in OPENED),
)
# The defaults of Nextflow 26.04, which are settings in the newest release that we can install.
SETTINGS = {
    "oldest": {},
    "newest": {"NXF_SYNTAX_PARSER": "v2", "NXF_DISABLE_PARAMS_TYPE_DETECTION": "true"},
}


def nextflow(folder, *arguments, release="newest", programs=PRODUCT / "bin", check=True):
    """Run Nextflow in `folder`, with MultiQC and the folder `programs` on the PATH."""
    environment = {
        **os.environ,
        **SETTINGS[release],
        "PATH": f"{programs}:{CACHE}/multiqc/bin:{os.environ['PATH']}",
        "LC_ALL": "C.UTF-8",
        "NXF_ANSI_LOG": "false",
        "NXF_HOME": str(folder / "home"),
        "NXF_OFFLINE": "true",
        # Nextflow's launcher script records the command line here.
        "NXF_CLI": shlex.join(map(str, ["nextflow", *arguments])),
    }
    launcher = ("-cp", CACHE / f"nextflow-{release}/*", "nextflow.cli.Launcher")
    return run(*JAVA, *launcher, *arguments, cwd=folder, env=environment, check=check)


def write_sheet(path, rows):
    """A sample sheet as a spreadsheet saves it: a BOM, CRLF, capitals and doubled quotes."""
    header = ("Sample", "Genome", "Regions", "Annotation", "Model")
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file).writerows([header, *rows, [""] * 5])
    return path
