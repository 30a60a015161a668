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
from sixmascan.cli.endings import OUT_OF_MEMORY, end_cleanly_on_signals, is_out_of_memory
from sixmascan.cli.progress import showing_progress
from sixmascan.errors import SixmascanError, UsageError
from sixmascan.options import spelled

# Each is a module here: its docstring is the help, then EXAMPLES, add_arguments and main.
COMMANDS = ("scan", "classify", "train", "evaluate", "models")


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
    try:
        chosen = [name for name in argv[:1] if name in COMMANDS]
        args = build_parser(chosen or COMMANDS).parse_args(argv)
        with spelled(spelling_of(args.parser)), showing_progress():
            args.main(args)
        if sys.stdout:
            sys.stdout.flush()
    except BrokenPipeError:
        return 128 + signal.SIGPIPE
    except Exception as error:
        if is_out_of_memory(error):
            return _fail(OUT_OF_MEMORY, 1)
        if isinstance(error, SixmascanError | OSError):
            return _fail(str(error), 2 if isinstance(error, UsageError) else 1)
        raise
    return 0


def _fail(message: str, status: int) -> int:
    print("sixmascan: error:", *message.splitlines(), file=sys.stderr)
    return status


def run() -> NoReturn:
    """The `sixmascan` program: `main`, with the settings that belong to a whole process."""
    # With standard error closed, `print` would put messages among the rows.
    sys.stderr = sys.stderr or open(os.devnull, "w")  # noqa: SIM115
    # Importing numpy would otherwise start a thread for each CPU of the host, and pyarrow one more.
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    os.environ["JE_ARROW_MALLOC_CONF"] = "background_thread:false"
    # Most objects come from imports and last to the end. Searching them for cycles, now and again
    # at exit, would take a sixth of a short scan.
    gc.set_threshold(100_000)
    end_cleanly_on_signals()
    status = main(sys.argv[1:])
    if status:
        # Text that standard output refused is still in its buffer, and Python would try it again.
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    gc.freeze()
    sys.exit(status)
