"""The quick way to solve one string."""

from functools import cache

import numpy as np

from lanedoku import _native
from lanedoku._results import Outcome, Solved
from lanedoku._rows import Shape


def solve_text(puzzle: str, unique: bool) -> Solved | None:
    """What `solve` gives for this string, or `None` if it must go the general way."""
    answer = _native.solve_text(puzzle, unique)
    if answer is None:
        return None
    word, solution = answer
    return Solved(_outcome(word, solution is not None), solution)


@cache
def _outcome(word: str, ok: bool) -> Outcome:
    """Results can share it, since a single puzzle's result hands out only scalars."""
    return Outcome((np.zeros(1, dtype=np.uint8), [word]), np.array([ok]), Shape(None, single=True))
