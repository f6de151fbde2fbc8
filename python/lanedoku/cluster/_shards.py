"""A shard is the input of one part. Each kind knows how to give itself to the command line."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any, TypeAlias

import pyarrow as pa
import pyarrow.parquet as pq

from lanedoku._native import Kind
from lanedoku.cluster._command import RefusedError, flags
from lanedoku.cluster._storage import Location, scratch_folder

Layout: TypeAlias = dict[str, Any]
"""The options that say how to read a file."""

# A worker copies so many rows of a row group at a time.
PIECE = 1 << 17


class Shard(ABC):
    @abstractmethod
    def arguments(self, scratch: Path) -> list[str]:
        """The words that make a command work on this shard. The files that they name may be in `scratch`."""

    def error(self, cause: str) -> Exception:
        """What to raise if the command refuses the shard."""
        return ValueError(cause)

    def recount(self, statuses: dict[str, int]) -> dict[str, int]:
        """The statuses that the command reported, as they are in the whole run."""
        return statuses

    def reword(self, message: str, scratch: Path) -> str:
        """A message of the command, with the shard's name in place of that of its copy."""
        return message.replace(str(scratch / _COPY), str(self))

    @contextmanager
    def staged(self) -> Iterator[tuple[list[str], Path]]:
        """Its arguments, and the scratch folder that they need."""
        with scratch_folder() as scratch:
            try:
                yield self.arguments(scratch), scratch
            except RefusedError as refusal:
                raise self.error(self.reword(str(refusal), scratch)) from None


_COPY = "shard"


@dataclass(frozen=True)
class Indices(Shard):
    """The indices of puzzles to generate."""

    start: int
    stop: int

    def __str__(self) -> str:
        return f"{self.stop - self.start} puzzles from index {self.start}"

    def arguments(self, scratch: Path) -> list[str]:
        return ["-n", str(self.stop - self.start), *flags(start=self.start)]

    def error(self, cause: str) -> Exception:
        return RuntimeError(cause)


@dataclass(frozen=True)
class Numbered(Shard):
    """A shard for a command whose rows depend on each record's number in the whole run."""

    shard: Shard
    before: int
    sample: int | None

    def __str__(self) -> str:
        return str(self.shard)

    def arguments(self, scratch: Path) -> list[str]:
        return self.shard.arguments(scratch) + flags(records_before=self.before, sample=self.sample)


@dataclass(frozen=True)
class Records(Shard):
    """Any file that the command line reads, or some of it."""

    file: Location
    layout: Layout
    kind: Kind | None = None
    """That of its puzzles, if the start of the file shows it."""
    lines: tuple[int, int] | None = None
    """The bytes at which some whole lines start and end, in a file that has a record on each."""
    group: int | None = None
    """One row group of a Parquet file."""
    answers: Location | None = None
    """The file of `--answers`, which goes with the whole of `file`."""

    def __str__(self) -> str:
        if self.group is not None:
            return f"{self.file}, row group {self.group}"
        return str(self.file) if self.lines is None else f"{self.file}, from byte {self.lines[0]}"

    def arguments(self, scratch: Path) -> list[str]:
        path = scratch / _COPY
        if self.group is not None:
            copy_rows(self.file, path, [self.group])
        elif self.lines is not None or self.file.local is None:
            self.file.copy_to(path, *self.lines or ())
        else:
            path = self.file.local
        if self.answers and not self.answers.local:
            self.answers.copy_to(scratch / "answers")
        answers = self.answers and (self.answers.local or scratch / "answers")
        return [str(path), *flags(**self.layout, answers=answers)]


@contextmanager
def open_parquet(file: Location) -> Iterator[pq.ParquetFile]:
    try:
        with file.open() as source, pq.ParquetFile(source) as parquet:
            yield parquet
    except pa.ArrowException as error:
        raise ValueError(f"{file}: {error}") from None


def copy_rows(file: Location, target: Path, groups: list[int] | None, first: int | None = None) -> None:
    """Write some row groups of a Parquet file, or only their `first` rows, as a file of their own."""
    with (
        open_parquet(file) as parquet,
        pq.ParquetWriter(target, parquet.schema_arrow, compression="none") as writer,
    ):
        batches = parquet.iter_batches(first or PIECE, row_groups=groups, use_threads=False)
        for batch in islice(batches, 1 if first else None):
            writer.write_batch(batch)
