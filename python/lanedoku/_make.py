"""The calls that make new puzzles: `generate` and `search`."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from lanedoku import _native
from lanedoku._gpu import GpuLike
from lanedoku._grids import ORDINARY, Shape
from lanedoku._inputs import Against, GridsLike, Options, Settings
from lanedoku._jobs import made
from lanedoku._options import Clues, Grades, Ratings, Techniques, index_range, seed_or_fresh, warn
from lanedoku._table import Table
from lanedoku._values import UNREADABLE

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
    if pencilmarks and str(size) != "9":
        raise ValueError("pencilmarks are for 9x9 puzzles only")
    seed, kind = seed_or_fresh(seed), _native.Kind(str(size), symbols, bool(pencilmarks))
    request: dict[str, object] = {
        "indices": index_range(n, start),
        "seed": seed,
        "max_attempts": max_attempts,
    }
    request |= {"clues": clues, "symmetry": symmetry, "pattern": pattern, "climb": climb, "uniform": uniform}
    request |= {"grade": grade, "rating": rating, "technique": technique, "uniqueness": uniqueness}
    found = Settings(threads=threads, simd=simd, gpu=gpu).call("generate", kind, **request)
    return made(found, Shape(None if strings else (kind.values,), kind=kind), seed=seed)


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
    seed, settings = seed_or_fresh(seed), Settings(**options)
    starts = settings.rows(np.zeros((0, 81), dtype=np.uint8) if puzzles is None else puzzles)
    if puzzles is not None and not starts:
        raise ValueError("puzzles is empty: leave it out to start from random puzzles")
    if (kind := starts.shape.kind.name) != ORDINARY.name:
        raise ValueError(f"puzzles are {kind} puzzles, and this is for ordinary 9x9 puzzles only")
    known, _ = settings.against(against, ORDINARY)
    if known.missing.any():
        warn(f"against: {known.missing.sum()} malformed rows were passed over")
    request = {"puzzles": starts.puzzles.filled(UNREADABLE).values, "against": known.values, "seed": seed}
    request |= {"goal": goal, "steps": steps, "seconds": seconds, "top": top}
    request |= {"keep_pattern": keep_pattern, "symmetry": symmetry, "uniqueness": uniqueness}
    found, classes, taken, passed_over, interrupt = settings.call("search", ORDINARY, **request)
    shape = Shape(None if strings else starts.shape.grid)
    result = made(found, shape, solution_classes=classes, steps=taken, seed=seed)
    if interrupt is not None:
        vars(interrupt)["found"] = result
        raise interrupt
    if passed_over:
        warn(f"puzzles: {passed_over} without exactly one solution were passed over")
    return result
