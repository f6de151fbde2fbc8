"""One typed column of a table, and the values that go into it."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import count
from typing import Any, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

from lanedoku._native import Kind

T = TypeVar("T")
Cells: TypeAlias = NDArray[np.uint8]
Mask: TypeAlias = NDArray[np.bool_]

GRIDS = ("given", "puzzle", "solution", "answer")
"""The types of column whose values are rows of cells. `given` is the puzzles that a call was given."""

UNREADABLE = 1
"""Fills a malformed puzzle. Its clues repeat, so every job fails it at once; blanks would get solved."""


@dataclass(frozen=True, eq=False)
class Column:
    """A value for each row, and where it stands for none."""

    holds: str
    """One of `GRIDS`, or `status`, `word`, `text`, `json`, `integer`, `float`, `flag` or `order`."""
    values: NDArray[Any]
    missing: Mask
    damaged: dict[int, str] = field(default_factory=dict)
    """In a column of grids: by row, the text that stands in place of one. It is empty if it was not read."""
    is_users: bool = False
    """Whether it is one of the input's other columns, where no value may stand for a null."""
    is_guess: bool = False
    """Whether it is the input's column of solutions, and the caller did not name it."""

    @classmethod
    def whole(cls, holds: str, values: NDArray[Any]) -> "Column":
        return cls(holds, values, np.zeros(len(values), dtype=np.bool_))

    @classmethod
    def of_solutions(cls, cells: Cells, damaged: dict[int, str], is_guess: bool = False) -> "Column":
        """A column in which an empty grid stands for a missing one."""
        return cls("solution", cells, np.asarray(~cells.any(axis=1)), damaged, is_guess=is_guess)

    @classmethod
    def of(cls, column: Any) -> "Column":
        """A user's column, of the one type that holds all its values exactly, or else of their texts."""
        if isinstance(column, Column):
            return column
        items = items_of(column)
        missing = np.array([is_missing(item) for item in items], dtype=np.bool_)
        values = [item for item, is_none in zip(items, missing, strict=True) if not is_none]
        values = [it.item() if isinstance(it, np.integer | np.floating | np.bool_) else it for it in values]
        types = set(map(type, values))
        largest = max((abs(value) for value in values if type(value) is int), default=0)
        holds, array = "text", np.full(len(items), None)
        if types == {bool}:
            holds, array = "flag", np.full(len(items), False)
        elif types == {int} and largest < 2**63:
            holds, array = "integer", np.full(len(items), -1)
        elif float in types and types <= {int, float} and largest <= 2**53:
            holds, array = "float", np.full(len(items), np.nan)
        elif any(issubclass(it, list | dict | np.ndarray | Json) for it in types):
            holds, values = "json", [str(it) if isinstance(it, Json) else _json_of(it) for it in values]
        else:
            values = list(map(_text_of, values))
        array[~missing] = values
        return cls(holds, array, missing, is_users=True)

    def __getitem__(self, rows: Any) -> "Column":
        values, damaged = np.ascontiguousarray(self.values[rows]), renumbered(self.damaged, rows)
        return replace(self, values=values, missing=self.missing[rows], damaged=damaged)

    def filled(self, filler: int) -> "Column":
        """The grids, with this value in every cell of those that are missing."""
        if not self.missing.any():
            return self
        return replace(self, values=np.where(self.missing[:, None], np.uint8(filler), self.values))

    def only_damaged(self) -> "Column":
        """The solutions as a job takes stored ones: empty for a null, and breaking the rules if damaged."""
        is_damaged = np.isin(np.arange(len(self.missing)), list(self.damaged))
        return replace(self, missing=is_damaged).filled(UNREADABLE)

    def plain(self, kind: Kind) -> "Column":
        """The column as a frame has it, where a grid is a string and a damaged one keeps its text."""
        if self.holds not in GRIDS:
            return self
        texts = kind.strings(self.values)
        texts[self.missing] = [self.damaged.get(int(row)) or None for row in np.flatnonzero(self.missing)]
        return Column("text", texts, ~texts.astype(np.bool_))

    def tolist(self) -> list[Any]:
        """The values, with `None` for those that are missing."""
        return [None if lacks else it for it, lacks in zip(self.values.tolist(), self.missing, strict=True)]


Columns: TypeAlias = dict[str, Column]


class Json(str):
    """A list or an object, as a file has it."""


def first_holding(columns: Columns, *types: str) -> Column | None:
    """The first column of the first of these types that is there."""
    return next((it for holds in types for it in columns.values() if it.holds == holds), None)


def renumbered(by_row: dict[int, str], rows: NDArray[np.intp]) -> dict[int, str]:
    """The texts of these rows, by their places among them."""
    places = np.flatnonzero(np.isin(rows, list(by_row))).tolist() if by_row else []
    return {place: by_row[rows[place]] for place in places}


def by_name(columns: Sequence[tuple[str, T]]) -> dict[str, T]:
    """All these columns. One whose name is taken gets a number that no other has, as in `id_2`."""
    given = {name for name, _ in columns}
    named: dict[str, T] = {}
    for name, column in columns:
        numbered = (it for number in count(2) if (it := f"{name}_{number}") not in given and it not in named)
        named[next(numbered) if name in named else name] = column
    return named


def groups_of(values: Iterable[Any]) -> dict[Any, list[int]]:
    """The rows that have each value."""
    groups: dict[Any, list[int]] = {}
    for row, value in enumerate(values):
        groups.setdefault(value, []).append(row)
    return groups


def items_of(column: Any) -> list[Any]:
    """The values of a column of Arrow, Polars, pandas or a table, or of a list."""
    if getattr(getattr(column, "dtype", None), "time_unit", None) == "ns":
        # Polars would cut them to the microseconds of Python's times.
        column = column.dt.to_string()
    methods = (getattr(column, name) for name in ("to_pylist", "to_list", "tolist") if hasattr(column, name))
    return list(next(methods, lambda: column)())


def is_missing(item: object) -> bool:
    """Whether this is one of the ways in which a column says that it has no value."""
    is_nan = isinstance(item, float | np.floating) and bool(np.isnan(item))
    # By its name, since pandas need not be installed.
    return item is None or is_nan or type(item).__name__ in ("NAType", "NaTType")


def is_long_number(item: object) -> bool:
    """Whether this is a grid's digits, read as one number. No cell, id or rating is so large."""
    return isinstance(item, int | float) and 10**20 <= item < float("inf")


def field_of(item: object) -> str:
    """What may be meant as a grid, as the field of a file. That of a null is empty."""
    if isinstance(item, str | bytes):
        # A reply that was cut off may hold half a surrogate pair.
        encoded = item.encode(errors="backslashreplace") if isinstance(item, str) else item
        return encoded.decode(errors="backslashreplace")
    if isinstance(item, float) and is_long_number(item):
        return f"{item:.0f}"
    try:
        return "" if is_missing(item) else _json_of(item)
    except TypeError:
        # JSON has no keys such as dates.
        return str(item)


def _text_of(value: object) -> str:
    return value.hex() if isinstance(value, bytes) else str(value)


def _json_of(value: object) -> str:
    return json.dumps(value, default=lambda it: it.tolist() if hasattr(it, "tolist") else _text_of(it))
