"""The calls that look at a corpus as a whole: `dedupe`, `stats` and `split`."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from lanedoku import _native
from lanedoku._frames import group_values
from lanedoku._inputs import Against, GridsLike, Options, Settings
from lanedoku._jobs import Job, result
from lanedoku._options import checked, warn, whole
from lanedoku._table import Table
from lanedoku._values import UNREADABLE, Column, by_name, groups_of

if TYPE_CHECKING:
    from typing_extensions import Unpack


def dedupe(
    puzzles: GridsLike, *, against: Against = None, by: str = "auto", **options: Unpack[Options]
) -> Table:
    """Find the puzzles that repeat an earlier one, or that occur in `against`: one set, or a list of them.

    `by` says what makes two puzzles one: `text` is the same cells, `puzzle` equivalent puzzles, and
    `solution` equivalent solutions. `auto` is `puzzle`, and for 9x9 a puzzle has also leaked if one in
    `against` has an equivalent solution. A puzzle with several solutions goes by the one in its row.

    The result's `keep` selects the rest, and a call or `write` that is given it takes just those. A puzzle
    that could not be compared is kept. `status` is `kept`, `duplicate`, `leaked` or a failure. `twin` is the
    index of the first puzzle of the class, in `against` if it leaked, or -1.
    """
    settings = Settings(**options)
    compares = compares_solutions(by, against)
    # The records that are kept are saved with all their columns.
    given = replace(settings, keep=True).rows(puzzles, solutions=compares)
    kind, own = given.shape.kind, given.puzzles.filled(UNREADABLE)
    stored, (known, solutions) = settings.solutions(given, None), settings.against(against, kind, compares)
    # The stand-ins of malformed rows are all alike, so by `text` they would match each other.
    readable = np.flatnonzero(~known.missing)
    both = [stored and stored.values, None if solutions is None else solutions[readable]]
    found = settings.call(
        "dedupe", kind, puzzles=own.values, against=known.values[readable], solutions=both, by=by
    )
    twin, words, ok, unclassed, ambiguous = found
    warn_of_ambiguous(ambiguous)
    twin[words == "leaked"] = readable[twin[words == "leaked"]]
    if unclassed := unclassed + known.missing.sum():
        warn(f"{unclassed} puzzles of `against` could not be compared, so a leak may have been missed")
    twin[own.missing], words[own.missing], ok[own.missing] = -1, "malformed", False
    columns = {"keep": Column.whole("flag", twin < 0), "twin": Column("integer", twin, twin < 0)}
    table = result(given, columns | {"status": Column.whole("status", words)}, ok, settings.keep)
    table._rows, table._kept = replace(given, ok=ok, line="puzzle"), twin < 0
    return table


def warn_of_ambiguous(count: int) -> None:
    if count:
        cause = "with several solutions and none stored, so only equivalent puzzles count as leaks"
        warn(f"`against` has {count:,} {'puzzle' if count == 1 else 'puzzles'} {cause}")


def compares_solutions(by: str, against: object) -> bool:
    """Whether `dedupe` may need the solutions that are stored beside the puzzles."""
    has_against = against is not None and not (isinstance(against, list) and not against)
    return by == "solution" or (by == "auto" and has_against)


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
    settings = Settings(**options)
    given = settings.rows(puzzles, solutions=solutions is None)
    stored = (known := settings.solutions(given, solutions)) and known.only_damaged()
    values = None if group_by is None else group_values(puzzles, group_by)
    rules = {"full": full or not uniqueness, "max_work": max_work, "uniqueness": uniqueness}

    def describe(chosen: NDArray[np.intp]) -> dict[str, Any]:
        readable = chosen[~given.puzzles.missing[chosen]]
        grids = {"puzzles": given.puzzles.values[readable], "answers": stored and stored.values[readable]}
        found: dict[str, Any] = settings.call("stats", given.shape.kind, **grids, **rules)
        if malformed := len(chosen) - len(readable):
            found["records"] += malformed
            found["statuses"]["malformed"] = malformed
        return found

    drawn = np.arange(len(given))
    if sample is not None:
        drawn = drawn[_native.sample(len(given), whole("sample", sample), whole("seed", seed))]
    found = describe(drawn) | {"sample_of": len(given) if len(drawn) < len(given) else None}
    if values is not None:
        groups = groups_of("" if values[row] is None else str(values[row]) for row in drawn)
        found["groups"] = {value: describe(drawn[members]) for value, members in groups.items()}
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
    settings = replace(Settings(**options), keep=True)
    given = settings.rows(puzzles, solutions=settings.answer_column is not None)
    job, parts = Job("split", given, settings, "", settings.solutions(given, None), into=into, seed=seed), {}
    for part, (name, _) in enumerate(checked(into=into)["into"]):
        source = np.flatnonzero(job.found["keys"] == part)
        rows = replace(given[source], ok=job.ok[source], line="puzzle")
        # These two are attributes only, since a part has just the input's own columns.
        more = {"source": Column.whole("integer", source), "status": job.status[source]}
        parts[name] = Table(rows, by_name([*more.items(), *rows.columns.items()]), rows.columns)
    return parts
