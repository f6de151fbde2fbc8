"""The record of what a folder holds and how it was made.

It is `_manifest.json` inside the folder until every part is there, and then moves to `FOLDER.manifest.json`
beside it: Polars and `datasets` read a folder only if it holds nothing but parts, not even a hidden file.
"""

import json
import warnings
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

import lanedoku
from lanedoku.cluster._command import Score, flags
from lanedoku.cluster._storage import Location

INSIDE = "_manifest.json"
_BESIDE = ".manifest.json"

# The versions whose rows are those of this one.
_RESUMABLE = ("0.1.0", lanedoku.__version__)

# Parts of edition 1 may repeat the puzzle under `keep`, and have the rating 4.5 for any over 4.4.
EDITION = 2

# These change no row, so a later run may differ in them.
_FREE_OPTIONS = ("max_attempts", "simd", "no_mmap")

_ADVICE = "choose another folder, or remove this one"


@dataclass(frozen=True)
class Input:
    """An input file. Only its content matters, so it may move between runs."""

    path: str = field(compare=False)
    bytes: int
    sha256: str


@dataclass(frozen=True)
class Part:
    """The output of one shard."""

    name: str
    shard: str
    rows: int
    statuses: dict[str, int]
    bytes: int
    sha256: str
    edition: int = 1
    """Which rules its rows follow. See `EDITION`."""
    score: Score = field(default_factory=dict)
    groups: dict[str, Score] = field(default_factory=dict)


@dataclass
class Manifest:
    """Everything that decides the rows, and the parts that are known to be whole, by name."""

    command: str
    options: dict[str, Any]
    seed: int | None = None
    version: str = lanedoku.__version__
    inputs: list[Input] = field(default_factory=list)
    parts: dict[str, Part] = field(default_factory=dict)
    complete: bool = False

    @classmethod
    def load(cls, folder: Location) -> "Manifest | None":
        """The folder's manifest, or `None` if the folder is absent or empty."""
        if folder.is_file():
            raise NotADirectoryError(f"{folder} is a file, not a folder")
        if all(name.startswith(".") for name in folder.names()):
            return None
        file = cls.file_of(folder)
        if file is None:
            raise ValueError(f"{folder} is not empty, and has no {folder.name}{_BESIDE} beside it: {_ADVICE}")
        try:
            saved = json.loads(file.read())
            inputs = [Input(**entry) for entry in saved["inputs"]]
            # An earlier release also listed each part's columns.
            parts = {
                it["name"]: Part(**{key: it[key] for key in it if key != "columns"}) for it in saved["parts"]
            }
            options, complete = dict(saved["options"]), saved["complete"]
            return cls(saved["command"], options, saved["seed"], saved["version"], inputs, parts, complete)
        except (ValueError, KeyError, TypeError) as error:
            raise ValueError(f"{file} is damaged ({type(error).__name__}: {error}): {_ADVICE}") from None

    @staticmethod
    def file_of(folder: Location) -> Location | None:
        """Where the folder's manifest is, if it has one."""
        if (folder / INSIDE).is_file():
            return folder / INSIDE
        # Someone who may touch only the folder has no manifest beside it.
        with suppress(PermissionError):
            return beside if (beside := _beside(folder)) and beside.is_file() else None
        return None

    def begin(self, folder: Location) -> None:
        """Mark the folder as unfinished."""
        self.save(folder)
        if beside := _beside(folder):
            with suppress(PermissionError):
                beside.remove()

    def save(self, folder: Location) -> None:
        self._write(folder / INSIDE)

    def finish(self, folder: Location) -> None:
        self.complete = True
        self.save(folder)
        try:
            if (beside := _beside(folder)) is None:
                raise OSError("it has no parent")
            self._write(beside)
        except OSError as error:
            warnings.warn(f"{INSIDE} stays in {folder}, so read its parts by a glob ({error})", stacklevel=2)
        else:
            (folder / INSIDE).remove()

    def _write(self, file: Location) -> None:
        parts = [vars(self.parts[name]) for name in sorted(self.parts)]
        inputs, rows = [vars(it) for it in self.inputs], sum(part["rows"] for part in parts)
        saved = vars(self) | {"inputs": inputs, "rows": rows, "parts": parts}
        with file.replacing() as temporary:
            temporary.write_text(f"{json.dumps(saved, indent=2)}\n")

    def require_options_of(self, earlier: "Manifest", folder: Location) -> None:
        """Refuse to go on with a folder whose rows would differ from this run's."""
        if earlier.version not in _RESUMABLE:
            versions = f'version "{earlier.version}", not "{self.version}"'
            raise ValueError(f"{folder} was made with {versions}: {_ADVICE}")
        before, now = earlier._settings(), self._settings()
        for name in now | before:
            old, new = before.get(name), now.get(name)
            if flags(**{name: old}) != flags(**{name: new}):
                old, new = (False if it is None and True in (old, new) else it for it in (old, new))
                values = f"{json.dumps(old)}, not {json.dumps(new)}"
                raise ValueError(f"{folder} was made with {name} {values}: {_ADVICE}")

    def require_inputs_of(self, earlier: "Manifest", folder: Location) -> None:
        """Refuse to go on with a folder that was made from other puzzles."""
        if len(earlier.inputs) != len(self.inputs):
            counts = f"{len(earlier.inputs)} input files, not {len(self.inputs)}"
            raise ValueError(f"{folder} was made from {counts}: {_ADVICE}")
        for before, now in zip(earlier.inputs, self.inputs, strict=True):
            if before != now:
                raise ValueError(f"{now.path} differs from the input that {folder} was made from: {_ADVICE}")

    def _settings(self) -> dict[str, Any]:
        options = {name: value for name, value in self.options.items() if name not in _FREE_OPTIONS}
        return {"command": self.command, "seed": self.seed, **options}


def _beside(folder: Location) -> Location | None:
    """`None` for the root of a disk or a bucket."""
    has_parent = folder.name and "/" in folder.url.rpartition("://")[2]
    return replace(folder, url=folder.url + _BESIDE) if has_parent else None
