"""The commands, as functions."""

import os
import warnings
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from dataclasses import fields, replace
from functools import partial
from itertools import accumulate, pairwise
from pathlib import Path
from typing import Any

import lanedoku
from lanedoku import _native
from lanedoku._options import index_range, seed_or_fresh
from lanedoku.cluster import _command
from lanedoku.cluster._client import Setup, Tasks
from lanedoku.cluster._command import flags
from lanedoku.cluster._inputs import LINE, choose_columns, cut, list_files
from lanedoku.cluster._manifest import Manifest
from lanedoku.cluster._offered import JOBS, UNCUT, offered
from lanedoku.cluster._parts import Work
from lanedoku.cluster._run import Plan, Run, fill
from lanedoku.cluster._shards import Indices, Layout, Numbered, Records, Shard
from lanedoku.cluster._shuffle import FORMS, Shuffle
from lanedoku.cluster._storage import StrPath

# The commands whose rows depend on a record's number, and on a seed.
_NUMBERED = ("enumerate", "minimize", "augment", "neighbors")
_SEEDED = ("minimize", "augment")
_READ_SOLUTIONS = ("check", "convert", "augment", "split")
# The options that say how the puzzles lie in a file.
_LAYOUT = ("input_format", "column", "header", "tokens", "extract", "pairs", "size", "symbols", "encoding")

# By default, enough shards to keep a cluster busy, and none so large that losing it hurts.
_DEFAULT_SHARDS = 100
_LARGEST_DEFAULT_SHARD = 1_000_000
# Fewer lines are solved in less time than it takes to start on them.
_FEWEST_DEFAULT_LINES = 100_000


def generate(n: int, output: StrPath, **options: Any) -> Run:
    """Make the puzzles of `lanedoku.generate` in the folder `output`, `shard_size` of them to a part.

    `options` are those of that function, and `columns` and `blank`. Without `seed`, a folder that is begun
    keeps its seed, and a new one gets a fresh one. The cluster's own options are those of `run`.

    Raises `ValueError` if the folder was made with other options.
    """
    setup, options = _sorted_out("generate", output, options)
    seed = _seed(options.pop("seed", None), setup)
    start, stop = index_range(n, options.pop("start", 0))
    # Making no puzzles shows whether any could meet the request.
    request = {name: it for name, it in options.items() if name not in ("columns", "blank", "verbatim")}
    lanedoku.generate(0, threads=1, uniqueness=not request.pop("no_uniqueness", False), **request)

    size = setup.shard_size or _default_shard_size(stop - start, 1)
    shards = [Indices(at, min(at + size, stop)) for at in range(start, stop, size)] or [Indices(start, stop)]
    recorded = {"n": stop - start, "start": start, "symmetry": "none", **options}
    recorded |= {"shard_size": size, "format": setup.format}
    if recorded.get("size") == "9":
        del recorded["size"]
    return fill(Plan(Manifest("generate", recorded, seed), options, shards), setup)


def run(command: str, inputs: StrPath | Iterable[StrPath], output: StrPath, **options: Any) -> Run:
    """Run `lanedoku COMMAND` on files and folders, into the folder `output`.

    `command` is `dedupe`, or one that goes record by record, such as `solve` or `explain`. `options` are its
    own, as keywords: `run("count", "puzzles.txt", "counted", limit=10, keep=True)`. These are the cluster's:

    `output` is a path or a URL, and `storage_options` go to fsspec. `format` is `parquet` or `csv`.
    `scheduler` is an address or a client; without it, a local cluster of `workers` processes is started.
    Each shard runs on `threads` threads, and with `gpu` on a GPU of its own. `progress` draws a progress bar.

    There is a part for each file, each Parquet row group, and about every `shard_size` lines of a file
    of lines. With `top` or `answers`, the input must be one file, and is one shard.

    Raises `ValueError` if the folder was made with other options or from other puzzles.
    """
    if command not in (*JOBS, "dedupe"):
        raise ValueError(f"command must be one of {', '.join(JOBS)} or dedupe, not {command!r}")
    setup, options = _sorted_out(command, output, options)
    layout = {name: options.pop(name) for name in _LAYOUT if name in options}
    keeps = command in ("convert", "dedupe", "split") or bool(options.get("keep"))
    files = list_files(inputs, setup.storage_options, keeps_columns=keeps)
    if not files:
        raise ValueError("there is no input file")
    uncut = next((name for name in UNCUT if name in options), None)
    if uncut and len(files) > 1:
        raise ValueError(f"--{uncut} takes one input file on a cluster, not {len(files)}: {UNCUT[uncut]}")
    size = setup.shard_size
    if size is None and (earlier := Manifest.load(setup.folder)) is not None:
        # A folder from before files were cut has none.
        size = earlier.options.get("shard_size")
    elif size is None:
        size = _default_shard_size(sum(file.size for file in files) // LINE, _FEWEST_DEFAULT_LINES)

    seed, against = options.pop("seed", None), options.pop("against", [])
    seed = _seed(seed, setup) if command in _SEEDED else seed
    # A run on no puzzles shows whether the options are sound. Columns need an input to choose from.
    trial = options | {"columns": None, "answer_column": None, "sample": None, "answers": None}
    _command.run([command, os.devnull, *flags(**trial)], Path(os.devnull))
    manifest = Manifest(command, {**layout, **options, "format": setup.format, "shard_size": size}, seed)
    if uncut:
        return fill(_in_one_shard(manifest, options, Records(files[0].file, layout), setup), setup)
    reading = {"solutions": command in _READ_SOLUTIONS, "scored": command == "check"}
    chosen, solutions, warned = choose_columns(files, layout | options | reading)
    shards = [shard for file in files for shard in cut(file, [layout | chosen.get(file, {})], size)]
    plan = Plan(manifest, options, shards, [it.file for it in files], solutions=solutions, warned=warned)
    if command == "dedupe":
        plan = _deduping(plan, shards, layout, against, setup)
    elif command in _NUMBERED:
        plan = replace(plan, prepare=partial(_numbered, options.pop("sample", None), seed))
    return fill(plan, setup)


def solve(inputs: StrPath | Iterable[StrPath], output: StrPath, **options: Any) -> Run:
    """`run` for the command `solve`."""
    return run("solve", inputs, output, **options)


def rate(inputs: StrPath | Iterable[StrPath], output: StrPath, **options: Any) -> Run:
    """`run` for the command `rate`."""
    return run("rate", inputs, output, **options)


def dedupe(inputs: StrPath | Iterable[StrPath], output: StrPath, **options: Any) -> Run:
    """`run` for the command `dedupe`. `against` is a file or folder, or a list of them."""
    return run("dedupe", inputs, output, **options)


def _sorted_out(command: str, output: StrPath, options: dict[str, Any]) -> tuple[Setup, dict[str, Any]]:
    """The cluster's own options, and those of the command that are given."""
    setup = Setup(output, **{it.name: options.pop(it.name) for it in fields(Setup) if it.name in options})
    if not options.pop("uniqueness", True):
        options["no_uniqueness"] = True
    if setup.gpu is not False:
        offered(command, {"gpu": setup.gpu})
    return setup, offered(command, options)


def _seed(given: int | None, setup: Setup) -> int:
    earlier = Manifest.load(setup.folder) if given is None else None
    return seed_or_fresh(earlier.seed if earlier else given)


def _default_shard_size(puzzles: int, least: int) -> int:
    return max(least, min(-(-puzzles // _DEFAULT_SHARDS), _LARGEST_DEFAULT_SHARD))


def _in_one_shard(manifest: Manifest, options: dict[str, Any], shard: Records, setup: Setup) -> Plan:
    if "answers" not in options:
        return Plan(manifest, options, [shard], [shard.file])
    answers, *more = list_files(options.pop("answers"), setup.storage_options)
    if more:
        raise ValueError(f"--answers takes one file on a cluster, not {1 + len(more)}: {UNCUT['answers']}")
    # Like any input, the file is known by its content and may move.
    manifest.options["answers"] = True
    return Plan(manifest, options, [replace(shard, answers=answers.file)], [shard.file, answers.file])


def _numbered(
    sample: int | None, seed: int | None, tasks: Tasks, work: Work, shards: Sequence[Shard]
) -> tuple[Sequence[Shard], int]:
    """The shards, each with the number of records before it, and its share of the `sample`.

    The draw goes by the records' numbers alone. A shard that draws as many as it has of the whole sample
    therefore draws those very records.
    """
    counted = shards[:-1] if sample is None else shards
    counts = tasks.in_order("records", [partial(_count_records, work, shard) for shard in counted])
    starts = list(accumulate(counts, initial=0))
    shares: Sequence[int | None] = [None] * len(shards)
    if sample is not None and seed is not None:
        if sample > starts[-1]:
            warnings.warn(f"only {starts[-1]:,} records to draw from", stacklevel=2)
        drawn = _native.sample(starts[-1], sample, seed)
        shares = [bisect_left(drawn, stop) - bisect_left(drawn, start) for start, stop in pairwise(starts)]
    return list(map(Numbered, shards, starts, shares)), 0


def _count_records(work: Work, shard: Shard) -> int:
    words = ["convert"]
    if work.command == "augment":
        # It reads solutions, so it takes a damaged line under a puzzle for one, and for no record.
        words = ["augment", *flags(sample=0, answer_column=work.options.get("answer_column"))]
    with shard.staged() as (arguments, _):
        return _command.run([*words, *arguments], Path(os.devnull), work.threads).records


def _deduping(
    plan: Plan, shards: list[Records], layout: Layout, against: StrPath | Iterable[StrPath], setup: Setup
) -> Plan:
    others = list_files(against, setup.storage_options)
    by = plan.options.get("by", "auto")
    if by not in ("auto", *FORMS):
        raise ValueError(f"by must be one of auto, {', '.join(FORMS)}, not {by!r}")
    kind = next((it.kind for it in shards if it.kind), None) or _native.Kind(layout.get("size", "9"))
    by = "puzzle" if by == "auto" and not (others and kind.values == 81) else by
    plan.manifest.options |= {"by": by, "against": len(others)}

    shuffle = Shuffle(by, kind)
    shuffle.require_classes()
    # As on the command line: by the column's name if the file has it, or unaided, or else like the input.
    unaided = {name: layout.get(name) for name in ("tokens", "extract", "symbols")} | shuffle.size
    is_named = not layout.get("column", "1").isdecimal()
    layouts = [unaided | {"column": layout.get("column")}] * is_named + [unaided, layout | shuffle.size]
    known = [shard for file in others for shard in cut(file, layouts, plan.manifest.options["shard_size"])]
    for shard in known:
        if shard.kind and shard.kind.name != kind.name:
            raise ValueError(f"{shard} has {shard.kind.name} puzzles, not {kind.name}: a run takes one kind")
    return replace(
        plan,
        # A shard is told which of its classes are known, so it compares just those.
        options=plan.options | {"by": "puzzle" if by == "auto" else by},
        shards=[replace(shard, layout=shard.layout | shuffle.size) for shard in shards],
        inputs=[*plan.inputs, *(it.file for it in others)],
        prepare=partial(shuffle.prepare, known),
    )
