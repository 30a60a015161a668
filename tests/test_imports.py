"""Imports point one way, and a plain scan loads nothing that it does not use."""

import ast
import subprocess
import sys
from pathlib import Path

import pytest

import sixmascan
from helpers import TEST_DATA

PACKAGE = Path(sixmascan.__file__).parent
LEAVES = {
    "arrays",
    "errors",
    "terms",
    "results",
    "counting",
    "shares",
    "options",
    "progress",
    "packed",
    "jit",
    "__version__",
}
MAY_IMPORT = {
    "training": {
        "genes",
        "evaluation",
        "labels",
        "scanning",
        "report",
        "formats",
        "engine",
        "model",
    },
    "evaluation": {"genes", "labels", "scanning", "report", "formats", "engine", "model"},
    "labels": {"scanning", "formats", "engine", "model"},
    "genes": {"formats"},
    "scanning": {"genes", "report", "formats", "engine", "model"},
    "report": {"genes", "model"},
    "engine": {"model"},
    "model": set(),
    "formats": set(),
    **{leaf: set() for leaf in LEAVES - {"__version__"}},
}
LEARNERS = {"sklearn", "xgboost", "lightgbm", "scipy"}


def imports(part):
    files = [*(PACKAGE / part).rglob("*.py"), *PACKAGE.glob(f"{part}.py")]
    assert files
    for node in (node for file in files for node in ast.walk(ast.parse(file.read_bytes()))):
        if isinstance(node, ast.Import):
            yield from (alias.name.split(".") for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from ([*node.module.split("."), alias.name] for alias in node.names)


@pytest.mark.parametrize("part", sorted(MAY_IMPORT))
def test_a_package_imports_only_those_below_it(part):
    names = list(imports(part))
    ours = {name[1] for name in names if name[0] == "sixmascan"}
    assert ours <= MAY_IMPORT[part] | LEAVES | {part}
    assert part == "training" or not LEARNERS & {name[0] for name in names}


def test_a_plain_scan_imports_only_numpy_and_llvmlite(tmp_path):
    program = """if True:
        import sys
        before = set(sys.modules)
        from sixmascan.cli import main
        assert main(sys.argv[1:]) == 0
        loaded = [x for x in set(sys.modules) - before if hasattr(sys.modules[x], "__file__")]
        print(*sorted({name.partition(".")[0] for name in loaded} - sys.stdlib_module_names))
    """
    arguments = "scan", TEST_DATA / "genome.fa", "-o", tmp_path / "sites.bed"
    printed = subprocess.check_output([sys.executable, "-c", program, *arguments], text=True)
    assert [x for x in printed.split() if x[0] != "_"] == ["llvmlite", "numpy", "sixmascan"]
