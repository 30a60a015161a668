"""Naming files within the data folder that docs/models.md describes."""

import argparse
from collections.abc import Mapping
from pathlib import Path
from typing import Any

# Keywords of `sixmascan.train` or `sixmascan.evaluate`, with paths that start in the data folder.
Keywords = Mapping[str, Any]

_NAME_FILES = {
    "positives",
    "negatives",
    "windows",
    "genome",
    "sites",
    "bed",
    "background",
    "related",
}


def parser(description: str) -> argparse.ArgumentParser:
    options = argparse.ArgumentParser(description=description)
    options.add_argument("data", type=Path, help="the data folder that docs/models.md describes")
    options.add_argument("--threads", type=int, default=1)
    return options


def listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def within(data: Path, keywords: Keywords) -> dict[str, Any]:
    """The same keywords, with whole paths."""

    def whole(names: str | list[str]) -> Path | list[Path]:
        return data / names if isinstance(names, str) else [data / name for name in names]

    return {
        keyword: whole(value) if keyword in _NAME_FILES else value
        for keyword, value in keywords.items()
    }


def measured(folder: str, *parts: str) -> Keywords:
    """Some of a species' stretches of genome, each with its sites."""
    return {
        "genome": [f"{folder}/{part}.fa.gz" for part in parts],
        "sites": [f"{folder}/{part}.sites.bed" for part in parts],
    }


def rosaceae(half: str) -> Keywords:
    return {
        "positives": f"published/rosaceae.{half}.pos.fa.gz",
        "negatives": f"published/rosaceae.{half}.neg.fa.gz",
    }
