"""From the inputs that a user names to files, and from files to shards. This runs before a cluster starts."""

import hashlib
import os
import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from itertools import islice, pairwise
from pathlib import Path
from statistics import median_low
from typing import Any, TypeAlias

import pyarrow as pa
import pyarrow.parquet as pq

from lanedoku._native import Kind, columns_by_file, parts_among, read
from lanedoku.cluster._columns import PIECE
from lanedoku.cluster._command import Layout, Shard, flags, run
from lanedoku.cluster._manifest import Manifest
from lanedoku.cluster._storage import Location, StrPath, scratch_folder

Inputs: TypeAlias = StrPath | Iterable[StrPath]

# So many bytes at the start of a file, or rows of a Parquet file, are taken to show what it is.
_HEAD = 1 << 16
_HEAD_ROWS = 1024
# It ends a loop of symbolic links.
_DEEPEST_FOLDER = 8
# A puzzle and its line end.
LINE = 82
# The start of such a file can be read without the rest.
_LINE_FORMATS = (".csv", ".tsv", ".txt", ".jsonl", ".ndjson")


@dataclass(frozen=True)
class InputFile:
    """A file to read. Each look at a remote one takes a request, so its start is copied, once."""

    file: Location
    given: Location
    """What the user named: the file, or its folder."""
    root: Path
    """`given` as a local path. For a remote input, it holds a copy of each file's start."""
    size: int
    is_parquet: bool

    @property
    def sample(self) -> Path:
        return Path(f"{self.root}{self.file.url.removeprefix(self.given.url)}")

    def whole(self, layout: Layout, kind: Kind | None = None) -> Shard:
        return Shard(str(self.file), self.file.staged, layout, kind)


def list_files(
    inputs: Inputs, storage_options: Mapping[str, Any] | None, scratch: Path, keeps_columns: bool = False
) -> list[InputFile]:
    """The starts of remote files are copied to `scratch`."""
    listed = []
    for path in [inputs] if isinstance(inputs, str | os.PathLike) else inputs:
        given = Location.of(path, storage_options)
        root = given.local or scratch / hashlib.sha256(given.url.encode()).hexdigest() / given.name
        for file in [given] if given.is_file() else _parts(given, keeps_columns):
            size = file.size()
            listed.append(it := InputFile(file, given, root, size, size > 4 and file.read(0, 4) == b"PAR1"))
            if not file.local:
                it.sample.parent.mkdir(parents=True, exist_ok=True)
                if it.is_parquet:
                    _copy_rows(file, None, it.sample)
                else:
                    it.sample.write_bytes(_head(file, size))
    return listed


def _head(file: Location, size: int) -> bytes:
    """The first whole lines of a file."""
    head = file.read(0, min(size, _HEAD)) if size else b""
    return head[: head.rfind(b"\n") + 1] if size > _HEAD else head


def _parts(folder: Location, keeps_columns: bool) -> list[Location]:
    """The files that the command line would read of such a folder."""
    if (kind := folder.kind()) is None:
        raise FileNotFoundError(f"{folder}: no such file or folder")
    if kind != "directory":
        raise ValueError(f"{folder} is not a regular file")
    manifest = Manifest.file_of(folder)
    try:
        names = parts_among(list(_names_below(folder, _DEEPEST_FOLDER)), manifest.read() if manifest else b"")
    except ValueError as error:
        raise ValueError(f"{folder}: {error}") from None
    if not names:
        raise ValueError(f"{folder} holds no file")
    if keeps_columns and (named := next((name for name in names if "=" in name.rpartition("/")[0]), None)):
        advice = "`lanedoku convert` the folder first"
        raise ValueError(f"{folder}: the column in the path {named} would be lost: {advice}")
    return [folder / name for name in names]


def _names_below(folder: Location, depth: int) -> Iterator[str]:
    for name in folder.names():
        if (folder / name).kind() != "directory":
            yield name
        elif name.startswith((".", "_")):
            continue
        elif depth:
            yield from (f"{name}/{below}" for below in _names_below(folder / name, depth - 1))
        else:
            raise ValueError(f"it is more than {_DEEPEST_FOLDER} folders deep")


def choose_columns(
    files: list[InputFile], options: Layout
) -> tuple[dict[InputFile, Layout], str | None, set[str]]:
    """For each file, the options that name the columns which one machine would read in it. Also the name of
    the solutions' column, and the warnings that were given.

    By itself, a part or a row group full of nulls might get others. Raises and warns as one machine would.
    Of remote inputs, only Parquet files and folders of files that go by lines are looked at.
    """
    by_lines = {it for it in files if it.file != it.given and it.file.name.endswith(_LINE_FORMATS)}
    unseen = {it.root for it in files if not (it.file.local or it.is_parquet or it in by_lines)}
    if not (seen := [it for it in dict.fromkeys(files) if it.root not in unseen]):
        return {}, None, set()
    try:
        chosen = columns_by_file(list(dict.fromkeys(str(it.root) for it in seen)), options)
    except ValueError as error:
        raise ValueError(_reworded(str(error), seen)) from None
    (puzzles, solutions), has_own_status, _ = chosen[0]
    layouts: dict[InputFile, Layout] = {}
    warned = set()
    for it, ((column, answers), _, notes) in zip(seen, chosen, strict=True):
        layouts[it] = {"own_status": has_own_status}
        # Any other file with named columns is one shard, which chooses as one machine does.
        if it.file != it.given or it.is_parquet:
            named = {"column": column, "answer_column": answers if options["solutions"] else None}
            layouts[it] |= {name: value for name, value in named.items() if value and name not in options}
        # A shard that is told its columns or its size has no doubt to warn of.
        for note in notes:
            if (cause := note.partition(": ")[2]) not in warned:
                warned.add(cause)
                warnings.warn(_reworded(note, seen), stacklevel=2)
    # In a layout without names, not even the puzzles have one.
    return layouts, puzzles and (solutions or ""), warned


def _reworded(message: str, files: list[InputFile]) -> str:
    for it in files:
        message = message.replace(str(it.root), str(it.given))
    return message


def cut(source: InputFile, layouts: Sequence[Layout], shard_size: int | None) -> list[Shard]:
    """A file's shards, in the first of `layouts` that it can be read in. With no size, lines are not cut."""
    file, size, (layout, *others) = source.file, source.size, layouts
    try:
        found, ((puzzles, _), _), *_ = read(str(source.sample), None, layout | {"only_puzzles": True}, 1)
    except ValueError as error:
        if others:
            return cut(source, others, shard_size)
        if file.local or source.is_parquet:
            raise ValueError(_reworded(str(error), [source])) from None
        # The start of an archive may not be readable by itself. A worker will judge the whole.
        return [source.whole(layout)]
    # A later shard might suggest another size, or other symbols.
    kind = found if len(puzzles) else None
    named = layout | ({"size": kind.size, "symbols": kind.symbols} if kind and kind.side != 9 else {})
    if source.is_parquet:
        with _opened_parquet(file) as parquet:
            stages = [partial(_copy_rows, file, group) for group in range(parquet.num_row_groups)]
        shards = [Shard(f"{file}, row group {at}", stage, named, kind) for at, stage in enumerate(stages)]
        return shards if len(shards) > 1 else [source.whole(layout, kind)]
    lines = (_head(file, size) if file.local else source.sample.read_bytes()).splitlines(keepends=True)
    step = shard_size * median_low(map(len, lines)) if shard_size and lines else size
    # A later shard has no header, and a malformed line at its start must not be taken for one.
    later = named | {"input_format": "lines", "header": 0, "column": None}
    if size <= step or not _has_a_record_a_line(lines, layout, later):
        return [source.whole(layout, kind)]
    cuts = sorted({0, size, *(_line_start(file, at, size) for at in range(step, size, step))})
    spans = {start: partial(file.staged, start=start, stop=stop) for start, stop in pairwise(cuts)}
    return [Shard(f"{file}, from byte {at}", it, later if at else layout, kind) for at, it in spans.items()]


def _has_a_record_a_line(lines: list[bytes], layout: Layout, later_layout: Layout) -> bool:
    """Try it: cut the head in two, and see that the halves give the rows and columns of the whole."""

    def table(some: list[bytes], layout: Layout) -> list[bytes]:
        with scratch_folder() as scratch:
            (scratch / "lines").write_bytes(b"".join(some))
            run(["convert", scratch / "lines", "--keep", "-f", "csv", *flags(**layout)], scratch / "table")
            return (scratch / "table").read_bytes().splitlines()

    # What the head does not show: further on, a pair, a grid in free text or a quoted field may span lines.
    if len(lines) < 2 or layout.get("pairs") or layout.get("extract") or any(b'"' in line for line in lines):
        return False
    try:
        first, later = table(lines[: len(lines) // 2], layout), table(lines[len(lines) // 2 :], later_layout)
        return table(lines, layout) == later[:1] + first[1:] + later[1:]
    except ValueError:
        return False


def _line_start(file: Location, at: int, size: int) -> int:
    """The start of the first line from `at` on. If none is near, `size`, which makes no cut."""
    found = file.read(at - 1, min(at + 4096, size)).find(b"\n")
    return size if found < 0 else at + found


@contextmanager
def _opened_parquet(file: Location) -> Iterator[pq.ParquetFile]:
    try:
        with file.open() as source, pq.ParquetFile(source) as parquet:
            yield parquet
    except pa.ArrowException as error:
        raise ValueError(f"{file}: {error}") from None


def _copy_rows(file: Location, group: int | None, target: Path) -> Path:
    """Write a row group of a Parquet file, or without one its first rows, as a file of their own."""
    size, groups, most = (_HEAD_ROWS, None, 1) if group is None else (PIECE, [group], None)
    with (
        _opened_parquet(file) as rows,
        pq.ParquetWriter(target, rows.schema_arrow, compression="none") as copy,
    ):
        for batch in islice(rows.iter_batches(size, row_groups=groups, use_threads=False), most):
            copy.write_batch(batch)
    return target
