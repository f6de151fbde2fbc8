"""A batch Sudoku solver that puts one puzzle in each bit of a SIMD vector.

>>> import lanedoku
>>> corpus = lanedoku.generate(1000, seed=1)
>>> result = lanedoku.solve(corpus.puzzles)
>>> result.solutions.shape, result.status[0]
((1000, 81), 'solved')

Puzzles are integer arrays of shape (N, 81) or (N, 9, 9) with 0 for a blank, strings of 81 cells, a data
frame or an earlier result. A result is a `Table`, whose grids come in the same shape.
A bad puzzle raises nothing: it gets its status.

Every call releases the GIL, obeys Ctrl-C, and uses all cores unless `threads` says otherwise.
"""

from lanedoku._calls import (
    TECHNIQUES,
    augment,
    canon,
    count,
    explain,
    minimize,
    neighbors,
    rate,
    solve,
    solving_order,
)
from lanedoku._calls import enumerate as enumerate
from lanedoku._corpus import dedupe, split, stats
from lanedoku._gpu import Gpu
from lanedoku._inputs import Options
from lanedoku._make import generate, search
from lanedoku._native import VERSION as _VERSION
from lanedoku._records import read
from lanedoku._score import check, score
from lanedoku._stream import Stream, StreamBatch, stream
from lanedoku._table import Table
from lanedoku._write import write

__version__: str = _VERSION

# `enumerate` is left out, since `from lanedoku import *` would hide the builtin.
__all__ = [
    "TECHNIQUES",
    "Gpu",
    "Options",
    "Stream",
    "StreamBatch",
    "Table",
    "augment",
    "canon",
    "check",
    "count",
    "dedupe",
    "explain",
    "generate",
    "minimize",
    "neighbors",
    "rate",
    "read",
    "score",
    "search",
    "solve",
    "solving_order",
    "split",
    "stats",
    "stream",
    "write",
]
