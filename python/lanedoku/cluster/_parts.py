"""What a worker does: make sure that one shard's part is there and whole."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import BinaryIO

import pyarrow as pa
import pyarrow.csv
import pyarrow.parquet as pq

import lanedoku
from lanedoku.cluster._files import fingerprint, replacing
from lanedoku.cluster._jobs import Job, ShardT
from lanedoku.cluster._manifest import MANIFEST, Part


def ensure_part(
    job: Job[ShardT], shard: ShardT, path: Path, recorded: Part | None, threads: int, version: str
) -> tuple[Part, bool]:
    """The part at `path`, and whether it had to be made because it was not as `recorded`.

    This may run twice for one shard, even at once: each run writes the same rows under the same name.
    """
    if version != lanedoku.__version__:
        raise RuntimeError(f"a worker has lanedoku {lanedoku.__version__}, but the client has {version}")
    if not path.with_name(MANIFEST).is_file():
        raise RuntimeError(f"a worker cannot see {path.parent}: it must be on a shared file system")
    if recorded is not None and path.is_file() and fingerprint(path) == recorded.fingerprint:
        return recorded, False

    statuses: Counter[str] = Counter()
    with replacing(path) as file:
        WRITERS[path.suffix[1:]](file, job.schema(), _tallied(job.tables(shard, threads), statuses))
    written, counts = fingerprint(path), dict(sorted(statuses.items()))
    return Part(path.name, str(shard), statuses.total(), counts, written.bytes, written.sha256), True


def _tallied(tables: Iterable[pa.Table], statuses: Counter[str]) -> Iterator[pa.Table]:
    for table in tables:
        if "status" in table.column_names:
            tally = table.group_by("status", use_threads=False).aggregate([("status", "count")]).to_pydict()
            statuses.update(dict(zip(tally["status"], tally["status_count"], strict=True)))
        else:
            statuses["ok"] += len(table)
        yield table


def _write_parquet(file: BinaryIO, schema: pa.Schema, tables: Iterable[pa.Table]) -> None:
    with pq.ParquetWriter(file, schema, compression="zstd") as writer:
        for table in tables:
            writer.write_table(table)


def _write_csv(file: BinaryIO, schema: pa.Schema, tables: Iterable[pa.Table]) -> None:
    # Arrow would quote the header, and write the rating 3.0 as 3.
    file.write(f"{','.join(schema.names)}\n".encode())
    if "rating" in schema.names:
        schema = schema.set(schema.names.index("rating"), pa.field("rating", pa.decimal128(2, 1)))
    options = pyarrow.csv.WriteOptions(include_header=False, quoting_style="none")
    for table in tables:
        pyarrow.csv.write_csv(table.cast(schema), file, options)


WRITERS: dict[str, Callable[[BinaryIO, pa.Schema, Iterable[pa.Table]], None]] = {
    "parquet": _write_parquet,
    "csv": _write_csv,
}
