"""Writing files of puzzles."""

import json
import os
from collections.abc import Sequence
from typing import Any

import numpy as np

from lanedoku import _native
from lanedoku._columns import by_name
from lanedoku._inputs import GridsLike, Settings
from lanedoku._options import checked
from lanedoku._rows import Converter, Rows
from lanedoku._table import Table
from lanedoku._values import GRIDS, Column

# The formats that hold puzzles with their solutions, and nothing else.
_OF_PAIRS = ("hrm", "golf")


def write(
    path: str | os.PathLike[str],
    puzzles: GridsLike,
    solutions: GridsLike | None = None,
    *,
    format: str | None = None,
    blank: str = ".",
    columns: str | Sequence[str] = (),
    drop_failed: bool = False,
    excel: bool = False,
    verbatim: bool = False,
    sync: bool = False,
    per_page: int | None = None,
    paper: str | None = None,
    size: int | str | None = None,
    symbols: str | None = None,
    column: str | None = None,
    answer_column: str | None = None,
) -> None:
    """Save puzzles, or a result or frame with all its columns. The file appears whole or not at all.

    `format` is one of the command line's; by default the extension decides, and `.gz` or `.zst` compresses.
    The other options are the command line's too. Of a result of `dedupe`, or of `rate` with a filter, the
    rows that are kept are saved.

    In a table, a missing grid is null and a damaged one keeps its text. In `lines`, the row is its status.
    `npy`, `hrm` and `golf` have no room for such a row, so without `drop_failed` it raises `ValueError`.
    """
    if blank not in (".", "0"):
        raise ValueError(f"blank must be '.' or '0', not {blank!r}")
    chosen = columns.split(",") if isinstance(columns, str) else list(columns)
    options = checked(format=format, columns=chosen, per_page=per_page, paper=paper)
    options.update(zero_for_blank=blank == "0", excel=excel, verbatim=verbatim, sync=sync)
    format = _native.format_name(os.fsdecode(path), format)
    settings = Settings(size, symbols, column, answer_column, keep=True)
    needs_own = solutions is None and (format in _OF_PAIRS or answer_column is not None)
    table = settings.table(puzzles, solutions=needs_own)
    if solutions is not None:
        table = _with_solutions(table, settings.beside(table, solutions, Converter("solutions", filler=0)))

    # As on the command line, a file without columns gets what the call has made.
    is_of_solutions = table._job in ("solve", "enumerate") and format not in _OF_PAIRS
    lined = "solution" if is_of_solutions else "puzzle"
    needed = ["puzzle", "solution"] if format in _OF_PAIRS else [lined] if format == "npy" else []
    lacking = [it for it in table._columns.values() if _holds(it) in needed]
    if drop_failed:
        table = table[np.logical_and.reduce([table._ok, *(~it.missing for it in lacking)])]
    elif lacks := next((it for it in lacking if it.missing.any()), None):
        fault = "solutions[{}] is missing" if lacks.holds == "solution" else "puzzles[{}] is malformed"
        advice = "select the rows that are whole, as drop_failed=True does, or write a table"
        raise ValueError(
            f"{fault.format(np.argmax(lacks.missing))}, and {format} has no room for that: {advice}"
        )
    if format == "npz":
        _require_no_nulls(table, chosen)

    held = list(table._columns.values())
    line = max(at for at, it in enumerate(held) if _holds(it) == lined)
    status = next((at for at, it in enumerate(held) if it.holds == "status"), None)
    written = [(name, *_written(column, format)) for name, column in table._columns.items()]
    _native.write(os.fsdecode(path), options, table._shape.kind, written, line, status)


def _with_solutions(table: Table, rows: Rows | None) -> Table:
    if rows is None or len(rows.cells) != len(table):
        raise ValueError(f"{len(table)} puzzles but {rows and len(rows.cells)} solutions")
    table = table[:]
    # They replace a column of grids named `solution`. Any other, such as `prediction`, stays as text.
    others = [
        (name, it.plain(table._shape.kind) if it.holds == "solution" else it)
        for name, it in table._columns.items()
        if (name, it.holds) != ("solution", "solution")
    ]
    table._columns = by_name([*others, ("solution", Column.of_solutions(rows.cells, rows.damaged))])
    return table


def _require_no_nulls(table: Table, chosen: list[str]) -> None:
    """Refuse a missing value that an array could not tell from a real one."""
    has_status = table._holding("status") is not None
    for name, column in table._columns.items():
        has_room = column.holds in (*GRIDS, "float") or (has_status and not column.is_users)
        if column.missing.any() and name in (chosen or [name]) and not has_room:
            raise ValueError(f"{name} has nulls, and a NumPy array has none: leave it out with columns=")


def _holds(column: Column) -> str:
    """What a column holds, as the extension takes it."""
    return {"given": "puzzle", "status": "word", "order": "json"}.get(column.holds, column.holds)


def _written(column: Column, format: str) -> tuple[str, Any, Any, list[str | None]]:
    """That, its values, its missing rows, and the texts of its damaged grids."""
    values: Any = np.ascontiguousarray(column.values, np.int64 if column.holds == "integer" else None)
    if column.holds == "order":
        values = [json.dumps(order) for order in values.tolist()]
    elif values.dtype == object:
        values = values.tolist()
    # An array of grids has no room for a text.
    texts = [] if column.damaged is None or format == "npz" else [it or None for it in column.damaged]
    return _holds(column), values, np.ascontiguousarray(column.missing), texts
