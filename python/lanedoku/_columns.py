"""Columns of pandas, Polars and Arrow in which a grid is no string: a list of cells, or one long integer."""

import json
from collections import Counter
from collections.abc import Sequence
from itertools import count
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

T = TypeVar("T")

# The side of a grid, by the values in its row. Pencilmarks have one for each candidate.
SIDES = {16: 4, 36: 6, 64: 8, 81: 9, 144: 12, 256: 16, 729: 9}

READ_AS_TEXT = "read the column as text, as in pd.read_csv(path, dtype=str)"

# No cell, id or rating is this large, and the digits of any real puzzle are.
_LONG = 10**20


def side_of(shape: tuple[int, ...]) -> int | None:
    """The side of the grid that has this shape, if one has."""
    is_grid = len(shape) == 1 or (len(shape) == 2 and shape[0] == shape[1] <= 16)
    return SIDES.get(int(np.prod(shape))) if is_grid else None


def is_missing(item: object) -> bool:
    """Whether this is one of the ways in which a column says that it has no value."""
    is_nan = isinstance(item, float | np.floating) and bool(np.isnan(item))
    # By its name, since pandas need not be installed.
    return item is None or is_nan or type(item).__name__ in ("NAType", "NaTType")


def first_value(items: Sequence[Any]) -> object:
    """The first item that is not missing, or an empty string."""
    return next((item for item in items if not is_missing(item)), "")


def by_name(columns: Sequence[tuple[str, T]]) -> dict[str, T]:
    """All these columns. One whose name is taken gets a number that no other has, as in `id_2`."""
    given = {name for name, _ in columns}
    named: dict[str, T] = {}
    for name, column in columns:
        numbered = (it for number in count(2) if (it := f"{name}_{number}") not in given and it not in named)
        named[next(numbered) if name in named else name] = column
    return named


def text_of(value: object) -> str:
    return value.hex() if isinstance(value, bytes) else str(value)


def json_of(value: object) -> str:
    return json.dumps(value, default=lambda it: it.tolist() if hasattr(it, "tolist") else text_of(it))


def field_of(item: object) -> str:
    """What may be meant as a grid, as the field of a file. That of a null is empty."""
    if isinstance(item, str):
        # A reply that was cut off may hold half a surrogate pair.
        return item.encode(errors="backslashreplace").decode()
    if isinstance(item, bytes):
        return item.decode(errors="backslashreplace")
    if isinstance(item, float) and is_long_number(item):
        return f"{item:.0f}"
    try:
        return "" if is_missing(item) else json_of(item)
    except TypeError:
        # JSON has no keys such as dates.
        return str(item)


def is_long_number(item: object) -> bool:
    """Whether this is what a grid's digits turn into when they are read as one number."""
    return isinstance(item, int | float) and _LONG <= item < float("inf")


def digits_of(items: Sequence[Any], name: str) -> list[str | None]:
    """The 81 digits of each integer.

    A shorter one has lost the blanks at its start, or was never a grid, and nothing tells which.
    """
    for row, item in enumerate(items):
        if isinstance(item, float) and not is_missing(item):
            raise TypeError(f"{name}[{row}] is a float, which has lost the grid's digits: {READ_AS_TEXT}")
        if not (is_missing(item) or (isinstance(item, int) and 10**80 <= item < 10**81)):
            raise ValueError(
                f"{name}[{row}] is no integer of 81 digits, so leading zeros may be lost: {READ_AS_TEXT}"
            )
    return [None if is_missing(item) else str(item) for item in items]


def stack_lists(items: Sequence[Any]) -> tuple[NDArray[Any], NDArray[np.bool_]]:
    """A column with a list of cells in each row as one array, and the rows that hold no grid.

    Those rows are blank, and so is a null cell.
    """
    grids = [_cells(item) for item in items]
    # The most usual size is that of the column.
    sizes = Counter(grid.size for grid in grids if grid is not None).most_common(1)
    grids = [grid if grid is not None and grid.size == sizes[0][0] else None for grid in grids]
    malformed = np.array([grid is None for grid in grids])
    first = next((grid for grid in grids if grid is not None), np.zeros(81, dtype=np.uint8))
    blank = np.zeros_like(first)
    array = np.array([blank if grid is None else grid.reshape(first.shape) for grid in grids])
    if array.dtype.kind == "f":
        # One null turns a whole column of integers into floats.
        array = np.nan_to_num(array)
        if (np.abs(array) < 2**53).all() and (array == np.floor(array)).all():
            array = array.astype(np.int64)
    return array, malformed


def _cells(item: Any) -> NDArray[Any] | None:
    try:
        cells = np.asarray(item)
        if cells.dtype == object:
            # Nine rows that are arrays of their own, or a null among the cells.
            cells = np.array(cells.tolist(), dtype=np.float64)
    except (TypeError, ValueError):
        return None
    return cells if side_of(cells.shape) else None
