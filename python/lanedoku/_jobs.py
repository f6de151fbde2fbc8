"""Running a job that goes record by record, and making a table of its rows."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from lanedoku import _native
from lanedoku._inputs import GridsLike, Options, Settings, rows_of
from lanedoku._options import checked
from lanedoku._rows import Rows
from lanedoku._table import Table
from lanedoku._values import Column

# The jobs that may give a puzzle several rows.
_LISTS = ("enumerate", "augment", "neighbors")
# The columns in which a missing value is 0, not -1, and those of integers that are not `int64`.
_COUNTS = ("count", "automorphisms")
_NARROW = {"depth": np.int8, "resistance": np.int16, "automorphisms": np.uint32}


@dataclass(frozen=True)
class Ran:
    """The rows of a job, as the extension gave them."""

    job: str
    given: Table
    settings: Settings
    found: "_native._Table"

    @cached_property
    def columns(self) -> dict[str, Column]:
        return columns_of(self.found)

    def with_sources(self, **more: Column) -> dict[str, Column]:
        """The job's columns, the index of each row's puzzle, and `more`."""
        return self.columns | {"source": Column.whole("integer", self.found["sources"])} | more

    def table(self, columns: dict[str, Column] | None = None, **totals: Any) -> Table:
        """The result, with these columns in place of the job's own."""
        given = self.given._take(self.found["sources"]) if self.job in _LISTS else self.given
        (words, ok), columns = self.found["statuses"], self.columns if columns is None else columns
        puzzles = given._holding("puzzle", "given")
        if puzzles is not None and "puzzle" not in columns:
            columns = {"puzzle": replace(puzzles, holds="given", damaged=None), **columns}
        if "status" not in totals:
            columns = columns | {"status": Column.whole("status", words)}
        kept = columns["kept"].values if "kept" in columns else None
        return given._result(self.job, columns, ok, self.settings.keep, kept, totals)


def run(job: str, puzzles: GridsLike, shared: Options, wanted: str, **options: Any) -> Ran:
    """Run the job with its own `options`, for the columns that `wanted` names."""
    settings = Settings(**shared)
    return run_on(job, settings.table(puzzles), settings, wanted, **options)


def run_on(
    job: str,
    given: Table,
    settings: Settings,
    wanted: str,
    answers: Rows | None = None,
    numbers: Sequence[int] = (),
    **options: Any,
) -> Ran:
    """The same for puzzles that may have `answers`, and `numbers` in a larger input."""
    rows = rows_of(given)
    if answers is not None and len(answers.cells) != len(given):
        noun = "solutions" if job == "augment" else "answers"
        raise ValueError(f"{len(given)} puzzles but {len(answers.cells)} {noun}")
    cells, malformed = (None, rows.malformed[:0]) if answers is None else (answers.cells, answers.malformed)
    call = {"kind": rows.shape.kind, "puzzles": rows.cells, "answers": cells, "numbers": numbers}
    with settings.hardware() as hardware:
        call |= {"malformed": (rows.malformed, malformed), "wanted": wanted.split(), "hardware": hardware}
        return Ran(job, given, settings, _native.job(job, checked(**options), call))


def columns_of(found: "_native._Table") -> dict[str, Column]:
    return {name: _typed(name, Column(*column)) for name, column in found["columns"].items()}


def _typed(name: str, column: Column) -> Column:
    values = np.maximum(column.values, 0) if name in _COUNTS else column.values
    return replace(column, values=values.astype(_NARROW.get(name, values.dtype), copy=False))
