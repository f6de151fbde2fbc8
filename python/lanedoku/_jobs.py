"""Running a job that goes record by record, and making a table of its rows."""

from dataclasses import replace
from typing import Any

import numpy as np

from lanedoku import _native
from lanedoku._grids import Shape
from lanedoku._inputs import GridsLike, Options, Settings
from lanedoku._table import Rows, Table
from lanedoku._values import GRIDS, UNREADABLE, Column, Columns, Mask, first_holding

# The jobs that may give a puzzle several rows.
_LISTS = ("enumerate", "augment", "neighbors")
# The columns in which a missing value is 0, not -1, and those of integers that are not `int64`.
_COUNTS = ("count", "automorphisms")
_NARROW = {"depth": np.int8, "resistance": np.int16, "automorphisms": np.uint32}


class Job:
    """A job that has run with its own `options`, for the columns that `wanted` names."""

    def __init__(
        self, name: str, given: Rows, settings: Settings, wanted: str, answers: Column | None, **options: Any
    ) -> None:
        puzzles = given.puzzles.filled(UNREADABLE)
        malformed = puzzles.missing, answers.missing if answers else puzzles.missing[:0]
        grids = {"puzzles": puzzles.values, "answers": answers and answers.values, "malformed": malformed}
        options = {"numbers": [], "wanted": wanted.split()} | grids | options
        self.name, self.given, self.keep = name, given, settings.keep
        self.found: _native._Table = settings.call(name, given.shape.kind, **options)
        self.status, self.ok = Column.whole("status", self.found["statuses"][0]), self.found["statuses"][1]
        self.columns = _columns(self.found)
        """The result's columns, without `status`. A call may change them before it asks for the table."""
        if name in _LISTS:
            self.columns["source"] = Column.whole("integer", self.found["sources"])

    def table(self, **totals: Any) -> Table:
        given = self.given[self.found["sources"]] if self.name in _LISTS else self.given
        own = self.columns if "status" in totals else self.columns | {"status": self.status}
        return result(given, own, self.ok, self.keep, keeps_solution=self.name == "minimize", **totals)


def run(name: str, puzzles: GridsLike, shared: Options, wanted: str, **options: Any) -> Job:
    """Run a job that needs no answers."""
    settings = Settings(**shared)
    return Job(name, settings.rows(puzzles), settings, wanted, None, **options)


def made(found: "_native._Table", shape: Shape, **totals: Any) -> Table:
    """The table of a call that has no input."""
    columns = _columns(found)
    return Table(Rows(columns, shape, found["statuses"][1]), columns, columns, **totals)


def result(
    given: Rows, own: Columns, ok: Mask, keep: bool, /, keeps_solution: bool = False, **totals: Any
) -> Table:
    """The table of a call whose `own` columns have a row for each one `given`.

    `keeps_solution` says that the input's solutions are those of the call's new puzzles too.
    """
    stale = {"solution"} if "solution" in own else set()
    # As on the command line, a file without columns gets what the call has made.
    line = "solution" if stale and "puzzle" not in own else "puzzle"
    if "puzzle" in own:
        stale = set(GRIDS) - ({"solution"} if keeps_solution else set())
    else:
        own = {"puzzle": replace(given.puzzles, holds="given", damaged={}), **own}
    shown = {name: it for name, it in own.items() if it.holds != "given"}
    if keep:
        shown = _joined(given, own, keeps_solution)
    # The next call must not take grids that this one has replaced, so those become text.
    passed = {
        name: it.plain(given.shape.kind) if it.holds in stale and it not in own.values() else it
        for name, it in (shown if keep else own).items()
        # The filter's flag is true in every row that is passed on.
        if it is not own.get("kept")
    }
    kept = own["kept"].values if "kept" in own else None
    return Table(Rows(passed, given.shape, ok, given.index, line), own, shown, kept, **totals)


def _joined(given: Rows, own: Columns, keeps_solution: bool) -> Columns:
    """The columns that `--keep` gives."""
    inputs, results = list(given.columns.values()), list(own.values())
    solutions, status = first_holding(given.columns, "solution"), given.columns.get("status")
    grids = inputs.index(given.puzzles), inputs.index(solutions) if solutions else None
    words = list(set(map(str, status.values.tolist()))) if status else []
    headings = [(name, it.holds) for name, it in own.items()]
    joined = _native.join(headings, keeps_solution, list(given.columns), grids, words)
    return {name: (inputs if is_input else results)[at] for name, is_input, at in joined}


def _columns(found: "_native._Table") -> Columns:
    columns = {}
    for name, (holds, values, missing) in found["columns"].items():
        values = np.maximum(values, 0) if name in _COUNTS else values
        columns[name] = Column(holds, values.astype(_NARROW.get(name, values.dtype), copy=False), missing)
    return columns
