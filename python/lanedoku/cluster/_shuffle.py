"""`dedupe` across shards.

A record's *form* is the grid that all of its class share, such as its minlex form. `lanedoku dedupe` finds
the duplicates inside a shard. What it cannot know is which of the shard's forms are *known*: they occur in an
earlier shard, or in a file of `against`. Two rounds of tasks find those, and it gets them as `--against`.

    shard 0 ─► forms, by bucket ─┬─► buckets 0..2047    ─┬─► known to shard 0 ─► dedupe ─► part 0
    shard 1 ─► forms, by bucket ─┴─► buckets 2048..4095 ─┴─► known to shard 1 ─► dedupe ─► part 1

A form's *bucket* comes from its hash, and a *partition* is a range of buckets that one task holds in memory.
The hash only deals the forms out; they are compared whole. Forms travel as lines of text, in temporary files
in the output folder, and never through the client.
"""

import csv
import os
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from pathlib import Path

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from lanedoku.cluster._client import Tasks
from lanedoku.cluster._command import flags, run
from lanedoku.cluster._inputs import LINE
from lanedoku.cluster._parts import Work
from lanedoku.cluster._shards import Shard
from lanedoku.cluster._storage import Extent, Location, temporary_name

# The commands that turn records into their forms, one after another, for each choice of `by`.
FORMS = {"text": [["convert"]], "puzzle": [["canon"]], "solution": [["solve", "--unique"], ["canon"]]}

_BUCKET_BITS = 12
_BUCKETS = 1 << _BUCKET_BITS
# So many forms are sorted by bucket at a time.
_RUN = 1 << 20
# A partition has about so many forms at most. It takes some 300 bytes for each.
_PARTITION = 1 << 21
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

    shard: Shard
    known: list[Extent]
    leaked: int
    """Its records whose forms are in `against`."""

    def __str__(self) -> str:
        return str(self.shard)

    def arguments(self, scratch: Path) -> list[str]:
        with (scratch / "known").open("wb") as file:
            file.writelines(extent.read() for extent in self.known)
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
        run(
            ["dedupe", *self.shard.arguments(scratch), *flags(by="solution", dropped=dropped), "-f", "lines"],
            Path(os.devnull),
        )
        with dropped.open(errors="replace", newline="") as rows, leaked.open("w") as puzzles:
            puzzles.writelines(
                f"{row['puzzle']}\n" for row in csv.DictReader(rows) if row["status"] == "leaked"
            )
        return [str(leaked)]


def shuffle(
    by: str, against: Sequence[Shard], tasks: Tasks, work: Work, shards: Sequence[Shard]
) -> tuple[Sequence[Shard], int]:
    """The shards with what is known to each, and the number of records of `against` that have no class.

    For `auto`, a first pass finds the puzzles that share a solution with `against`. They then join it.
    """
    if by == "auto":
        by_solution, _ = _known("solution", against, tasks, work, shards, among_shards=False)
        by, against = (
            "puzzle",
            [*against, *(_SharingSolutions(shard) for shard in by_solution if shard.known)],
        )
    return _known(by, against, tasks, work, shards, among_shards=True)


def _known(
    by: str,
    against: Sequence[Shard],
    tasks: Tasks,
    work: Work,
    shards: Sequence[Shard],
    *,
    among_shards: bool,
) -> tuple[list[Deduped], int]:
    sources = tasks.in_order("forms", [partial(_spread, work, by, shard) for shard in [*against, *shards]])
    total = sum(int(source.starts[-1][-1]) // LINE for source in sources if source.starts)
    count = min(max(-(-total // _PARTITION), min(len(shards), _FEWEST_PARTITIONS)), _BUCKETS)

    def partition(first: int, end: int) -> list[list[Extent]]:
        runs = ([Extent(it.file, int(run[first]), int(run[end])) for run in it.starts] for it in sources)
        return [[extent for extent in extents if extent.stop > extent.start] for extents in runs]

    ranges = pairwise(_BUCKETS * number // count for number in range(count + 1))
    found = tasks.in_order(
        "partitions",
        [partial(_find_known, work, partition(*it), len(against), among_shards) for it in ranges],
    )
    deduped = []
    for shard, results in zip(shards, zip(*found, strict=True), strict=True):
        known = [extent for extent, _ in results if extent.stop > extent.start]
        deduped.append(Deduped(shard, known, sum(leaked for _, leaked in results)))
    return deduped, sum(source.failures for source in sources[: len(against)])


def _spread(work: Work, by: str, shard: Shard) -> _Forms:
    work.require_folder()
    file, starts = work.folder / temporary_name(), []
    with shard.staged() as (arguments, scratch), file.replacing() as temporary:
        records = []
        for step, words in enumerate(FORMS[by]):
            path = scratch / f"forms-{step}"
            report = run([*words, *arguments, "-f", "lines", "--drop-failed"], path, work.threads)
            arguments = [str(path)]
            records.append(sum(report.statuses.values()))
        with path.open("rb") as forms, temporary.open("wb") as output:
            while text := forms.read(_RUN * LINE):
                if len(text) % LINE or text[LINE - 1 :: LINE].strip(b"\n") or b"\n" in text[: LINE - 1]:
                    raise ValueError(f"{shard}: the cluster dedupes only classic 9 by 9 puzzles")
                lines = np.frombuffer(text, np.uint8).reshape(-1, LINE)
                buckets = _buckets(lines)
                order = np.argsort(buckets, kind="stable")
                starts.append(output.tell() + LINE * np.searchsorted(buckets[order], np.arange(_BUCKETS + 1)))
                output.write(lines[order].data)
            return _Forms(file, starts, records[0] - output.tell() // LINE)


def _buckets(lines: NDArray[np.uint8]) -> NDArray[np.uint16]:
    """The top bits of a multiplicative hash of each line's first 80 cells."""
    hashes = np.zeros(len(lines), np.uint64)
    for word in np.ascontiguousarray(lines[:, :80]).view("<u8").T:
        hashes = ((hashes >> np.uint64(32)) ^ hashes ^ word) * np.uint64(0x9E3779B97F4A7C15)
    return (hashes >> np.uint64(64 - _BUCKET_BITS)).astype(np.uint16)


def _find_known(
    work: Work, sources: list[list[Extent]], against: int, among_shards: bool
) -> list[tuple[Extent, int]]:
    """For each source after the first `against`: its known forms in this partition, and how many leak."""
    text = b"".join(extent.read() for extents in sources for extent in extents)
    sizes = [sum(extent.stop - extent.start for extent in extents) // LINE for extents in sources]
    forms = pa.Array.from_buffers(pa.binary(LINE), sum(sizes), [None, pa.py_buffer(text)])
    classes = np.asarray(forms.dictionary_encode().indices)
    source = np.repeat(np.arange(len(sources)), sizes)
    first_source = source[np.unique(classes, return_index=True)[1]][classes]
    known = (first_source < (source if among_shards else against)) & (source >= against)

    file = work.folder / temporary_name()
    with file.replacing() as temporary:
        temporary.write_bytes(np.frombuffer(text, np.uint8).reshape(-1, LINE)[known].tobytes())
    starts = LINE * np.searchsorted(source[known], np.arange(against, len(sources) + 1))
    leaked = np.bincount(source[first_source < against], minlength=len(sources))[against:]
    return [
        (Extent(file, *ends), n) for ends, n in zip(pairwise(starts.tolist()), leaked.tolist(), strict=True)
    ]
