"""What a call is given, as a table: an array, a column, a data frame or an earlier result."""

import os
from collections.abc import Sequence
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass, replace
from typing import Any, Protocol, TypeAlias, TypedDict

import numpy as np
from numpy.typing import ArrayLike

from lanedoku._columns import SIDES, first_value, side_of
from lanedoku._gpu import GpuLike, Hardware, using
from lanedoku._records import read
from lanedoku._rows import Converter, Rows, Shape
from lanedoku._table import Table
from lanedoku._values import Column

# So many rows show what a column of a frame holds.
_SAMPLE = 128


class Frame(Protocol):
    """A data frame of pandas or Polars, or an Arrow table."""

    @property
    def columns(self) -> Any: ...


GridsLike: TypeAlias = ArrayLike | Sequence[str | None] | Table | Frame


class Options(TypedDict, total=False):
    """The options of every call that takes puzzles."""

    size: int | str | None
    """The side of a grid, where the content does not tell."""
    symbols: str | None
    """The digits of 12x12 and 16x16 grids, where the content does not tell."""
    column: str | None
    """The column of a frame that holds the puzzles."""
    answer_column: str | None
    """The column of a frame that holds their solutions or answers."""
    keep: bool
    """Whether the result, as a frame or a file, starts with the input's own columns."""
    threads: int | None
    simd: str | None
    gpu: GpuLike


@dataclass(frozen=True)
class Settings:
    """`Options` with their defaults."""

    size: int | str | None = None
    symbols: str | None = None
    column: str | None = None
    answer_column: str | None = None
    keep: bool = False
    threads: int | None = None
    simd: str | None = None
    gpu: GpuLike = False

    def hardware(self) -> AbstractContextManager[Hardware]:
        return using(self.threads, self.gpu, self.simd)

    def table(self, grids: Any, converter: Converter | None = None, *, solutions: bool = False) -> Table:
        """The puzzles of a call. Of a frame, it has the `solutions` if asked, and with `keep` all."""
        converter = replace(converter or Converter("puzzles"), size=self.size, symbols=self.symbols)
        grids = grids._passed_on() if isinstance(grids, Table) else grids
        if isinstance(grids, Table) and self.column is None and self.answer_column is None:
            if self.size is None:
                return grids
            kind = converter.rows(rows_of(grids).cells[:0]).shape.kind
            table = grids[:]
            table._shape = replace(grids._shape, kind=kind)
            return table
        index = getattr(grids, "index", None) if type(grids).__module__.startswith("pandas") else None
        names = list(grids._columns) if isinstance(grids, Table) else _names(grids)
        puzzle = names and _choose(grids, names, converter, self.column, are_puzzles=True)
        rows = converter.rows(grids[puzzle] if names else grids)
        columns = {str(puzzle) if names else "puzzle": Column("puzzle", rows.cells, rows.malformed)}
        others = [name for name in names if name != puzzle]
        beside = Converter("solutions", kind=rows.shape.kind.of_solutions(), filler=0)
        solution = None
        # A call that has no use for solutions does not mind which column holds them.
        with suppress(*([] if solutions else [ValueError])):
            if solutions or self.keep:
                solution = _choose(grids, others, beside, self.answer_column, are_puzzles=False)
        for name in others:
            if name == solution:
                found = beside.rows(grids[name])
                columns[str(name)] = Column("solution", found.cells, found.malformed, found.unreadable)
            elif self.keep:
                columns[str(name)] = Column.of(_items(grids[name]))
        ordered = {str(name): columns[str(name)] for name in names if str(name) in columns}
        index = None if rows.shape.single else index
        return Table(ordered or columns, rows.shape, ~rows.malformed, index=index)

    def joined(self, against: Any, like: Shape) -> Rows:
        """The puzzles of `against`, which may be a list of several sets, and files too."""
        is_list = isinstance(against, list | tuple) and any(map(_is_a_set, against[:_SAMPLE]))
        converter, sets = Converter("against", kind=like.kind), []
        given: list[Any] = against if is_list else [[] if against is None else against]
        for each in given:
            grids = read(each, columns=(), size=self.size) if _is_path(each) else each
            has_column = self.column in _names(grids)
            sets.append(rows_of(Settings(column=self.column if has_column else None).table(grids, converter)))
            if (kind := sets[-1].shape.kind.name) != like.kind.name:
                raise ValueError(f"against holds {kind} puzzles, not {like.kind.name} ones")
        cells = np.concatenate([rows.cells for rows in sets])
        return Rows(cells, like, np.concatenate([rows.malformed for rows in sets]))


def rows_of(table: Table, *types: str, filler: int = 1) -> Rows:
    """A table's puzzles, or its first column of one of these types. A missing grid is all `filler`."""
    column = table._holding(*types or ("puzzle", "given"))
    assert column is not None, "every table has puzzles"
    cells = column.values
    if column.missing.any():
        cells = np.where(column.missing[:, None], np.uint8(filler), cells)
    return Rows(cells, table._shape, column.missing, column.unreadable)


def beside(table: Table, grids: Any, converter: Converter) -> Rows | None:
    """The answers or solutions for a table's puzzles: `grids`, or else the table's own."""
    converter = replace(converter, kind=table._shape.kind.of_solutions())
    if grids is None:
        own = table._holding("solution", "answer")
        if own is None:
            return None
        # An empty grid stands for a solution that is missing.
        return replace(rows_of(table, own.holds, filler=0), malformed=np.zeros_like(own.missing))
    if isinstance(grids, Table):
        # A file of answers is read as puzzles.
        return rows_of(grids, "solution", "answer", "puzzle", "given", filler=converter.filler)
    names = _names(grids)
    name = names[0] if len(names) == 1 else _choose(grids, names, converter, None, are_puzzles=False)
    return converter.rows(grids if name is None else grids[name])


def _names(grids: Any) -> list[Any]:
    """The columns of a frame. One whose columns are the cells of its grids is an array, and has none."""
    if not hasattr(grids, "columns"):
        return []
    names = list(getattr(grids, "column_names", None) or grids.columns)
    return [] if len(names) in SIDES and np.asarray(grids[:1]).dtype.kind in "iuf" else names


def _choose(
    frame: Any, names: list[Any], converter: Converter, named: str | None, *, are_puzzles: bool
) -> Any:
    """The column of a frame that holds the puzzles, or the solutions if it has any."""
    option, usual = ("column", "puzzle") if are_puzzles else ("answer_column", "solution")
    if named is not None and named not in names:
        raise ValueError(f"{option}={named!r} is none of the columns: {', '.join(map(str, names))}")
    if named is not None or (are_puzzles and (usual in names or len(names) == 1)):
        return named or (usual if usual in names else names[0])
    fitting = []
    for name in names:
        with suppress(TypeError, ValueError):
            rows = converter.rows(frame[name][:_SAMPLE])
            cells = rows.cells[~rows.malformed]
            are_mostly_open = 2 * cells.all(axis=1).sum() < len(cells)
            if len(cells) and not rows.shape.single and are_mostly_open == are_puzzles:
                fitting.append(name)
    fitting += [usual] * (usual in names and usual not in fitting)
    if len(fitting) > 1 or (are_puzzles and not fitting):
        choices = ", ".join(map(str, fitting or names))
        raise ValueError(f"name the column of the {usual}s with {option}=: {choices}")
    return fitting[0] if fitting else None


def _items(column: Any) -> list[Any]:
    """The values of a column of Arrow, Polars, pandas or NumPy."""
    method = next(name for name in ("to_pylist", "to_list", "tolist") if hasattr(column, name))
    return list(getattr(column, method)())


def _is_path(item: Any) -> bool:
    return isinstance(item, os.PathLike) or (isinstance(item, str) and os.access(item, os.F_OK))


def _is_a_set(item: Any) -> bool:
    """Whether an item of a list holds many puzzles, and is not one itself."""
    if isinstance(item, Table) or _is_path(item) or hasattr(item, "columns"):
        return True
    if isinstance(item, str | bytes) or not hasattr(item, "__len__"):
        return False
    first: Any = first_value(list(item[:_SAMPLE]))
    if np.isscalar(first):
        return isinstance(first, str | bytes)
    return not side_of((len(item), *np.shape(first)))
