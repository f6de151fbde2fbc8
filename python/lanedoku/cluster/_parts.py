"""What a worker does: make sure that one shard's part is there and whole."""

import csv
import re
from dataclasses import dataclass
from pathlib import Path

import pyarrow as pa
import pyarrow.csv
import pyarrow.parquet as pq

from lanedoku.cluster._cards import own_card
from lanedoku.cluster._command import flags, run
from lanedoku.cluster._manifest import EDITION, INSIDE, Part
from lanedoku.cluster._shards import PIECE, Shard
from lanedoku.cluster._storage import Location

FORMATS = ("parquet", "csv")


@dataclass(frozen=True)
class Outcome:
    part: Part
    made: bool
    """False if it was there already."""
    warnings: list[str]


@dataclass(frozen=True)
class Work:
    """What is the same for every part. It travels to the workers."""

    words: list[str]
    """The command and its options, as the command line takes them."""
    format: str
    folder: Location
    threads: int
    gpu: bool | int | str = False

    def require_folder(self) -> None:
        if not (self.folder / INSIDE).is_file():
            raise RuntimeError(f"a worker cannot see {self.folder}: it must be on shared storage")

    def ensure_part(self, shard: Shard, name: str, recorded: Part | None) -> Outcome:
        """Make the part, unless it is as `recorded`.

        This may run twice for one shard, even at once: each run writes the same rows under the same name.
        """
        self.require_folder()
        file = self.folder / name
        if (
            recorded is not None
            and file.is_file()
            and file.fingerprint() == recorded.fingerprint
            and not self._is_outdated(recorded)
        ):
            return Outcome(recorded, False, [])

        is_parquet = self.format == "parquet"
        with shard.staged() as (arguments, scratch), file.replacing() as temporary, own_card(self.gpu) as gpu:
            narrow = is_parquet and self.words[0] == "rate" and not self._has("--columns")
            written = scratch / "part" if narrow else temporary
            report = run([*self.words, *arguments, *flags(gpu=gpu), "-f", self.format], written, self.threads)
            if narrow:
                _narrow_depth(written, temporary)
            columns = (
                [f"{it.name}: {it.type}" for it in pq.read_schema(temporary)]
                if is_parquet
                else _csv_header(temporary)
            )
            rows = pq.read_metadata(temporary).num_rows if is_parquet else _csv_rows(temporary)
            content = Location.of(temporary).fingerprint()
        statuses = {word: count for word, count in sorted(shard.recount(report.statuses).items()) if count}
        part = Part(name, str(shard), rows, statuses, content.bytes, content.sha256, columns, EDITION)
        return Outcome(part, True, [shard.reword(warning, scratch) for warning in report.warnings])

    def _has(self, *options: str) -> bool:
        return any(word.partition("=")[0] in options for word in self.words)

    def _is_outdated(self, part: Part) -> bool:
        """Whether an earlier release wrote rows that are wrong, or that would not fit beside new ones."""
        is_graded = (self.words[0] == "rate" or self._has("--grade")) and not self._has("--full", "--rating")
        if part.edition == EDITION or not (is_graded or self._has("--keep")):
            return False
        with (self.folder / part.name).open() as file:
            read = pq.read_table if self.format == "parquet" else pyarrow.csv.read_csv
            return self._has("--keep") or 4.5 in read(file)["rating"].unique().to_pylist()


def _csv_header(path: Path) -> list[str]:
    with path.open(errors="replace", newline="") as file:
        return next(csv.reader(file))


def _csv_rows(path: Path) -> int:
    """Not every record has a row: `dedupe` and `rate --rating` leave some out."""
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
    with pq.ParquetFile(source) as parquet:
        schema = parquet.schema_arrow
        # Results come after the columns that are kept, so ours is the last `depth`, `depth_2` or the like.
        if [name for name in schema.names if re.fullmatch(r"depth(_\d+)?", name)][-1] == "depth":
            schema = schema.set(schema.get_field_index("depth"), pa.field("depth", pa.int8()))
        with pq.ParquetWriter(target, schema, compression="zstd") as writer:
            for batch in parquet.iter_batches(PIECE, use_threads=False):
                writer.write_table(pa.Table.from_batches([batch]).cast(schema))
