"""What every call returns."""

import importlib
import json
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any, overload

import numpy as np
from numpy.typing import NDArray

from lanedoku import _native
from lanedoku._columns import by_name, is_missing
from lanedoku._rows import Mask, Shape
from lanedoku._values import GRIDS, Column

if TYPE_CHECKING:
    import pandas as pd
    import pyarrow as pa

# The attributes that give a column of grids, and the types of column that they take, the better first.
_GRID_ATTRIBUTES = {"puzzles": ("puzzle", "given"), "solutions": ("solution",), "answers": ("answer",)}


class Table:
    """The result of a call: named columns, with a row for each puzzle or for each thing found.

    A column is an attribute, as in `result.rating`, and also `result["rating"]`. One that the call does not
    make is `None`. For a single puzzle, each is a plain Python value. A slice, a mask or a list of indices
    selects rows, as in `result[result.ok]`. Every call, and `write`, takes a table in place of puzzles.
    """

    puzzles: Any
    """The puzzles that the call made, or else those that it was given."""
    solutions: Any
    """All zeros, or `None` for a string, where a row has none."""
    answers: Any
    """The grids that `score` judged."""
    status: Any
    """How each row fared, as a word such as `solved` or `conflict`."""
    ok: Any
    """Whether each row succeeded."""
    source: Any
    """Where a puzzle may have several rows: the index of each row's puzzle."""
    seed: Any
    """The seed that was given or drawn."""
    grade: Any
    """From `easy` to `extreme`."""
    rating: Any
    """The hardest technique needed. It is NaN over 4.4, unless full ratings were asked for."""
    depth: Any
    """The depth of trials, where 3 means 3 or more."""
    pearl: Any
    """The rating of the hardest step up to the first digit placed."""
    diamond: Any
    """The rating of the first step."""
    technique: Any
    """That of the hardest step, or `unfinished` at the limit of work."""
    clues: Any
    resistance: Any
    """How long each puzzle holds out against trials."""
    automorphisms: Any
    """How many arrangements leave each puzzle as it is."""
    answer_accuracy: Any
    """The share of answers that fill the grid, keep the clues and obey the rules."""
    cell_accuracy: Any
    """The share of blank cells that are filled rightly: in all for `check`, and in each row for `score`."""

    def __init__(
        self,
        columns: dict[str, Column],
        shape: Shape,
        ok: Mask,
        *,
        totals: dict[str, Any] | None = None,
        index: Any = None,
        keeps: bool = False,
        job: str = "",
    ) -> None:
        self._columns, self._shape, self._ok, self._job = columns, shape, ok, job
        self._totals = totals or {}
        """What describes the whole result, such as its seed."""
        self._index = index
        """The pandas index of each row's puzzle, if the puzzles had one."""
        self._given: Table | None = None
        """The row of the input that each row came from."""
        self._keeps = keeps
        """Whether the input's own columns are shown."""
        self._kept: Mask | None = None
        """The rows that passed the call's filter, if it has one."""

    def _result(
        self,
        job: str,
        columns: dict[str, Column],
        ok: Mask,
        keeps: bool,
        kept: Mask | None,
        totals: dict[str, Any],
    ) -> "Table":
        """The result of a call that has a row for each of these."""
        table = Table(columns, self._shape, ok, totals=totals, index=self._index, keeps=keeps, job=job)
        table._given, table._kept = self, kept
        return table

    @classmethod
    def _deferred(cls, make: Callable[[], "Table"], **known: Any) -> "Table":
        """A table of which some attributes are known, and that is made only if others are asked for."""
        table = cls.__new__(cls)
        vars(table).update(known, _make=make)
        return table

    def __getattr__(self, name: str) -> Any:
        if not name.startswith("__") and "_make" in vars(self):
            vars(self).update(vars(vars(self).pop("_make")()))
            return getattr(self, name)
        if name.startswith("_"):
            raise AttributeError(name)
        if name in self._totals:
            return self._totals[name]
        if name == "ok":
            return self._ok.item() if self._shape.single else self._ok
        types = _GRID_ATTRIBUTES.get(name)
        column = self._columns.get(name) if types is None else self._holding(*types)
        if column is None and name not in Table.__annotations__:
            raise AttributeError(f"this result has no {name!r}; its columns are {', '.join(self._columns)}")
        return vars(self).setdefault(name, None if column is None else self._presented(column))

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self._columns, *self._totals, "puzzles", "ok"]

    def __len__(self) -> int:
        return len(self._ok)

    def __repr__(self) -> str:
        return f"<lanedoku.Table: {len(self)} rows of {', '.join(self._shown())}>"

    @overload
    def __getitem__(self, key: str) -> Any: ...
    @overload
    def __getitem__(self, key: int | slice | Sequence[int] | NDArray[Any]) -> "Table": ...
    def __getitem__(self, key: Any) -> Any:
        """A column by its name, one row by its index, or a table of the rows that `key` selects."""
        if isinstance(key, str):
            return self._presented((self._columns | self._shown())[key])
        if not isinstance(key, slice):
            rows = np.arange(len(self))[_selection(key)]
            return self._take(np.atleast_1d(rows), single=np.ndim(key) == 0)
        table = self._take(np.arange(len(self))[key])
        # A mask or a list is the caller's own choice of rows, but a slice is not.
        table._kept = None if self._kept is None else self._kept[key]
        return table

    def _take(self, rows: Any, *, single: bool = False) -> "Table":
        totals = {name: it for name, it in self._totals.items() if not name.endswith(("accuracy", "groups"))}
        if errors := totals.get("errors"):
            totals["errors"] = {new: errors[old] for new, old in enumerate(rows.tolist()) if old in errors}
        if self._job == "split":
            # These have a value for each row. They are no columns, since a part has just the input's own.
            at = rows[0] if single else rows
            totals |= {name: totals[name][at] for name in ("source", "status") if name in totals}
        columns = {name: column.take(rows) for name, column in self._columns.items()}
        shape, index = replace(self._shape, single=single), None if self._index is None else self._index[rows]
        table = Table(
            columns, shape, self._ok[rows], totals=totals, index=index, keeps=self._keeps, job=self._job
        )
        table._given = None if self._given is None else self._given._take(rows)
        return table

    def _holding(self, *types: str) -> Column | None:
        """The first column of the first of these types that is there."""
        return next((it for holds in types for it in self._columns.values() if it.holds == holds), None)

    def _presented(self, column: Column) -> Any:
        if column.holds in GRIDS:
            return self._shape.grids(column.values, column.missing)
        values = column.values
        if column.holds == "json":
            values = np.full(len(values), None)
            for row in np.flatnonzero(~column.missing):
                values[row] = json.loads(column.values[row])
        elif column.is_users and column.holds in ("integer", "flag") and column.missing.any():
            values = np.array(column.tolist(), dtype=object)
        if not self._shape.single:
            return values
        return values[0] if column.holds == "order" else values.item()

    def _shown(self) -> dict[str, Column]:
        """The columns of a frame: the results, and with `keep` the input's own before them."""
        if self._job == "read" and not self._keeps:
            return {
                name: replace(it, damaged=None) for name, it in self._columns.items() if it.holds in GRIDS
            }
        if self._given is None or not self._keeps:
            return {name: column for name, column in self._columns.items() if column.holds != "given"}
        own, results = list(self._given._columns.values()), list(self._columns.values())
        grids = self._given._holding("puzzle", "given"), self._given._holding("solution")
        puzzle, solution = (None if column is None else own.index(column) for column in grids)
        headings = [(name, column.holds) for name, column in self._columns.items()]
        status = self._given._columns.get("status")
        words = [] if status is None else list(set(map(str, status.values.tolist())))
        joined = _native.join(
            headings, self._job == "minimize", list(self._given._columns), (puzzle, solution), words
        )
        return {name: (own if is_own else results)[at] for name, is_own, at in joined}

    def _passed_on(self) -> "Table":
        """What the next call, or `write`, takes: the rows that were kept, with the columns that are shown."""
        table = self if self._kept is None else self._take(np.flatnonzero(self._kept))
        if table._given is None:
            return table
        columns = table._given._columns if self._job == "dedupe" else table._with_one_puzzle()
        # The filter's own flag is true in every row now. With `keep`, the name `kept` may be the user's.
        columns = {name: it for name, it in columns.items() if it is not table._columns.get("kept")}
        return Table(columns, table._shape, table._ok, index=table._index, job=self._job)

    def _with_one_puzzle(self) -> dict[str, Column]:
        """The columns that are shown, and the puzzles. Grids that the call has replaced become text."""
        columns, own = self._shown(), list(self._columns.values())
        if not any(it.holds in ("given", "puzzle") for it in columns.values()):
            columns = {"puzzle": own[0], **columns}
        replaced = set(GRIDS) if self._holding("puzzle") else set()
        if self._job == "minimize":
            replaced.remove("solution")
        if self._holding("solution"):
            replaced.add("solution")
        for name, column in columns.items():
            if column.holds in replaced and column not in own:
                columns[name] = column.plain(self._shape.kind)
        return columns

    def _plain(self) -> dict[str, Column]:
        """The columns that are shown, where a grid is a string."""
        return {name: column.plain(self._shape.kind) for name, column in self._shown().items()}

    def to_arrow(self) -> "pa.Table":
        """The rows as a `pyarrow.Table`, with nulls where a row has no value."""
        _require("pyarrow", "to_arrow")
        import pyarrow as pa

        def array(column: Column) -> Any:
            values: Any = column.values
            if column.holds == "order":
                return pa.FixedSizeListArray.from_arrays(values.ravel(), 81, mask=pa.array(column.missing))
            return pa.array(values, pa.string() if values.dtype == object else None, mask=column.missing)

        return pa.table({name: array(column) for name, column in self._plain().items()})

    def to_pandas(self) -> "pd.DataFrame":
        """The rows as a `pandas.DataFrame` of nullable types, with the index of the puzzles."""
        _require("pandas", "to_pandas")
        import pandas as pd

        arrays: dict[str, Any] = {}
        levels = levels_of(self._index)
        for name, column in self._plain().items():
            if column.is_users and name in levels:
                continue
            values = column.values
            if column.holds == "order":
                arrays[name] = np.fromiter(values, dtype=object, count=len(values))
            else:
                arrays[name] = pd.array(values, dtype="string" if values.dtype == object else None)
            arrays[name][column.missing] = pd.NA
        return pd.DataFrame(arrays, index=self._index)

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        """Lets Polars and DuckDB take the result as it is."""
        return self.to_arrow().__arrow_c_stream__(requested_schema)  # type: ignore[no-untyped-call]


def _selection(key: Any) -> NDArray[Any]:
    """A mask or indices, as NumPy takes them. A null in a mask selects nothing, as in pandas and Polars."""
    array = np.asarray(key)
    if array.dtype == object and all(isinstance(it, bool) or is_missing(it) for it in array.flat):
        return np.array([it is True for it in array.flat], dtype=np.bool_)
    return array if array.size else np.zeros(0, dtype=np.intp)


def levels_of(index: Any) -> dict[str, Any]:
    """The columns that a pandas index stands for. One without any name stands for none."""
    if index is None or all(name is None for name in index.names):
        return {}
    names = [f"level_{at}" if name is None else str(name) for at, name in enumerate(index.names)]
    return by_name([(name, index.get_level_values(at)) for at, name in enumerate(names)])


def _require(package: str, method: str) -> None:
    try:
        importlib.import_module(package)
    except ImportError:
        raise ImportError(f"{method}() needs {package}: pip install {package}") from None
