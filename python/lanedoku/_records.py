"""Reading files of puzzles."""

import os
import sys
import warnings
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from lanedoku import _native
from lanedoku._options import whole
from lanedoku._rows import UNREADABLE, Mask
from lanedoku._tables import Tabular


@dataclass(frozen=True, eq=False)
class Records(Tabular):
    """A file's records, a row each. Every call takes this in place of an array of puzzles."""

    _TOTALS = ("errors",)

    puzzles: NDArray[np.uint8]
    """Of shape (N, 81). A malformed record's row is all ones, which no call takes for a valid puzzle."""
    solutions: NDArray[np.uint8] | None
    """The file's solutions, unchecked, if it has any. A missing or malformed one is all zeros."""
    errors: dict[int, str]
    """The line and cause of each malformed record, by row."""
    _kind: _native.AnyKind | None = field(default=None, repr=False)

    def __len__(self) -> int:
        return len(self.puzzles)

    @cached_property
    def ok(self) -> Mask:
        """Whether each record could be read."""
        ok = np.ones(len(self), dtype=np.bool_)
        ok[list(self.errors)] = False
        return ok

    def _failed(self, name: str) -> Mask:
        return ~np.any(getattr(self, name), axis=1) if name == "solutions" else ~self.ok


def read(
    path: str | os.PathLike[str],
    *,
    input_format: str | None = None,
    column: str | int | None = None,
    header: int | None = None,
    tokens: bool = False,
    extract: bool = False,
    pairs: bool = False,
    size: int | str | None = None,
    symbols: str | None = None,
    encoding: str | None = None,
) -> Records:
    """Load any file, or folder of parts, that the command line reads. Layouts are recognised by content.

    Where the content does not tell, `input_format` names the layout, `column` the puzzle's column (by name
    or from 1) and `header` the number of header lines. With `tokens`, arrays hold digit + 1.
    `extract` takes the grids out of free text, or out of the fields of a table or JSON. With `pairs`, every
    second grid is the solution of the one before. A `path` that is no file but is a puzzle gives that puzzle.

    The file may hold another size, or pencilmarks. `size`, `symbols` and `encoding` are the command line's
    options.

    Raises `OSError` if the file cannot be read, and `ValueError` if it is damaged, ambiguous or holds
    nothing like a puzzle. Raises `MemoryError` if its records do not fit in memory.
    """
    stated = (None if size is None else str(size), symbols)
    reader = open_reader(path, input_format, column, header, tokens, extract, pairs, stated, encoding)
    records = take(reader, sys.maxsize)
    for warning in reader.warnings:
        warnings.warn(warning, stacklevel=2)
    return records


def open_reader(
    path: str | os.PathLike[str],
    input_format: str | None,
    column: str | int | None,
    header: int | None,
    tokens: bool,
    extract: bool = False,
    pairs: bool = False,
    stated: tuple[str | None, str | None] | None = None,
    encoding: str | None = None,
) -> _native.Reader:
    """Open a file, to `take` its records in pieces."""
    if not isinstance(column, str | None):
        column = str(whole("column", column, 1))
    header = None if header is None else whole("header", header)
    switches = bool(tokens), bool(extract), bool(pairs)
    return _native.Reader(os.fsdecode(path), input_format, column, header, *switches, stated, encoding)


def take(reader: _native.Reader, limit: int) -> Records:
    """Up to `limit` more records."""
    puzzles, solutions, faults = reader.take(limit)
    errors = {row: f"line {line}: {cause}" for row, line, cause in faults}
    puzzles[list(errors)] = UNREADABLE
    return Records(puzzles, solutions, errors, reader.kind)
