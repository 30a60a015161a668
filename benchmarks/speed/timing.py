"""Timing whole processes, and printing what was measured."""

import json
import os
import statistics
import subprocess
import sys
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

SIXMASCAN = str(Path(sys.executable).with_name("sixmascan"))

_ENOUGH_SECONDS = 5  # a command is not run again once it has taken so long in all

# A child's peak memory starts from its parent's, so a small process stands in between.
_LAUNCHER = """
import os, sys, time
start = time.perf_counter()
_, status, usage = os.wait4(os.posix_spawnp(sys.argv[1], sys.argv[1:], os.environ), 0)
print(time.perf_counter() - start, usage.ru_maxrss * 1024)
sys.exit(status != 0)
"""


@dataclass(frozen=True)
class Timed:
    seconds: float
    peak_bytes: int
    sites: int = 0  # the number that were scored, for a scan
    printed: str = ""  # by the last run


@dataclass(frozen=True)
class Bench:
    """Each time is the median of up to `repeats` runs. Outputs go to `folder`."""

    folder: Path
    repeats: int
    program: str = SIXMASCAN
    cpu: str = ""  # the path to force, if any

    def process(self, *command: object, output: Path | None = None) -> Timed:
        environment = {**os.environ, "SIXMASCAN_CPU": self.cpu}
        if self.program != SIXMASCAN:
            environment.pop("PYTHONPATH", None)  # or another release would import this one's code
        seconds: list[float] = []
        peak, printed = 0, ""
        while len(seconds) < self.repeats and sum(seconds) < _ENOUGH_SECONDS:
            launcher = [sys.executable, "-S", "-c", _LAUNCHER, *map(str, command)]
            done = subprocess.run(launcher, env=environment, capture_output=True, text=True)
            if done.returncode:
                raise SystemExit(f"{command} failed:\n{done.stderr}")
            printed, _, measured = done.stdout.rstrip().rpartition("\n")
            elapsed, peak_bytes = measured.split()
            seconds.append(float(elapsed))
            peak = max(peak, int(peak_bytes))
            if output:
                output.unlink()
        return Timed(statistics.median(seconds), peak, printed=printed)

    def command(self, *arguments: object, output: Path | None = None) -> Timed:
        return self.process(self.program, *arguments, output=output)

    def python(self, script: str, *arguments: object) -> Timed:
        return self.process(sys.executable, "-c", f"import sys, sixmascan\n{script}", *arguments)

    def scan(self, genome: Path, *options: object, to: str | None = "sites.bed") -> Timed:
        """The rows go to a file of that name, or to the null device."""
        output, summary = self.folder / to if to else None, self.folder / "summary.json"
        outputs = "-o", output or os.devnull, "--summary", summary
        timed = self.command("scan", genome, *options, *outputs, output=output)
        return replace(timed, sites=json.loads(summary.read_text())["scored"])


def print_table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """As Markdown, each row as soon as it has been measured."""
    print(f"\n| {' | '.join(header)} |\n|---|{'--:|' * (len(header) - 1)}")
    for row in rows:
        print(f"| {' | '.join(row)} |", flush=True)
