"""Judging answers: in all with `check`, and row by row with `score`."""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from lanedoku._gpu import using
from lanedoku._inputs import GridsLike, Options, Settings, group_values
from lanedoku._jobs import run_on
from lanedoku._native import Kind
from lanedoku._rows import Converter, shape_of
from lanedoku._table import Table
from lanedoku._values import groups_of

if TYPE_CHECKING:
    from typing_extensions import Unpack

# So many rows show whether `tokens` is missing or needless.
_SAMPLE = 128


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
    given = settings.table(puzzles, solutions=answers is None, scored=answers is None)
    # A malformed answer is blank, so that it gets no cell right by chance.
    known = settings.beside(given, answers, Converter("answers", filler=0))
    ran = run_on("check", given, settings, "", known, unique=unique, minimal=minimal)
    totals: dict[str, Any] = _accuracies(ran.found["totals"])
    if group_by is not None:
        values = group_values(puzzles, group_by)
        if known is None or len(values) != len(given):
            raise ValueError("group_by needs an answer and a value for each puzzle")
        totals["groups"] = {}
        for value, rows in groups_of(values).items():
            group = run_on("check", given[rows], settings, "", known.take(rows))
            totals["groups"][value] = _accuracies(group.found["totals"])
    return ran.table(None, **totals)


def _accuracies(totals: dict[str, int]) -> dict[str, float | None]:
    if not totals.get("answers"):
        return {"answer_accuracy": None, "cell_accuracy": None}
    cells = totals["right_blanks"] / totals["blanks"] if totals["blanks"] else 1.0
    return {"answer_accuracy": totals["right_answers"] / totals["answers"], "cell_accuracy": cells}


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
    given = settings.table(
        puzzles, Converter("puzzles", digits=partial(_clues, tokens=tokens), tokens=tokens)
    )
    digits = partial(_predicted, tokens=tokens)
    with using(settings.threads, False, None) as hardware:
        extract = partial(Kind.extract, hardware=hardware)
        converter = Converter("answers", filler=0, parse=extract, digits=digits, tokens=tokens)
        known = settings.beside(given, answers, converter, extract=True)
    if known is None:
        raise TypeError("answers must be numbers or texts, not None")
    asked, replies = len(given), len(known.cells)
    if asked not in (1, replies):
        is_padded = known.shape.grid is not None and replies > asked
        hint = f": if the last {replies - asked} only pad a batch, pass answers[:{asked}]"
        raise ValueError(f"{asked} puzzles but {replies} answers{hint if is_padded else ''}")
    each = given[:] if asked == replies else given[np.zeros(replies, dtype=np.intp)]
    each._shape = replace(known.shape, kind=given._shape.kind)
    wanted = "answer correct found cell_accuracy clues_changed"
    return run_on("check", each, settings, wanted, known).table()


def _clues(array: NDArray[Any], kind: Kind, _: str, *, tokens: bool) -> NDArray[Any]:
    if array.dtype.kind == "f" and np.isin(array, range(kind.side + 2)).all():
        array = array.astype(np.uint8)
    return array - 1 if tokens and array.dtype.kind in "iu" and array.all() else array


def _predicted(array: NDArray[Any], kind: Kind, name: str, *, tokens: bool) -> NDArray[Any]:
    """The digits of predictions, with a blank for each number that stands for none."""
    if array.dtype.kind not in "iuf":
        raise TypeError(f"{name} must hold numbers, or one text for each grid, not {array.dtype}")
    shape_of(array, kind, name)
    sample, side = array.reshape(-1, kind.values)[:_SAMPLE], kind.side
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
