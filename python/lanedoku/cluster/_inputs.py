"""From the inputs that a user names to files, and from files to shards. This runs before a cluster starts."""

import os
import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import pairwise
from pathlib import Path
from statistics import median_low
from typing import Any, TypeAlias

from lanedoku._native import Kind, Reader, columns_by_file, parts_among
from lanedoku._records import take
from lanedoku.cluster._command import RefusedError, flags, run
from lanedoku.cluster._manifest import Manifest
from lanedoku.cluster._shards import Layout, Records, copy_rows, open_parquet
from lanedoku.cluster._storage import Location, StrPath, scratch_folder

# So many bytes at the start of a file, or rows of a Parquet file, are taken to show what it is.
_HEAD = 1 << 16
_HEAD_ROWS = 1024
# It ends a loop of symbolic links.
_DEEPEST_FOLDER = 8
# A puzzle and its line end.
LINE = 82
# The start of such a file can be read without the rest.
_LINE_FORMATS = (".csv", ".tsv", ".txt", ".jsonl", ".ndjson")

Listed: TypeAlias = list[tuple[Location, list[Location]]]
"""Each input with its files: itself, or the parts of a folder."""


def list_files(
    inputs: StrPath | Iterable[StrPath],
    storage_options: Mapping[str, Any] | None,
    *,
    keeps_columns: bool = False,
) -> Listed:
    listed: Listed = []
    for path in [inputs] if isinstance(inputs, str | os.PathLike) else inputs:
        location = Location.of(path, storage_options)
        if location.is_file():
            listed.append((location, [location]))
        elif location.is_folder():
            listed.append((location, _parts(location, keeps_columns)))
        elif location.local and location.local.exists():
            raise ValueError(f"{location} is not a regular file")
        else:
            raise FileNotFoundError(f"{location}: no such file or folder")
    return listed


def _parts(folder: Location, keeps_columns: bool) -> list[Location]:
    """The files that the command line would read of such a folder."""
    manifest = Manifest.file_of(folder)
    try:
        names = parts_among(list(_names_below(folder, _DEEPEST_FOLDER)), manifest.read() if manifest else b"")
    except ValueError as error:
        raise ValueError(f"{folder}: {error}") from None
    if not names:
        raise ValueError(f"{folder} holds no file")
    if keeps_columns and (named := next((name for name in names if "=" in name.rpartition("/")[0]), None)):
        raise ValueError(
            f"{folder}: the column in the path {named} would be lost: `lanedoku convert` the folder first"
        )
    return [folder / name for name in names]


def _names_below(folder: Location, depth: int) -> Iterator[str]:
    for name in folder.names():
        if not (folder / name).is_folder():
            yield name
        elif name.startswith((".", "_")):
            continue
        elif depth:
            yield from (f"{name}/{below}" for below in _names_below(folder / name, depth - 1))
        else:
            raise ValueError(f"it is more than {_DEEPEST_FOLDER} folders deep")


def choose_columns(listed: Listed, options: Layout) -> dict[Location, Layout]:
    """For each file: the options that name the columns which one machine would read in it.

    By itself, a part or a row group full of nulls might get others. Raises what one machine would say of
    inputs that do not fit together. Of a remote input only the starts of Parquet files and of parts are read.
    """
    with scratch_folder() as scratch:
        copies = [_local(it, files, scratch / str(at)) for at, (it, files) in enumerate(listed)]
        seen = [(copy, *it) for copy, it in zip(copies, listed, strict=True) if copy]

        def reworded(message: str) -> str:
            for copy, location, _ in seen:
                message = message.replace(str(copy), str(location))
            return message

        try:
            chosen = columns_by_file([str(copy) for copy, *_ in seen], options) if seen else []
        except ValueError as error:
            raise ValueError(reworded(str(error))) from None
    layouts: dict[Location, Layout] = {}
    doubts = []
    files = [(file, location) for _, location, files in seen for file in files]
    for (file, location), ((column, answers), _, notes) in zip(files, chosen, strict=True):
        layouts[file] = {"own_status": chosen[0][1]}
        # Any other file with named columns is one shard, which chooses as one machine does.
        if file != location or _is_parquet(file):
            named = {"column": column, "answer_column": answers if options["solutions"] else None}
            layouts[file] |= {name: it for name, it in named.items() if it and name not in options}
            doubts += [note for note in notes if "--column" in note or "--answer-column" in note]
    # A shard that is told its columns has no doubt to warn of.
    for doubt in doubts[:1]:
        warnings.warn(reworded(doubt), stacklevel=2)
    return layouts


def _local(location: Location, files: list[Location], scratch: Path) -> Path | None:
    """The input, or if it is remote a copy of the starts of its files."""
    if location.local:
        return location.local
    root = scratch / location.name
    for file in files:
        copy = Path(f"{root}{file.url.removeprefix(location.url)}")
        copy.parent.mkdir(parents=True, exist_ok=True)
        if _is_parquet(file):
            copy_rows(file, copy, None, first=_HEAD_ROWS)
        elif file != location and file.name.endswith(_LINE_FORMATS):
            copy.write_bytes(_head(file, file.size()))
        else:
            return None
    return root


def _is_parquet(file: Location) -> bool:
    return file.size() > 4 and file.read(0, 4) == b"PAR1"


def _head(file: Location, size: int) -> bytes:
    """The first whole lines."""
    head = file.read(0, min(size, _HEAD)) if size else b""
    return head[: head.rfind(b"\n") + 1] if size > _HEAD else head


def cut(file: Location, layouts: Sequence[Layout], shard_size: int | None) -> list[Records]:
    """A file's shards, in the first of `layouts` that it can be read in. With no size, lines are not cut."""
    with scratch_folder() as scratch:
        if _is_parquet(file):
            return _row_groups(file, layouts, scratch / "head")
        size = file.size()
        head = _head(file, size)
        (scratch / "head").write_bytes(head)
        try:
            layout, kind = _first_that_opens(file.local or scratch / "head", layouts)
        except ValueError:
            if file.local:
                raise
            # The head of an archive may not be readable by itself. A worker will judge the whole.
            return [Records(file, layouts[-1])]
        lines = head.splitlines(keepends=True)
        step = shard_size * median_low(map(len, lines)) if shard_size and lines else size
        # A later shard has no header, and a malformed line at its start must not be taken for one.
        later = _naming(kind, layout) | {"input_format": "lines", "header": 0, "column": None}
        if size <= step or not _has_a_record_a_line(lines, layout, later, scratch):
            return [Records(file, layout, kind)]
    cuts = sorted({0, size, *(_line_start(file, at, size) for at in range(step, size, step))})
    return [Records(file, later if ends[0] else layout, kind, lines=ends) for ends in pairwise(cuts)]


def _open(path: Path, layout: Layout) -> Reader:
    return Reader(str(path), layout, False)


def _naming(kind: Kind | None, layout: Layout) -> Layout:
    """Name the size and symbols that the start of the file shows. A later shard might suggest others."""
    if kind is None or kind.side == 9:
        return layout
    return layout | {"size": kind.size, "symbols": kind.__getnewargs__()[1]}


def _first_that_opens(path: Path, layouts: Sequence[Layout]) -> tuple[Layout, Kind | None]:
    """That layout, and the kind of the puzzles if there are any."""
    layout, *others = layouts
    try:
        reader = _open(path, layout)
    except ValueError:
        if not others:
            raise
        return _first_that_opens(path, others)
    return layout, reader.kind if len(take(reader, 1)) else None


def _row_groups(file: Location, layouts: Sequence[Layout], head: Path) -> list[Records]:
    with open_parquet(file) as parquet:
        groups = parquet.num_row_groups
    if file.local is None:
        copy_rows(file, head, None, first=_HEAD_ROWS)
    sample = file.local or head
    try:
        layout, kind = _first_that_opens(sample, layouts)
    except ValueError as error:
        raise ValueError(str(error).replace(str(sample), str(file))) from None
    if groups <= 1:
        return [Records(file, layout, kind)]
    return [Records(file, _naming(kind, layout), kind, group=group) for group in range(groups)]


def _has_a_record_a_line(lines: list[bytes], layout: Layout, later_layout: Layout, scratch: Path) -> bool:
    """Try it: cut the head in two, and see that the halves give the rows and columns of the whole."""

    def table(some: list[bytes], layout: Layout) -> tuple[bytes, bytes]:
        (scratch / "lines").write_bytes(b"".join(some))
        run(["convert", scratch / "lines", "--keep", "-f", "csv", *flags(**layout)], scratch / "table")
        header, _, rows = (scratch / "table").read_bytes().partition(b"\n")
        return header, rows

    # What the head does not show: further on, a pair, a grid in free text or a quoted field may span lines.
    if len(lines) < 2 or layout.get("pairs") or layout.get("extract") or any(b'"' in line for line in lines):
        return False
    try:
        half = len(lines) // 2
        (header, rows), (_, first) = table(lines, layout), table(lines[:half], layout)
        later_header, later = table(lines[half:], later_layout)
    except RefusedError:
        return False
    return (later_header, first + later) == (header, rows)


def _line_start(file: Location, at: int, size: int) -> int:
    """The start of the first line from `at` on. If none is near, `size`, which makes no cut."""
    found = file.read(at - 1, min(at + 4096, size)).find(b"\n")
    return size if found < 0 else at + found
