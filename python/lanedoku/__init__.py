"""A batch Sudoku solver that puts one puzzle in each bit of a SIMD vector.

>>> import lanedoku
>>> corpus = lanedoku.generate(1000, seed=1)
>>> result = lanedoku.solve(corpus.puzzles)
>>> result.solutions.shape, result.status[0]
((1000, 81), 'solved')

Puzzles are integer arrays of shape (N, 81) or (N, 9, 9) with 0 for a blank, strings of 81 cells, or what
`read` gives. Results come in the same shape. A bad puzzle raises nothing: it gets its status.

Every call releases the GIL, obeys Ctrl-C, and uses all cores unless `threads` says otherwise.
"""

from lanedoku._calls import augment, canon, check, count, generate, minimize, solve
from lanedoku._gpu import Gpu
from lanedoku._lists import Deduped, Enumerated, dedupe
from lanedoku._lists import enumerate as enumerate
from lanedoku._native import VERSION as _VERSION
from lanedoku._records import Records, read
from lanedoku._results import Augmented, Canonized, Checked, Counted, Generated, Minimized, Rated, Solved
from lanedoku._score import Scored, score
from lanedoku._search import Neighbors, Searched, neighbors, search
from lanedoku._steps import TECHNIQUES, Explained, FullyRated, SolvingOrder, explain, rate, solving_order
from lanedoku._stream import Stream, StreamBatch, stream
from lanedoku._write import write

__version__: str = _VERSION

# `enumerate` is left out, since `from lanedoku import *` would hide the builtin.
__all__ = [
    "TECHNIQUES",
    "Augmented",
    "Canonized",
    "Checked",
    "Counted",
    "Deduped",
    "Enumerated",
    "Explained",
    "FullyRated",
    "Generated",
    "Gpu",
    "Minimized",
    "Neighbors",
    "Rated",
    "Records",
    "Scored",
    "Searched",
    "Solved",
    "SolvingOrder",
    "Stream",
    "StreamBatch",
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
    "stream",
    "write",
]
