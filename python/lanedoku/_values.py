"""One typed column of a table."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lanedoku._columns import is_missing
from lanedoku._rows import Mask

GRIDS = ("given", "puzzle", "solution", "answer")
"""The types of column whose values are rows of cells. `given` is the puzzles that a call was given."""


@dataclass(frozen=True, eq=False)
class Column:
    """A value for each row, and where it stands for none."""

    holds: str
    """One of `GRIDS`, or `status`, `word`, `text`, `json`, `integer`, `float`, `flag` or `order`."""
    values: NDArray[Any]
    missing: Mask

    @classmethod
    def whole(cls, holds: str, values: NDArray[Any]) -> "Column":
        return cls(holds, values, np.zeros(len(values), dtype=np.bool_))

    @classmethod
    def of_solutions(cls, cells: NDArray[np.uint8]) -> "Column":
        """A column in which an empty grid stands for a missing one."""
        return cls("solution", cells, np.asarray(~cells.any(axis=1)))

    def take(self, rows: Any) -> "Column":
        return replace(self, values=np.ascontiguousarray(self.values[rows]), missing=self.missing[rows])

    @classmethod
    def of(cls, items: Sequence[Any]) -> "Column":
        """A column of the one type that holds all these values exactly, or else of their texts."""
        missing = np.array([is_missing(item) for item in items], dtype=np.bool_)
        values = [item for item, is_none in zip(items, missing, strict=True) if not is_none]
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
                return cls(holds, array, missing)
        is_json = any(issubclass(it, list | dict | np.ndarray) for it in types)
        texts = np.full(len(items), None)
        texts[~missing] = [_json(value) if is_json else _text(value) for value in values]
        return cls("json" if is_json else "text", texts, missing)

    @classmethod
    def of_fields(cls, texts: list[str], are_json: list[bool], rows: int) -> "Column":
        """A column of a file. Rows after the last text have no value."""
        pairs = zip(texts, are_json, strict=True)
        return cls.of(
            [_value(text) if is_json else text for text, is_json in pairs] + [None] * (rows - len(texts))
        )


def _text(value: object) -> str:
    return value.hex() if isinstance(value, bytes) else str(value)


def _json(value: object) -> str:
    return json.dumps(value, default=lambda it: it.tolist() if hasattr(it, "tolist") else _text(it))


def _float(text: str) -> float | str:
    """A number stays text if a float would lose digits of it."""
    return float(text) if len(text) <= 15 or Decimal(repr(float(text))) == Decimal(text) else text


_DECODER = json.JSONDecoder(parse_float=_float)


def _value(literal: str) -> object:
    try:
        return _DECODER.decode(literal or "null")
    except ValueError:
        return float(literal) if literal in ("inf", "-inf") else literal
