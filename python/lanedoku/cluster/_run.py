"""Filling a folder: one task for each shard, and the manifest kept up as they end."""

import time
import warnings
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Any

from dask.system import CPU_COUNT
from distributed import Client

from lanedoku._options import checked, seed_or_fresh, whole
from lanedoku._score import accuracies
from lanedoku.cluster._client import Tasks, connected
from lanedoku.cluster._columns import WAY_OUT
from lanedoku.cluster._command import Shard
from lanedoku.cluster._manifest import Input, Manifest
from lanedoku.cluster._parts import Outcome, Work
from lanedoku.cluster._storage import Location, StrPath, remove_temporary_files

FORMATS = ("parquet", "csv")

# The manifest is saved after every part, unless that would take more than this share of the time.
_SAVING_SHARE = 0.05
# So many of the shards' warnings are passed on.
_MOST_WARNINGS = 10

_SUCCESSES = ("ok", "solved", "unique", "kept", "duplicate", "leaked")


@dataclass(frozen=True)
class Run:
    """A finished folder."""

    parts: list[Any]
    """Every part, in order: a `Path`, or its URL as a `str` if the folder is remote."""
    rows: int
    """The rows in all of them."""
    statuses: dict[str, int]
    """The records by status word. Those that `dedupe` or a range of ratings left out count too."""
    reused: int
    """How many parts an earlier run had left whole."""
    seed: int | None
    """The seed that was given, drawn or found in the manifest."""
    against_failures: int = 0
    """For `dedupe`, the records of `against` that have no class, and so may hide a leak."""
    answer_accuracy: float | None = None
    """For `check`, the share of right answers."""
    cell_accuracy: float | None = None
    """For `check`, the share of blanks that were filled rightly."""
    groups: dict[str, dict[str, float]] = field(default_factory=dict)
    """For `check` with `group_by`, both accuracies for each value."""

    @property
    def failed(self) -> int:
        """The number of rows whose status is a failure."""
        return sum(count for word, count in self.statuses.items() if word not in _SUCCESSES)


@dataclass
class Setup:
    """The cluster's own options: where the shards run, and where their parts go."""

    output: StrPath
    format: str = "parquet"
    storage_options: Mapping[str, Any] | None = None
    shard_size: int | None = None
    scheduler: str | Client | None = None
    workers: int | None = None
    threads: int | None = None
    gpu: bool | int | str = False
    progress: bool = True

    def __post_init__(self) -> None:
        if self.format not in FORMATS:
            raise ValueError(f"format must be {' or '.join(FORMATS)}, not {self.format!r}")
        if self.shard_size is not None:
            self.shard_size = whole("shard_size", self.shard_size, 1)
        checked(threads=self.threads)
        if self.workers is not None and whole("workers", self.workers, 1) and self.scheduler is not None:
            raise ValueError("workers sizes a local cluster, so it cannot go with a scheduler")
        self.folder = Location.of(self.output, self.storage_options)

    @cached_property
    def earlier(self) -> Manifest | None:
        """The manifest that an earlier run has left."""
        return Manifest.load(self.folder)

    def seed(self, given: int | None) -> int:
        return seed_or_fresh(self.earlier.seed if given is None and self.earlier else given)

    @contextmanager
    def filling(
        self, manifest: Manifest, options: dict[str, Any], inputs: Sequence[Location], shards: int
    ) -> Iterator["Filling"]:
        """Begin the folder on a cluster, and finish it unless there is an error."""
        if self.earlier is not None:
            manifest.require_options_of(self.earlier, self.folder)
        workers = self.workers or min(shards, max(1, CPU_COUNT // (self.threads or 1)))
        threads = self.threads or (max(1, CPU_COUNT // workers) if self.scheduler is None else 1)
        options = options | {"seed": manifest.seed}
        work = Work(manifest.command, options, self.format, self.folder, threads, self.gpu)
        with ExitStack() as afterwards, connected(self.scheduler, workers) as client:
            tasks = Tasks(client, self.progress)
            contents = tasks.in_order("inputs", [file.fingerprint for file in inputs])
            manifest.inputs = [Input(str(file), *it) for file, it in zip(inputs, contents, strict=True)]
            if self.earlier is not None:
                manifest.require_inputs_of(self.earlier, self.folder)
                manifest.parts = self.earlier.parts
            manifest.begin(self.folder)
            afterwards.callback(remove_temporary_files, self.folder)
            try:
                yield Filling(manifest, tasks, work)
            finally:
                manifest.save(self.folder)
        manifest.finish(self.folder)


@dataclass
class Filling:
    """An output folder whose manifest is written, and whose parts are being made."""

    manifest: Manifest
    tasks: Tasks
    work: Work
    solutions: str | None = None
    """The column that one machine takes for the inputs' solutions, if that is known. Empty for none."""
    warned: set[str] = field(default_factory=set)
    """The warnings that planning has given, without their files' names. Shards need not repeat them."""

    def make_parts(self, shards: Sequence[Shard], against_failures: int = 0) -> Run:
        """Make every part that the folder lacks."""
        parts, folder = self.manifest.parts, self.work.folder
        # Of one width, so that the names sort as the numbers do.
        width = max(5, len(str(len(shards) - 1)))
        named = {f"part-{at:0{width}}.{self.work.format}": shard for at, shard in enumerate(shards)}
        ensuring = [partial(self.work.ensure_part, it, name, parts.get(name)) for name, it in named.items()]
        with closing(self.tasks.as_they_end("parts", ensuring)) as results:
            reused = self._make_one_table(self._recorded(outcome for _, outcome in results))
        statuses = total_of(part.statuses for part in parts.values())
        files = [(folder / name).local or str(folder / name) for name in named]
        rows = sum(part.rows for part in parts.values())
        scores = defaultdict(list)
        for value, score in (group for name in named for group in parts[name].groups.items()):
            scores[value].append(score)
        totals = accuracies(**total_of(part.score for part in parts.values()))
        totals["groups"] = {value: accuracies(**total_of(them)) for value, them in scores.items()}
        return Run(files, rows, statuses, reused, self.manifest.seed, against_failures, **totals)

    def _recorded(self, outcomes: Iterable[Outcome]) -> Iterator[Outcome]:
        """Note each part as it arrives, so that a run cut short keeps its work."""
        warned, next_save = 0, 0.0
        for outcome in outcomes:
            self.manifest.parts[outcome.part.name] = outcome.part
            news = [it for it in outcome.warnings if it.partition(": ")[2] not in self.warned]
            for warning in news[: _MOST_WARNINGS - warned]:
                warnings.warn(warning, stacklevel=2)
                warned += 1
            if outcome.made and (began := time.monotonic()) >= next_save:
                self.manifest.save(self.work.folder)
                next_save = began + (time.monotonic() - began) / _SAVING_SHARE
            yield outcome

    def _make_one_table(self, arriving: Iterable[Outcome]) -> int:
        """Give all parts the same columns, or stop at the first that cannot have them. Count those reused."""
        outcomes, common, widest = [], None, ""
        for outcome in arriving:
            outcomes.append(outcome)
            if not outcome.part.rows:
                continue
            gives = f"{outcome.part.shard} gives the columns {outcome.columns}"
            united = (common or outcome.columns).united(outcome.columns, self.solutions)
            if united is None:
                raise ValueError(f"{gives}, but {widest}: {WAY_OUT}")
            if united != common:
                common, widest = united, gives
        if common is not None:
            unlike = [it.part for it in outcomes if it.columns.schema != common.schema]
            recasting = [partial(self.work.recast_part, part, common.schema) for part in unlike]
            self.manifest.parts |= {part.name: part for part in self.tasks.in_order("columns", recasting)}
        return sum(not outcome.made for outcome in outcomes)


def total_of(counts: Iterable[dict[str, int]]) -> dict[str, int]:
    return dict(sorted(sum(map(Counter, counts), Counter[str]()).items()))
