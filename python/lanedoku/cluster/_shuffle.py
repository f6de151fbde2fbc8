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
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import combinations, groupby, pairwise
from pathlib import Path
from typing import TypeAlias

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from lanedoku._corpus import compares_solutions, warn_of_ambiguous
from lanedoku._native import Kind
from lanedoku.cluster._command import Layout, Shard, flags, run
from lanedoku.cluster._inputs import InputFile, choose_columns, cut
from lanedoku.cluster._parts import Work
from lanedoku.cluster._run import Filling, total_of
from lanedoku.cluster._storage import Location, scratch_folder, temporary_name

_BUCKET_BITS = 12
_BUCKETS = 1 << _BUCKET_BITS
# So many bytes of forms are sorted by bucket at a time.
_RUN = 81 << 20
# A partition has about so many bytes of forms at most. It takes four times that in memory.
_PARTITION = 81 << 21
# Even little work is spread over up to so many.
_FEWEST_PARTITIONS = 16

Extent: TypeAlias = tuple[Location, int, int]
"""Some forms: their file, and the bytes at which they start and end."""


@dataclass(frozen=True)
class Shuffle:
    """What makes two records one, in a run on puzzles of this kind."""

    by: str
    kind: Kind

    @classmethod
    def of(cls, by: str, shards: Sequence[Shard], layout: Layout, has_against: bool) -> "Shuffle":
        """The command says so if it cannot compare such puzzles in this way."""
        kind = next((it.kind for it in shards if it.kind), None) or Kind(layout.get("size", "9"))
        shuffle = cls("puzzle" if by == "auto" and not (has_against and kind.values == 81) else by, kind)
        cells = np.resize(np.arange(1, kind.side + 1, dtype=np.uint8), (1, kind.values))
        with scratch_folder() as scratch:
            (scratch / "puzzle").write_text(kind.strings(cells)[0])
            run(["dedupe", scratch / "puzzle", *flags(by=shuffle.by, **shuffle._size)])
        return shuffle

    @property
    def _width(self) -> int:
        """The bytes of a form."""
        return (self.kind.of_solutions() if self.by == "solution" else self.kind).values

    @property
    def _size(self) -> Layout:
        """The option that names the size, so that a file of another is refused. 9x9 needs none."""
        return {} if self.kind.side == 9 else {"size": self.kind.size}

    def cut_against(self, files: list[InputFile], layout: Layout, shard_size: int | None) -> list[Shard]:
        """As on the command line: by the column's name if a file has it, or unaided, or like the input."""
        unaided = {name: layout.get(name) for name in ("tokens", "extract", "symbols")} | self._size
        named = [
            (it, layout[it]) for it in ("column", "answer_column") if not layout.get(it, "1").isdecimal()
        ]
        layouts = [unaided | dict(some) for count in (2, 1, 0) for some in combinations(named, count)]
        layouts.append(layout | self._size)
        shards = []
        for given, group in groupby(files, lambda it: it.given):
            parts = list(group)
            chosen = {} if parts[0].file == given else self._columns_of_folder(parts, layouts)
            shards += [it for file in parts for it in cut(file, chosen.get(file, layouts), shard_size)]
        for shard in shards:
            if shard.kind and shard.kind.name != self.kind.name:
                cause = f"{shard.name} has {shard.kind.name} puzzles, not {self.kind.name}"
                raise ValueError(f"{cause}: a run takes one kind")
        return shards

    def _columns_of_folder(
        self, parts: list[InputFile], layouts: list[Layout]
    ) -> dict[InputFile, list[Layout]]:
        """For each part, the first layout that fits them all, with the columns that one machine reads."""
        reading = {"solutions": compares_solutions(self.by, parts), "scored": False}
        try:
            chosen = choose_columns(parts, layouts[0] | reading)[0]
        except ValueError:
            if len(layouts) == 1:
                raise
            return self._columns_of_folder(parts, layouts[1:])
        return {part: [layouts[0] | columns] for part, columns in chosen.items()}

    def with_known(
        self, against: list[Shard], filling: Filling, shards: list[Shard], among_shards: bool = True
    ) -> tuple[list[Shard], int]:
        """The shards with what is known to each, and the number of records of `against` that have no class.

        For `auto`, a first pass finds the puzzles that share a solution with `against`. They then join it.
        """
        if self.by == "auto":
            first, _ = replace(self, by="solution").with_known(against, filling, shards, among_shards=False)
            sharing = [Shard(it.name, partial(_sharing_solutions, it)) for it in first if it.leaked]
            return replace(self, by="puzzle").with_known(against + sharing, filling, shards)
        tasks, work, shards = filling.tasks, filling.work, [shard.given(**self._size) for shard in shards]
        sources = tasks.in_order("forms", [partial(self._spread, work, it) for it in against + shards])
        total = sum(int(runs[-1][-1]) for _, runs, _ in sources if runs)
        count = min(max(-(-total // _PARTITION), min(len(shards), _FEWEST_PARTITIONS)), _BUCKETS)
        partitions = (
            [[(file, int(run[start]), int(run[end])) for run in runs] for file, runs, _ in sources]
            for start, end in pairwise(_BUCKETS * number // count for number in range(count + 1))
        )
        find = partial(self._find_known, work, len(against), among_shards)
        found = tasks.in_order("partitions", [partial(find, partition) for partition in partitions])
        for at, results in enumerate(zip(*found, strict=True)):
            known = [extent for extent, _ in results if extent[1] < extent[2]]
            stage = partial(self._as_puzzles, known, shards[at].options.get("symbols")) if known else None
            shards[at] = replace(shards[at].given(against=stage), leaked=sum(leaked for _, leaked in results))
        statuses = Counter(total_of(statuses for _, _, statuses in sources[: len(against)]))
        if not among_shards:
            warn_of_ambiguous(statuses["multiple"])
        return shards, statuses.total() - statuses["ok"]

    def _spread(self, work: Work, shard: Shard) -> tuple[Location, list[NDArray[np.int64]], dict[str, int]]:
        """Write a shard's forms, in runs that are each sorted by bucket.

        Gives their file, for each run the bytes at which its buckets start and the last ends, and the count
        of each status.
        """
        work.require_folder()
        file, starts, width = work.folder / temporary_name(), [], self._width
        with scratch_folder() as scratch, file.replacing() as temporary:
            path = scratch / "forms.npy"
            words = ["dedupe", *flags(by=self.by, forms=True, drop_failed=True)]
            statuses = shard.run(words, path, work.threads).statuses
            with path.open("rb") as forms, temporary.open("wb") as output:
                np.lib.format.read_magic(forms)
                count, found = np.lib.format.read_array_header_1_0(forms)[0]
                if count and found != width:
                    cause = f"{shard.name} has no {self.kind.name} puzzles"
                    raise ValueError(f"{cause}: a run takes one kind, which --size names")
                while cells := forms.read(_RUN // width * width):
                    buckets = _buckets(rows := np.frombuffer(cells, np.uint8).reshape(-1, width))
                    order = np.argsort(buckets, kind="stable")
                    starts.append(output.tell() + width * buckets[order].searchsorted(range(_BUCKETS + 1)))
                    output.write(rows[order].data)
        return file, starts, statuses

    def _find_known(
        self, work: Work, against: int, among_shards: bool, sources: list[list[Extent]]
    ) -> list[tuple[Extent, int]]:
        """For each source after the first `against`: its known forms in this partition, and how many leak."""
        rows, width = self._read([extent for extents in sources for extent in extents]), self._width
        sizes = [sum(stop - start for _, start, stop in extents) // width for extents in sources]
        forms = pa.Array.from_buffers(pa.binary(width), len(rows), [None, pa.py_buffer(rows.data)])
        classes = np.asarray(forms.dictionary_encode().indices)
        source = np.repeat(np.arange(len(sources)), sizes)
        first_source = source[np.unique(classes, return_index=True)[1]][classes]
        known = (first_source < (source if among_shards else against)) & (source >= against)

        file = work.folder / temporary_name()
        with file.replacing() as temporary:
            temporary.write_bytes(rows[known].tobytes())
        starts = width * np.searchsorted(source[known], np.arange(against, len(sources) + 1))
        leaked = np.bincount(source[first_source < against], minlength=len(sources))[against:]
        return list(zip(((file, *ends) for ends in pairwise(starts.tolist())), leaked.tolist(), strict=True))

    def _read(self, extents: list[Extent]) -> NDArray[np.uint8]:
        cells = b"".join(file.read(start, stop) for file, start, stop in extents if start < stop)
        return np.frombuffer(cells, np.uint8).reshape(-1, self._width)

    def _as_puzzles(self, extents: list[Extent], symbols: str | None, path: Path) -> Path:
        """Write forms as lines that the command reads rightly, whether or not it is told the `symbols`."""
        kind = Kind(self.kind.size, symbols or "1-16") if self.kind.side > 9 else self.kind
        with path.open("w") as file:
            for rows in (self._read([extent]) for extent in extents):
                if self._width != self.kind.values:
                    # A solution as pencilmarks has one candidate in each cell.
                    rows = np.diag(np.arange(1, 10, dtype=np.uint8))[rows - 1].reshape(-1, self.kind.values)
                file.writelines(f"{line}\n" for line in kind.strings(rows))
        return path


def _sharing_solutions(shard: Shard, path: Path) -> Path:
    """Write the puzzles of a shard whose solutions have forms that are known to it."""
    dropped = path.with_name("dropped.csv")
    shard.run(["dedupe", *flags(by="solution", dropped=dropped, format="lines")])
    with dropped.open(errors="replace", newline="") as rows, path.open("w") as puzzles:
        puzzles.writelines(f"{it['puzzle']}\n" for it in csv.DictReader(rows) if it["status"] == "leaked")
    return path


def _buckets(rows: NDArray[np.uint8]) -> NDArray[np.uint16]:
    """The top bits of a multiplicative hash of each row's whole groups of eight cells."""
    hashes = np.zeros(len(rows), np.uint64)
    for word in np.ascontiguousarray(rows[:, : rows.shape[1] // 8 * 8]).view("<u8").T:
        hashes = ((hashes >> np.uint64(32)) ^ hashes ^ word) * np.uint64(0x9E3779B97F4A7C15)
    return (hashes >> np.uint64(64 - _BUCKET_BITS)).astype(np.uint16)
