"""`dedupe` across shards.

A record's *form* is the grid that all of its class share, such as its minlex form. `lanedoku dedupe` finds
the duplicates inside a shard. What it cannot know is which of the shard's forms are *known*: they occur in an
earlier shard, or in a file of `against`. Two rounds of tasks find those, and it gets them as `--against`.

    shard 0 ─► forms, by bucket ─┬─► buckets 0..2047    ─┬─► known to shard 0 ─► dedupe ─► part 0
    shard 1 ─► forms, by bucket ─┴─► buckets 2048..4095 ─┴─► known to shard 1 ─► dedupe ─► part 1

A form's *bucket* comes from its hash, and a *partition* is a range of buckets that one task holds in memory.
The hash only deals the forms out; they are compared whole. Forms travel as rows of cells, in temporary files
in the output folder, and never through the client.
"""

import csv
import os
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import pairwise
from pathlib import Path

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from lanedoku._native import Kind
from lanedoku.cluster._client import Tasks
from lanedoku.cluster._command import flags, run
from lanedoku.cluster._parts import Work
from lanedoku.cluster._shards import Layout, Records, Shard
from lanedoku.cluster._storage import Extent, Location, scratch_folder, temporary_name

# The commands that turn records into their forms, one after another, for each choice of `by`.
FORMS = {"text": [["convert"]], "puzzle": [["canon"]], "solution": [["solve", "--unique"], ["canon"]]}

_BUCKET_BITS = 12
_BUCKETS = 1 << _BUCKET_BITS
# So many bytes of forms are sorted by bucket at a time.
_RUN = 81 << 20
# A partition has about so many bytes of forms at most. It takes four times that in memory.
_PARTITION = 81 << 21
# Even little work is spread over up to so many.
_FEWEST_PARTITIONS = 16


@dataclass(frozen=True)
class _Forms:
    """A shard's forms, in runs that are each sorted by bucket."""

    file: Location
    starts: list[NDArray[np.int64]]
    """For each run, the byte at which each bucket starts, and then its end."""
    failures: int
    """The records that have no class."""


@dataclass(frozen=True)
class Deduped(Shard):
    """A shard, and those of its forms that are known."""

    shard: Records
    shuffle: "Shuffle"
    known: list[Extent]
    leaked: int
    """Its records whose forms are in `against`."""

    def __str__(self) -> str:
        return str(self.shard)

    def arguments(self, scratch: Path) -> list[str]:
        with (scratch / "known").open("w") as file:
            symbols = self.shard.layout.get("symbols")
            file.writelines(self.shuffle.as_puzzles(extent.read(), symbols) for extent in self.known)
        return self.shard.arguments(scratch) + flags(against=scratch / "known" if self.known else None)

    def recount(self, statuses: dict[str, int]) -> dict[str, int]:
        dropped = statuses.get("duplicate", 0) + statuses.get("leaked", 0)
        return statuses | {"duplicate": dropped - self.leaked, "leaked": self.leaked}


@dataclass(frozen=True)
class _SharingSolutions(Shard):
    """The puzzles of a shard whose solutions have forms that occur in `against`."""

    shard: Deduped

    def __str__(self) -> str:
        return str(self.shard)

    def arguments(self, scratch: Path) -> list[str]:
        dropped, leaked = scratch / "dropped.csv", scratch / "leaked"
        options = flags(by="solution", dropped=dropped, format="lines")
        run(["dedupe", *self.shard.arguments(scratch), *options], Path(os.devnull))
        with dropped.open(errors="replace", newline="") as rows, leaked.open("w") as puzzles:
            puzzles.writelines(f"{it['puzzle']}\n" for it in csv.DictReader(rows) if it["status"] == "leaked")
        return [str(leaked)]


@dataclass(frozen=True)
class Shuffle:
    """What makes two records one, in a run on puzzles of this kind."""

    by: str
    kind: Kind

    @property
    def _width(self) -> int:
        """The bytes of a form."""
        return (self.kind.of_solutions() if self.by == "solution" else self.kind).values

    @property
    def size(self) -> Layout:
        """The option that names the size, so that a file of another is refused. 9x9 needs none."""
        return {} if self.kind.side == 9 else {"size": self.kind.size}

    def require_classes(self) -> None:
        """Let the command say so if it cannot compare such puzzles in this way."""
        cells = np.resize(np.arange(1, self.kind.side + 1, dtype=np.uint8), (1, self.kind.values))
        with scratch_folder() as scratch:
            (scratch / "puzzle").write_text(self.kind.strings(cells)[0])
            run(["dedupe", scratch / "puzzle", *flags(by=self.by, **self.size)], Path(os.devnull))

    def as_puzzles(self, forms: bytes, symbols: str | None) -> str:
        """Lines that the command reads rightly, whether or not it is told the `symbols`."""
        rows = np.frombuffer(forms, np.uint8).reshape(-1, self._width)
        if self._width != self.kind.values:
            # A solution as pencilmarks has one candidate in each cell.
            rows = np.diag(np.arange(1, 10, dtype=np.uint8))[rows - 1].reshape(-1, self.kind.values)
        kind = Kind(self.kind.size, symbols or "1-16") if self.kind.side > 9 else self.kind
        return "".join(f"{line}\n" for line in kind.strings(rows))

    def prepare(
        self, against: Sequence[Shard], tasks: Tasks, work: Work, shards: Sequence[Records]
    ) -> tuple[list[Deduped], int]:
        """The shards with what is known to each, and the number of records of `against` that have no class.

        For `auto`, a first pass finds the puzzles that share a solution with `against`. They then join it.
        """
        if self.by != "auto":
            return self._known(against, tasks, work, shards, among_shards=True)
        by_solution, _ = replace(self, by="solution")._known(against, tasks, work, shards, among_shards=False)
        sharing = [_SharingSolutions(shard) for shard in by_solution if shard.known]
        return replace(self, by="puzzle").prepare([*against, *sharing], tasks, work, shards)

    def _known(
        self,
        against: Sequence[Shard],
        tasks: Tasks,
        work: Work,
        shards: Sequence[Records],
        among_shards: bool,
    ) -> tuple[list[Deduped], int]:
        sources = tasks.in_order("forms", [partial(self._spread, work, it) for it in [*against, *shards]])
        total = sum(int(source.starts[-1][-1]) for source in sources if source.starts)
        count = min(max(-(-total // _PARTITION), min(len(shards), _FEWEST_PARTITIONS)), _BUCKETS)

        def partition(first: int, end: int) -> list[list[Extent]]:
            runs = ([Extent(it.file, int(run[first]), int(run[end])) for run in it.starts] for it in sources)
            return [[extent for extent in extents if extent.stop > extent.start] for extents in runs]

        ranges = pairwise(_BUCKETS * number // count for number in range(count + 1))
        find = partial(self._find_known, work, len(against), among_shards)
        found = tasks.in_order("partitions", [partial(find, partition(*it)) for it in ranges])
        deduped = []
        for shard, results in zip(shards, zip(*found, strict=True), strict=True):
            known = [extent for extent, _ in results if extent.stop > extent.start]
            deduped.append(Deduped(shard, self, known, sum(leaked for _, leaked in results)))
        return deduped, sum(source.failures for source in sources[: len(against)])

    def _spread(self, work: Work, shard: Shard) -> _Forms:
        work.require_folder()
        file, starts, records, width = work.folder / temporary_name(), [], [], self._width
        with shard.staged() as (arguments, scratch), file.replacing() as temporary:
            for step, words in enumerate(FORMS[self.by]):
                path = scratch / f"forms-{step}.npy"
                report = run([*words, *arguments, "--drop-failed"], path, work.threads)
                arguments = [str(path), *flags(**self.size)]
                records.append(report.records)
            with path.open("rb") as forms, temporary.open("wb") as output:
                np.lib.format.read_magic(forms)
                count, found = np.lib.format.read_array_header_1_0(forms)[0]
                if count and found != width:
                    cause = f"{shard} has no {self.kind.name} puzzles"
                    raise ValueError(f"{cause}: a run takes one kind, which --size names")
                while cells := forms.read(_RUN // width * width):
                    rows = np.frombuffer(cells, np.uint8).reshape(-1, width)
                    buckets = _buckets(rows)
                    order = np.argsort(buckets, kind="stable")
                    places = np.searchsorted(buckets[order], np.arange(_BUCKETS + 1))
                    starts.append(output.tell() + width * places)
                    output.write(rows[order].data)
        return _Forms(file, starts, records[0] - count)

    def _find_known(
        self, work: Work, against: int, among_shards: bool, sources: list[list[Extent]]
    ) -> list[tuple[Extent, int]]:
        """For each source after the first `against`: its known forms in this partition, and how many leak."""
        cells, width = b"".join(extent.read() for extents in sources for extent in extents), self._width
        sizes = [sum(extent.stop - extent.start for extent in extents) // width for extents in sources]
        forms = pa.Array.from_buffers(pa.binary(width), sum(sizes), [None, pa.py_buffer(cells)])
        classes = np.asarray(forms.dictionary_encode().indices)
        source = np.repeat(np.arange(len(sources)), sizes)
        first_source = source[np.unique(classes, return_index=True)[1]][classes]
        known = (first_source < (source if among_shards else against)) & (source >= against)

        file = work.folder / temporary_name()
        with file.replacing() as temporary:
            temporary.write_bytes(np.frombuffer(cells, np.uint8).reshape(-1, width)[known].tobytes())
        starts = width * np.searchsorted(source[known], np.arange(against, len(sources) + 1))
        leaked = np.bincount(source[first_source < against], minlength=len(sources))[against:]
        extents = (Extent(file, *ends) for ends in pairwise(starts.tolist()))
        return list(zip(extents, leaked.tolist(), strict=True))


def _buckets(rows: NDArray[np.uint8]) -> NDArray[np.uint16]:
    """The top bits of a multiplicative hash of each row's whole groups of eight cells."""
    hashes = np.zeros(len(rows), np.uint64)
    for word in np.ascontiguousarray(rows[:, : rows.shape[1] // 8 * 8]).view("<u8").T:
        hashes = ((hashes >> np.uint64(32)) ^ hashes ^ word) * np.uint64(0x9E3779B97F4A7C15)
    return (hashes >> np.uint64(64 - _BUCKET_BITS)).astype(np.uint16)
