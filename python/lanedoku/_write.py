"""Writing files of puzzles."""

import json
import os
from collections.abc import Sequence
from typing import Any

import numpy as np

from lanedoku import _native
from lanedoku._inputs import GridsLike, Settings, beside
from lanedoku._options import checked
from lanedoku._rows import Converter
from lanedoku._table import Table
from lanedoku._values import GRIDS, Column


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

    Raises `ValueError` for a row that is no grid or lacks its solution, unless the file has a column
    `status` to say so.
    """
    if blank not in (".", "0"):
        raise ValueError(f"blank must be '.' or '0', not {blank!r}")
    chosen = columns.split(",") if isinstance(columns, str) else list(columns)
    options = checked(format=format, columns=chosen, per_page=per_page, paper=paper)
    options.update(zero_for_blank=blank == "0", excel=excel, verbatim=verbatim, sync=sync)
    if hasattr(puzzles, "reset_index") and hasattr(puzzles, "columns") and any(puzzles.index.names):  # type: ignore[union-attr]
        puzzles = puzzles.reset_index()
    settings = Settings(size, symbols, column, answer_column, keep=True)
    table = settings.table(puzzles, solutions=solutions is None)
    if solutions is not None:
        table = _with_solutions(table, solutions)
    table = table[table._ok] if drop_failed else table

    _require_room(table, chosen, *_native.is_table(os.fsdecode(path), format))
    # As on the command line, a file without columns gets what the call has made.
    is_of_solutions = table._job in ("solve", "enumerate") and format not in ("hrm", "golf")
    written = [(name, *_written(column)) for name, column in table._columns.items()]
    line = max(at for at, it in enumerate(written) if it[1] == ("solution" if is_of_solutions else "puzzle"))
    _native.write(os.fsdecode(path), options, table._shape.kind, written, line)


def _with_solutions(table: Table, solutions: GridsLike) -> Table:
    rows = beside(table, solutions, Converter("solutions", filler=0))
    if rows is None or len(rows.cells) != len(table):
        raise ValueError(f"{len(table)} puzzles but {rows and len(rows.cells)} solutions")
    table = table[:]
    others = {name: it for name, it in table._columns.items() if it.holds != "solution"}
    name = "solution_2" if "solution" in others else "solution"
    table._columns = others | {name: Column.of_solutions(rows.cells)}
    return table


def _require_room(table: Table, chosen: list[str], has_columns: bool, has_nulls: bool) -> None:
    """Refuse a missing value that the file could not tell from a real one."""
    has_status = table._holding("status") is not None
    for name, column in table._columns.items():
        if not column.missing.any() or name not in (chosen or [name]):
            continue
        if column.holds in GRIDS and not (has_columns and has_status):
            fault = "solutions[{}] is missing" if column.holds == "solution" else "puzzles[{}] is malformed"
            raise ValueError(f"{fault.format(np.argmax(column.missing))}: select the rows with `ok` first")
        if not (has_nulls or has_status or column.holds in (*GRIDS, "float")):
            raise ValueError(f"{name} has nulls, and a NumPy array has none: leave it out with columns=")


def _written(column: Column) -> tuple[str, Any, Any]:
    """What a column holds, its values and its missing rows, as the extension takes them."""
    values: Any = np.ascontiguousarray(column.values, np.int64 if column.holds == "integer" else None)
    if column.holds == "order":
        values = [json.dumps(order) for order in values.tolist()]
    elif values.dtype == object:
        values = values.tolist()
    holds = {"given": "puzzle", "status": "word", "order": "json"}.get(column.holds, column.holds)
    return holds, values, np.ascontiguousarray(column.missing)
