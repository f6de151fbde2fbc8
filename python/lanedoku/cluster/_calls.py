"""The commands, as functions."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, fields, replace
from functools import partial
from itertools import accumulate
from pathlib import Path
from typing import Any

from distributed import Client
from numpy.typing import ArrayLike

import lanedoku
from lanedoku import _native
from lanedoku._options import (
    Clues,
    Grades,
    Ratings,
    Request,
    Techniques,
    index_range,
    rating_range,
    seed_or_fresh,
    shares_of,
    technique_names,
    whole,
)
from lanedoku._records import Layout
from lanedoku.cluster import _command
from lanedoku.cluster._client import Cluster, Tasks
from lanedoku.cluster._command import flags
from lanedoku.cluster._inputs import LINE, cut, list_files
from lanedoku.cluster._manifest import Manifest
from lanedoku.cluster._parts import Work
from lanedoku.cluster._run import Plan, Run, fill
from lanedoku.cluster._shards import Indices, Numbered, Shard
from lanedoku.cluster._shuffle import FORMS, shuffle
from lanedoku.cluster._storage import Location, StrPath

# The commands that go record by record.
JOBS = (
    "solve",
    "count",
    "enumerate",
    "check",
    "convert",
    "rate",
    "explain",
    "minimize",
    "canon",
    "augment",
    "neighbors",
    "split",
)
# Those whose rows depend on a record's number, and on a seed.
_NUMBERED = ("enumerate", "minimize", "augment", "neighbors")
_SEEDED = ("minimize", "augment")
# The options that need all the records in one place, or that the cluster sets itself.
NOT_OFFERED = (
    "sample",
    "top",
    "per_page",
    "paper",
    "answers",
    "group_by",
    "dropped",
    "output",
    "report",
    "quiet",
    "sync",
    "excel",
    "help",
)

# By default, enough shards to keep a cluster busy, and none so large that losing it hurts.
_DEFAULT_SHARDS = 100
_LARGEST_DEFAULT_SHARD = 1_000_000
# Fewer lines are solved in less time than it takes to start on them.
_FEWEST_DEFAULT_LINES = 100_000


def generate(
    n: int,
    output: StrPath,
    *,
    seed: int | None = None,
    start: int = 0,
    clues: Clues | None = None,
    symmetry: str | None = None,
    grade: Grades | None = None,
    rating: Ratings | None = None,
    technique: Techniques | None = None,
    uniqueness: bool = True,
    pattern: ArrayLike | None = None,
    climb: bool = False,
    uniform: bool = False,
    max_attempts: int | None = None,
    size: int | str | None = None,
    symbols: str | None = None,
    pencilmarks: bool = False,
    columns: str | Sequence[str] | None = None,
    blank: str | None = None,
    gpu: bool | int | str = False,
    shard_size: int | None = None,
    format: str = "parquet",
    storage_options: Mapping[str, Any] | None = None,
    scheduler: str | Client | None = None,
    workers: int | None = None,
    threads: int | None = None,
    progress: bool = True,
) -> Run:
    """Make the puzzles of `lanedoku.generate` in the folder `output`, `shard_size` of them to a part.

    Without `seed`, a folder that is begun keeps its seed, and a new one gets a fresh one.

    `output` is a path or a URL, and `storage_options` go to fsspec. `format` is `parquet` or `csv`.
    `scheduler` is an address or a client; without it, a local cluster of `workers` processes is started.
    Each shard runs on `threads` threads, and with `gpu` on a GPU of its own. `progress` draws a progress bar.

    Raises `ValueError` if the folder was made with other options.
    """
    folder, cluster = Location.of(output, storage_options), Cluster(scheduler, workers, threads)
    if seed is None and (earlier := Manifest.load(folder)) is not None:
        seed = earlier.seed
    request = Request.of(seed, clues, symmetry, grade, max_attempts, pattern=pattern)
    start, stop = index_range(n, start)
    asked: dict[str, Any] = {
        "clues": request.clues,
        "symmetry": request.symmetry,
        "grade": request.grades,
        "rating": None if rating is None else rating_range(rating),
        "technique": ",".join(technique_names(technique)) or None,
        "pattern": request.pattern,
        "climb": bool(climb),
        "uniform": bool(uniform),
        "symbols": symbols,
        "pencilmarks": bool(pencilmarks),
    }
    # Making no puzzles shows whether any could meet the request.
    lanedoku.generate(0, threads=1, size=size or 9, uniqueness=uniqueness, **asked)
    asked |= {"size": None if str(size) == "9" else size, "columns": columns, "blank": blank}
    asked["no_uniqueness"] = not uniqueness

    each = _default_shard_size(stop - start, 1) if shard_size is None else whole("shard_size", shard_size, 1)
    # `max_attempts` and `gpu` change no puzzle, so a later run may differ in them.
    options = {"n": stop - start, "start": start, **asked, "shard_size": each, "format": format}
    spelled = {
        "clues": request.clues and "..".join(map(str, request.clues)),
        "grade": ",".join(request.grades) or None,
    }
    words = flags(**asked | spelled, seed=request.seed, max_attempts=request.max_attempts)
    shards = [Indices(at, min(at + each, stop)) for at in range(start, stop, each)] or [Indices(start, stop)]
    plan = Plan(Manifest("generate", options, request.seed), ["generate", *words], shards, gpu=gpu)
    return fill(folder, plan, cluster, progress)


def run(
    command: str,
    inputs: StrPath | Iterable[StrPath],
    output: StrPath,
    *,
    gpu: bool | int | str = False,
    shard_size: int | None = None,
    format: str = "parquet",
    storage_options: Mapping[str, Any] | None = None,
    scheduler: str | Client | None = None,
    workers: int | None = None,
    threads: int | None = None,
    progress: bool = True,
    **options: Any,
) -> Run:
    """Run `lanedoku COMMAND` on files and folders, into the folder `output`.

    `command` is `dedupe`, or one that goes record by record, such as `solve` or `explain`. `options` are its
    own, as keywords: `run("count", "puzzles.txt", "counted", limit=10, keep=True)`. The others are those of
    `lanedoku.cluster.generate`.

    There is a part for each file, each Parquet row group, and about every `shard_size` lines of a file
    of lines.

    Raises `ValueError` if the folder was made with other options or from other puzzles.
    """
    if command not in (*JOBS, "dedupe"):
        raise ValueError(f"command must be one of {', '.join(JOBS)} or dedupe, not {command!r}")
    if not options.pop("uniqueness", True):
        options["no_uniqueness"] = True
    offered = {name.replace("-", "_") for name, *_ in _native.options_of(command)[1]}.difference(NOT_OFFERED)
    if unknown := [name for name in options if name not in offered] + ["gpu"] * (
        gpu is not False and "gpu" not in offered
    ):
        raise TypeError(f"{command} on a cluster has no option {unknown[0]!r}")
    cluster = Cluster(scheduler, workers, threads)
    reading = {it.name: options.pop(it.name, None) for it in fields(Layout)}
    texts = {
        name: str(reading[name]) for name in ("column", "answer_column", "size") if reading[name] is not None
    }
    switches = {name: bool(reading[name]) for name in ("tokens", "extract", "pairs")}
    reading |= {**texts, **switches, "answer_column": None}
    layout = Layout(**reading)
    options |= {"answer_column": texts.get("answer_column")}
    keeps = command in ("convert", "dedupe", "split") or bool(options.get("keep"))
    files = _Files.of(
        list_files(inputs, storage_options, keeps_columns=keeps),
        Location.of(output, storage_options),
        layout,
        shard_size,
    )
    if options.get("rating") is not None:
        options["rating"] = rating_range(options["rating"])
    if command == "dedupe":
        return fill(files.folder, _dedupe_plan(files, options, format, storage_options), cluster, progress)

    if options.get("into") is not None:
        options["into"] = ",".join(f"{name}={share}" for name, share in shares_of(options["into"]))
    seed = options.pop("seed", None)
    if command in _SEEDED:
        earlier = Manifest.load(files.folder)
        seed = seed_or_fresh(earlier.seed if seed is None and earlier else seed)
    plan = files.plan(command, options, format)
    plan.manifest.seed = seed
    prepare = _numbered if command in _NUMBERED else None
    return fill(
        files.folder,
        replace(plan, words=plan.words + flags(seed=seed), prepare=prepare, gpu=gpu),
        cluster,
        progress,
    )


def solve(inputs: StrPath | Iterable[StrPath], output: StrPath, **options: Any) -> Run:
    """`run` for the command `solve`."""
    return run("solve", inputs, output, **options)


def rate(inputs: StrPath | Iterable[StrPath], output: StrPath, **options: Any) -> Run:
    """`run` for the command `rate`."""
    return run("rate", inputs, output, **options)


def dedupe(inputs: StrPath | Iterable[StrPath], output: StrPath, **options: Any) -> Run:
    """`run` for the command `dedupe`. `against` is a file or folder, or a list of them."""
    return run("dedupe", inputs, output, **options)


def _numbered(tasks: Tasks, work: Work, shards: Sequence[Shard]) -> tuple[Sequence[Shard], int]:
    """The shards, each with the number of records before it."""
    counts = tasks.in_order("records", [partial(_count_records, work, shard) for shard in shards[:-1]])
    return [Numbered(*pair) for pair in zip(shards, accumulate(counts, initial=0), strict=True)], 0


def _count_records(work: Work, shard: Shard) -> int:
    with shard.staged() as (arguments, _):
        return sum(_command.run(["convert", *arguments], Path(os.devnull), work.threads).statuses.values())


def _dedupe_plan(
    files: "_Files", options: dict[str, Any], format: str, storage_options: Mapping[str, Any] | None
) -> Plan:
    others, by = (
        list_files(options.pop("against", None) or [], storage_options),
        options.pop("by", None) or "auto",
    )
    if by not in ("auto", *FORMS):
        raise ValueError(f"by must be one of auto, {', '.join(FORMS)}, not {by!r}")
    by = "puzzle" if by == "auto" and not others else by
    # A shard is told which of its classes are known, so it compares just those.
    plan = files.plan("dedupe", {"by": "puzzle" if by == "auto" else by, **options}, format)
    plan.manifest.options |= {"by": by, "against": len(others)}
    # As on the command line: by the column's name if the file has it, or unaided, or else like the input.
    layout = files.layout
    unaided = Layout(tokens=layout.tokens, extract=layout.extract)
    is_named = layout.column is not None and not layout.column.isdecimal()
    layouts = [replace(unaided, column=layout.column)] * is_named + [unaided, layout]
    shards = [shard for file in others for shard in cut(file, layouts, files.shard_size)]
    return replace(plan, inputs=[*plan.inputs, *others], prepare=partial(shuffle, by, shards))


@dataclass(frozen=True)
class _Files:
    """What the commands that read have in common."""

    inputs: list[Location]
    folder: Location
    layout: Layout
    shard_size: int | None

    @classmethod
    def of(cls, files: list[Location], folder: Location, layout: Layout, shard_size: int | None) -> "_Files":
        if not files:
            raise ValueError("there is no input file")
        if shard_size is not None:
            shard_size = whole("shard_size", shard_size, 1)
        elif (earlier := Manifest.load(folder)) is not None:
            # A folder from before files were cut has none.
            shard_size = earlier.options.get("shard_size")
        else:
            shard_size = _default_shard_size(
                sum(file.size() for file in files) // LINE, _FEWEST_DEFAULT_LINES
            )
        return cls(files, folder, layout, shard_size)

    def plan(self, command: str, options: dict[str, Any], format: str) -> Plan:
        """`options` are the command's own that decide its rows."""
        # A run on no puzzles shows whether the options are sound. Columns need an input to choose from.
        _command.run(
            [command, os.devnull, *flags(**options | {"columns": None, "answer_column": None})],
            Path(os.devnull),
        )
        shards = [shard for file in self.inputs for shard in cut(file, [self.layout], self.shard_size)]
        recorded = {**asdict(self.layout), **options, "format": format, "shard_size": self.shard_size}
        return Plan(Manifest(command, recorded), [command, *flags(**options)], shards, self.inputs)


def _default_shard_size(puzzles: int, least: int) -> int:
    return max(least, min(-(-puzzles // _DEFAULT_SHARDS), _LARGEST_DEFAULT_SHARD))
