"""From whatever holds grids to the rows that the extension takes, and back to the caller's shape."""

from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from lanedoku import _native

Cells: TypeAlias = NDArray[np.uint8]
Mask: TypeAlias = NDArray[np.bool_]

# Fills the row of a malformed puzzle. Its clues repeat, so every job fails it at once; a row of blanks
# would be a valid puzzle, and get solved.
UNREADABLE = 1


@dataclass(frozen=True)
class Shape:
    """How the caller holds grids."""

    grid: tuple[int, ...] | None
    """The shape of one grid, or `None` for a string."""
    single: bool = False

    def grids(self, cells: Cells, ok: Mask | None = None) -> Any:
        """Rows of cells in this shape. A string is `None` where `ok` is false."""
        if self.grid is not None:
            grids = cells.reshape(len(cells), *self.grid)
            return grids[0] if self.single else grids
        strings = _native.strings(cells)
        if ok is not None:
            strings[~ok] = None
        return self.column(strings)

    def column(self, values: NDArray[Any]) -> Any:
        """A value for each puzzle, or a Python scalar for a single one."""
        return values.item() if self.single else values


@dataclass(frozen=True, eq=False)
class Rows:
    """Grids as `uint8` of shape (N, 81) in C order."""

    cells: Cells
    shape: Shape
    malformed: Mask | None = None

    @classmethod
    def of(cls, grids: object, name: str, filler: int = UNREADABLE) -> "Rows":
        """Convert the argument called `name`. A malformed string's row is all `filler`."""
        if isinstance(grids, str | bytes):
            return _parse([grids], name, filler, single=True)
        if isinstance(grids, list | tuple) and not _holds_numbers(grids):
            return _parse(list(grids), name, filler)
        if hasattr(grids, "to_pylist") and getattr(grids, "null_count", 0) != 0:
            # On its way to NumPy, a null in a chunked Arrow dictionary turns into some other row's string.
            return cls.of(grids.to_pylist(), name, filler)
        array = _array(grids, name)
        if array.ndim == 1 and array.dtype.kind in "OSTU":
            # A column of strings, or one with a list of cells in each row.
            return cls.of(array.tolist(), name, filler)
        return _narrow(array, name)


def _is_missing(item: object) -> bool:
    is_nan = isinstance(item, float | np.floating) and bool(np.isnan(item))
    # By its name, since pandas need not be installed.
    return item is None or is_nan or type(item).__name__ == "NAType"


def _holds_numbers(items: list[Any] | tuple[Any, ...]) -> bool:
    first = next((item for item in items if not _is_missing(item)), "")
    return not isinstance(first, str | bytes)


def _array(grids: object, name: str) -> NDArray[Any]:
    try:
        array = np.asarray(grids)
    except ValueError as error:
        raise ValueError(f"{name} must hold strings, or grids of one shape: {error}") from None
    if array.ndim == 0:
        raise TypeError(f"{name} must be an array of integers or strings, not {type(grids).__name__}")
    return array


def _parse(items: list[Any], name: str, filler: int, *, single: bool = False) -> Rows:
    cells, malformed = _native.parse(items)
    for row in np.flatnonzero(malformed):
        if not (isinstance(items[row], str | bytes) or _is_missing(items[row])):
            raise TypeError(f"{name}[{row}] must be a string like the rest, not {type(items[row]).__name__}")
    cells[malformed] = filler
    return Rows(cells, Shape(None, single), malformed)


def _narrow(array: NDArray[Any], name: str) -> Rows:
    boxed_integers = array.dtype == object and all(type(value) is int for value in array.flat)
    if array.dtype.kind not in "iu" and not boxed_integers:
        raise TypeError(f"{name} must hold integers, or one string for each grid, not {array.dtype}")
    shape = _shape(array.shape, name)
    # The extension checks `uint8` itself. Anything else is checked first, or it would wrap.
    if array.dtype != np.uint8 and array.size and (array.min() < 0 or array.max() > 9):
        at = int(np.argmax((array < 0) | (array > 9)))
        place = f"r{at % 81 // 9 + 1}c{at % 9 + 1} of grid {at // 81}"
        raise ValueError(f"{name}: {array.flat[at]} in {place} is not 0 to 9")
    return Rows(np.ascontiguousarray(array, dtype=np.uint8).reshape(-1, 81), shape)


def _shape(shape: tuple[int, ...], name: str) -> Shape:
    for grid in ((81,), (9, 9)):
        if grid in (shape, shape[1:]):
            return Shape(grid, single=shape == grid)
    raise ValueError(f"{name} must have shape (N, 81), (N, 9, 9), (81,) or (9, 9), not {shape}")
