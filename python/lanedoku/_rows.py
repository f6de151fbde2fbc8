"""From an array or a column of grids to the rows that the extension takes, and back to the caller's shape."""

import re
import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from lanedoku._columns import (
    SIDES,
    digits_of,
    field_of,
    first_value,
    is_long_number,
    is_missing,
    side_of,
    stack_lists,
)
from lanedoku._native import Kind

Cells: TypeAlias = NDArray[np.uint8]
Mask: TypeAlias = NDArray[np.bool_]
Texts: TypeAlias = NDArray[np.object_]

# Fills the row of a malformed puzzle. Its clues repeat, so every job fails it at once; a row of blanks
# would be a valid puzzle, and get solved.
UNREADABLE = 1
ORDINARY = Kind("9")

# So many rows show the kind of the puzzles.
_SAMPLE = 128


@dataclass(frozen=True)
class Shape:
    """How the caller holds grids."""

    grid: tuple[int, ...] | None
    """The shape of one grid, or `None` for a string."""
    single: bool = False
    kind: Kind = ORDINARY

    def grids(self, cells: Cells, missing: Mask) -> Any:
        """Rows of cells in this shape. A string is `None` where it is `missing`."""
        if self.grid is not None:
            # The solutions of pencilmarks are shorter than they are.
            grids = cells if len(self.grid) == 1 else cells.reshape(len(cells), *self.grid)
            return grids[0] if self.single else grids
        strings = self.kind.strings(cells)
        strings[missing] = None
        return strings.item() if self.single else strings


@dataclass(frozen=True, eq=False)
class Rows:
    """Grids as `uint8` in C order, a row each, and which of them could not be read."""

    cells: Cells
    shape: Shape
    malformed: Mask
    damaged: Texts | None = None
    """The text of each malformed row that is neither null nor empty, if there can be any."""

    @property
    def unreadable(self) -> Mask:
        """The rows that have such a text."""
        if self.damaged is None:
            return np.zeros_like(self.malformed)
        return np.asarray(np.not_equal(self.damaged, np.array(None)))

    def take(self, rows: Any) -> "Rows":
        damaged = None if self.damaged is None else self.damaged[rows]
        return Rows(self.cells[rows], self.shape, self.malformed[rows], damaged)


def _unchanged(array: NDArray[Any], _: Kind, __: str) -> NDArray[Any]:
    return array


@dataclass(frozen=True)
class Converter:
    """Turns one argument into rows, whatever holds its grids."""

    name: str
    size: int | str | None = None
    symbols: str | None = None
    kind: Kind | None = None
    """The kind that the grids must have. Without it, `size` or their content tells."""
    filler: int = UNREADABLE
    """What a malformed row is filled with."""
    parse: Callable[[Kind, list[Any]], tuple[Cells, Mask]] = Kind.parse
    """Gives the grid of each string, and which strings have none."""
    digits: Callable[[NDArray[Any], Kind, str], NDArray[Any]] = _unchanged
    """Gives the digits that an array of numbers stands for."""
    tokens: bool = False
    """Whether those numbers are digit + 1, unless there is a 0 among them."""

    def rows(self, grids: Any) -> Rows:
        if isinstance(grids, str | bytes) or is_long_number(grids):
            rows = self._texts([grids])
            return replace(rows, shape=replace(rows.shape, single=True))
        if isinstance(grids, list | tuple) and _holds_texts(grids):
            return self._texts(list(grids))
        if hasattr(grids, "to_pylist") and hasattr(getattr(grids, "type", None), "index_type"):
            # On its way to NumPy, a null in a chunked Arrow dictionary turns into some other row's string.
            return self.rows(grids.to_pylist())
        array = _array(grids, self.name)
        if array.ndim > 1 and array.dtype.kind == "f" and hasattr(grids, "to_list"):
            # Polars gives lists of a fixed size as one array, in which a null row looks like 81 blanks.
            return self._lists(grids.to_list())
        if array.ndim == 1 and array.dtype.kind in "OSTUf":
            items = array.tolist()
            if _holds_texts(items):
                return self._texts(items)
            if isinstance(first_value(items), list | tuple | np.ndarray):
                return self._lists(items)
        return self._numbers(array)

    def _recognised(self, texts: list[Any], symbols: str | None, otherwise: str) -> Kind:
        size = None if self.size is None else str(self.size)
        kind, notes = Kind.recognise(texts, size, symbols)
        for note in notes:
            warnings.warn(with_keywords(note), stacklevel=2)
        return kind or Kind(size or otherwise, self.symbols)

    def _texts(self, items: list[Any]) -> Rows:
        if is_long_number(first_value(items)):
            items = digits_of(items, self.name)
        kind = self.kind or self._recognised(items[:_SAMPLE], self.symbols, "9")
        cells, malformed = self.parse(kind, items)
        for row in np.flatnonzero(malformed):
            if not (isinstance(items[row], str | bytes) or is_missing(items[row])):
                found = type(items[row]).__name__
                raise TypeError(f"{self.name}[{row}] must be a string like the rest, not {found}")
        cells[malformed] = self.filler
        return Rows(cells, Shape(None, kind=kind), malformed, _damaged(items, malformed))

    def _lists(self, items: list[Any]) -> Rows:
        array, malformed = stack_lists(items)
        rows = self._numbers(array)
        rows.cells[malformed] = self.filler
        return replace(rows, malformed=malformed, damaged=_damaged(items, malformed))

    def _numbers(self, array: NDArray[Any]) -> Rows:
        side = self._side(array)
        is_pencilmarks = array.shape[-1] == 729 and side == 9
        kind = self.kind or Kind(str(self.size or side), self.symbols, is_pencilmarks)
        array = self.digits(array, kind, self.name)
        boxed_integers = array.dtype == object and all(type(value) is int for value in array.flat)
        if array.dtype.kind not in "iu" and not boxed_integers:
            raise TypeError(f"{self.name} must hold integers, or one string for each grid, not {array.dtype}")
        shape = shape_of(array, kind, self.name)
        # The extension checks `uint8` itself. Anything else is checked first, or it would wrap.
        if array.dtype != np.uint8 and array.size and (array.min() < 0 or array.max() > kind.side):
            at = int(np.argmax((array < 0) | (array > kind.side)))
            cell = at % kind.values * kind.side**2 // kind.values
            place = f"r{cell // kind.side + 1}c{cell % kind.side + 1} of grid {at // kind.values}"
            raise ValueError(f"{self.name}: {array.flat[at]} in {place} is not 0 to {kind.side}")
        cells = np.ascontiguousarray(array, dtype=np.uint8).reshape(-1, kind.values)
        if self.kind is None and self.size is None and side in (6, 8, 12):
            # The shape tells the size, but only the clues tell which way the boxes lie.
            texts = Kind(str(side)).strings(cells[:_SAMPLE]).tolist()
            found = self._recognised(texts, "1-G", str(side)).size
            shape = replace(shape, kind=Kind(found, self.symbols))
        return Rows(cells, shape, np.zeros(len(cells), dtype=np.bool_))

    def _side(self, array: NDArray[Any]) -> int:
        """The side of an array's grids by its shape, or 9 if that does not tell."""
        if array.shape == (16, 16) and array.dtype.kind in "iuf":
            # One 16x16 grid, or sixteen 4x4 ones.
            return 16 if array.max() > 5 else 4
        return side_of(array.shape[1:]) or side_of(array.shape) or 9


def shape_of(array: NDArray[Any], kind: Kind, name: str) -> Shape:
    """How an array holds grids of this kind."""
    grids: list[tuple[int, ...]] = [(kind.values,)]
    grids += [(kind.side, kind.side)] * (SIDES.get(kind.values) == kind.side and kind.values < 729)
    for is_single in (False, True):
        for grid in grids:
            if grid == (array.shape if is_single else array.shape[1:]):
                return Shape(grid, is_single, kind)
    *others, last = [f"(N, {', '.join(map(str, grid))})" for grid in grids] + [str(grid) for grid in grids]
    raise ValueError(f"{name} must have shape {', '.join(others)} or {last}, not {array.shape}")


def with_keywords(message: str) -> str:
    """A message of the reader, with Python's keywords for the command's options."""
    message = re.sub(r"--(size|symbols) ([\w-]+)", r'\1="\2"', message)
    return re.sub(r"--(answer-column|column)\b", lambda it: it[1].replace("-", "_") + "=", message)


def _damaged(items: list[Any], malformed: Mask) -> Texts | None:
    if not malformed.any():
        return None
    texts = np.full(len(items), None)
    for row in np.flatnonzero(malformed):
        text = field_of(items[row])
        texts[row] = text if text.strip() else None
    return texts


def _holds_texts(items: Sequence[Any]) -> bool:
    """Whether each item is a whole grid: a string, or the number that pandas made of one."""
    first = first_value(items)
    return isinstance(first, str | bytes) or is_long_number(first)


def _array(grids: object, name: str) -> NDArray[Any]:
    try:
        array = np.asarray(grids)
    except ValueError as error:
        raise ValueError(f"{name} must hold strings, or grids of one shape: {error}") from None
    if array.ndim == 0:
        raise TypeError(f"{name} must be an array of integers or strings, not {type(grids).__name__}")
    return array
