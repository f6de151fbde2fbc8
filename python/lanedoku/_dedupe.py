"""Finding duplicates and leaks."""

from __future__ import annotations

import warnings
from collections.abc import Sequence
from os import PathLike
from typing import TYPE_CHECKING, TypeAlias

import numpy as np

from lanedoku import _native
from lanedoku._gpu import using
from lanedoku._inputs import GridsLike, Options, Settings, rows_of
from lanedoku._table import Table
from lanedoku._values import Column

if TYPE_CHECKING:
    from typing_extensions import Unpack

Against: TypeAlias = GridsLike | PathLike[str] | Sequence[GridsLike | PathLike[str]] | None


def dedupe(
    puzzles: GridsLike, *, against: Against = None, by: str = "auto", **options: Unpack[Options]
) -> Table:
    """Find the puzzles that repeat an earlier one, or that occur in `against`: one set, or a list of them.

    `by` says what makes two puzzles one: `text` is the same cells, `puzzle` equivalent puzzles, and
    `solution` equivalent solutions. `auto` is `puzzle`, and for 9x9 a puzzle has also leaked if one in
    `against` has an equivalent solution.

    The result's `keep` selects the rest, and a call or `write` that is given it takes just those.
    A puzzle that could not be compared
    is kept. `status` is `kept`, `duplicate`, `leaked` or a failure. `twin` is the index of the first puzzle
    of the class, in `against` if it leaked, or -1.
    """
    settings = Settings(**options)
    # The records that are kept are saved with all their columns.
    given = Settings(**(options | {"keep": True})).table(puzzles)
    rows, known = rows_of(given), settings.joined(against, given._shape)
    with using(settings.threads, settings.gpu, settings.simd) as hardware:
        # The stand-ins of malformed rows are all alike, so by `text` they would match each other.
        twin, words, ok, unclassed = _native.dedupe(
            rows.shape.kind, rows.cells, known.cells[~known.malformed], by, hardware
        )
    leaked = np.flatnonzero(words == "leaked")
    twin[leaked] = np.flatnonzero(~known.malformed)[twin[leaked]]
    if unclassed := unclassed + known.malformed.sum():
        message = f"{unclassed} puzzles of `against` could not be compared, so a leak may have been missed"
        warnings.warn(message, stacklevel=2)
    twin[rows.malformed], words[rows.malformed], ok[rows.malformed] = -1, "malformed", False
    columns = {
        "puzzle": Column("given", rows.cells, rows.malformed),
        "keep": Column.whole("flag", twin < 0),
        "twin": Column("integer", twin, twin < 0),
        "status": Column.whole("status", words),
    }
    return Table(
        columns,
        rows.shape,
        ok,
        index=given._index,
        given=given,
        keeps=settings.keep,
        job="dedupe",
        kept=twin < 0,
    )
