"""The three commands, as functions."""

from collections.abc import Iterable
from dataclasses import asdict
from pathlib import Path
from typing import Any

from distributed import Client

from lanedoku._options import Clues, Request, index_range, whole
from lanedoku.cluster._client import Cluster
from lanedoku.cluster._jobs import Generate, Job, Rate, Solve
from lanedoku.cluster._manifest import Manifest
from lanedoku.cluster._run import Run, fill
from lanedoku.cluster._shards import FileShard, Indices, Layout, StrPath, cut_file, input_paths

# By default, enough shards to keep a cluster busy, and none so large that losing it hurts.
_DEFAULT_SHARDS = 100
_LARGEST_DEFAULT_SHARD = 1_000_000


def generate(
    n: int,
    output: StrPath,
    *,
    seed: int | None = None,
    start: int = 0,
    clues: Clues | None = None,
    symmetry: str | None = None,
    grade: str | Iterable[str] | None = None,
    max_attempts: int | None = None,
    shard_size: int | None = None,
    format: str = "parquet",
    scheduler: str | Client | None = None,
    workers: int | None = None,
    threads: int | None = None,
    progress: bool = True,
) -> Run:
    """Make the puzzles of `lanedoku.generate` in the folder `output`, `shard_size` of them to a part.

    Without `seed`, a folder that is begun keeps its seed, and a new one gets a fresh one.

    `format` is `parquet` or `csv`. `scheduler` is an address or a client; without it, a local cluster of
    `workers` processes is started. Each shard runs on `threads` threads. `progress` draws a progress bar.

    Raises `ValueError` if the folder was made with other options.
    """
    folder, cluster = Path(output).resolve(), Cluster(scheduler, workers, threads)
    if seed is None and (earlier := Manifest.load(folder)) is not None:
        seed = earlier.seed
    request = Request.of(seed, clues, symmetry, grade, max_attempts)
    job, (start, stop) = Generate(request), index_range(n, start)
    # Making no puzzles shows whether any could meet the request.
    nothing = Indices(start, start)
    job.make(nothing, threads=1)

    if shard_size is None:
        shard_size = min(-(-(stop - start) // _DEFAULT_SHARDS), _LARGEST_DEFAULT_SHARD) or 1
    shard_size = whole("shard_size", shard_size, 1)
    # `max_attempts` changes no puzzle, so a run that gave up may go on with more.
    options = {
        "n": stop - start,
        "start": start,
        "clues": request.clues,
        "symmetry": request.symmetry,
        "grade": request.grades,
        "shard_size": shard_size,
        "format": format,
    }
    shards = Indices(start, stop).pieces(shard_size) or [nothing]
    return fill(folder, Manifest("generate", options, request.seed), job, shards, [], cluster, progress)


def solve(
    inputs: StrPath | Iterable[StrPath],
    output: StrPath,
    *,
    unique: bool = False,
    input_format: str | None = None,
    column: str | int | None = None,
    header: int | None = None,
    tokens: bool = False,
    format: str = "parquet",
    scheduler: str | Client | None = None,
    workers: int | None = None,
    threads: int | None = None,
    progress: bool = True,
) -> Run:
    """Solve the files' puzzles into the folder `output`: a part for each file or Parquet row group.

    The options are those of `lanedoku.solve`, `lanedoku.read` and `lanedoku.cluster.generate`.

    Raises `ValueError` if the folder was made with other options or from other puzzles.
    """
    layout, cluster = Layout(input_format, column, header, tokens), Cluster(scheduler, workers, threads)
    options = {"unique": bool(unique), "format": format}
    return _fill_from_files("solve", Solve(unique), options, inputs, layout, output, cluster, progress)


def rate(
    inputs: StrPath | Iterable[StrPath],
    output: StrPath,
    *,
    input_format: str | None = None,
    column: str | int | None = None,
    header: int | None = None,
    tokens: bool = False,
    format: str = "parquet",
    scheduler: str | Client | None = None,
    workers: int | None = None,
    threads: int | None = None,
    progress: bool = True,
) -> Run:
    """Grade the files' puzzles into the folder `output`. All else is as for `lanedoku.cluster.solve`."""
    layout, cluster = Layout(input_format, column, header, tokens), Cluster(scheduler, workers, threads)
    return _fill_from_files("rate", Rate(), {"format": format}, inputs, layout, output, cluster, progress)


def _fill_from_files(
    command: str,
    job: Job[FileShard],
    options: dict[str, Any],
    inputs: StrPath | Iterable[StrPath],
    layout: Layout,
    output: StrPath,
    cluster: Cluster,
    progress: bool,
) -> Run:
    paths = input_paths(inputs)
    shards = [shard for path in paths for shard in cut_file(path, layout)]
    manifest = Manifest(command, {**options, **asdict(layout)})
    return fill(Path(output).resolve(), manifest, job, shards, paths, cluster, progress)
