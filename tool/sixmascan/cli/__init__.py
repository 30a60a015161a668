"""Scan a genome for DNA N6-methyladenine (6mA)."""

import argparse
import gc
import os
import signal
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import NoReturn

from sixmascan import __version__
from sixmascan.cli.arguments import Parser, spelling_of
from sixmascan.cli.progress import showing_progress
from sixmascan.errors import SixmascanError, UsageError
from sixmascan.formats.writers.output import Outputs
from sixmascan.options import spelled

# Each is a module here: its docstring is the help, then EXAMPLES, add_arguments and main.
COMMANDS = ("scan", "train", "evaluate", "models")


def build_parser(commands: Sequence[str] = COMMANDS) -> argparse.ArgumentParser:
    parser = Parser(prog="sixmascan", description=__doc__)
    parser.add_argument("--version", action="version", version=f"sixmascan {__version__}")
    subparsers = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name in commands:
        module = import_module(f"{__name__}.{name}")
        description = module.__doc__ or ""
        subparser = subparsers.add_parser(
            name,
            help=description.partition("\n")[0],
            description=description,
            epilog=module.EXAMPLES,
            formatter_class=argparse.RawDescriptionHelpFormatter,
        )
        module.add_arguments(subparser)
        subparser.set_defaults(main=module.main, parser=subparser)
    return parser


def main(argv: Sequence[str]) -> int:
    """Run one command and return its exit status."""
    chosen = [name for name in argv[:1] if name in COMMANDS]
    args = build_parser(chosen or COMMANDS).parse_args(argv)
    try:
        with spelled(spelling_of(args.parser)), showing_progress():
            args.main(args)
        if sys.stdout:
            sys.stdout.flush()
    except BrokenPipeError:
        return 128 + signal.SIGPIPE
    except (SixmascanError, OSError) as error:
        print("sixmascan: error:", *str(error).splitlines(), file=sys.stderr)
        return 2 if isinstance(error, UsageError) else 1
    return 0


def run() -> NoReturn:
    """The `sixmascan` program: `main`, with the settings that belong to a whole process."""
    # With standard error closed, `print` would put messages among the rows.
    sys.stderr = sys.stderr or open(os.devnull, "w")  # noqa: SIM115
    # Importing numpy would otherwise start a thread for each CPU of the host.
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(number) is not signal.SIG_IGN:
            signal.signal(number, _stop)
    # Searching for cycles among the objects that imports create takes a tenth of a short scan.
    gc.set_threshold(100_000)
    # Every output is closed or flushed by then, and taking Python apart would add a few percent.
    os._exit(main(sys.argv[1:]))


def _stop(number: int, _frame: object) -> NoReturn:
    """Not by an exception, which a finaliser would swallow and an import may turn into another."""
    try:
        Outputs.discard_all()
        if os.isatty(2):
            os.write(2, b"\r\x1b[K")  # erases a progress bar
    finally:
        os._exit(128 + number)
