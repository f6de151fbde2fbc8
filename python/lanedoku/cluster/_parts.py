"""What a worker does: make sure that one shard's part is there and whole."""

import re
from collections import Counter
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.csv
import pyarrow.parquet as pq

from lanedoku.cluster._cards import own_card
from lanedoku.cluster._columns import WAY_OUT, Columns, recast
from lanedoku.cluster._command import Shard, flags
from lanedoku.cluster._manifest import EDITION, INSIDE, Part
from lanedoku.cluster._storage import Location, scratch_folder


@dataclass(frozen=True)
class Outcome:
    part: Part
    columns: Columns
    made: bool
    """False if it was there already."""
    warnings: list[str]


@dataclass(frozen=True)
class Work:
    """What is the same for every part. It travels to the workers."""

    command: str
    options: dict[str, Any]
    format: str
    folder: Location
    threads: int
    gpu: bool | int | str

    def require_folder(self) -> None:
        if not (self.folder / INSIDE).is_file():
            raise RuntimeError(f"a worker cannot see {self.folder}: it must be on shared storage")

    def ensure_part(self, shard: Shard, name: str, recorded: Part | None) -> Outcome:
        """Make the part, unless it is as `recorded`.

        This may run twice for one shard, even at once: each run writes the same rows under the same name.
        """
        self.require_folder()
        file = self.folder / name
        is_whole = recorded and file.is_file() and file.fingerprint() == (recorded.bytes, recorded.sha256)
        if recorded and is_whole and not self._is_outdated(recorded):
            with file.open() as source:
                return Outcome(recorded, Columns.of(source, self.format), False, [])

        is_parquet = self.format == "parquet"
        with scratch_folder() as scratch, file.replacing() as temporary, own_card(self.gpu) as gpu:
            narrow = is_parquet and self.command == "rate" and not self.options.get("columns")
            written = scratch / "part" if narrow else temporary
            words = [self.command, *flags(**self.options, gpu=gpu, format=self.format)]
            report = shard.run(words, written, self.threads)
            if narrow:
                _narrow_depth(written, temporary)
            with temporary.open("rb") as source:
                columns = Columns.of(source, self.format)
            rows = pq.read_metadata(temporary).num_rows if is_parquet else _csv_rows(temporary)
            content = Location.of(temporary).fingerprint()
        statuses = Counter(report.statuses)
        if shard.leaked is not None:
            statuses["duplicate"] += statuses["leaked"] - shard.leaked
            statuses["leaked"] = shard.leaked
        counts = dict(sorted((+statuses).items()))
        part = Part(name, shard.name, rows, counts, *content, EDITION, report.score, report.groups)
        return Outcome(part, columns, True, report.warnings)

    def recast_part(self, part: Part, schema: pa.Schema) -> Part:
        """Write a part again, with the columns that all share."""
        file = self.folder / part.name
        with file.open() as source, file.replacing() as temporary:
            try:
                recast(source, temporary, schema, self.format)
            except pa.ArrowInvalid as error:
                raise ValueError(f"{part.shard} does not fit the other parts ({error}): {WAY_OUT}") from None
            size, sha256 = Location.of(temporary).fingerprint()
        return replace(part, bytes=size, sha256=sha256)

    def _is_outdated(self, part: Part) -> bool:
        """Whether an earlier release wrote rows that are wrong, or that would not fit beside new ones."""
        has = self.options.get
        is_graded = (self.command == "rate" or has("grade")) and not (has("full") or has("rating"))
        if part.edition == EDITION or not (is_graded or has("keep")):
            return False
        with (self.folder / part.name).open() as file:
            read = pq.read_table if self.format == "parquet" else pyarrow.csv.read_csv
            return has("keep") or 4.5 in read(file)["rating"].unique().to_pylist()


def _csv_rows(path: Path) -> int:
    """Not every record has a row: `dedupe` leaves some out, for one."""
    line_ends, is_quoted = 0, False
    with path.open("rb") as file:
        while block := file.read(1 << 20):
            # Inside quotes, a line end is part of a kept field.
            pieces = block.split(b'"')
            line_ends += sum(piece.count(b"\n") for piece in pieces[is_quoted::2])
            is_quoted ^= len(pieces) % 2 == 0
    return max(line_ends - 1, 0)


def _narrow_depth(source: Path, target: Path) -> None:
    """Parts have always had `depth` as int8, and the old and new parts of a folder must be of one type."""
    schema = pq.read_schema(source)
    # Results come after the columns that are kept, so ours is the last `depth`, `depth_2` or the like.
    if [name for name in schema.names if re.fullmatch(r"depth(_\d+)?", name)][-1] == "depth":
        schema = schema.set(schema.get_field_index("depth"), pa.field("depth", pa.int8()))
    with source.open("rb") as file:
        recast(file, target, schema, "parquet")
