"""Scoring a model's answers, row by row."""

from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lanedoku import _native
from lanedoku._calls import GridsLike, _any_rows, _rows
from lanedoku._kinds import of_any_kind, of_kind
from lanedoku._options import thread_count
from lanedoku._records import Records
from lanedoku._results import Column, Grids, Outcome, _Result
from lanedoku._rows import Cells, Converter, Mask, Rows, _narrow, _shape

# So many rows show whether `tokens` is missing or needless.
_SAMPLE = 128


@dataclass(frozen=True, eq=False)
class Scored(_Result):
    """The result of `score`, with a row for each answer."""

    answers: Grids
    """The grids that were judged; all zeros, or `None` for a text, where none was found."""
    correct: Column
    """Whether each answer fills the grid, keeps the clues and obeys the rules."""
    found: Column
    """Whether there was a grid at all."""
    cell_accuracy: Column
    """The share of the puzzle's blanks that are right, from 0 to 1."""
    clues_changed: Column
    """The number of clues for which the answer has another digit, or a blank."""

    def _failed(self, name: str) -> Mask:
        found: Mask = np.atleast_1d(self.found)
        return ~found if name == "answers" else np.zeros_like(found)


def score(
    puzzles: GridsLike,
    answers: GridsLike,
    *,
    tokens: bool = False,
    size: int | str | None = None,
    threads: int | None = None,
) -> Scored:
    """Judge a model's answers by the rules and the clues, as `lanedoku check --extract` does.

    An answer is numbers, or any text. In a text, the grid in the last `<answer>` tags or box of LaTeX counts,
    or else the last filled grid, or else the last grid. A number that is no digit, such as a
    padding token, is one wrong cell. With `tokens`, each number of an answer is its digit + 1, and so is
    each number of the puzzles unless they hold a 0.

    Answers go with puzzles row for row, or all with the one puzzle that is given.
    """
    count = thread_count(threads)
    ordinary = partial(_convert, puzzles, Converter("puzzles", narrow=partial(_clues, tokens=tokens)))
    if isinstance(puzzles, Records):
        asked = _any_rows(puzzles, "puzzles", size)
    else:
        asked = of_any_kind(puzzles, "puzzles", size, ordinary, int(bool(tokens)))
    kind, native = asked.shape.kind, asked.native
    extract = partial(_native.extract, threads=count)
    if kind is None:
        given = _convert(answers, Converter("answers", 0, extract, partial(_predicted, tokens=tokens)))
    elif isinstance(answers, Records):
        given = _any_rows(answers, "answers", None, 0)
    else:
        given = of_kind(kind.of_solutions(), answers, "answers", 0, model_blank=int(bool(tokens)))
    asked = _for_each_answer(asked, given)
    (correct, cell_accuracy, clues_changed), statuses = native.marks(asked.cells, given.cells, count)
    found = np.ones(len(correct), dtype=np.bool_) if given.malformed is None else ~given.malformed
    columns = map(given.shape.column, (correct, found, cell_accuracy, clues_changed))
    return Scored(Outcome.of(statuses, asked, given), given.shape.grids(given.cells, found), *columns)


def _convert(grids: GridsLike, converter: Converter) -> Rows:
    return (
        _rows(grids, converter.name, converter.filler)
        if isinstance(grids, Records)
        else converter.rows(grids)
    )


def _for_each_answer(puzzles: Rows, answers: Rows) -> Rows:
    """The puzzle of each answer, in the answers' shape."""
    asked, given = len(puzzles.cells), len(answers.cells)
    if asked not in (1, given):
        is_padded = answers.shape.grid is not None and given > asked
        hint = f": if the last {given - asked} only pad a batch, pass answers[:{asked}]" if is_padded else ""
        raise ValueError(f"{asked} puzzles but {given} answers{hint}")
    rows = slice(None) if asked == given else np.zeros(given, dtype=np.intp)
    return Rows(
        puzzles.cells[rows], answers.shape, None if puzzles.malformed is None else puzzles.malformed[rows]
    )


def _clues(array: NDArray[Any], name: str, *, tokens: bool) -> Cells:
    if array.dtype.kind == "f" and np.isin(array, range(11)).all():
        array = array.astype(np.uint8)
    return _narrow(array - 1 if tokens and array.dtype.kind in "iu" and array.all() else array, name)


def _predicted(array: NDArray[Any], name: str, *, tokens: bool) -> Cells:
    """The digits of predictions, with a blank for each number that stands for none."""
    if array.dtype.kind not in "iuf":
        raise TypeError(f"{name} must hold numbers, or one text for each grid, not {array.dtype}")
    _shape(array.shape, name)
    sample = array.reshape(-1, 81)[:_SAMPLE]
    if tokens and 2 * (np.sort(sample) == np.repeat(np.arange(1, 10), 9)).all(axis=1).sum() > len(sample):
        raise ValueError(f"{name} hold the digits 1 to 9, not digit + 1: leave out tokens=True")
    if not tokens and 2 * (sample.all(axis=1) & ((sample == 10).sum(axis=1) >= 5)).sum() > len(sample):
        raise ValueError(f"{name} look like digit + 1: pass tokens=True")
    blank = int(bool(tokens))
    is_digit = (array > blank) & (array <= blank + 9)
    if array.dtype.kind == "f":
        is_digit &= array == np.floor(array)
    return np.ascontiguousarray(np.where(is_digit, array, blank) - blank, dtype=np.uint8)
