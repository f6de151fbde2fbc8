"""The columns of the parts. Each shard names and types its own, and a folder must be one table."""

import csv
import io
import shutil
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, BinaryIO

import pyarrow as pa
import pyarrow.parquet as pq

# So many rows of Parquet are copied at a time.
PIECE = 1 << 17

# The first type of each holds the values of the others, just as one machine writes them. Text does not hold
# floats so: a part no longer tells whether its 1.0 was spelled `1`.
_WIDENINGS = ([pa.float64(), pa.int64()], [pa.string(), pa.int64(), pa.bool_()])

# What `--keep` calls the input's solutions, where a command makes new puzzles.
_OLD_SOLUTIONS = "original_solution"

WAY_OUT = "write the inputs as one Parquet file with `lanedoku convert`, or give them to separate runs"


@dataclass(frozen=True)
class Columns:
    """Those of a part, or those that several parts can share. In CSV, all are text."""

    schema: pa.Schema
    untyped: frozenset[int] = frozenset()
    """The places of those that are text only because they have no value."""

    @classmethod
    def of(cls, file: BinaryIO, format: str) -> "Columns":
        if format == "csv":
            text = io.TextIOWrapper(file, "utf-8", errors="replace", newline="")
            return cls(pa.schema((name, pa.string()) for name in next(csv.reader(text))))
        parquet = pq.ParquetFile(file)

        def is_untyped(field: "pa.Field[Any]") -> bool:
            batches = parquet.iter_batches(columns=[field.name], use_threads=False)
            return field.type == pa.string() and all(it[0].null_count == len(it) for it in batches)

        schema = parquet.schema_arrow
        return cls(schema, frozenset(at for at, field in enumerate(schema) if is_untyped(field)))

    def __str__(self) -> str:
        return ", ".join(f"{field.name} ({field.type})" for field in self.schema)

    def united(self, other: "Columns", solutions: str | None) -> "Columns | None":
        """What one machine would give the rows of both, if that can be told.

        `solutions` is the name or number of the column that it takes for them. A shard may take another.
        """
        if len(self.schema) != len(other.schema):
            return None
        schema = self.schema
        for at, fields in enumerate(zip(self.schema, other.schema, strict=True)):
            names = {field.name for field in fields}
            renamed = {name for name in names if name.startswith(_OLD_SOLUTIONS)}
            if renamed and len(names) > 1 and solutions is not None:
                names = renamed if solutions in (*names, str(at + 1)) else names - renamed
            typed = [it.schema.field(at).type for it in (self, other) if at not in it.untyped]
            types = set(typed or [pa.string()])
            types = next(({it[0]} for it in _WIDENINGS if len(types) > 1 and types <= set(it)), types)
            if len(names) != 1 or len(types) != 1:
                return None
            field = fields[0].with_name(*names).with_type(*types)
            schema = schema.set(at, field.with_nullable(any(it.nullable for it in fields)))
        return replace(self, schema=schema, untyped=self.untyped & other.untyped)


def recast(source: BinaryIO, target: Path, schema: pa.Schema, format: str) -> None:
    """Copy a part's rows under these names and types."""
    if format == "csv":
        text = io.TextIOWrapper(source, "utf-8", errors="surrogateescape", newline="")
        next(csv.reader(text))
        with target.open("w", encoding="utf-8", errors="surrogateescape", newline="") as copy:
            csv.writer(copy, lineterminator="\n").writerow(schema.names)
            shutil.copyfileobj(text, copy)
        return
    with pq.ParquetWriter(target, schema, compression="zstd") as writer:
        for batch in pq.ParquetFile(source).iter_batches(PIECE, use_threads=False):
            writer.write_table(pa.Table.from_batches([batch]).rename_columns(schema.names).cast(schema))
