"""`python -m lanedoku.cluster`"""

import argparse
import json
import signal
import sys
import time
import warnings
from argparse import SUPPRESS
from typing import Any

from lanedoku import __version__, _native
from lanedoku._options import INTEGERS
from lanedoku.cluster import Run, generate, run
from lanedoku.cluster._offered import COMMANDS, REFUSED, options_of
from lanedoku.cluster._run import FORMATS

PROGRAM = "python -m lanedoku.cluster"

WITH_FAILURES = 1
COULD_NOT_FINISH = 2
INTERRUPTED = 130

_VERBS = {"generate": "generated", "solve": "solved", "rate": "rated", "dedupe": "compared"}

_EXIT_CODES = """Exit codes:
  0    every record succeeded
  1    the output is whole, but some records failed
  2    the run could not finish
  130  interrupted"""


def main() -> int:
    """Run the command line and return its exit code."""
    # As on the command line, a name follows an `=`, so a bare `--gpu` does not take an input for one.
    options = vars(_parser().parse_args(["--gpu=" if word == "--gpu" else word for word in sys.argv[1:]]))
    warnings.formatwarning = lambda message, *_, **__: f"warning: {message}\n"
    command = options.pop("command")
    # A batch system stops a job with SIGTERM, and that too should save the manifest.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    began = time.monotonic()
    try:
        done = generate(**options) if command == "generate" else run(command, **options)
    except KeyboardInterrupt:
        print("lanedoku: interrupted; the same command goes on from here", file=sys.stderr)
        return INTERRUPTED
    # Each of fsspec's back ends has errors of its own.
    except Exception as error:
        print(f"lanedoku: {error}", file=sys.stderr)
        return COULD_NOT_FINISH
    if options["progress"]:
        summary = _summary(_VERBS.get(command, "finished"), done, time.monotonic() - began)
        groups = (f"{value!r}: {_scored(**shares)}" for value, shares in done.groups.items())
        print(summary, *groups, sep="\n", file=sys.stderr)
    return WITH_FAILURES if done.failed or done.against_failures else 0


def _summary(verb: str, run: Run, seconds: float) -> str:
    notes = [f"{len(run.parts):,} {'part' if len(run.parts) == 1 else 'parts'}"]
    if run.reused:
        notes.append(f"{run.reused:,} reused")
    if run.failed or "kept" in run.statuses or not run.rows:
        notes.extend(f"{count:,} {word}" for word, count in run.statuses.items())
    if run.against_failures:
        notes.append(f"no class for {run.against_failures:,} of --against")
    if run.answer_accuracy is not None and run.cell_accuracy is not None:
        notes.append(_scored(run.answer_accuracy, run.cell_accuracy))
    if run.seed is not None:
        notes.append(f"seed {run.seed}")
    records = sum(run.statuses.values())
    return f"{verb} {records - run.failed:,} of {records:,} puzzles in {seconds:.1f} s: {', '.join(notes)}"


def _scored(answer_accuracy: float, cell_accuracy: float) -> str:
    # Rounded down, so that 100% means all.
    answers, cells = (int(round(it * 10_000, 6)) / 100 for it in (answer_accuracy, cell_accuracy))
    return f"{answers:.2f}% of answers and {cells:.2f}% of blank cells right"


def _parser() -> argparse.ArgumentParser:
    """Each option is stored under the name that the command's function takes."""
    parser = argparse.ArgumentParser(
        prog=PROGRAM,
        description="Runs lanedoku on a Dask cluster, into a folder of numbered parts.\n"
        "A second run redoes only what is missing or damaged.",
        epilog=f"Example:\n  {PROGRAM} generate -n 1000000 --seed 1 -o corpus\n\n{_EXIT_CODES}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action="version", version=f"lanedoku {__version__}")
    commands = parser.add_subparsers(dest="command", required=True)

    for name in COMMANDS:
        purpose = _native.options_of(name)[0]
        command = commands.add_parser(name, help=purpose, description=purpose, argument_default=SUPPRESS)
        add = command.add_argument
        if name == "generate":
            add("-n", type=_native.count, default=1, help="The number of puzzles [default: 1]")
        else:
            add("inputs", nargs="+", metavar="INPUT", help="Files or folders of puzzles; paths or URLs")
        for option, (value, meaning) in options_of(name).items():
            # What is refused is still parsed, so that the refusal can give its reason.
            shown = SUPPRESS if option in REFUSED else meaning.replace("%", "%%")
            add(f"--{option.replace('_', '-')}", help=shown, **_takes(option, value))
        _add_own(command)
    return parser


def _takes(option: str, value: str | None) -> dict[str, Any]:
    """How `argparse` is to read the value of one of the command's options."""
    if value is None:
        return {"action": "store_true"}
    if option == "gpu":
        return {"type": lambda name: name or True, "metavar": ""}
    action = "append" if option == "against" else "store"
    return {"metavar": value, "type": _native.count if option in INTEGERS else str, "action": action}


def _add_own(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("output").add_argument
    add("-o", "--output", required=True, metavar="DIR", help="The folder for the parts; a path or a URL")
    add("--storage-options", type=json.loads, metavar="JSON", help="fsspec's options for the URLs")
    add("-f", "--format", choices=FORMATS, default="parquet", help="The parts' format [default: parquet]")
    add("-q", "--quiet", dest="progress", action="store_false", default=True, help="No progress, no summary")
    add = parser.add_argument_group("cluster").add_argument
    add("--shard-size", type=_native.count, metavar="N", help="The puzzles or lines in a shard")
    add("--scheduler", metavar="ADDRESS", help="A Dask scheduler [default: start a local cluster]")
    add("--workers", type=int, metavar="N", help="The processes of a local cluster [default: one a core]")
    add("-j", "--threads", type=int, metavar="N", help="Threads for each shard")


if __name__ == "__main__":
    sys.exit(main())
