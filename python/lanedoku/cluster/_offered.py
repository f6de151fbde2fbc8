"""Which commands the cluster runs, and which of their options it refuses."""

from typing import Any

from lanedoku import _native
from lanedoku._options import checked

# The commands whose rows depend on a record's number, and all that go record by record.
NUMBERED = ("enumerate", "minimize", "augment", "neighbors")
JOBS = ("solve", "count", "check", "convert", "rate", "explain", "canon", "split", *NUMBERED)
COMMANDS = ("generate", *JOBS, "dedupe")

# These need all the records in one place, so the input must be one file, which is not cut. Else, what to do.
UNCUT = {
    "top": "keep the hardest with --rating, such as --rating 10.., and run `lanedoku rate --top` on the "
    "finished folder",
    "answers": "put the answers in a column beside the puzzles, and name it with --answer-column",
}
# Why each is refused, and what to do instead.
REFUSED = {
    "dropped": "a shard does not know where a twin in another lies. Run `lanedoku dedupe` on one machine",
    "report": "the manifest has each part's statuses",
    "sync": "every part is on the disk before it gets its name",
    **dict.fromkeys(["excel", "per_page", "paper"], "run `lanedoku convert` with it on the finished folder"),
}
# The cluster has its own options of these names.
_OWN = ("output", "format", "threads", "quiet", "help")


def options_of(command: str) -> dict[str, tuple[str | None, str]]:
    """The command's own options by keyword: the name of the value, if it takes one, and the help."""
    options = {name.replace("-", "_"): (value, help) for name, value, help in _native.options_of(command)[1]}
    return {name: option for name, option in options.items() if name not in _OWN}


def offered(command: str, options: dict[str, Any]) -> dict[str, Any]:
    """The options that are given, each in its plain form. Raises `TypeError` for one that is not offered."""
    known = options_of(command)
    for name in options:
        if name not in known:
            raise TypeError(f"{command} on a cluster has no option {name!r}")
        if name in REFUSED:
            raise TypeError(f"{command} on a cluster has no option {name!r}: {REFUSED[name]}")
    if options.get("limit", 0) is None:
        options = options | {"limit": 0}
    given = checked(**{name: value for name, value in options.items() if value is not None})
    return {name: bool(value) if known[name][0] is None else value for name, value in given.items()}
