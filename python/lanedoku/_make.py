"""The calls that make new puzzles: `generate` and `search`."""

from __future__ import annotations

import warnings
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from lanedoku import _native
from lanedoku._corpus import Against
from lanedoku._gpu import GpuLike, using
from lanedoku._inputs import GridsLike, Options, Settings, rows_of
from lanedoku._jobs import columns_of
from lanedoku._options import Clues, Grades, Ratings, Techniques, checked, index_range, seed_or_fresh
from lanedoku._rows import ORDINARY, Shape
from lanedoku._table import Table

if TYPE_CHECKING:
    from typing_extensions import Unpack


def generate(
    n: int = 1,
    *,
    seed: int | None = None,
    start: int = 0,
    clues: Clues | None = None,
    symmetry: str | None = None,
    grade: Grades | None = None,
    rating: Ratings | None = None,
    technique: Techniques | None = None,
    uniqueness: bool = True,
    pattern: ArrayLike | None = None,
    climb: bool = False,
    uniform: bool = False,
    max_attempts: int | None = None,
    size: int | str = 9,
    symbols: str | None = None,
    pencilmarks: bool = False,
    strings: bool = False,
    threads: int | None = None,
    simd: str | None = None,
    gpu: GpuLike = False,
) -> Table:
    """Make the `n` puzzles from index `start`: the very ones that the command line gives.

    `clues` is a number or a range such as `(24, 30)`, both ends included; without it, puzzles are minimal.
    `symmetry` is `rotate180`, `rotate90`, `mirror`, `flip`, `diagonal`, `anti-diagonal` or `dihedral`.
    `grade` is one or more of `easy`, `medium`, `hard`, `fiendish` and `extreme`, or a mix in shares such as
    `{"easy": 9, "hard": 1}`. `pattern` gives the cells that hold clues, as a string or an array of 81.
    `rating` is a range of full ratings, such as `(7.0, 8.5)` or `(9, None)`, and `technique` one or more of
    `TECHNIQUES` for the hardest step. With `uniqueness=False`, those use no unique rectangles, loops or BUG.

    `climb` searches for a puzzle once 1,024 attempts have failed. What chance never gives gets that unasked.
    `uniform` gives every filled grid the same chance. With `strings`, each grid is a `str` of 81 cells.

    `size` is 4, 6, 8, 9, 12 or 16, and `symbols` says how strings write the digits over 9.
    With `pencilmarks`, a puzzle is 729 candidates. Those kinds have no grades.

    Raises `ValueError` if no puzzle can meet the request, and `RuntimeError` if `max_attempts` at one
    puzzle (by default a million) all miss.
    """
    seed, indices = seed_or_fresh(seed), index_range(n, start)
    request = checked(clues=clues, symmetry=symmetry, grade=grade, rating=rating, technique=technique)
    request |= checked(seed=seed, pattern=pattern, max_attempts=max_attempts)
    request.update(uniqueness=uniqueness, climb=climb, uniform=uniform)
    if pencilmarks and str(size) != "9":
        raise ValueError("pencilmarks are for 9x9 puzzles only")
    kind = _native.Kind(str(size), symbols, bool(pencilmarks))
    with using(threads, gpu, simd) as hardware:
        made = _native.generate(kind, indices, request, hardware)
    shape = Shape(None if strings else (kind.values,), kind=kind)
    return Table(columns_of(made), shape, made["statuses"][1], totals={"seed": seed}, job="generate")


def search(
    puzzles: GridsLike | None = None,
    *,
    goal: str = "hard",
    steps: int | None = None,
    seconds: float | None = None,
    seed: int | None = None,
    keep_pattern: bool = False,
    symmetry: str | None = None,
    against: Against = None,
    top: int | None = None,
    uniqueness: bool = True,
    strings: bool = False,
    **options: Unpack[Options],
) -> Table:
    """Climb from `puzzles` or random ones to the `goal`: `hard`, `rating`, `few-clues` or `many-clues`.

    It ends after so many `steps` or `seconds`; one of them is needed. With `steps` alone, it finds the very
    puzzles that the command line does. None is equivalent to one of `puzzles` or `against`.

    The result has `puzzles`, `solutions`, `clues` and `resistance`, the `steps` taken, and the number of
    `solution_classes`; few of those mean that the puzzles are closely related. The goal `rating` adds the
    columns of a full rating. With `top`, there are only so many rows, the best first.

    After Ctrl-C, the `KeyboardInterrupt` has the result so far as its attribute `found`.
    """
    if steps is None and seconds is None:
        raise ValueError("a search needs steps or seconds, to know when to end")
    seed = seed_or_fresh(seed)
    request = checked(goal=goal, seed=seed, steps=steps, seconds=seconds, symmetry=symmetry, top=top)
    request.update(keep_pattern=keep_pattern, uniqueness=uniqueness)
    settings = Settings(**options)
    starts = rows_of(settings.table(np.zeros((0, 81), dtype=np.uint8) if puzzles is None else puzzles))
    if puzzles is not None and not len(starts.cells):
        raise ValueError("puzzles is empty: leave it out to start from random puzzles")
    if (kind := starts.shape.kind.name) != ORDINARY.name:
        raise ValueError(f"puzzles are {kind} puzzles, and this is for ordinary 9x9 puzzles only")
    known = settings.joined(against, starts.shape)
    if known.malformed.any():
        warnings.warn(f"against: {known.malformed.sum()} malformed rows were passed over", stacklevel=2)
    with settings.hardware() as hardware:
        searched = _native.search(starts.cells, known.cells, request, hardware)
    found, classes, taken, passed_over, interrupt = searched
    totals = {"solution_classes": classes, "steps": taken, "seed": seed}
    shape = Shape(None if strings else starts.shape.grid)
    result = Table(columns_of(found), shape, found["statuses"][1], totals=totals, job="search")
    if interrupt is not None:
        vars(interrupt)["found"] = result
        raise interrupt
    if passed_over:
        warnings.warn(f"puzzles: {passed_over} without exactly one solution were passed over", stacklevel=2)
    return result
