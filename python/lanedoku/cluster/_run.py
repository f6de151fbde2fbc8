"""Filling a folder: one task for each shard, and the manifest kept up as they end."""

import time
from collections import Counter
from collections.abc import Callable, Generator, Iterable, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass
from functools import partial
from itertools import islice
from pathlib import Path
from typing import TypeVar

from distributed import Client, KilledWorker, as_completed
from tqdm import tqdm

from lanedoku.cluster._client import Cluster
from lanedoku.cluster._files import fingerprint, remove_leftovers
from lanedoku.cluster._jobs import Job, ShardT
from lanedoku.cluster._manifest import Input, Manifest, Part
from lanedoku.cluster._parts import WRITERS, ensure_part

T = TypeVar("T")

# The scheduler holds at most so many of a run's tasks at a time.
_WINDOW = 4096
# The manifest is saved after every part, unless that would take more than this share of the time.
_SAVING_SHARE = 0.05


@dataclass(frozen=True)
class Run:
    """A finished folder."""

    parts: list[Path]
    """Every part, in order."""
    rows: int
    """The rows in all of them."""
    statuses: dict[str, int]
    """The rows by status word."""
    reused: int
    """How many parts an earlier run had left whole."""
    seed: int | None
    """For `generate`, the seed that was given, drawn or found in the manifest."""

    @property
    def failed(self) -> int:
        """The number of rows whose status is a failure."""
        return self.rows - sum(self.statuses.get(word, 0) for word in ("ok", "solved", "unique"))


def fill(
    folder: Path,
    manifest: Manifest,
    job: Job[ShardT],
    shards: Sequence[ShardT],
    inputs: Sequence[Path],
    cluster: Cluster,
    progress: bool,
) -> Run:
    """Make every part that `folder` lacks. `manifest` has the options, and gains the rest."""
    paths = _part_paths(folder, len(shards), manifest.options["format"])
    earlier = Manifest.load(folder)
    if earlier is not None:
        manifest.require_options_of(earlier, folder)

    with ExitStack() as afterwards, cluster.connect(len(shards)) as (client, threads):
        described = dict(_results(client, (partial(_describe, path) for path in inputs)))
        manifest.inputs = [described[path] for path in inputs]
        if earlier is not None:
            manifest.require_inputs_of(earlier, folder)
            manifest.parts = earlier.parts
        folder.mkdir(parents=True, exist_ok=True)
        afterwards.callback(remove_leftovers, folder)
        tasks = (
            partial(ensure_part, job, shard, path, manifest.parts.get(path.name), threads, manifest.version)
            for shard, path in zip(shards, paths, strict=True)
        )
        with (
            closing(_results(client, tasks)) as results,
            tqdm(results, total=len(paths), unit="part", leave=False, disable=not progress or None) as bar,
        ):
            reused = _record(bar, manifest, folder)

    manifest.save(folder, complete=True)
    statuses = sum((Counter(part.statuses) for part in manifest.parts.values()), Counter[str]())
    return Run(paths, statuses.total(), dict(sorted(statuses.items())), reused, manifest.seed)


def _part_paths(folder: Path, count: int, extension: str) -> list[Path]:
    if extension not in WRITERS:
        raise ValueError(f"format must be {' or '.join(WRITERS)}, not {extension!r}")
    # Of one width, so that the names sort as the numbers do.
    width = max(5, len(str(count - 1)))
    return [folder / f"part-{number:0{width}}.{extension}" for number in range(count)]


def _describe(path: Path) -> tuple[Path, Input]:
    content = fingerprint(path)
    return path, Input(str(path), content.bytes, content.sha256)


def _record(results: Iterable[tuple[Part, bool]], manifest: Manifest, folder: Path) -> int:
    """Note each part as it arrives, so that a run cut short keeps its work. Count those reused."""
    manifest.save(folder, complete=False)
    reused, next_save = 0, 0.0
    try:
        for part, made in results:
            manifest.parts[part.name] = part
            reused += not made
            if made and (began := time.monotonic()) >= next_save:
                manifest.save(folder, complete=False)
                next_save = began + (time.monotonic() - began) / _SAVING_SHARE
    except BaseException:
        manifest.save(folder, complete=False)
        raise
    return reused


def _results(client: Client, tasks: Iterable[Callable[[], T]]) -> Generator[T, None, None]:
    """Run the tasks and give their results as they come. The first error cancels the rest."""
    # Not pure: the same task gives another result once the files have changed.
    futures = (client.submit(task, pure=False) for task in tasks)
    pending = set(islice(futures, _WINDOW))
    arrivals = as_completed(pending, loop=client.loop)
    try:
        for future in arrivals:
            result = future.result()
            pending.remove(future)
            # Dask would otherwise run the task again if the worker that holds its result died.
            future.release()
            for successor in islice(futures, 1):
                pending.add(successor)
                arrivals.add(successor)
            yield result
    except KilledWorker as error:
        raise RuntimeError(f"a shard was given up after {error.allowed_failures + 1} workers died") from error
    finally:
        for future in pending:
            future.release()
