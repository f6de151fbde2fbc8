"""The work on one shard, as Arrow tables with the columns of the command line's CSV."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Protocol, TypeVar

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

import lanedoku
from lanedoku._options import Request
from lanedoku._rows import Cells, Mask
from lanedoku.cluster._shards import FileShard, Indices, Shard

ShardT = TypeVar("ShardT", bound=Shard, contravariant=True)

_CHARACTERS = np.frombuffer(b".123456789", dtype=np.uint8)
_NUMBER_TYPES = {"rating": pa.float64(), "depth": pa.int8()}


class Job(Protocol[ShardT]):
    """A command with its options. It travels to the workers."""

    def schema(self) -> pa.Schema: ...

    def tables(self, shard: ShardT, threads: int) -> Iterator[pa.Table]: ...


@dataclass(frozen=True)
class Generate:
    request: Request

    def schema(self) -> pa.Schema:
        return _schema("puzzle", "solution", *(("grade", "rating") if self.request.grades else ()))

    def tables(self, shard: Indices, threads: int) -> Iterator[pa.Table]:
        for piece in shard.pieces():
            made = self.make(piece, threads)
            graded = [pa.array(column) for column in (made.grade, made.rating) if column is not None]
            yield pa.table([_text(made.puzzles), _text(made.solutions), *graded], schema=self.schema())

    def make(self, indices: Indices, threads: int) -> lanedoku.Generated:
        return lanedoku.generate(
            indices.stop - indices.start,
            seed=self.request.seed,
            start=indices.start,
            clues=self.request.clues,
            symmetry=self.request.symmetry,
            grade=self.request.grades,
            max_attempts=self.request.max_attempts,
            threads=threads,
        )


@dataclass(frozen=True)
class Solve:
    unique: bool

    def schema(self) -> pa.Schema:
        return _schema("puzzle", "solution", "status")

    def tables(self, shard: FileShard, threads: int) -> Iterator[pa.Table]:
        for records in shard.pieces():
            solved = lanedoku.solve(records, unique=self.unique, threads=threads)
            grids = [_text(records.puzzles, records.ok), _text(solved.solutions, solved.ok)]
            yield pa.table([*grids, _words(solved.status)], schema=self.schema())


@dataclass(frozen=True)
class Rate:
    def schema(self) -> pa.Schema:
        return _schema("puzzle", "grade", "rating", "depth", "status")

    def tables(self, shard: FileShard, threads: int) -> Iterator[pa.Table]:
        for records in shard.pieces():
            rated = lanedoku.rate(records, threads=threads)
            numbers = [pa.array(column, mask=~rated.ok) for column in (rated.rating, rated.depth)]
            columns = [_text(records.puzzles, records.ok), _words(rated.grade), *numbers]
            yield pa.table([*columns, _words(rated.status)], schema=self.schema())


def _schema(*names: str) -> pa.Schema:
    return pa.schema([pa.field(name, _NUMBER_TYPES.get(name, pa.string())) for name in names])


def _words(words: NDArray[np.object_]) -> "pa.Array[Any]":
    return pa.array(words, pa.string())


def _text(cells: Cells, present: Mask | None = None) -> "pa.Array[Any]":
    """A string for each grid, laid out as Arrow's buffers, with no Python object for any row."""
    validity = None if present is None else pa.py_buffer(np.packbits(present, bitorder="little").data)
    offsets = np.arange(len(cells) + 1, dtype=np.int32) * 81
    text = _CHARACTERS[cells]
    return pa.StringArray.from_buffers(
        len(cells), pa.py_buffer(offsets.data), pa.py_buffer(text.data), validity
    )
