"""A shard is the input of one part. Each kind knows how to give itself to the command line."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from itertools import islice
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from lanedoku._records import Layout
from lanedoku.cluster._command import RefusedError, flags
from lanedoku.cluster._storage import Extent, Location, scratch_folder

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

    def __str__(self) -> str:
        return str(self.shard)

    def arguments(self, scratch: Path) -> list[str]:
        return self.shard.arguments(scratch) + flags(records_before=self.before)


@dataclass(frozen=True)
class WholeFile(Shard):
    """Any file that the command line reads."""

    file: Location
    layout: Layout

    def __str__(self) -> str:
        return str(self.file)

    def arguments(self, scratch: Path) -> list[str]:
        if self.file.local is None:
            self.file.copy_to(scratch / _COPY)
        return [str(self.file.local or scratch / _COPY), *flags(**asdict(self.layout))]


@dataclass(frozen=True)
class Lines(Shard):
    """Whole lines of a file that has a record on each."""

    extent: Extent
    layout: Layout

    def __str__(self) -> str:
        return f"{self.extent.file}, from byte {self.extent.start}"

    def arguments(self, scratch: Path) -> list[str]:
        self.extent.file.copy_to(scratch / _COPY, self.extent.start, self.extent.stop)
        return [str(scratch / _COPY), *flags(**asdict(self.layout))]


@dataclass(frozen=True)
class RowGroup(Shard):
    """One row group of a Parquet file."""

    file: Location
    group: int
    layout: Layout

    def __str__(self) -> str:
        return f"{self.file}, row group {self.group}"

    def arguments(self, scratch: Path) -> list[str]:
        copy_rows(self.file, scratch / _COPY, [self.group])
        return [str(scratch / _COPY), *flags(**asdict(self.layout))]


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
