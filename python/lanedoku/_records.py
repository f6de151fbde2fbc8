"""Reading files of puzzles."""

import os
import sys
import warnings
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from lanedoku import _native
from lanedoku._columns import by_name
from lanedoku._options import checked
from lanedoku._rows import UNREADABLE, Shape, Texts, with_keywords
from lanedoku._table import Table
from lanedoku._values import Column


def read(
    path: str | os.PathLike[str],
    *,
    input_format: str | None = None,
    column: str | int | None = None,
    answer_column: str | int | None = None,
    header: int | None = None,
    tokens: bool = False,
    extract: bool = False,
    pairs: bool = False,
    size: int | str | None = None,
    symbols: str | None = None,
    encoding: str | None = None,
    columns: Sequence[str] | None = None,
    keep: bool = False,
) -> Table:
    """Load any file, or folder of parts, that the command line reads. Layouts are recognised by content.

    Where the content does not tell, `input_format` names the layout, `column` the puzzle's column (by name
    or from 1) and `header` the number of header lines. With `tokens`, arrays hold digit + 1.
    `extract` takes the grids out of free text, or out of the fields of a table or JSON. With `pairs`, every
    second grid is the solution of the one before. A `path` that is no file but is a puzzle gives that puzzle.

    The file may hold another size, or pencilmarks. `size`, `symbols` and `encoding` are the command line's
    options.

    The result has `puzzles`, and `solutions` if the file has any; those are not checked, and a missing one
    is all zeros.

    It has the file's other columns too, or just those named in `columns`. `write` saves them, and with `keep`
    the result's frame shows them.

    A malformed record's row is all ones, which no call takes for a valid puzzle.
    `errors` maps that row to its line and the cause.

    Raises `OSError` if the file cannot be read, and `ValueError` if it is damaged, ambiguous or holds
    nothing like a puzzle. Raises `MemoryError` if its records do not fit in memory.
    """
    layout = checked(column=column, answer_column=answer_column, header=header, size=size, symbols=symbols)
    layout.update(input_format=input_format, tokens=tokens, extract=extract, pairs=pairs, encoding=encoding)
    has_fields = columns is None or len(columns) > 0
    # Without their texts, grids are read four times as fast. Only a damaged file needs a second pass.
    for keep_damaged in (False, True) if _can_be_read_again(path) else (True,):
        reader = _native.Reader(os.fsdecode(path), layout | {"keep_damaged": keep_damaged}, has_fields)
        records = take(reader, sys.maxsize, columns, keep)
        if not (
            has_fields
            and any(it.damaged is not None and "" in it.damaged for it in records._columns.values())
        ):
            break
    for warning in reader.warnings:
        warnings.warn(with_keywords(warning), stacklevel=2)
    if records._holding("solution"):
        records._columns["solution"] = replace(records._columns["solution"], is_guess=answer_column is None)
    return records


def take(
    reader: _native.Reader, limit: int, wanted: Sequence[str] | None = None, keep: bool = False
) -> Table:
    """Up to `limit` more records."""
    puzzles, faults, solutions, damaged, others = reader.take(limit)
    errors = {row: f"line {line}: {cause}" for row, line, cause in faults}
    malformed = np.zeros(len(puzzles), dtype=np.bool_)
    puzzles[list(errors)], malformed[list(errors)] = UNREADABLE, True
    columns = {"puzzle": Column("puzzle", puzzles, malformed, _texts(damaged[0], len(puzzles)))}
    if solutions is not None:
        columns["solution"] = Column.of_solutions(solutions, _texts(damaged[1], len(puzzles)))
    if unknown := set(wanted or ()).difference(columns, (name for name, _ in others)):
        raise ValueError(f"columns: the file has no {min(unknown)!r}")
    kept = [
        (name, Column.of_fields(it, len(puzzles))) for name, it in others if wanted is None or name in wanted
    ]
    columns = by_name([*columns.items(), *kept])
    shape = Shape((reader.kind.values,), kind=reader.kind)
    return Table(columns, shape, ~malformed, totals={"errors": errors}, keeps=keep, job="read")


def _can_be_read_again(path: str | os.PathLike[str]) -> bool:
    # `Path` would raise an error for a name that is too long, as a puzzle of 256 cells is.
    return os.fsdecode(path) != "-" and (os.path.isfile(path) or os.path.isdir(path))  # noqa: PTH112, PTH113


def _texts(by_row: dict[int, str], rows: int) -> Texts | None:
    return np.array([by_row.get(row) for row in range(rows)], dtype=object) if by_row else None
