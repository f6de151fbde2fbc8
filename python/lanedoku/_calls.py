"""The calls that go puzzle by puzzle. Each also takes the `Options` that all share."""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from lanedoku import _native
from lanedoku._inputs import GridsLike, Options, Settings
from lanedoku._jobs import Job, run
from lanedoku._options import Grades, Ratings, Techniques, checked, seed_or_fresh, whole
from lanedoku._table import Table
from lanedoku._values import UNREADABLE, Column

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
    is_plain = isinstance(puzzles, str) and engine == "planes" and checked(**options).keys() <= {"threads"}
    if is_plain and (answer := _native.solve_text(str(puzzles), bool(unique))):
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
    job = run("enumerate", puzzles, options, "solution", limit=limit)
    job.columns["capped"] = Column("flag", np.isin(job.found["sources"], job.found["cut"]), ~job.ok)
    return job.table()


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
    job = run("rate", puzzles, options, wanted, max_work=max_work, uniqueness=uniqueness, **asked)
    kept = job.found["kept"] & job.ok
    if top is not None:
        job.columns["source"] = Column.whole("integer", job.found["sources"])
        return job.table()[np.flatnonzero(kept)[np.argsort(~job.found["keys"], kind="stable")[:top]]]
    if any(filters.values()) or "pearl" in job.columns:
        job.columns["kept"] = Column.whole("flag", kept)
    return job.table()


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
    job = run("explain", puzzles, options, wanted, next=next, max_work=max_work, uniqueness=uniqueness)
    return job.table()


def solving_order(
    puzzles: GridsLike, *, max_work: int | None = None, uniqueness: bool = True, **options: Unpack[Options]
) -> Table:
    """Give the `cells`, each 0 to 80, in the order in which `explain` fills them.

    `digits` are what they get, and `techniques` the hardest since the cell before, as places in
    `TECHNIQUES`. The three have shape (N, 81), and -1 after the last placement.
    """
    job = run("explain", puzzles, options, "order unfinished", max_work=max_work, uniqueness=uniqueness)
    order = job.columns.pop("order")
    parts = order.values.view(np.int8).reshape(-1, 81, 3).transpose(2, 0, 1)
    named = zip(["cells", "digits", "techniques"], parts, strict=True)
    job.columns = {name: replace(order, values=part.copy()) for name, part in named} | job.columns
    return job.table()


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
    given, numbers = settings.rows(puzzles, solutions=solutions is None), []
    if known := settings.solutions(given, solutions):
        # A stored solution that is only missing is found. One that is given apart must be there.
        known = known.only_damaged() if solutions is None else known.filled(UNREADABLE)
    if sample is not None:
        numbers = _native.sample(len(given), whole("sample", sample), seed)
        drawn = np.array(numbers, dtype=np.intp)
        given, known = given[drawn], known and known[drawn]
    job = Job("augment", given, settings, "puzzle solution", known, numbers=numbers, copies=copies, seed=seed)
    job.columns["puzzle"] = job.columns["puzzle"].filled(UNREADABLE)
    if numbers:
        job.columns["source"] = Column.whole("integer", drawn[job.found["sources"]])
    return job.table(seed=seed)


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
    job = run("neighbors", puzzles, options, "puzzle solution clues", **near)
    statuses = job.found["puzzle_statuses"] or job.found["statuses"]
    status, ok = (it.item() if job.given.shape.single else it for it in statuses)
    job.columns = {"source": job.columns["source"], **job.columns}
    return job.table(status=status, ok=ok)
