"""The calls that look at a corpus as a whole: `dedupe`, `stats` and `split`."""

from __future__ import annotations

import warnings
from collections.abc import Mapping, Sequence
from os import PathLike
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from lanedoku import _native
from lanedoku._inputs import GridsLike, Options, Settings, group_values, rows_of
from lanedoku._jobs import run_on
from lanedoku._options import checked, whole
from lanedoku._rows import UNREADABLE, Converter
from lanedoku._table import Table
from lanedoku._values import Column, groups_of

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

    The result's `keep` selects the rest, and a call or `write` that is given it takes just those. A puzzle
    that could not be compared is kept. `status` is `kept`, `duplicate`, `leaked` or a failure. `twin` is the
    index of the first puzzle of the class, in `against` if it leaked, or -1.
    """
    settings = Settings(**options)
    # The records that are kept are saved with all their columns.
    given = Settings(**(options | {"keep": True})).table(puzzles)
    rows, known = rows_of(given), settings.joined(against, given._shape)
    with settings.hardware() as hardware:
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
    return given._result("dedupe", columns, ok, settings.keep, twin < 0, {})


def stats(
    puzzles: GridsLike,
    solutions: GridsLike | None = None,
    *,
    full: bool = False,
    sample: int | None = None,
    seed: int = 0,
    group_by: str | None = None,
    max_work: int | None = None,
    uniqueness: bool = True,
    **options: Unpack[Options],
) -> dict[str, Any]:
    """Describe a corpus. The result is what `lanedoku stats` writes as JSON.

    It has the numbers `records`, `classes`, `repeats`, `solution_classes`, `solution_repeats`,
    `stored_solutions` and `wrong_solutions`, and the counts by value `statuses`, `clues` and `grades`.
    `full` adds `ratings` and `techniques`. `solutions` are by default those in a table or frame.

    With `sample`, only so many records are drawn, and `sample_of` is the number of all. `group_by` names a
    column, and adds `groups`, with the same for each of its values.
    """
    settings = Settings(**options)
    given = settings.table(puzzles, solutions=solutions is None)
    rows, stored = rows_of(given), settings.beside(given, solutions, Converter("solutions", filler=0))
    if stored is not None and len(stored.cells) != len(given):
        raise ValueError(f"{len(given)} puzzles but {len(stored.cells)} solutions")
    values = None if group_by is None else group_values(puzzles, group_by)
    known = None if stored is None else stored.cells
    if stored is not None and stored.damaged is not None:
        # An empty grid is a missing solution, and these solve no puzzle.
        known = np.where(stored.unreadable[:, None], np.uint8(UNREADABLE), stored.cells)
    rules = checked(full=full or not uniqueness, max_work=max_work, uniqueness=uniqueness)

    def describe(chosen: NDArray[np.intp]) -> dict[str, Any]:
        readable = chosen[~rows.malformed[chosen]]
        grids = rows.cells[readable], None if known is None else known[readable]
        with settings.hardware() as hardware:
            found = _native.stats(rows.shape.kind, *grids, rules, hardware)
        if malformed := len(chosen) - len(readable):
            found["records"] += malformed
            found["statuses"]["malformed"] = malformed
        return found

    drawn = np.arange(len(given))
    if sample is not None:
        drawn = drawn[_native.sample(len(given), whole("sample", sample), whole("seed", seed))]
    found = describe(drawn) | {"sample_of": len(given) if len(drawn) < len(given) else None}
    if values is not None:
        groups = groups_of("" if values[row] is None else str(values[row]) for row in drawn)
        found["groups"] = {value: describe(drawn[members]) for value, members in groups.items()}
    return found


def split(
    puzzles: GridsLike,
    *,
    into: Mapping[str, float] | str = "train=8,val=1,test=1",
    seed: int = 0,
    **options: Unpack[Options],
) -> dict[str, Table]:
    """Deal the puzzles into parts that share no class of puzzle or solution: a table for each name.

    `into` gives the shares, as in `{"train": 9, "test": 1}`. Each table has all the columns of its rows, and
    `source` for their indices. With the same `seed` and shares, a puzzle gets the same part in every call.

    A puzzle with several solutions goes by the one in its row, so two rows of it can part. Any other without
    exactly one goes to the largest part. Their `status` tells which they are.

    Raises `ValueError` if a part would be empty.
    """
    settings, shares = Settings(**(options | {"keep": True})), checked(into=into)["into"]
    given = settings.table(puzzles, solutions=settings.answer_column is not None)
    stored = settings.beside(given, None, Converter("solutions"))
    found = run_on("split", given, settings, "", stored, into=into, seed=seed).found
    (words, ok), parts = found["statuses"], {}
    for part, (name, _) in enumerate(shares):
        source = np.flatnonzero(found["keys"] == part)
        parts[name] = table = given._take(source)
        table._ok, table._job, table._given = ok[source], "split", None
        table._totals |= {"source": source, "status": words[source]}
    return parts
