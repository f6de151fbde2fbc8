"""The columns of a data frame of pandas or Polars, of an Arrow table, or of an earlier result."""

from contextlib import suppress
from typing import Any, TypeAlias

import numpy as np

from lanedoku._grids import SAMPLE, SIDES
from lanedoku._table import Rows, Table, levels_of
from lanedoku._values import Column, by_name, field_of, items_of

# Longer bytes are taken for no text.
_LONGEST = 1 << 14

Heads: TypeAlias = list[tuple[str, list[str | bytes]]]
"""The name and the first values of each column. JSON for anything but a string is `bytes`."""


def columns_of(frame: Any) -> dict[str, Any]:
    """The columns of a frame or a result. A frame with a column for each cell is an array, and has none."""
    rows = frame._passed_on() if isinstance(frame, Table) else frame
    if isinstance(rows, Rows):
        return {name: column.plain(rows.shape.kind) for name, column in rows.columns.items()}
    names = list(getattr(frame, "column_names", None) or getattr(frame, "columns", []))
    if not names or (len(names) in SIDES and np.asarray(frame[:1]).dtype.kind in "iuf"):
        return {}
    if hasattr(frame, "iloc"):
        return by_name([(str(name), column) for name, column in frame.items()])
    is_arrow = hasattr(frame, "field")
    return by_name([(str(name), frame[at if is_arrow else name]) for at, name in enumerate(names)])


def pandas_index(grids: Any) -> Any:
    return getattr(grids, "index", None) if type(grids).__module__.startswith("pandas") else None


def index_columns(grids: Any) -> dict[str, Any]:
    """The levels of a pandas index that has a name, but for those that repeat a column."""
    levels = levels_of(pandas_index(grids))
    own = columns_of(grids) if levels else {}
    return {name: it for name, it in levels.items() if name not in own or it.to_list() != own[name].to_list()}


def group_values(grids: Any, group_by: Any) -> list[Any]:
    """Each puzzle's value in the column of that name, or else the values given. A missing one is `None`."""
    if isinstance(group_by, str):
        columns = index_columns(grids) | columns_of(grids)
        if group_by not in columns:
            raise ValueError(f"group_by={group_by!r} is none of the columns: {', '.join(columns)}")
        group_by = columns[group_by]
    return Column.of(group_by).tolist()


def head_of(column: Any) -> Any:
    return getattr(column, "iloc", column)[:SAMPLE]


def heads_of(columns: dict[str, Any], tokens: bool = False) -> Heads:
    heads: Heads = []
    for name, column in columns.items():
        heads.append((name, []))
        # Python may have no such value, as for a date past the year 9999. Neither is it a grid.
        with suppress(OverflowError, ValueError):
            heads[-1][1].extend([_sampled(item, tokens) for item in items_of(head_of(column))])
    return heads


def _sampled(item: Any, tokens: bool) -> str | bytes:
    is_list = isinstance(item, list | np.ndarray)
    is_long_list = is_list and getattr(item, "size", len(item)) > max(SIDES)
    if is_long_list or (isinstance(item, bytes) and len(item) > _LONGEST):
        # An embedding or a picture is no grid, and slow to spell out.
        return "large"
    if tokens and is_list:
        with suppress(TypeError, ValueError):
            item = np.subtract(item, 1) if np.all(item) else item
    return field_of(item) if isinstance(item, str | bytes) else field_of(item).encode()
