"""The errors that users can cause. Each message is one line: where, the cause and the remedy."""

_SHOWN = 40
_NAMES_SHOWN = 3


def shown(text: str) -> str:
    """A user's text, fit for a one-line message."""
    return repr(text if len(text) <= _SHOWN else text[:_SHOWN] + "...")


def some_names(names: list[str]) -> str:
    """The first few, and how many more there are."""
    more = f" and {len(names) - _NAMES_SHOWN:,} more" if len(names) > _NAMES_SHOWN else ""
    return ", ".join(map(shown, names[:_NAMES_SHOWN])) + more


class SixmascanError(Exception):
    """Base of every error that sixmascan raises on purpose."""


class InputError(SixmascanError):
    """An input that cannot be read as what it was given for."""

    def __init__(self, source: object, problem: str, line: int | None = None) -> None:
        super().__init__(source, problem, line)

    def __str__(self) -> str:
        source, problem, line = self.args
        name = "standard input" if source == "-" else source
        return f"{name}: {problem}" if line is None else f"{name}, line {line}: {problem}"


class ModelError(SixmascanError):
    """A model that is unknown, damaged or past a limit."""


class OutputError(SixmascanError):
    """A write that failed."""


class UsageError(SixmascanError):
    """Options that are out of range or do not go together."""


class ResourceError(SixmascanError):
    """The system refused something that the run needs, such as threads."""
