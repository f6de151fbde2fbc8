"""What a call is given, as a table: an array, a column, a data frame or an earlier result."""

import os
import warnings
from collections.abc import Sequence
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass, replace
from typing import Any, Protocol, TypeAlias, TypedDict

import numpy as np
from numpy.typing import ArrayLike

from lanedoku import _native
from lanedoku._columns import SIDES, by_name, field_of, first_value, side_of
from lanedoku._gpu import GpuLike, Hardware, using
from lanedoku._options import checked
from lanedoku._records import read
from lanedoku._rows import Converter, Rows, Shape, with_keywords
from lanedoku._table import Table, levels_of
from lanedoku._values import Column

# So many rows show what a column of a frame holds.
_SAMPLE = 128
# Longer bytes are taken for no text.
_LONGEST = 1 << 14


class Frame(Protocol):
    """A data frame of pandas or Polars, or an Arrow table."""

    @property
    def columns(self) -> Any: ...


GridsLike: TypeAlias = ArrayLike | Sequence[str | None] | Table | Frame
Heads: TypeAlias = list[tuple[str, list[str | bytes]]]
"""The name and the first values of each column of a frame."""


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

    def table(
        self, grids: Any, converter: Converter | None = None, *, solutions: bool = False, scored: bool = False
    ) -> Table:
        """The puzzles of a call. Of a frame, it has the `solutions` if asked, and with `keep` all.

        Solutions that are `scored` must be the only column that may hold answers.
        """
        converter = replace(converter or Converter("puzzles"), size=self.size, symbols=self.symbols)
        if isinstance(grids, Table):
            return self._of_table(grids._passed_on(), converter, solutions, scored)
        if frame := _frame(grids):
            table = self._of_frame(_index(grids), frame, converter, solutions, scored)
        else:
            rows = converter.rows(grids)
            index = _index(grids) if self.keep and not rows.shape.single else {}
            kept = [(name, _kept(values)) for name, values in index.items()]
            table = Table(by_name([*kept, ("puzzle", _column("puzzle", rows))]), rows.shape, ~rows.malformed)
        if type(grids).__module__.startswith("pandas") and not table._shape.single:
            table._index = getattr(grids, "index", None)
        return table

    def _preferring(self, frame: dict[str, Any], heads: Heads, converter: Converter) -> "Settings":
        """Name the puzzles' column among `heads` if it has blanks, so that grids in an index cannot win."""
        with suppress(TypeError, ValueError):
            name = replace(self, answer_column=None)._chosen(heads, warns=False)[0]
            if not converter.rows(_head(frame[name])).cells.all():
                return replace(self, column=name)
        return self

    def _of_table(self, given: Table, converter: Converter, solutions: bool, scored: bool) -> Table:
        own = given._holding("puzzle", "given")
        puzzle = self.column or next(name for name, it in given._columns.items() if it is own)
        named = replace(self, column=puzzle, size=self.size or given._shape.kind.size)
        if self.column is not None or self.answer_column is not None:
            table = named._of_frame({}, _frame(given), converter, solutions, scored)
            table._index = given._index
            if self.size is None and table._shape.kind.name == given._shape.kind.name:
                table._shape = given._shape
            return table
        if scored and any(it.is_guess for it in given._columns.values()):
            # `read` and `dedupe` take a guess that is not good enough for a score.
            named._chosen(_heads(_frame(given[:_SAMPLE])), solutions=True, scored=True)
        if self.size is None:
            return given
        table = given[:]
        table._shape = replace(given._shape, kind=converter.rows(rows_of(given).cells[:0]).shape.kind)
        return table

    def _of_frame(
        self, index: dict[str, Any], own: dict[str, Any], converter: Converter, solutions: bool, scored: bool
    ) -> Table:
        frame = by_name([*index.items(), *own.items()])
        # Where the index has taken the name of a column, that name still means the column.
        names = dict(zip(own, list(frame)[len(index) :], strict=True))
        puzzle, answers = (names.get(str(it), it) for it in (self.column, self.answer_column))
        # Answers that are given apart have `answer_column` in their own frame.
        answers = answers if solutions or answers in frame else None
        settings = replace(self, column=puzzle, answer_column=answers)
        if puzzle in frame and not (solutions or self.keep or answers):
            frame = {puzzle: frame[puzzle]}
        heads = _heads(frame, converter.tokens)
        if index and puzzle is None:
            settings = settings._preferring(frame, heads[len(index) :], converter)
        puzzle, solution = settings._chosen(heads, solutions=solutions, scored=scored)
        rows = converter.rows(_values(frame[puzzle]))
        found = {puzzle: _column("puzzle", rows)}
        # A call that only keeps the solutions does not mind if they are in doubt, or cannot be read.
        with suppress(*([] if solutions else [TypeError, ValueError])):
            if self.keep and not solutions:
                with suppress(ValueError):
                    solution = settings._chosen(heads, solutions=True, warns=False)[1]
            if solution is not None and solution != puzzle and (solutions or self.keep):
                beside = Converter("solutions", kind=rows.shape.kind.of_solutions(), filler=0)
                column = _column("solution", beside.rows(_values(frame[solution])))
                found[solution] = replace(column, is_guess=settings.answer_column is None)
        columns = {
            name: found.get(name) or _kept(it) for name, it in frame.items() if name in found or self.keep
        }
        return Table(columns, rows.shape, ~rows.malformed)

    def _chosen(self, heads: Heads, *, warns: bool = True, **uses: bool) -> tuple[str, str | None]:
        """The columns of the puzzles and the solutions, as the reader of files chooses them."""
        options = checked(size=self.size, symbols=self.symbols) | uses
        named = {"column": self.column, "answer_column": self.answer_column}
        options |= {option: str(name) for option, name in named.items() if name is not None}
        try:
            puzzle, solution, notes = _native.choose_columns(heads, options)
        except ValueError as error:
            raise ValueError(with_keywords(str(error))) from None
        for note in notes if warns else []:
            warnings.warn(with_keywords(note), stacklevel=2)
        names = [name for name, _ in heads]
        if puzzle is None and len(names) > 1:
            option = "answer_column" if uses.get("answers") else "column"
            raise ValueError(f"no column holds grids: name one of {', '.join(names)} with {option}=")
        return names[puzzle or 0], None if solution is None else names[solution]

    def beside(self, table: Table, grids: Any, converter: Converter, *, extract: bool = False) -> Rows | None:
        """The answers or solutions for a table's puzzles: `grids`, or else the table's own."""
        converter = replace(converter, kind=table._shape.kind.of_solutions())
        if grids is None:
            own = table._holding("solution", "answer")
            return None if own is None else rows_of(table, own.holds, filler=0)
        if isinstance(grids, Table):
            # A file of answers is read as puzzles.
            return rows_of(
                grids._passed_on(), "solution", "answer", "puzzle", "given", filler=converter.filler
            )
        if frame := _frame(grids):
            settings = replace(self, column=None, size=table._shape.kind.size)
            # A lone column beside an index holds the answers, whatever they look like.
            is_lone = len(frame) == 1 and self.answer_column is None
            frame = by_name([*_index(grids).items(), *frame.items()])
            if is_lone:
                name = list(frame)[-1]
            else:
                name = settings._chosen(_heads(frame, converter.tokens), answers=True, extract=extract)[0]
            grids = frame[name]
        return converter.rows(grids)

    def joined(self, against: Any, like: Shape) -> Rows:
        """The puzzles of `against`, which may be a list of several sets, and files too."""
        is_list = isinstance(against, list | tuple) and any(map(_is_a_set, against[:_SAMPLE]))
        converter, sets = Converter("against", kind=like.kind), []
        given: list[Any] = against if is_list else [[] if against is None else against]
        for each in given:
            grids = read(each, columns=(), size=self.size) if _is_path(each) else each
            has_column = self.column is not None and str(self.column) in _index(grids) | _frame(grids)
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
    return Rows(cells, table._shape, column.missing, column.damaged)


def group_values(grids: Any, group_by: Any) -> list[Any]:
    """Each puzzle's value in the column of that name, or else the values given. A missing one is `None`."""
    if isinstance(group_by, str):
        frame = _index(grids) | _frame(grids._passed_on() if isinstance(grids, Table) else grids)
        if group_by not in frame:
            raise ValueError(f"group_by={group_by!r} is none of the columns: {', '.join(frame)}")
        group_by = frame[group_by]
    return _kept(group_by).tolist()


def _column(holds: str, rows: Rows) -> Column:
    return Column(holds, rows.cells, rows.malformed, rows.damaged)


def _frame(grids: Any) -> dict[str, Any]:
    """The columns of a table or frame. A frame with a column for each cell is an array, and has none."""
    if isinstance(grids, Table):
        return {name: column.plain(grids._shape.kind) for name, column in grids._columns.items()}
    if not hasattr(grids, "columns"):
        return {}
    names = list(getattr(grids, "column_names", None) or grids.columns)
    if len(names) in SIDES and np.asarray(grids[:1]).dtype.kind in "iuf":
        return {}
    if hasattr(grids, "iloc"):
        return by_name([(str(name), column) for name, column in grids.items()])
    return by_name(
        [(str(name), grids[at if hasattr(grids, "field") else name]) for at, name in enumerate(names)]
    )


def _index(grids: Any) -> dict[str, Any]:
    """The levels of a pandas index that has a name, but for those that repeat a column."""
    if not type(grids).__module__.startswith("pandas") or not hasattr(grids, "index"):
        return {}
    levels = levels_of(grids.index)
    own = _frame(grids) if levels else {}
    return {name: it for name, it in levels.items() if name not in own or it.to_list() != own[name].to_list()}


def _head(column: Any) -> Any:
    if isinstance(column, Column):
        return column.take(slice(_SAMPLE))
    return getattr(column, "iloc", column)[:_SAMPLE]


def _heads(frame: dict[str, Any], tokens: bool = False) -> Heads:
    return [(name, _sample(column, tokens)) for name, column in frame.items()]


def _sample(column: Any, tokens: bool) -> list[str | bytes]:
    try:
        return [_sampled(item, tokens) for item in _items(_head(column))]
    except (OverflowError, ValueError):
        # Python has no such value, as for a date past the year 9999. Neither is it a grid.
        return []


def _sampled(item: Any, tokens: bool) -> str | bytes:
    """A value as the extension takes it. JSON for anything but a string is `bytes`."""
    is_list = isinstance(item, list | np.ndarray)
    if (is_list and getattr(item, "size", len(item)) > max(SIDES)) or (
        isinstance(item, bytes) and len(item) > _LONGEST
    ):
        # An embedding or a picture is no grid, and slow to spell out.
        return "large"
    if tokens and is_list:
        with suppress(TypeError, ValueError):
            item = np.subtract(item, 1) if np.all(item) else item
    return field_of(item) if isinstance(item, str | bytes) else field_of(item).encode()


def _values(column: Any) -> Any:
    return column.tolist() if isinstance(column, Column) else column


def _kept(column: Any) -> Column:
    return column if isinstance(column, Column) else Column.of(_items(column))


def _items(column: Any) -> list[Any]:
    """The values of a column of Arrow, Polars, pandas or a table, or of a list."""
    if getattr(getattr(column, "dtype", None), "time_unit", None) == "ns":
        # Polars would cut them to the microseconds of Python's times.
        column = column.dt.to_string()
    methods = (getattr(column, name) for name in ("to_pylist", "to_list", "tolist") if hasattr(column, name))
    return list(next(methods, lambda: column)())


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
