"""The calls that go puzzle by puzzle. Each also takes the `Options` that all share."""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from lanedoku import _native
from lanedoku._inputs import GridsLike, Options, Settings
from lanedoku._jobs import run, run_on
from lanedoku._options import Grades, Ratings, Techniques, checked, seed_or_fresh, thread_count, whole
from lanedoku._rows import UNREADABLE, Converter
from lanedoku._table import Table
from lanedoku._values import Column

if TYPE_CHECKING:
    from typing_extensions import Unpack

TECHNIQUES: tuple[str, ...] = tuple(_native.techniques())
"""The name of each technique. Its place here is its code in the `techniques` of `solving_order`."""


def solve(
    puzzles: GridsLike, *, unique: bool = False, engine: str = "planes", **options: Unpack[Options]
) -> Table:
    """Find `solutions`: one of each puzzle. With `unique`, also prove that there is no second one."""
    general = partial(_solve, puzzles, unique, engine, options)
    # For one string, arrays would take many times as long as solving. Bad `threads` are still an error.
    thread_count(options.get("threads"))
    is_plain = engine == "planes" and options.keys() <= {"threads"}
    if is_plain and isinstance(puzzles, str) and (answer := _native.solve_text(puzzles, bool(unique))):
        return Table._deferred(general, status=answer[0], solutions=answer[1], ok=answer[1] is not None)
    return general()


def _solve(puzzles: GridsLike, unique: bool, engine: str, options: Options) -> Table:
    return run("solve", puzzles, options, "solution", unique=unique, engine=engine).table()


def count(puzzles: GridsLike, *, limit: int | None = 1000, **options: Unpack[Options]) -> Table:
    """Give each puzzle's `count` of solutions, and if it is `capped` at `limit`. `None` or 0 is none."""
    return run("count", puzzles, options, "count capped", limit=limit).table()


def enumerate(puzzles: GridsLike, *, limit: int | None = 1000, **options: Unpack[Options]) -> Table:
    """List each puzzle's `solutions`, a row each, up to `limit`. `None` or 0 is no limit.

    A puzzle without any gets one row. `source` is each row's puzzle, and `capped` says that it has more.
    """
    ran = run("enumerate", puzzles, options, "solution", limit=limit)
    capped = Column("flag", np.isin(ran.found["sources"], ran.found["cut"]), ~ran.found["statuses"][1])
    return ran.table(ran.with_sources(capped=capped))


def rate(
    puzzles: GridsLike,
    *,
    grade: Grades | None = None,
    full: bool = False,
    rating: Ratings | None = None,
    technique: Techniques | None = None,
    top: int | None = None,
    max_work: int | None = None,
    uniqueness: bool = True,
    resistance: bool = False,
    **options: Unpack[Options],
) -> Table:
    """Give the `grade`, `rating` and `depth` of each puzzle that has exactly one solution.

    With `full`, ratings go on past 4.4, and the result also has `pearl`, `diamond` and `technique`.
    `max_work` limits the trials spent on one: 20 million by default, and 0 for no limit.

    With `uniqueness=False`, no unique rectangles, loops or BUG are used.

    `grade` is one or more grades, `rating` a range such as `(7.0, 8.5)` or `(9, None)`, and `technique` one
    or more of `TECHNIQUES`. The result's `kept` tells which puzzles fit them, and a later call takes just
    those. With `top`, the result has only so many rows, the hardest first, and `source` is each one's puzzle.
    All but `grade` imply `full`.

    With `resistance`, the result also has `clues` and `resistance`. A puzzle may be given as pencilmarks.
    """
    top = None if top is None else whole("top", top)
    filters = checked(grade=grade, rating=rating, technique=technique)
    asked = filters | {"full": full, "resistance": resistance, "ranks": top is not None}
    wanted = "grade rating depth pearl diamond technique clues resistance"
    ran = run("rate", puzzles, options, wanted, max_work=max_work, uniqueness=uniqueness, **asked)
    kept = ran.found["kept"] & ran.found["statuses"][1]
    if top is not None:
        hardest = np.flatnonzero(kept)[np.argsort(~ran.found["keys"], kind="stable")[:top]]
        return ran.table(ran.with_sources())._take(hardest)
    is_filtered = any(filters.values()) or "pearl" in ran.columns
    return ran.table(ran.columns | ({"kept": Column.whole("flag", kept)} if is_filtered else {}))


def explain(
    puzzles: GridsLike,
    *,
    next: bool = False,
    max_work: int | None = None,
    uniqueness: bool = True,
    **options: Unpack[Options],
) -> Table:
    """Give the `steps` that a person would take, each with its reason.

    `unfinished` says that the limit of work cut them short. In a frame or a file, the steps are JSON text.

    With `next` there is only the first step, a hint, and `position` is the pencilmarks after it: pass those
    to get the next hint. `mistake` says so if a digit of the solution has been struck from them.
    """
    wanted = "steps unfinished position mistake" if next else "steps unfinished"
    return run(
        "explain", puzzles, options, wanted, next=next, max_work=max_work, uniqueness=uniqueness
    ).table()


def solving_order(
    puzzles: GridsLike, *, max_work: int | None = None, uniqueness: bool = True, **options: Unpack[Options]
) -> Table:
    """Give the `cells`, each 0 to 80, in the order in which `explain` fills them.

    `digits` are what they get, and `techniques` the hardest since the cell before, as places in
    `TECHNIQUES`. The three have shape (N, 81), and -1 after the last placement.
    """
    ran = run("explain", puzzles, options, "order unfinished", max_work=max_work, uniqueness=uniqueness)
    order = ran.columns["order"]
    parts = order.values.view(np.int8).reshape(-1, 81, 3)
    places = {"cells": 0, "digits": 1, "techniques": 2}
    columns = {name: replace(order, values=parts[:, :, at].copy()) for name, at in places.items()}
    return ran.table(columns | {"unfinished": ran.columns["unfinished"]})


def minimize(puzzles: GridsLike, *, seed: int | None = None, **options: Unpack[Options]) -> Table:
    """Drop clues in random order until none can go. The order depends on `seed` and the puzzle's index."""
    seed = seed_or_fresh(seed)
    return run("minimize", puzzles, options, "puzzle", seed=seed).table(seed=seed)


def canon(puzzles: GridsLike, *, automorphisms: bool = False, **options: Unpack[Options]) -> Table:
    """Give as `puzzles` the minlex forms, which equivalents share, and if asked their `automorphisms`."""
    return run("canon", puzzles, options, "puzzle automorphisms", automorphisms=automorphisms).table()


def augment(
    puzzles: GridsLike,
    solutions: GridsLike | None = None,
    *,
    copies: int = 1,
    sample: int | None = None,
    seed: int | None = None,
    **options: Unpack[Options],
) -> Table:
    """Give each puzzle and then `copies` random equivalents, all with their solutions.

    `solutions`, by default those beside the puzzles in a table or frame, are checked. Empty ones are found.
    A puzzle that fails gets one row, with its status and no solution. `source` is each row's puzzle.
    With `sample`, only so many puzzles are used. They and the copies depend on `seed` and the indices.
    """
    settings, seed = Settings(**options), seed_or_fresh(seed)
    given = settings.table(puzzles, solutions=solutions is None)
    known, numbers = settings.beside(given, solutions, Converter("solutions")), []
    if known is not None and solutions is None:
        # A stored solution that is only missing is an empty grid, and is found.
        known = replace(known, malformed=known.unreadable)
    if sample is not None and (known is None or len(known.cells) == len(given)):
        numbers = _native.sample(len(given), whole("sample", sample), seed)
        given, known = given[numbers], known and known.take(numbers)
    ran = run_on("augment", given, settings, "puzzle solution", known, numbers, copies=copies, seed=seed)
    made, source = ran.columns["puzzle"], ran.found["sources"]
    made.values[made.missing] = UNREADABLE
    source = np.array(numbers, dtype=np.int64)[source] if numbers else source
    return ran.table(ran.columns | {"source": Column.whole("integer", source)}, seed=seed)


def neighbors(
    puzzles: GridsLike,
    *,
    off: int = 1,
    on: int = 1,
    minimal: bool = False,
    keep_pattern: bool = False,
    **options: Unpack[Options],
) -> Table:
    """List the puzzles with one solution that result when `off` clues are taken out and up to `on` put in.

    Each puzzle gets one neighbor of each class, and none that is equivalent to itself. With `minimal`, only
    those from which no clue can go are listed. With `keep_pattern`, only the digits change.

    The result has `puzzles`, `solutions`, `clues` and `source`. Its `status` and `ok` go with the
    puzzles given.
    """
    near = {"off": off, "on": on, "minimal": minimal, "keep_pattern": keep_pattern}
    ran = run("neighbors", puzzles, options, "puzzle solution clues", **near)
    statuses = ran.found["puzzle_statuses"] or ran.found["statuses"]
    status, ok = (it.item() if ran.given._shape.single else it for it in statuses)
    source = Column.whole("integer", ran.found["sources"])
    return ran.table({"source": source, **ran.columns}, status=status, ok=ok)
