"""What every call returns."""

import importlib
import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, overload

import numpy as np
from numpy.typing import NDArray

from lanedoku._grids import Shape
from lanedoku._values import GRIDS, Column, Columns, Mask, by_name, first_holding, is_missing, renumbered

if TYPE_CHECKING:
    import pandas as pd
    import pyarrow as pa

# The attributes that give a column of grids, and the types of column that they take, the better first.
_GRID_ATTRIBUTES = {"puzzles": ("puzzle", "given"), "solutions": ("solution",), "answers": ("answer",)}


@dataclass(frozen=True, eq=False)
class Rows:
    """What a call works on, and what `write` saves: puzzles, and any columns beside them."""

    columns: Columns
    shape: Shape
    ok: Mask
    index: Any = None
    """The pandas index of each row's puzzle, if the puzzles had one."""
    line: str = "puzzle"
    """The type of the column that is written in a format without columns."""

    @property
    def puzzles(self) -> Column:
        puzzles = first_holding(self.columns, "puzzle", "given")
        assert puzzles is not None, "all rows have puzzles"
        return puzzles

    def __len__(self) -> int:
        return len(self.ok)

    def __getitem__(self, rows: Any) -> "Rows":
        columns = {name: column[rows] for name, column in self.columns.items()}
        index = None if self.index is None else self.index[rows]
        return Rows(columns, replace(self.shape, single=False), self.ok[rows], index, self.line)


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
        self, rows: Rows, own: Columns, shown: Columns, kept: Mask | None = None, **totals: Any
    ) -> None:
        self._rows = rows
        """What the next call takes, if it is among the `kept`."""
        self._own = own
        """The columns that are attributes."""
        self._shown = shown
        """The columns of a frame."""
        self._kept = kept
        """The rows that passed the call's filter, if it has one."""
        self._totals = totals
        """What describes the whole result, such as its seed."""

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
            return self._rows.ok.item() if self._rows.shape.single else self._rows.ok
        types = _GRID_ATTRIBUTES.get(name)
        column = self._own.get(name) if types is None else first_holding(self._own, *types)
        if column is None and name not in Table.__annotations__:
            raise AttributeError(f"this result has no {name!r}; its columns are {', '.join(self._own)}")
        return vars(self).setdefault(name, None if column is None else self._presented(column))

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self._own, *self._totals, "puzzles", "ok"]

    def __len__(self) -> int:
        return len(self._rows)

    def __repr__(self) -> str:
        return f"<lanedoku.Table: {len(self)} rows of {', '.join(self._shown)}>"

    @overload
    def __getitem__(self, key: str) -> Any: ...
    @overload
    def __getitem__(self, key: int | slice | Sequence[int] | NDArray[Any]) -> "Table": ...
    def __getitem__(self, key: Any) -> Any:
        """A column by its name, one row by its index, or a table of the rows that `key` selects."""
        if isinstance(key, str):
            return self._presented((self._own | self._shown)[key])
        at = np.arange(len(self))[key if isinstance(key, slice) else _selection(key)]
        at, is_single = np.atleast_1d(at), at.ndim == 0
        rows = replace(self._rows[at], shape=replace(self._rows.shape, single=is_single))
        taken = dict(zip(self._rows.columns.values(), rows.columns.values(), strict=True))
        own, shown = ({k: taken.get(it) or it[at] for k, it in of.items()} for of in (self._own, self._shown))
        totals = {name: it for name, it in self._totals.items() if not name.endswith(("accuracy", "groups"))}
        if "errors" in totals:
            totals["errors"] = renumbered(totals["errors"], at)
        # A mask or a list is the caller's own choice of rows, but a slice is not.
        kept = self._kept[key] if self._kept is not None and isinstance(key, slice) else None
        return Table(rows, own, shown, kept, **totals)

    def _passed_on(self) -> Rows:
        return self._rows if self._kept is None else self._rows[np.flatnonzero(self._kept)]

    def _presented(self, column: Column) -> Any:
        values = column.values
        if column.holds in GRIDS:
            return self._rows.shape.grids(column)
        if column.holds == "json":
            values = np.fromiter((it and json.loads(it) for it in column.tolist()), object, len(values))
        elif column.is_users and column.holds in ("integer", "flag") and column.missing.any():
            values = np.array(column.tolist(), dtype=object)
        if not self._rows.shape.single:
            return values
        return values[0] if column.holds == "order" else values.item()

    def to_arrow(self) -> "pa.Table":
        """The rows as a `pyarrow.Table`, with nulls where a row has no value."""
        _require("pyarrow", "to_arrow")
        import pyarrow as pa

        def array(column: Column) -> Any:
            values: Any = column.values
            if column.holds == "order":
                return pa.FixedSizeListArray.from_arrays(values.ravel(), 81, mask=pa.array(column.missing))
            return pa.array(values, pa.string() if values.dtype == object else None, mask=column.missing)

        return pa.table({name: array(it.plain(self._rows.shape.kind)) for name, it in self._shown.items()})

    def to_pandas(self) -> "pd.DataFrame":
        """The rows as a `pandas.DataFrame` of nullable types, with the index of the puzzles."""
        _require("pandas", "to_pandas")
        import pandas as pd

        def array(column: Column) -> Any:
            values: Any = column.values
            if column.holds == "order":
                values = np.fromiter(values, dtype=object, count=len(values))
            else:
                values = pd.array(values, dtype="string" if values.dtype == object else None)
            values[column.missing] = pd.NA
            return values

        levels, kind = levels_of(self._rows.index), self._rows.shape.kind
        shown = {name: it for name, it in self._shown.items() if not (it.is_users and name in levels)}
        return pd.DataFrame({name: array(it.plain(kind)) for name, it in shown.items()}, self._rows.index)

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
