"""Filling a folder: one task for each shard, and the manifest kept up as they end."""

import time
import warnings
from collections import Counter
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass
from functools import partial
from typing import Any

from lanedoku.cluster._client import Setup, Tasks
from lanedoku.cluster._columns import WAY_OUT
from lanedoku.cluster._manifest import Input, Manifest
from lanedoku.cluster._parts import Outcome, Work
from lanedoku.cluster._shards import Shard
from lanedoku.cluster._storage import Location, remove_temporary_files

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

    @property
    def failed(self) -> int:
        """The number of rows whose status is a failure."""
        return sum(count for word, count in self.statuses.items() if word not in _SUCCESSES)


@dataclass(frozen=True)
class Plan:
    """What a folder is to hold."""

    manifest: Manifest
    """It has the options, and gains the rest."""
    options: dict[str, Any]
    """The command's options that are the same for every shard, but for the seed."""
    shards: Sequence[Shard]
    inputs: Sequence[Location] = ()
    prepare: Callable[[Tasks, Work, Sequence[Any]], tuple[Sequence[Shard], int]] | None = None
    """Work across the shards before any part is made. It gives them anew, and `Run.against_failures`."""
    solutions: str | None = None
    """The column that one machine takes for the inputs' solutions, if that is known. Empty for none."""
    warned: Container[str] = ()
    """The warnings that planning has given, without their files' names. Shards need not repeat them."""


def fill(plan: Plan, setup: Setup) -> Run:
    """Make every part that the folder lacks."""
    folder, manifest, shards, against_failures = setup.folder, plan.manifest, plan.shards, 0
    # Of one width, so that the names sort as the numbers do.
    width = max(5, len(str(len(shards) - 1)))
    names = [f"part-{number:0{width}}.{setup.format}" for number in range(len(shards))]
    earlier = Manifest.load(folder)
    if earlier is not None:
        manifest.require_options_of(earlier, folder)

    with ExitStack() as afterwards, setup.connect(len(shards)) as (client, threads):
        tasks, options = Tasks(client, setup.progress), plan.options | {"seed": manifest.seed}
        work = Work(manifest.command, options, setup.format, folder, threads, setup.gpu)
        manifest.inputs = tasks.in_order("inputs", [partial(_describe, file) for file in plan.inputs])
        if earlier is not None:
            manifest.require_inputs_of(earlier, folder)
            manifest.parts = earlier.parts
        manifest.begin(folder)
        afterwards.callback(remove_temporary_files, folder)
        if plan.prepare is not None:
            shards, against_failures = plan.prepare(tasks, work, shards)
        ensuring = [
            partial(work.ensure_part, shard, name, manifest.parts.get(name))
            for shard, name in zip(shards, names, strict=True)
        ]
        try:
            with closing(tasks.as_they_end("parts", ensuring)) as results:
                outcomes = _recorded((outcome for _, outcome in results), plan, folder)
                reused = _make_one_table(outcomes, plan, tasks, work)
        finally:
            manifest.save(folder)

    manifest.finish(folder)
    statuses = sum((Counter(part.statuses) for part in manifest.parts.values()), Counter[str]())
    rows = sum(part.rows for part in manifest.parts.values())
    parts = [(folder / name).local or str(folder / name) for name in names]
    return Run(parts, rows, dict(sorted(statuses.items())), reused, manifest.seed, against_failures)


def _describe(file: Location) -> Input:
    content = file.fingerprint()
    return Input(str(file), content.bytes, content.sha256)


def _recorded(outcomes: Iterable[Outcome], plan: Plan, folder: Location) -> Iterator[Outcome]:
    """Note each part as it arrives, so that a run cut short keeps its work."""
    warned, next_save = 0, 0.0
    for outcome in outcomes:
        plan.manifest.parts[outcome.part.name] = outcome.part
        news = [it for it in outcome.warnings if it.partition(": ")[2] not in plan.warned]
        for warning in news[: _MOST_WARNINGS - warned]:
            warnings.warn(warning, stacklevel=2)
            warned += 1
        if outcome.made and (began := time.monotonic()) >= next_save:
            plan.manifest.save(folder)
            next_save = began + (time.monotonic() - began) / _SAVING_SHARE
        yield outcome


def _make_one_table(arriving: Iterable[Outcome], plan: Plan, tasks: Tasks, work: Work) -> int:
    """Give all parts the same columns, or stop at the first that cannot have them. Count those reused."""
    outcomes, common, widest = [], None, ""
    for outcome in arriving:
        outcomes.append(outcome)
        if not outcome.part.rows:
            continue
        gives = f"{outcome.part.shard} gives the columns {outcome.columns}"
        united = (common or outcome.columns).united(outcome.columns, plan.solutions)
        if united is None:
            raise ValueError(f"{gives}, but {widest}: {WAY_OUT}")
        if united != common:
            common, widest = united, gives
    if common is not None:
        unlike = [it.part for it in outcomes if it.columns.schema != common.schema]
        recast = tasks.in_order("columns", [partial(work.recast_part, it, common.schema) for it in unlike])
        plan.manifest.parts |= {part.name: part for part in recast}
    return sum(not outcome.made for outcome in outcomes)
