"""From the inputs that a user names to files, and from files to shards. This runs before a cluster starts."""

import os
import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from statistics import median_low
from typing import Any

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


@dataclass(frozen=True)
class InputFile:
    """A file to read. Each look at a remote one takes a request, so it is looked at once."""

    file: Location
    given: Location
    """What the user named: the file, or its folder."""
    size: int
    is_parquet: bool

    def head(self) -> bytes:
        """The first whole lines."""
        head = self.file.read(0, min(self.size, _HEAD)) if self.size else b""
        return head[: head.rfind(b"\n") + 1] if self.size > _HEAD else head


def list_files(
    inputs: StrPath | Iterable[StrPath],
    storage_options: Mapping[str, Any] | None,
    *,
    keeps_columns: bool = False,
) -> list[InputFile]:
    listed = []
    for path in [inputs] if isinstance(inputs, str | os.PathLike) else inputs:
        given = Location.of(path, storage_options)
        for file in [given] if given.is_file() else _parts(given, keeps_columns):
            size = file.size()
            listed.append(InputFile(file, given, size, size > 4 and file.read(0, 4) == b"PAR1"))
    return listed


def _parts(folder: Location, keeps_columns: bool) -> list[Location]:
    """The files that the command line would read of such a folder."""
    if not folder.is_folder():
        if folder.local and folder.local.exists():
            raise ValueError(f"{folder} is not a regular file")
        raise FileNotFoundError(f"{folder}: no such file or folder")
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


def choose_columns(
    files: list[InputFile], options: Layout
) -> tuple[dict[InputFile, Layout], str | None, set[str]]:
    """For each file, the options that name the columns which one machine would read in it. And for `Plan`,
    its `solutions` and `warned`.

    By itself, a part or a row group full of nulls might get others. Raises and warns as one machine would.
    Of a remote input only the starts of Parquet files and of parts are read.
    """
    by_input: dict[Location, list[InputFile]] = {}
    for file in dict.fromkeys(files):
        by_input.setdefault(file.given, []).append(file)
    with scratch_folder() as scratch:
        copies = {it: _local(it, by_input[it], scratch / str(at)) for at, it in enumerate(by_input)}
        seen = {given: str(copy) for given, copy in copies.items() if copy}

        def reworded(message: str) -> str:
            for given, copy in seen.items():
                message = message.replace(copy, str(given))
            return message

        if not seen:
            return {}, None, set()
        try:
            chosen = columns_by_file(list(seen.values()), options)
        except ValueError as error:
            raise ValueError(reworded(str(error))) from None
    (puzzles, solutions), has_own_status, _ = chosen[0]
    layouts: dict[InputFile, Layout] = {}
    warned = set()
    opened = [file for given in seen for file in by_input[given]]
    for it, ((column, answers), _, notes) in zip(opened, chosen, strict=True):
        layouts[it] = {"own_status": has_own_status}
        # Any other file with named columns is one shard, which chooses as one machine does.
        if it.file != it.given or it.is_parquet:
            named = {"column": column, "answer_column": answers if options["solutions"] else None}
            layouts[it] |= {name: value for name, value in named.items() if value and name not in options}
        # A shard that is told its columns or its size has no doubt to warn of.
        for note in notes:
            if (cause := note.partition(": ")[2]) not in warned:
                warned.add(cause)
                warnings.warn(reworded(note), stacklevel=2)
    # In a layout without names, not even the puzzles have one.
    return layouts, puzzles and (solutions or ""), warned


def _local(given: Location, files: list[InputFile], scratch: Path) -> Path | None:
    """The input, or if it is remote a copy of the starts of its files."""
    if given.local:
        return given.local
    root = scratch / given.name
    for it in files:
        copy = Path(f"{root}{it.file.url.removeprefix(given.url)}")
        copy.parent.mkdir(parents=True, exist_ok=True)
        if it.is_parquet:
            copy_rows(it.file, copy, None, first=_HEAD_ROWS)
        elif it.file != given and it.file.name.endswith(_LINE_FORMATS):
            copy.write_bytes(it.head())
        else:
            return None
    return root


def cut(source: InputFile, layouts: Sequence[Layout], shard_size: int | None) -> list[Records]:
    """A file's shards, in the first of `layouts` that it can be read in. With no size, lines are not cut."""
    file, size = source.file, source.size
    with scratch_folder() as scratch:
        if source.is_parquet:
            return _row_groups(file, layouts, scratch / "head")
        head = source.head()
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


def _naming(kind: Kind | None, layout: Layout) -> Layout:
    """Name the size and symbols that the start of the file shows. A later shard might suggest others."""
    if kind is None or kind.side == 9:
        return layout
    return layout | {"size": kind.size, "symbols": kind.__getnewargs__()[1]}


def _first_that_opens(path: Path, layouts: Sequence[Layout]) -> tuple[Layout, Kind | None]:
    """That layout, and the kind of the puzzles if there are any."""
    layout, *others = layouts
    try:
        reader = Reader(str(path), layout, False)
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
