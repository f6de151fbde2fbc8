"""One typed column of a table."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lanedoku._columns import is_missing, json_of, text_of
from lanedoku._native import Kind
from lanedoku._rows import Mask, Texts

GRIDS = ("given", "puzzle", "solution", "answer")
"""The types of column whose values are rows of cells. `given` is the puzzles that a call was given."""

_NUMPY_NUMBERS = (np.integer, np.floating, np.bool_)


@dataclass(frozen=True, eq=False)
class Column:
    """A value for each row, and where it stands for none."""

    holds: str
    """One of `GRIDS`, or `status`, `word`, `text`, `json`, `integer`, `float`, `flag` or `order`."""
    values: NDArray[Any]
    missing: Mask
    damaged: Texts | None = None
    """In a column of grids: the text that stands in place of a missing one, or `None`."""
    is_users: bool = False
    """Whether it is one of the input's other columns, where no value may stand for a null."""
    is_guess: bool = False
    """Whether it is the input's column of solutions, and the caller did not name it."""

    @classmethod
    def whole(cls, holds: str, values: NDArray[Any]) -> "Column":
        return cls(holds, values, np.zeros(len(values), dtype=np.bool_))

    @classmethod
    def of_solutions(cls, cells: NDArray[np.uint8], damaged: Texts | None = None) -> "Column":
        """A column in which an empty grid stands for a missing one."""
        return cls("solution", cells, np.asarray(~cells.any(axis=1)), damaged)

    def take(self, rows: Any) -> "Column":
        damaged = None if self.damaged is None else self.damaged[rows]
        values = np.ascontiguousarray(self.values[rows])
        return replace(self, values=values, missing=self.missing[rows], damaged=damaged)

    def plain(self, kind: Kind) -> "Column":
        """The column as a frame has it, where a grid is a string and a damaged one keeps its text."""
        if self.holds not in GRIDS:
            return self
        texts, missing = kind.strings(self.values), self.missing.copy()
        texts[missing] = None if self.damaged is None else self.damaged[missing]
        missing[self.missing] = ~texts[self.missing].astype(np.bool_)
        return Column("text", texts, missing)

    def tolist(self) -> list[Any]:
        """The values, with `None` for those that are missing."""
        return [None if lacks else it for it, lacks in zip(self.values.tolist(), self.missing, strict=True)]

    @classmethod
    def of(cls, items: Sequence[Any]) -> "Column":
        """A column of the one type that holds all these values exactly, or else of their texts."""
        missing = np.array([is_missing(item) for item in items], dtype=np.bool_)
        values = [item for item, is_none in zip(items, missing, strict=True) if not is_none]
        values = [it.item() if isinstance(it, _NUMPY_NUMBERS) else it for it in values]
        types = set(map(type, values))
        largest = max((abs(value) for value in values if type(value) is int), default=0)
        for holds, fits, filler in (
            ("flag", types == {bool}, False),
            ("integer", types == {int} and largest < 2**63, -1),
            ("float", float in types and types <= {int, float} and largest <= 2**53, np.nan),
        ):
            if fits:
                array = np.full(len(items), filler)
                array[~missing] = values
                return cls(holds, array, missing, is_users=True)
        is_json = any(issubclass(it, list | dict | np.ndarray | _Json) for it in types)
        texts = np.full(len(items), None)
        texts[~missing] = [_json(value) if is_json else text_of(value) for value in values]
        return cls("json" if is_json else "text", texts, missing, is_users=True)

    @classmethod
    def of_fields(cls, fields: list[Any], rows: int) -> "Column":
        """A column as the extension reads it from a file. Rows after the last field have no value."""
        values = [_literal(field.decode()) if isinstance(field, bytes) else field for field in fields]
        return cls.of(values + [None] * (rows - len(values)))


def groups_of(values: Iterable[Any]) -> dict[Any, list[int]]:
    """The rows that have each value."""
    groups: dict[Any, list[int]] = {}
    for row, value in enumerate(values):
        groups.setdefault(value, []).append(row)
    return groups


class _Json(str):
    """A list or an object, as a file has it."""


def _literal(text: str) -> str:
    """JSON that is no list or object stays text, such as a number that would lose digits."""
    try:
        return _Json(text) if isinstance(json.loads(text), list | dict) else text
    except ValueError:
        return text


def _json(value: object) -> str:
    return str(value) if isinstance(value, _Json) else json_of(value)
