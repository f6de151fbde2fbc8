"""The commands, as functions."""

import warnings
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import fields
from functools import partial
from itertools import accumulate, pairwise
from typing import Any

import lanedoku
from lanedoku import _native
from lanedoku._corpus import compares_solutions
from lanedoku._options import index_range
from lanedoku.cluster import _command
from lanedoku.cluster._command import NOWHERE, Layout, Shard, flags
from lanedoku.cluster._inputs import LINE, InputFile, Inputs, choose_columns, cut, list_files
from lanedoku.cluster._manifest import Manifest
from lanedoku.cluster._offered import JOBS, NUMBERED, UNCUT, offered
from lanedoku.cluster._run import Filling, Run, Setup
from lanedoku.cluster._shuffle import Shuffle
from lanedoku.cluster._storage import StrPath, scratch_folder

# The commands that draw a seed if none is given, and those that read solutions.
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
    seed = setup.seed(options.pop("seed", None))
    start, stop = index_range(n, options.pop("start", 0))
    # Making no puzzles shows whether any could meet the request.
    request = {name: it for name, it in options.items() if name not in ("columns", "blank", "verbatim")}
    lanedoku.generate(0, threads=1, uniqueness=not request.pop("no_uniqueness", False), **request)

    size = setup.shard_size or _default_shard_size(stop - start, 1)
    counts = {at: min(size, stop - at) for at in range(start, stop, size)} or {start: 0}
    shards = [Shard(f"{n} puzzles from index {at}", None, {"n": n, "start": at}) for at, n in counts.items()]
    recorded = {"n": stop - start, "start": start, "symmetry": "none", **options}
    recorded |= {"shard_size": size, "format": setup.format}
    if recorded.get("size") == "9":
        del recorded["size"]
    with setup.filling(Manifest("generate", recorded, seed), options, [], len(shards)) as filling:
        return filling.make_parts(shards)


def run(command: str, inputs: Inputs, output: StrPath, **options: Any) -> Run:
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
    if command == "dedupe" and "answer_column" in options:
        # It may apply to the files of `against` too.
        layout["answer_column"] = options.pop("answer_column")
    seed, against, answers = options.pop("seed", None), options.pop("against", []), options.pop("answers", [])
    keeps = command in ("convert", "dedupe", "split") or bool(options.get("keep") or options.get("group_by"))
    # A run on no puzzles shows whether the options are sound. Columns need an input to choose from.
    trial = options | {"columns": None, "answer_column": None, "group_by": None, "sample": None}
    _command.run([command, NOWHERE, *flags(**trial)])

    # Cut the inputs into shards, and note for the manifest all that decides their rows.
    with scratch_folder() as scratch:
        listed = partial(list_files, storage_options=setup.storage_options, scratch=scratch)
        if not (files := listed(inputs, keeps_columns=keeps)):
            raise ValueError("there is no input file")
        size = _shard_size(setup, files)
        recorded = {**layout, **options, "format": setup.format, "shard_size": size}
        others, solutions, warned = listed(against or answers), None, set[str]()
        if answers or "top" in options:
            shards = [_in_one_shard(files, others, layout, "answers" if answers else "top")]
            # Like any input, the file of answers is known by its content and may move.
            recorded |= {"answers": True} if answers else {}
        else:
            compares = command == "dedupe" and compares_solutions(options.get("by", "auto"), others)
            reading = {"solutions": compares or command in _READ_SOLUTIONS, "scored": command == "check"}
            chosen, solutions, warned = choose_columns(files, layout | options | reading)
            shards = [shard for file in files for shard in cut(file, [layout | chosen.get(file, {})], size)]
        if command == "dedupe":
            shuffle = Shuffle.of(options.get("by", "auto"), shards, layout, has_against=bool(others))
            known = shuffle.cut_against(others, layout, size)
            recorded |= {"by": shuffle.by, "against": len(others)}
            # A shard is told which of its classes are known, so it compares just those.
            options["by"] = "puzzle" if shuffle.by == "auto" else shuffle.by

    manifest = Manifest(command, recorded, setup.seed(seed) if command in _SEEDED else seed)
    sample, sources = options.pop("sample", None), [it.file for it in files + others]
    with setup.filling(manifest, options, sources, len(shards)) as filling:
        filling.solutions, filling.warned = solutions, warned
        if command == "dedupe":
            return filling.make_parts(*shuffle.with_known(known, filling, shards))
        return filling.make_parts(_numbered(filling, shards, sample) if command in NUMBERED else shards)


def solve(inputs: Inputs, output: StrPath, **options: Any) -> Run:
    """`run` for the command `solve`."""
    return run("solve", inputs, output, **options)


def rate(inputs: Inputs, output: StrPath, **options: Any) -> Run:
    """`run` for the command `rate`."""
    return run("rate", inputs, output, **options)


def dedupe(inputs: Inputs, output: StrPath, **options: Any) -> Run:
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


def _shard_size(setup: Setup, files: list[InputFile]) -> int | None:
    if setup.shard_size is None and setup.earlier is not None:
        # A folder from before files were cut has none.
        return setup.earlier.options.get("shard_size")
    lines = sum(file.size for file in files) // LINE
    return setup.shard_size or _default_shard_size(lines, _FEWEST_DEFAULT_LINES)


def _default_shard_size(puzzles: int, least: int) -> int:
    return max(least, min(-(-puzzles // _DEFAULT_SHARDS), _LARGEST_DEFAULT_SHARD))


def _in_one_shard(files: list[InputFile], answers: list[InputFile], layout: Layout, option: str) -> Shard:
    if (count := max(len(files), len(answers))) > 1:
        raise ValueError(f"--{option} takes one input file on a cluster, not {count}: {UNCUT[option]}")
    return files[0].whole(layout).given(answers=answers[0].file.staged if answers else None)


def _numbered(filling: Filling, shards: Sequence[Shard], sample: int | None) -> list[Shard]:
    """The shards, each with the number of records before it, and its share of the `sample`.

    The draw goes by the records' numbers alone. A shard that draws as many as it has of the whole sample
    therefore draws those very records.
    """
    words, work = ["convert"], filling.work
    if work.command == "augment":
        # It reads solutions, so it takes a damaged line under a puzzle for one, and for no record.
        words = ["augment", *flags(sample=0, answer_column=work.options.get("answer_column"))]
    counting = [partial(shard.run, words, NOWHERE, work.threads) for shard in shards]
    reports = filling.tasks.in_order("records", counting[:-1] if sample is None else counting)
    starts = list(accumulate((report.records for report in reports), initial=0))
    shares: Sequence[int | None] = [None] * len(shards)
    if sample is not None:
        if sample > starts[-1]:
            warnings.warn(f"only {starts[-1]:,} records to draw from", stacklevel=2)
        drawn = _native.sample(starts[-1], sample, work.options["seed"])
        shares = [bisect_left(drawn, stop) - bisect_left(drawn, start) for start, stop in pairwise(starts)]
    return [it.given(records_before=starts[at], sample=shares[at]) for at, it in enumerate(shards)]
