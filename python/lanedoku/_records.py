"""Reading files of puzzles."""

import io
import json
import os
import sys
from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext, suppress
from dataclasses import replace
from pathlib import Path

import numpy as np

from lanedoku import _native
from lanedoku._grids import Shape
from lanedoku._options import checked, warn
from lanedoku._table import Rows, Table
from lanedoku._values import UNREADABLE, Column, Json, by_name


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
    layout["fields"], name = columns is None or len(columns) > 0, os.fsdecode(path)
    with _opened_pipe(name) as pipe:
        # Without their texts, grids are read four times as fast. Only a damaged file needs a second pass.
        for has_texts in (True,) if pipe else (False, True):
            options = layout | {"damaged": has_texts}
            found = _native.read("<stdin>" if name == "-" else name, pipe, options, sys.maxsize)
            kind, ((puzzles, damaged), solutions), faults, others, notes = found
            if not layout["fields"] or not any(it and "" in it[1].values() for it in found[1]):
                break
    warn(*notes)
    errors = {row: f"line {line}: {cause}" for row, line, cause in faults}
    ok = np.ones(len(puzzles), dtype=np.bool_)
    puzzles[list(errors)], ok[list(errors)] = UNREADABLE, False
    grids = {"puzzle": Column("puzzle", puzzles, ~ok, damaged)}
    if solutions:
        grids["solution"] = Column.of_solutions(*solutions, is_guess=answer_column is None)
    if unknown := set(columns or ()).difference(grids, dict(others)):
        raise ValueError(f"columns: the file has no {min(unknown)!r}")
    kept = [(name, Column.of(map(_value, it))) for name, it in others if columns is None or name in columns]
    own = by_name([*grids.items(), *kept])
    shown = own if keep else {name: replace(it, damaged={}) for name, it in grids.items()}
    return Table(Rows(own, Shape((kind.values,), kind=kind), ok), own, shown, errors=errors)


def _opened_pipe(path: str) -> AbstractContextManager[io.FileIO | None]:
    """Standard input, a FIFO or a device. Python opens it, since Ctrl-C ends its waits and not Rust's."""
    if path == "-":
        return io.FileIO(0, closefd=False)
    # `Path` would raise an error for a name that is too long, as a puzzle of 256 cells is.
    is_pipe = os.access(path, os.F_OK) and not (Path(path).is_file() or Path(path).is_dir())
    return io.FileIO(path) if is_pipe else nullcontext()


def _value(field: object) -> object:
    """JSON comes as `bytes`. If it is no list or object it stays text, as a very long number must."""
    if not isinstance(field, bytes):
        return field
    with suppress(ValueError):
        if isinstance(json.loads(field), list | dict):
            return Json(field.decode())
    return field.decode()
