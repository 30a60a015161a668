"""`classify`: for each of a file's windows, is the A at its centre 6mA?"""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from functools import partial

import numpy as np

from sixmascan.errors import InputError
from sixmascan.formats.readers.windows import Records, read_windows
from sixmascan.formats.writers.output import Outputs, check_outputs
from sixmascan.formats.writers.text import write_bytes, write_text
from sixmascan.model.base import Model
from sixmascan.model.store import model_path
from sixmascan.scanning.centring import WINDOW_RULE, Fault, centre, counted
from sixmascan.scanning.classified import HEADER, Answers, Classification
from sixmascan.scanning.cut import choose_cut
from sixmascan.scanning.windows import kept_model, millionths_of
from sixmascan.scanning.workers import Workers
from sixmascan.terms import DEFAULT_MODEL, SCALE, StrPath

_BATCHES_HELD_BACK = 16


def classify(
    windows: StrPath,
    model: Model | StrPath = DEFAULT_MODEL,
    *,
    output: StrPath | None = None,
    fpr: float | None = None,
    min_score: float | None = None,
    threads: int = 1,
    report: StrPath | None = None,
) -> Classification:
    """Score each record of a file of windows. The arguments are those of `sixmascan classify`.

    With `output`, the rows are written as they are made. Without it, the result holds them.
    """
    check_outputs(
        [output, report], [windows, None if isinstance(model, Model) else model_path(model)]
    )
    model = kept_model(model)
    cut = choose_cut(model, fpr, min_score, default=SCALE // 2)
    result = Classification(os.fspath(windows), model, cut, keeps_rows=output is None)
    with Workers(threads) as workers, Outputs() as outputs:
        answer = partial(_answer, model, cut, output is not None)
        texts = _texts(workers.map(answer, read_windows(windows)), result)
        if output is None:
            for _ in texts:
                pass
        else:
            write_bytes(outputs, output, texts)
        if report is not None:
            from sixmascan.report.classify import classify_page

            write_text(outputs, report, [classify_page(result.for_report())])
    return result


def _answer(
    model: Model, cut: int, as_text: bool, records: Records
) -> tuple[Answers, bytes | memoryview]:
    centred = centre(records.sequences)
    scorable = centred.faults == Fault.NONE
    millionths = np.full(len(records), -1, np.int32)
    millionths[scorable] = millionths_of(centred.windows[scorable], model)
    answers = Answers(records, centred, millionths, cut, model.fpr_background)
    return answers, answers.tsv() if as_text else b""


def _texts(
    batches: Iterable[tuple[Answers, bytes | memoryview]], result: Classification
) -> Iterator[bytes | memoryview]:
    """The output's text. Its start waits for a score, so that a useless file prints no rows."""
    waiting: list[bytes | memoryview] = [HEADER]
    for answers, text in batches:
        result.add(answers)
        waiting.append(text)
        if result.scored or len(waiting) > _BATCHES_HELD_BACK:
            yield from waiting
            waiting.clear()
    if not result.scored:
        problem = f"no record can be scored ({counted(result.unscored)}); {WINDOW_RULE}"
        raise InputError(result.source, problem + result.advice())
