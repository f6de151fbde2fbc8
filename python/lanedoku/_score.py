"""Judging answers: in all with `check`, and row by row with `score`."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from lanedoku._frames import group_values
from lanedoku._grids import SAMPLE, Converter, Shape
from lanedoku._inputs import GridsLike, Options, Settings
from lanedoku._jobs import Job
from lanedoku._native import Kind
from lanedoku._table import Table
from lanedoku._values import groups_of

if TYPE_CHECKING:
    from typing_extensions import Unpack


def check(
    puzzles: GridsLike,
    answers: GridsLike | None = None,
    *,
    unique: bool = False,
    minimal: bool = False,
    group_by: str | ArrayLike | None = None,
    **options: Unpack[Options],
) -> Table:
    """Judge answers by the rules and the clues, or without them, whether each puzzle has a solution.

    The solutions in a table or frame are its answers, unless others are given. The result has
    `answer_accuracy` and `cell_accuracy`. With `unique` a puzzle must have no second solution, and with
    `minimal` no spare clue either.

    `group_by` is the name of a column, or a value for each puzzle. The result's `groups` then has both
    accuracies for each value, with `None` for all that are missing.
    """
    settings = Settings(**options)
    given = settings.rows(puzzles, solutions=answers is None, scored=answers is None)
    known = settings.solutions(given, answers, "answers")
    job = Job("check", given, settings, "", known, unique=unique, minimal=minimal)
    marks = job.found["marks"].reshape(-1, 3)
    totals = _accuracies(marks)
    if group_by is not None:
        values = group_values(puzzles, group_by)
        if known is None or len(values) != len(given):
            raise ValueError("group_by needs an answer and a value for each puzzle")
        totals["groups"] = {value: _accuracies(marks[rows]) for value, rows in groups_of(values).items()}
    return job.table(**totals)


def _accuracies(marks: NDArray[np.uint16]) -> dict[str, Any]:
    return accuracies(len(marks), *marks.sum(axis=0).tolist())


def accuracies(
    answers: int = 0, right_answers: int = 0, blanks: int = 0, right_blanks: int = 0
) -> dict[str, Any]:
    if not answers:
        return {"answer_accuracy": None, "cell_accuracy": None}
    return {
        "answer_accuracy": right_answers / answers,
        "cell_accuracy": right_blanks / blanks if blanks else 1.0,
    }


def score(
    puzzles: GridsLike, answers: GridsLike, *, tokens: bool = False, **options: Unpack[Options]
) -> Table:
    """Judge a model's answers by the rules and the clues, as `lanedoku check --extract` does.

    An answer is numbers, or any text. In a text, the grid in the last `<answer>` tags or box of LaTeX counts,
    or else the last filled grid, or else the last grid. A number that is no digit, such as a
    padding token, is one wrong cell. With `tokens`, each number of an answer is its digit + 1, and so is
    each number of the puzzles unless they hold a 0.

    Answers go with puzzles row for row, or all with the one puzzle that is given. The result has the
    `answers` that were judged, whether each was `found` and is `correct`, its `cell_accuracy`, and the
    `clues_changed`.
    """
    settings = Settings(**options)
    given = settings.rows(puzzles, Converter(digits=_clues, tokens=tokens))

    def extract(kind: Kind, texts: list[Any]) -> Any:
        return Settings(threads=settings.threads).call("extract", kind, texts=texts)

    converter = Converter("answers", "answer", parse=extract, digits=_predicted, tokens=tokens)
    known, shape = settings.answers(given, answers, converter, extract=True)
    asked, replies = len(given), len(known.values)
    if asked not in (1, replies):
        is_padded = shape.grid is not None and replies > asked
        hint = f": if the last {replies - asked} only pad a batch, pass answers[:{asked}]"
        raise ValueError(f"{asked} puzzles but {replies} answers{hint if is_padded else ''}")
    each = given if asked == replies else given[np.zeros(replies, dtype=np.intp)]
    each = replace(each, shape=replace(shape, kind=given.shape.kind))
    return Job("check", each, settings, "answer correct found cell_accuracy clues_changed", known).table()


def _clues(converter: Converter, array: NDArray[Any], kind: Kind) -> NDArray[Any]:
    if array.dtype.kind == "f" and np.isin(array, range(kind.side + 2)).all():
        array = array.astype(np.uint8)
    return array - 1 if converter.tokens and array.dtype.kind in "iu" and array.all() else array


def _predicted(converter: Converter, array: NDArray[Any], kind: Kind) -> NDArray[Any]:
    """The digits of predictions, with a blank for each number that stands for none."""
    name, tokens = converter.name, converter.tokens
    if array.dtype.kind not in "iuf":
        raise TypeError(f"{name} must hold numbers, or one text for each grid, not {array.dtype}")
    Shape.of(array, kind, name)
    sample, side = array.reshape(-1, kind.values)[:SAMPLE], kind.side
    hold_digits = (np.sort(sample) == np.repeat(np.arange(1, side + 1), side)).all(axis=1)
    hold_tokens = sample.all(axis=1) & (2 * (sample == side + 1).sum(axis=1) > side)
    if tokens and 2 * hold_digits.sum() > len(sample):
        raise ValueError(f"{name} hold the digits 1 to {side}, not digit + 1: leave out tokens=True")
    if not tokens and 2 * hold_tokens.sum() > len(sample):
        raise ValueError(f"{name} look like digit + 1: pass tokens=True")
    blank = int(bool(tokens))
    is_digit = (array > blank) & (array <= blank + side)
    if array.dtype.kind == "f":
        is_digit &= array == np.floor(array)
    return (np.where(is_digit, array, blank) - blank).astype(np.uint8)
