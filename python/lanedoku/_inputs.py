"""What a call is given, as rows: an array, a column, a data frame or an earlier result."""

import os
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, Protocol, TypeAlias, TypedDict

import numpy as np
from numpy.typing import ArrayLike

from lanedoku import _native
from lanedoku._frames import Heads, columns_of, head_of, heads_of, index_columns, pandas_index
from lanedoku._gpu import GpuLike, call_on
from lanedoku._grids import SAMPLE, Converter, Shape, first_value, side_of
from lanedoku._options import checked, warn, with_keywords
from lanedoku._records import read
from lanedoku._table import Rows, Table
from lanedoku._values import UNREADABLE, Cells, Column, by_name, first_holding

_PUZZLES = Converter()
_SOLUTIONS = Converter("solutions", "solution")


class Frame(Protocol):
    """A data frame of pandas or Polars, or an Arrow table."""

    @property
    def columns(self) -> Any: ...


GridsLike: TypeAlias = ArrayLike | Sequence[str | None] | Table | Frame
Against: TypeAlias = GridsLike | os.PathLike[str] | Sequence[GridsLike | os.PathLike[str]] | None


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

    def call(self, name: str, kind: _native.Kind, **arguments: Any) -> Any:
        """Make one of the extension's calls, on this hardware."""
        return call_on(self.gpu, name, checked(kind=kind, threads=self.threads, simd=self.simd, **arguments))

    def rows(self, grids: Any, converter: Converter = _PUZZLES, **uses: bool) -> Rows:
        """The puzzles of a call, and with `keep` all the columns beside them.

        A call that `uses` `solutions` gets those of a frame. If they are `scored`, they must be the only
        column that may hold answers.
        """
        converter = replace(converter, size=self.size, symbols=self.symbols)
        if isinstance(grids, Table):
            return self._of_result(grids._passed_on(), converter, uses)
        if own := columns_of(grids):
            rows = self._of_frame(index_columns(grids), own, converter, uses)
        else:
            puzzles, shape = converter.convert(grids)
            levels = index_columns(grids) if self.keep and not shape.single else {}
            columns = by_name([*((name, Column.of(it)) for name, it in levels.items()), ("puzzle", puzzles)])
            rows = Rows(columns, shape, ~puzzles.missing)
        return rows if rows.shape.single else replace(rows, index=pandas_index(grids))

    def _of_result(self, given: Rows, converter: Converter, uses: dict[str, bool]) -> Rows:
        puzzle = self.column or next(name for name, it in given.columns.items() if it is given.puzzles)
        named = replace(self, column=puzzle, size=self.size or given.shape.kind.size)
        if self.column is not None or self.answer_column is not None:
            rows = named._of_frame({}, columns_of(given), converter, uses)
            is_alike = self.size is None and rows.shape.kind.name == given.shape.kind.name
            return replace(rows, shape=given.shape if is_alike else rows.shape, index=given.index)
        if uses.get("scored") and any(it.is_guess for it in given.columns.values()):
            # `read` and `dedupe` take a guess that is not good enough for a score.
            named._chosen(heads_of(columns_of(given[np.arange(min(len(given), SAMPLE))])), **uses)
        kind = given.shape.kind if self.size is None else converter.convert(given.puzzles.values[:0])[1].kind
        return replace(given, shape=replace(given.shape, kind=kind))

    def _of_frame(
        self, index: dict[str, Any], own: dict[str, Any], converter: Converter, uses: dict[str, bool]
    ) -> Rows:
        frame, solutions = by_name([*index.items(), *own.items()]), uses.get("solutions")
        # Where the index has taken the name of a column, that name still means the column.
        names = dict(zip(own, list(frame)[len(index) :], strict=True))
        puzzle, answers = (names.get(str(it), it) for it in (self.column, self.answer_column))
        # Answers that are given apart have `answer_column` in their own frame.
        answers = answers if solutions or answers in frame else None
        if puzzle in frame and not (solutions or self.keep or answers):
            frame = {puzzle: frame[puzzle]}
        heads = heads_of(frame, converter.tokens)
        if index and puzzle is None:
            # Grids in the index do not count if a column has puzzles with blanks.
            with suppress(TypeError, ValueError):
                name = replace(self, answer_column=None)._chosen(heads[len(index) :], warns=False)[0]
                puzzle = None if converter.convert(head_of(frame[name]))[0].values.all() else name
        settings = replace(self, column=puzzle, answer_column=answers)
        puzzle, solution = settings._chosen(heads, **uses)
        puzzles, shape = converter.convert(frame[puzzle])
        found = {puzzle: puzzles}
        # A call that only keeps the solutions does not mind if they are in doubt, or cannot be read.
        with suppress(*([] if solutions else [TypeError, ValueError])):
            if self.keep and not solutions:
                with suppress(ValueError):
                    solution = settings._chosen(heads, solutions=True, warns=False)[1]
            if solution is not None and solution != puzzle and (solutions or self.keep):
                stored, _ = replace(_SOLUTIONS, kind=shape.kind.of_solutions()).convert(frame[solution])
                found[solution] = replace(stored, is_guess=answers is None)
        columns = {it: found.get(it) or Column.of(frame[it]) for it in frame if it in found or self.keep}
        return Rows(columns, shape, ~puzzles.missing)

    def _chosen(self, heads: Heads, *, warns: bool = True, **uses: bool) -> tuple[str, str | None]:
        """The columns of the puzzles and the solutions, as the reader of files chooses them."""
        options = checked(size=self.size, symbols=self.symbols) | uses
        named = {"column": self.column, "answer_column": self.answer_column}
        options |= {option: str(name) for option, name in named.items() if name is not None}
        try:
            puzzle, solution, notes = _native.choose_columns(heads, options)
        except ValueError as error:
            raise ValueError(with_keywords(str(error))) from None
        warn(*notes if warns else [])
        names = [name for name, _ in heads]
        if puzzle is None and len(names) > 1:
            option = "answer_column" if uses.get("answers") else "column"
            raise ValueError(f"no column holds grids: name one of {', '.join(names)} with {option}=")
        return names[puzzle or 0], None if solution is None else names[solution]

    def solutions(self, rows: Rows, grids: Any, name: str = "solutions") -> Column | None:
        """A solution for each of the `rows`: `grids`, or else their own. A missing one is blank."""
        if grids is None:
            return first_holding(rows.columns, "solution", "answer")
        found, _ = self.answers(rows, grids, replace(_SOLUTIONS, name=name))
        if len(found.values) != len(rows):
            raise ValueError(f"{len(rows)} puzzles but {len(found.values)} {name}")
        return found

    def answers(self, rows: Rows, grids: Any, converter: Converter, **uses: bool) -> tuple[Column, Shape]:
        """Any number of answers that are given apart from their puzzles."""
        if isinstance(grids, Table):
            # A file of answers is read as puzzles.
            own = grids._passed_on()
            return (first_holding(own.columns, "solution", "answer") or own.puzzles).filled(0), own.shape
        if len(frame := columns_of(grids)) == 1 and self.answer_column is None:
            # A lone column holds the answers, whatever they look like.
            (grids,) = frame.values()
        elif frame:
            frame = by_name([*index_columns(grids).items(), *frame.items()])
            settings = replace(self, column=None, size=rows.shape.kind.size)
            grids = frame[settings._chosen(heads_of(frame, converter.tokens), answers=True, **uses)[0]]
        return replace(converter, kind=rows.shape.kind.of_solutions()).convert(grids)

    def against(self, given: Any, kind: _native.Kind, solutions: bool = False) -> tuple[Column, Cells | None]:
        """The puzzles of `against`, which may be a list of several sets, and files too.

        If asked, also the solutions beside them. Those of a set that has none are blank.
        """
        is_list = isinstance(given, list | tuple) and any(map(_is_a_set, given[:SAMPLE]))
        listed: list[Any] = given if is_list else [[] if given is None else given]
        sets, stored = [], []
        for each in listed:
            grids = self._read_against(each) if _is_path(each) else each
            named = [self.column, self.answer_column]
            names = index_columns(grids) | columns_of(grids) if named != [None, None] else {}
            column, answers = (it if str(it) in names else None for it in named)
            settings = Settings(column=column, answer_column=answers)
            rows = settings.rows(grids, Converter("against", kind=kind), solutions=solutions)
            if rows.shape.kind.name != kind.name:
                raise ValueError(f"against holds {rows.shape.kind.name} puzzles, not {kind.name} ones")
            sets.append((rows.puzzles.filled(UNREADABLE).values, rows.puzzles.missing))
            if solutions:
                own = self.solutions(rows, None)
                stored.append(
                    own.values if own else np.zeros((len(rows), kind.of_solutions().values), np.uint8)
                )
        puzzles, malformed = map(np.concatenate, zip(*sets, strict=True))
        return Column("puzzle", puzzles, malformed), np.concatenate(stored) if solutions else None

    def _read_against(self, path: Any) -> Table:
        """As on the command line, `answer_column` applies if the file has it."""
        if self.answer_column is not None:
            with suppress(ValueError):
                return read(path, columns=(), size=self.size, answer_column=str(self.answer_column))
        return read(path, columns=(), size=self.size)


def _is_path(item: Any) -> bool:
    return isinstance(item, os.PathLike) or (isinstance(item, str) and os.access(item, os.F_OK))


def _is_a_set(item: Any) -> bool:
    """Whether an item of a list holds many puzzles, and is not one itself."""
    if isinstance(item, Table) or _is_path(item) or hasattr(item, "columns"):
        return True
    if isinstance(item, str | bytes) or not hasattr(item, "__len__"):
        return False
    first: Any = first_value(list(item[:SAMPLE]))
    if np.isscalar(first):
        return isinstance(first, str | bytes)
    return not side_of((len(item), *np.shape(first)))
