"""An endless stream of fresh puzzles for training."""

import itertools
import os
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lanedoku._make import generate
from lanedoku._options import whole


class StreamBatch(NamedTuple):
    """One batch of a stream. A PyTorch data loader turns its grids into tensors."""

    puzzles: NDArray[np.uint8]
    """Of shape (batch_size, 81)."""
    solutions: NDArray[np.uint8]
    """Each puzzle's only solution."""
    grade: NDArray[np.object_] | None
    """Each puzzle's grade, if grades were asked for."""
    number: int
    """The batch's place in the stream, counted from 0 over all ranks and workers."""


@dataclass(frozen=True, eq=False)
class Stream:
    """The result of `stream`. Every pass over it gives the same batches.

    The batches are dealt like cards: first to the ranks, and then each rank's to its workers. A data loader
    asks its workers in turn, so a rank sees the same batches in the same order with any number of workers.
    """

    batch_size: int
    seed: int
    start: int
    rank: int
    world_size: int
    tokens: bool
    options: dict[str, Any]

    def __iter__(self) -> Iterator[StreamBatch]:
        worker, workers = _loader_worker()
        first = self.start + self.rank + worker * self.world_size
        return map(self._batch, itertools.count(first, workers * self.world_size))

    def _batch(self, number: int) -> StreamBatch:
        made = generate(self.batch_size, seed=self.seed, start=number * self.batch_size, **self.options)
        offset = np.uint8(self.tokens)
        return StreamBatch(made.puzzles + offset, made.solutions + offset, made.grade, number)


def stream(
    batch_size: int,
    *,
    seed: int,
    start: int = 0,
    rank: int | None = None,
    world_size: int | None = None,
    tokens: bool = False,
    threads: int | None = 1,
    **options: Any,
) -> Stream:
    """Batches of new puzzles without end, from batch number `start`. No two readers get the same batch.

    Batch b holds the puzzles that `generate(batch_size, seed=seed, start=b * batch_size, **options)` gives,
    so `grade={"easy": 9, "hard": 1}` is a mix in those shares. With `tokens`, a cell is its digit + 1.

    `rank` is this training process's place among `world_size`. By default both come from
    `torch.distributed`, or else from the variables `RANK` and `WORLD_SIZE`.

    If PyTorch 2.2 or later has been imported, the stream is an `IterableDataset`: give it to a `DataLoader`
    with `batch_size=None`, and it splits itself among the loader's workers too.
    """
    if (rank is None) != (world_size is None):
        raise ValueError("give both rank and world_size, or neither")
    if rank is None or world_size is None:
        rank, world_size = _training_process()
    if options.get("strings"):
        raise TypeError("a stream gives arrays, so it takes no `strings`")
    world_size, seed = whole("world_size", world_size, 1), whole("seed", seed)
    options = {**options, "threads": threads}
    # A bad option fails here, and not in each worker.
    generate(0, seed=seed, **options)
    torch_data = sys.modules.get("torch.utils.data")
    # Before PyTorch 2.2, a class cannot be registered. The stream can still be iterated there.
    if torch_data and hasattr(torch_data.IterableDataset, "register"):
        torch_data.IterableDataset.register(Stream)
    batch_size, start = whole("batch_size", batch_size, 1), whole("start", start)
    rank = whole("rank", rank, most=world_size - 1)
    return Stream(batch_size, seed, start, rank, world_size, bool(tokens), options)


# PyTorch is never imported here: a process that has not imported it is no worker of a data loader.


def _training_process() -> tuple[int, int]:
    """This process's rank, and the number of ranks."""
    distributed = sys.modules.get("torch.distributed")
    if distributed and distributed.is_available() and distributed.is_initialized():
        return distributed.get_rank(), distributed.get_world_size()
    return int(os.environ.get("RANK", "0")), int(os.environ.get("WORLD_SIZE", "1"))


def _loader_worker() -> tuple[int, int]:
    """This process's place among a data loader's workers, and their number."""
    torch_data = sys.modules.get("torch.utils.data")
    worker = torch_data and torch_data.get_worker_info()
    return (worker.id, worker.num_workers) if worker else (0, 1)
