"""Running the command line. It does all the work on a shard, so a part is what one machine would write."""

import json
import subprocess
import sys
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from lanedoku import _native
from lanedoku.cluster._storage import scratch_folder

_CHILD = [sys.executable, "-I", "-S", str(Path(__file__).with_name("_child.py")), _native.__file__]
_PREFIX = "lanedoku: "


class RefusedError(ValueError):
    """The command could not finish, and said why."""


@dataclass(frozen=True)
class Report:
    """How a command that finished went."""

    statuses: dict[str, int]
    warnings: list[str]
    records: int
    """How many it read, of which a sample has only some."""


def flags(**options: object) -> list[str]:
    """Keywords as the command line takes them. `None` and `False` are left out."""
    given = {name.replace("_", "-"): _spelled(name, value) for name, value in options.items()}
    return [
        f"--{name}" if value is True else f"--{name}={value}"
        for name, value in given.items()
        if value is not None and value is not False
    ]


def _spelled(name: str, value: object) -> object:
    if not isinstance(value, list | tuple):
        return value
    if name == "into":
        value = [f"{part}={share}" for part, share in value]
    return (".." if name == "clues" else ",").join(map(str, value)) or None


def run(words: Iterable[str | Path], output: Path, threads: int = 1) -> Report:
    """Run `lanedoku WORDS -o OUTPUT`. Failed records are no error."""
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
            return Report(
                summary["statuses"], summary["warnings"], summary.get("population", summary["records"])
            )
    if causes := [line.removeprefix(_PREFIX) for line in said if line.startswith((_PREFIX, "error: "))]:
        raise RefusedError(causes[-1])
    raise RuntimeError(f"lanedoku ended with code {code}: {' '.join(said[-3:])}")
