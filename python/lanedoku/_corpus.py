"""The calls that look at a corpus as a whole: `stats` and `split`."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from lanedoku import _native
from lanedoku._gpu import using
from lanedoku._inputs import GridsLike, Options, Settings, beside, rows_of
from lanedoku._jobs import run
from lanedoku._options import shares_of, whole
from lanedoku._rows import Converter
from lanedoku._table import Table

if TYPE_CHECKING:
    from typing_extensions import Unpack


def stats(
    puzzles: GridsLike,
    solutions: GridsLike | None = None,
    *,
    full: bool = False,
    sample: int | None = None,
    seed: int = 0,
    group_by: str | None = None,
    max_work: int | None = None,
    uniqueness: bool = True,
    **options: Unpack[Options],
) -> dict[str, Any]:
    """Describe a corpus. The result is what `lanedoku stats` writes as JSON.

    It has the numbers `records`, `classes`, `repeats`, `solution_classes`, `solution_repeats`,
    `stored_solutions` and `wrong_solutions`, and the counts by value `statuses`, `clues` and `grades`.
    `full` adds `ratings` and `techniques`. `solutions` are by default those in a table or frame.

    With `sample`, only so many records are drawn, and `sample_of` is the number of all. `group_by` names a
    column, and adds `groups`, with the same for each of its values.
    """
    settings = Settings(**(options | {"keep": group_by is not None}))
    given = settings.table(puzzles, solutions=solutions is None)
    rows, stored = rows_of(given), beside(given, solutions, Converter("solutions"))
    if stored is not None and len(stored.cells) != len(given):
        raise ValueError(f"{len(given)} puzzles but {len(stored.cells)} solutions")
    if group_by is not None and group_by not in given._columns:
        raise ValueError(f"group_by={group_by!r} is none of the columns: {', '.join(given._columns)}")
    rules = (None if max_work is None else whole("max_work", max_work), bool(uniqueness))

    def describe(chosen: NDArray[np.intp]) -> dict[str, Any]:
        readable = chosen[~rows.malformed[chosen]]
        grids = rows.cells[readable], None if stored is None else stored.cells[readable]
        with using(settings.threads, settings.gpu, settings.simd) as hardware:
            found = _native.stats(rows.shape.kind, *grids, full or not uniqueness, rules, hardware)
        if malformed := len(chosen) - len(readable):
            found["records"] += malformed
            found["statuses"]["malformed"] = malformed
        return found

    drawn = np.arange(len(given))
    if sample is not None:
        drawn = drawn[_native.sample(len(given), whole("sample", sample), whole("seed", seed))]
    found = describe(drawn) | {"sample_of": len(given) if len(drawn) < len(given) else None}
    if group_by is not None:
        column, groups = given._columns[group_by], defaultdict(list)
        for row, value in zip(drawn.tolist(), given._plain(column)[drawn].tolist(), strict=True):
            groups["" if column.missing[row] else str(value)].append(row)
        found["groups"] = {value: describe(np.array(members)) for value, members in groups.items()}
    return found


def split(
    puzzles: GridsLike,
    *,
    into: Mapping[str, float] | str = "train=8,val=1,test=1",
    seed: int = 0,
    **options: Unpack[Options],
) -> dict[str, Table]:
    """Deal the puzzles into parts that share no class of puzzle or solution: a table for each name.

    `into` gives the shares, as in `{"train": 9, "test": 1}`. Each table has all the columns of its rows, and
    `source` for their indices. With the same `seed` and shares, a puzzle gets the same part in every call.

    A puzzle with several solutions goes by the one in its row, so two rows of it can part. Any other without
    exactly one goes to the largest part. Their `status` tells which they are.

    Raises `ValueError` if a part would be empty.
    """
    settings, shares = Settings(**(options | {"keep": True})), shares_of(into)
    given = settings.table(puzzles, solutions=True)
    stored = beside(given, None, Converter("solutions"))
    found = run("split", given, settings, "", stored, into=shares, seed=whole("seed", seed)).found
    (words, ok), parts = found["statuses"], {}
    for part, (name, _) in enumerate(shares):
        source = np.flatnonzero(found["keys"] == part)
        if not len(source):
            raise ValueError(f"the part {name} would be empty: give it a larger share, or try another seed")
        parts[name] = table = given._take(source)
        table._ok, table._job, table._given = ok[source], "split", None
        table._totals |= {"source": source, "status": words[source]}
    return parts
