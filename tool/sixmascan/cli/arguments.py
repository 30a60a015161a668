"""What the commands' parsers share, and how options are named in messages."""

import argparse
import json
import os
from typing import Any

from sixmascan.errors import UsageError
from sixmascan.options import Spelling

# A wrapper whose users type no flags sets this to a JSON object, from keywords to its own labels.
LABELS_VARIABLE = "SIXMASCAN_LABELS"

_NOT_OPTIONS = {"main", "parser", "given"}


class Parser(argparse.ArgumentParser):
    """Refuses a second file for an option that takes one, where argparse would drop the first."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for name in (None, "store"):
            self.register("action", name, _StoreOnce)


class _StoreOnce(argparse.Action):
    def __call__(
        self,
        parser: argparse.ArgumentParser,
        namespace: argparse.Namespace,
        values: Any,
        option_string: str | None = None,
    ) -> None:
        given = vars(namespace).setdefault("given", set())
        # A later number or choice overrides an earlier one, as in most commands.
        is_setting = self.type in (int, float) or self.choices is not None
        if self.dest in given and not is_setting:
            parser.exit(
                2,
                f"sixmascan: error: {self.option_strings[-1]} is given more than once, but takes "
                "one value; give only the one that you mean\n",
            )
        given.add(self.dest)
        setattr(namespace, self.dest, values)


def keywords(args: argparse.Namespace) -> dict[str, Any]:
    """The parsed options, for a function whose keywords have the same names."""
    return {name: value for name, value in vars(args).items() if name not in _NOT_OPTIONS}


def spelling_of(parser: argparse.ArgumentParser) -> Spelling:
    """`min_score` becomes --min-score, and `sixmascan.classify` the command of that name."""
    names = {
        action.dest: action.option_strings[-1] if action.option_strings else str(action.metavar)
        for action in parser._actions
    } | _wrapper_labels()

    def spelling(keyword: str) -> str:
        if keyword in names:
            return names[keyword]
        if keyword.startswith("sixmascan."):
            return f"`{keyword.replace('.', ' ')}`"
        return "--" + keyword.replace("_", "-")  # an option of another command

    return spelling


def _wrapper_labels() -> dict[str, str]:
    try:
        labels = json.loads(os.environ.get(LABELS_VARIABLE) or "{}")
        return {keyword: str(label) for keyword, label in labels.items()}
    except (ValueError, AttributeError) as error:
        raise UsageError(
            f'{LABELS_VARIABLE} must be a JSON object, such as {{"fpr": "False-positive rate"}}'
        ) from error
