"""Running the command line on a *shard*, the input of one part. So a part is what one machine would write."""

import json
import os
import subprocess
import sys
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, TypeAlias

from lanedoku import _native
from lanedoku.cluster._storage import scratch_folder

_CHILD = [sys.executable, "-I", "-S", str(Path(__file__).with_name("_child.py")), _native.__file__]
_PREFIX = "lanedoku: "
NOWHERE = Path(os.devnull)

Layout: TypeAlias = dict[str, Any]
"""The options that say how to read a file."""
Score: TypeAlias = dict[str, int]
"""What `check` has counted of answers and their cells, by the names in its report."""
Stage: TypeAlias = Callable[[Path], Path]
"""Gives the path of a file on this machine. If it must make one, it does so at the path that it is given."""


@dataclass(frozen=True)
class Report:
    """How a command that finished went."""

    statuses: dict[str, int]
    warnings: list[str]
    records: int
    """How many it read, of which a sample has only some."""
    score: Score
    groups: dict[str, Score]


@dataclass(frozen=True)
class Shard:
    name: str
    """What messages and the manifest call it."""
    source: Stage | None = None
    """Its input. The indices of puzzles to generate have none."""
    options: dict[str, Any] = field(default_factory=dict)
    """The command's options that differ from shard to shard. A file among them is a `Stage`."""
    kind: _native.Kind | None = None
    """The kind of its puzzles, if the start of its file shows it."""
    leaked: int | None = None
    """For `dedupe`, how many of its records are in `against`, which the command cannot know."""

    def given(self, **options: Any) -> "Shard":
        return replace(self, options=self.options | options)

    def run(self, words: list[str], output: Path = NOWHERE, threads: int = 1) -> Report:
        """Run a command on it. Messages have the shard's name in place of that of its copy."""
        with scratch_folder() as scratch:
            copy = scratch / "shard"
            options = {name: it(scratch / name) if callable(it) else it for name, it in self.options.items()}
            inputs = [self.source(copy)] if self.source else []
            try:
                report = run([*words, *inputs, *flags(**options)], output, threads)
            except ValueError as refusal:
                error = ValueError if self.source else RuntimeError
                raise error(str(refusal).replace(str(copy), self.name)) from None
        return replace(report, warnings=[it.replace(str(copy), self.name) for it in report.warnings])


def flags(**options: object) -> list[str]:
    """Keywords as the command line takes them. `None` and `False` are left out."""
    spelled = ((name, _spelled(name, value)) for name, value in options.items())
    given = [(name.replace("_", "-"), it) for name, it in spelled if it is not None and it is not False]
    return [("--" if name[1:] else "-") + name + ("" if it is True else f"={it}") for name, it in given]


def _spelled(name: str, value: object) -> object:
    if not isinstance(value, list | tuple):
        return value
    if name == "into":
        value = [f"{part}={share}" for part, share in value]
    return (".." if name == "clues" else ",").join(map(str, value)) or None


def _score(figures: dict[str, Any]) -> Score:
    return {it: figures[it] for it in ("answers", "right_answers", "blanks", "right_blanks") if it in figures}


def run(words: Iterable[str | Path], output: Path = NOWHERE, threads: int = 1) -> Report:
    """Run `lanedoku WORDS -o OUTPUT`. Failed records are no error, but a refusal is a `ValueError`."""
    with scratch_folder() as scratch:
        report, log = scratch / "report.json", scratch / "log.txt"
        command = [*_CHILD, *words, *flags(output=output, report=report, threads=threads, quiet=True)]
        # In a session of its own it is out of Ctrl-C's reach, which is the client's to handle.
        with (
            log.open("wb") as errors,
            subprocess.Popen(command, stdin=subprocess.PIPE, stderr=errors, start_new_session=True) as child,
        ):
            code = child.wait()
        said = log.read_text(errors="replace").splitlines()
        if code in (0, 1) and report.exists():
            summary = json.loads(report.read_bytes())
            records = summary.get("population", summary["records"])
            groups = {value: _score(it) for value, it in summary.get("groups", {}).items()}
            return Report(summary["statuses"], summary["warnings"], records, _score(summary), groups)
    if causes := [line.removeprefix(_PREFIX) for line in said if line.startswith((_PREFIX, "error: "))]:
        raise ValueError(causes[-1])
    raise RuntimeError(f"lanedoku ended with code {code}: {' '.join(said[-3:])}")
