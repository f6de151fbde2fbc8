"""Writing files of puzzles."""

import json
import os
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from lanedoku import _native
from lanedoku._inputs import GridsLike, Settings, beside
from lanedoku._options import whole
from lanedoku._rows import Converter
from lanedoku._table import Table
from lanedoku._values import GRIDS, Column


@dataclass(frozen=True)
class Output:
    """A file and how to write it, for the extension."""

    path: str
    format: str | None
    blank: str
    columns: list[str]
    excel: bool
    verbatim: bool
    sync: bool
    per_page: int | None
    paper: str | None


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
    pages = None if per_page is None else whole("per_page", per_page)
    output = Output(
        os.fsdecode(path), format, blank, chosen, bool(excel), bool(verbatim), bool(sync), pages, paper
    )
    if hasattr(puzzles, "reset_index") and hasattr(puzzles, "columns") and any(puzzles.index.names):  # type: ignore[union-attr]
        puzzles = puzzles.reset_index()
    table = Settings(size, symbols, column, answer_column, keep=True).table(
        puzzles, solutions=solutions is None
    )
    if solutions is not None:
        table = _with_solutions(table, solutions)
    table = table[table._ok] if drop_failed else table

    shown = table._columns
    _require_room(output, table)
    holds = [it.holds for it in shown.values()]
    # As on the command line, a file without columns gets what the call has made.
    types = (
        ["solution"]
        if table._job in ("solve", "enumerate") and format not in ("hrm", "golf")
        else ["puzzle", "given"]
    )
    line = max(at for at, it in enumerate(holds) if it in types)
    _native.write(output, table._shape.kind, [(name, *_written(it)) for name, it in shown.items()], line)


def _with_solutions(table: Table, solutions: GridsLike) -> Table:
    rows = beside(table, solutions, Converter("solutions", filler=0))
    if rows is None or len(rows.cells) != len(table):
        raise ValueError(f"{len(table)} puzzles but {rows and len(rows.cells)} solutions")
    table = table[:]
    others = {name: it for name, it in table._columns.items() if it.holds != "solution"}
    table._columns = others | {
        "solution_2" if "solution" in others else "solution": Column.of_solutions(rows.cells)
    }
    return table


def _require_room(output: Output, table: Table) -> None:
    """Refuse a missing value that the file could not tell from a real one."""
    has_columns, has_nulls = _native.is_table(output)
    has_status = table._holding("status") is not None
    for name, column in table._columns.items():
        if not column.missing.any() or name not in (output.columns or [name]):
            continue
        if column.holds in GRIDS and not (has_columns and has_status):
            fault = "solutions[{}] is missing" if column.holds == "solution" else "puzzles[{}] is malformed"
            raise ValueError(f"{fault.format(np.argmax(column.missing))}: select the rows with `ok` first")
        if not (has_nulls or has_status or column.holds in (*GRIDS, "float")):
            raise ValueError(f"{name} has nulls, and a NumPy array has none: leave it out with columns=")


def _written(column: Column) -> tuple[str, Any, Any]:
    """What a column holds, its values and its missing rows, as the extension takes them."""
    if column.holds == "order":
        column = replace(
            column, holds="json", values=np.array([*map(json.dumps, column.values.tolist())], dtype=object)
        )
    values: Any = (
        column.values.tolist() if column.values.dtype == object else np.ascontiguousarray(column.values)
    )
    values = values.astype(np.int64, copy=False) if column.holds == "integer" else values
    holds = {"given": "puzzle", "status": "word"}.get(column.holds, column.holds)
    return holds, values, np.ascontiguousarray(column.missing)
