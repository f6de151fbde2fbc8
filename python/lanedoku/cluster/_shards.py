"""Cutting the work into shards, and reading a shard in pieces of bounded size."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from lanedoku._records import Records, open_reader, take
from lanedoku._rows import Rows

StrPath: TypeAlias = str | os.PathLike[str]

# A worker holds so many rows at a time, whatever the size of its shard.
PIECE = 1 << 17


@dataclass(frozen=True)
class Layout:
    """The options of `lanedoku.read`."""

    input_format: str | None
    column: str | int | None
    header: int | None
    tokens: bool


@dataclass(frozen=True)
class Indices:
    """The indices of puzzles to generate."""

    start: int
    stop: int

    def __str__(self) -> str:
        return f"{self.stop - self.start} puzzles from index {self.start}"

    def pieces(self, size: int = PIECE) -> list["Indices"]:
        return [Indices(at, min(at + size, self.stop)) for at in range(self.start, self.stop, size)]


@dataclass(frozen=True)
class WholeFile:
    """Any file that `lanedoku.read` reads."""

    path: Path
    layout: Layout

    def __str__(self) -> str:
        return str(self.path)

    def pieces(self) -> Iterator[Records]:
        layout = self.layout
        reader = open_reader(self.path, layout.input_format, layout.column, layout.header, layout.tokens)
        while records := take(reader, PIECE):
            yield records


@dataclass(frozen=True)
class RowGroup:
    """One row group of a Parquet file, or none if the file has none."""

    path: Path
    group: int | None
    column: str

    def __str__(self) -> str:
        return str(self.path) if self.group is None else f"{self.path}, row group {self.group}"

    def pieces(self) -> Iterator[Records]:
        if self.group is None:
            return
        with pq.ParquetFile(self.path) as file:
            for batch in file.iter_batches(PIECE, row_groups=[self.group], columns=[self.column]):
                rows = Rows.of(batch.column(0), f"{self}, column {self.column}")
                malformed = [] if rows.malformed is None else np.flatnonzero(rows.malformed).tolist()
                yield Records(rows.cells, None, dict.fromkeys(malformed, "not 81 cells"))


FileShard: TypeAlias = WholeFile | RowGroup
Shard: TypeAlias = Indices | FileShard


def input_paths(inputs: StrPath | Iterable[StrPath]) -> list[Path]:
    """Absolute paths, since a worker has a working directory of its own."""
    listed = [inputs] if isinstance(inputs, str | os.PathLike) else list(inputs)
    if not listed:
        raise ValueError("there is no input file")
    paths = [Path(path).resolve(strict=True) for path in listed]
    for path in paths:
        if not path.is_file():
            raise ValueError(f"{path} is not a regular file")
    return paths


def cut_file(path: Path, layout: Layout) -> list[FileShard]:
    """A file's shards. One that cannot be read fails here, before a cluster is started for it."""
    with path.open("rb") as file:
        is_parquet = file.read(4) == b"PAR1"
    if not is_parquet:
        open_reader(path, layout.input_format, layout.column, layout.header, layout.tokens)
        return [WholeFile(path, layout)]
    try:
        with pq.ParquetFile(path) as parquet:
            names, groups = parquet.schema_arrow.names, parquet.num_row_groups
    except pa.ArrowException as error:
        raise ValueError(f"{path}: {error}") from None
    column = _puzzle_column(path, names, layout.column)
    return [RowGroup(path, group, column) for group in range(groups)] or [RowGroup(path, None, column)]


def _puzzle_column(path: Path, names: list[str], asked: str | int | None) -> str:
    if asked is None:
        asked = names[0] if len(names) == 1 else "puzzle"
    if isinstance(asked, str) and asked in names:
        return asked
    if str(asked).isdecimal() and 1 <= int(asked) <= len(names):
        return names[int(asked) - 1]
    raise ValueError(f"{path} has no column {asked!r}; choose one of {', '.join(names)} with --column")
