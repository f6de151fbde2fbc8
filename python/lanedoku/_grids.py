"""From an array or a column of grids to rows of cells, and back to the caller's shape."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lanedoku._native import Kind
from lanedoku._options import checked, warn
from lanedoku._values import UNREADABLE, Cells, Column, Mask, field_of, is_long_number, is_missing, items_of

SIDES = {16: 4, 36: 6, 64: 8, 81: 9, 144: 12, 256: 16, 729: 9}
"""The side of a grid, by the values in its row. Pencilmarks have one for each candidate."""

SAMPLE = 128
"""So many rows show what a column holds."""

ORDINARY = Kind("9")

_READ_AS_TEXT = "read the column as text, as in pd.read_csv(path, dtype=str)"


@dataclass(frozen=True)
class Shape:
    """How the caller holds grids."""

    grid: tuple[int, ...] | None
    """The shape of one grid, or `None` for a string."""
    single: bool = False
    kind: Kind = ORDINARY

    @classmethod
    def of(cls, array: NDArray[Any], kind: Kind, name: str) -> "Shape":
        """How an array holds grids of this kind."""
        grids = [(kind.values,), (kind.side, kind.side)] if kind.values == kind.side**2 else [(kind.values,)]
        for is_single, grid in [(False, array.shape[1:]), (True, array.shape)]:
            if grid in grids:
                return cls(grid, is_single, kind)
        *others, last = [f"(N, {', '.join(map(str, grid))})" for grid in grids] + list(map(str, grids))
        raise ValueError(f"{name} must have shape {', '.join(others)} or {last}, not {array.shape}")

    def grids(self, column: Column) -> Any:
        """A column in this shape. A missing string is `None`."""
        if self.grid is None:
            grids: NDArray[Any] = self.kind.strings(column.values)
            grids[column.missing] = None
        else:
            # A flat grid keeps its own length, since the solutions of pencilmarks are shorter than they are.
            grids = column.values if len(self.grid) == 1 else column.values.reshape(-1, *self.grid)
        return grids[0] if self.single else grids


@dataclass(frozen=True)
class Converter:
    """Turns one argument into a column of grids, whatever holds them."""

    name: str = "puzzles"
    holds: str = "puzzle"
    size: int | str | None = None
    symbols: str | None = None
    kind: Kind | None = None
    """The kind that the grids must have. Without it, `size` or their content tells."""
    parse: Callable[[Kind, list[Any]], tuple[Cells, Mask]] = Kind.parse
    """Gives the grid of each string, and which strings have none."""
    digits: Callable[["Converter", NDArray[Any], Kind], NDArray[Any]] | None = None
    """Gives the digits that an array of numbers stands for."""
    tokens: bool = False
    """Whether those numbers are digit + 1, unless there is a 0 among them."""

    def convert(self, grids: Any) -> tuple[Column, Shape]:
        if _is_text(grids):
            column, shape = self._texts([grids])
            return column, replace(shape, single=True)
        # On its way to NumPy, a null in a chunked Arrow dictionary would turn into some other row's string.
        if isinstance(grids, Column) or hasattr(getattr(grids, "type", None), "index_type"):
            grids = items_of(grids)
        if isinstance(grids, list | tuple) and _is_text(first_value(grids)):
            return self._texts(list(grids))
        try:
            array = np.asarray(grids)
        except ValueError as error:
            raise ValueError(f"{self.name} must hold strings, or grids of one shape: {error}") from None
        if array.ndim == 0:
            found = type(grids).__name__
            raise TypeError(f"{self.name} must be an array of integers or strings, not {found}")
        if array.ndim > 1 and array.dtype.kind == "f" and hasattr(grids, "to_list"):
            # Polars gives lists of a fixed size as one array, in which a null row looks like 81 blanks.
            return self._lists(grids.to_list())
        if array.ndim == 1 and array.dtype.kind in "OSTUf":
            if _is_text(first := first_value(items := array.tolist())):
                return self._texts(items)
            if isinstance(first, list | tuple | np.ndarray):
                return self._lists(items)
        cells, shape = self._numbers(array)
        return Column.whole(self.holds, cells), shape

    def _column(self, items: list[Any], cells: Cells, malformed: Mask) -> Column:
        cells[malformed] = UNREADABLE if self.holds == "puzzle" else 0
        texts = ((row, field_of(items[row])) for row in np.flatnonzero(malformed).tolist())
        return Column(self.holds, cells, malformed, {row: text for row, text in texts if text.strip()})

    def _recognised(self, texts: list[Any], symbols: str | None, otherwise: int) -> Kind:
        kind, notes = Kind.recognise(texts, checked(size=self.size, symbols=symbols))
        warn(*notes)
        return kind or Kind(str(self.size or otherwise), self.symbols)

    def _texts(self, items: list[Any]) -> tuple[Column, Shape]:
        if is_long_number(first_value(items)):
            items = [None if is_missing(item) else self._digits(row, item) for row, item in enumerate(items)]
        kind = self.kind or self._recognised(items[:SAMPLE], self.symbols, 9)
        cells, malformed = self.parse(kind, items)
        for row in np.flatnonzero(malformed):
            if not (isinstance(items[row], str | bytes) or is_missing(items[row])):
                found = type(items[row]).__name__
                raise TypeError(f"{self.name}[{row}] must be a string like the rest, not {found}")
        return self._column(items, cells, malformed), Shape(None, kind=kind)

    def _digits(self, row: int, number: object) -> str:
        """A shorter integer has lost the blanks at its start, or was never a grid. Nothing tells which."""
        if isinstance(number, float):
            raise TypeError(f"{self.name}[{row}] is a float, which has lost its digits: {_READ_AS_TEXT}")
        if not (isinstance(number, int) and 10**80 <= number < 10**81):
            fault = "is no integer of 81 digits, so leading zeros may be lost"
            raise ValueError(f"{self.name}[{row}] {fault}: {_READ_AS_TEXT}")
        return str(number)

    def _lists(self, items: list[Any]) -> tuple[Column, Shape]:
        """The most usual size is that of the column. A null cell is a blank."""
        grids = list(map(_cells, items))
        size = next(iter(Counter(grid.size for grid in grids if grid.size).most_common(1)), (81, 0))[0]
        blank = np.zeros_like(next((grid for grid in grids if grid.size == size), np.zeros(81, np.uint8)))
        array = np.array([grid.reshape(blank.shape) if grid.size == size else blank for grid in grids])
        if array.dtype.kind == "f":
            # One null turns a whole column of integers into floats.
            array = np.nan_to_num(array)
            if (np.abs(array) < 2**53).all() and (array == np.floor(array)).all():
                array = array.astype(np.int64)
        cells, shape = self._numbers(array)
        return self._column(items, cells, np.array([grid.size != size for grid in grids])), shape

    def _numbers(self, array: NDArray[Any]) -> tuple[Cells, Shape]:
        side = side_of(array.shape[1:]) or side_of(array.shape) or 9
        if array.shape == (16, 16) and array.dtype.kind in "iuf":
            # One 16x16 grid, or sixteen 4x4 ones.
            side = 16 if array.max() > 5 else 4
        kind = self.kind or Kind(str(self.size or side), self.symbols, array.shape[-1] == 729 and side == 9)
        array = self.digits(self, array, kind) if self.digits else array
        boxed_integers = array.dtype == object and all(type(value) is int for value in array.flat)
        if array.dtype.kind not in "iu" and not boxed_integers:
            raise TypeError(f"{self.name} must hold integers, or one string for each grid, not {array.dtype}")
        shape = Shape.of(array, kind, self.name)
        # The extension checks `uint8` itself. Anything else is checked first, or it would wrap.
        if array.dtype != np.uint8 and array.size and (array.min() < 0 or array.max() > kind.side):
            at = int(np.argmax((array < 0) | (array > kind.side)))
            cell = at % kind.values * kind.side**2 // kind.values
            place = f"r{cell // kind.side + 1}c{cell % kind.side + 1} of grid {at // kind.values}"
            raise ValueError(f"{self.name}: {array.flat[at]} in {place} is not 0 to {kind.side}")
        cells = np.ascontiguousarray(array, dtype=np.uint8).reshape(-1, kind.values)
        if self.kind is None and self.size is None and side in (6, 8, 12):
            # The shape tells the size, but only the clues tell which way the boxes lie.
            texts = Kind(str(side)).strings(cells[:SAMPLE]).tolist()
            shape = replace(shape, kind=Kind(self._recognised(texts, "1-G", side).size, self.symbols))
        return cells, shape


def side_of(shape: tuple[int, ...]) -> int | None:
    """The side of the grid that has this shape, if one has."""
    is_grid = len(shape) == 1 or (len(shape) == 2 and shape[0] == shape[1] <= 16)
    return SIDES.get(int(np.prod(shape))) if is_grid else None


def first_value(items: Sequence[Any]) -> object:
    """The first item that is not missing, or an empty string."""
    return next((item for item in items if not is_missing(item)), "")


def _is_text(item: object) -> bool:
    """Whether this is a whole grid: a string, or the number that pandas made of one."""
    return isinstance(item, str | bytes) or is_long_number(item)


def _cells(item: Any) -> NDArray[Any]:
    """A list of cells as an array, which is empty if they are no grid."""
    try:
        cells = np.asarray(item)
        if cells.dtype == object:
            # Nine rows that are arrays of their own, or a null among the cells.
            cells = np.array(cells.tolist(), dtype=np.float64)
    except (TypeError, ValueError):
        return np.empty(0)
    return cells if side_of(cells.shape) else np.empty(0)
