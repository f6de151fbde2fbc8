"""Writing files of puzzles."""

import json
import os
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from lanedoku import _native
from lanedoku._inputs import GridsLike, Settings
from lanedoku._options import checked
from lanedoku._values import GRIDS, Column, by_name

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
    format = _native.format_name(os.fsdecode(path), format)
    settings = Settings(size, symbols, column, answer_column, keep=True)
    needs_own = solutions is None and (format in _OF_PAIRS or answer_column is not None)
    rows = settings.rows(puzzles, solutions=needs_own)
    if solutions is not None and (given := settings.solutions(rows, solutions)):
        # They replace a column of grids named `solution`. Any other, such as `prediction`, stays as text.
        others = [
            (name, it.plain(rows.shape.kind) if it.holds == "solution" else it)
            for name, it in rows.columns.items()
            if (name, it.holds) != ("solution", "solution")
        ]
        added = "solution", Column.of_solutions(given.values, given.damaged)
        rows = replace(rows, columns=by_name([*others, added]))

    lined = "puzzle" if format in _OF_PAIRS else rows.line
    needed = ["puzzle", "solution"] if format in _OF_PAIRS else [lined] if format == "npy" else []
    lacking = [it for it in rows.columns.values() if _holds(it) in needed and it.missing.any()]
    if drop_failed:
        rows = rows[np.flatnonzero(np.logical_and.reduce([rows.ok, *(~it.missing for it in lacking)]))]
    elif lacking:
        row = np.argmax(lacking[0].missing)
        fault = "solutions[{}] is missing" if lacking[0].holds == "solution" else "puzzles[{}] is malformed"
        advice = "select the rows that are whole, as drop_failed=True does, or write a table"
        raise ValueError(f"{fault.format(row)}, and {format} has no room for that: {advice}")

    held = list(rows.columns.values())
    line = max(at for at, it in enumerate(held) if _holds(it) == lined)
    status = next((at for at, it in enumerate(held) if it.holds == "status"), None)
    for name, it in rows.columns.items() if format == "npz" else []:
        # Among results, the status tells a missing value from a real one.
        has_room = it.holds in (*GRIDS, "float") or (status is not None and not it.is_users)
        if it.missing.any() and name in (chosen or [name]) and not has_room:
            raise ValueError(f"{name} has nulls, and a NumPy array has none: leave it out with columns=")
    options = checked(format=format, columns=chosen, per_page=per_page, paper=paper, line=line, status=status)
    options.update(zero_for_blank=blank == "0", excel=excel, verbatim=verbatim, sync=sync)
    written = [_written(name, it, format) for name, it in rows.columns.items()]
    _native.write(os.fsdecode(path), written, options | {"kind": rows.shape.kind})


def _holds(column: Column) -> str:
    """What a column holds, as the extension takes it."""
    return {"given": "puzzle", "status": "word", "order": "json"}.get(column.holds, column.holds)


def _written(name: str, column: Column, format: str) -> tuple[str, str, Any, Any, dict[int, str]]:
    values: Any = np.ascontiguousarray(column.values, np.int64 if column.holds == "integer" else None)
    if column.holds == "order":
        values = [json.dumps(order) for order in values.tolist()]
    elif values.dtype == object:
        values = values.tolist()
    # An array of grids has no room for a text.
    texts = {row: text for row, text in column.damaged.items() if text and format != "npz"}
    return name, _holds(column), values, np.ascontiguousarray(column.missing), texts
