"""The record of what a folder holds and how it was made."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import lanedoku
from lanedoku.cluster._files import Fingerprint, replacing

# Parquet readers pass over names that start with an underscore, so the folder reads as one table.
MANIFEST = "_manifest.json"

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

    @property
    def fingerprint(self) -> Fingerprint:
        return Fingerprint(self.bytes, self.sha256)


@dataclass
class Manifest:
    """Everything that decides the rows, and the parts that are known to be whole, by name."""

    command: str
    options: dict[str, Any]
    seed: int | None = None
    version: str = lanedoku.__version__
    inputs: list[Input] = field(default_factory=list)
    parts: dict[str, Part] = field(default_factory=dict)

    @classmethod
    def load(cls, folder: Path) -> "Manifest | None":
        """The folder's manifest, or `None` if the folder is absent or empty."""
        path = folder / MANIFEST
        if not path.exists():
            if folder.exists() and any(not entry.name.startswith(".") for entry in folder.iterdir()):
                raise ValueError(f"{folder} is not empty, and has no {MANIFEST}: {_ADVICE}")
            return None
        try:
            saved = json.loads(path.read_bytes())
            inputs = [Input(**entry) for entry in saved["inputs"]]
            parts = {entry["name"]: Part(**entry) for entry in saved["parts"]}
            return cls(
                saved["command"], dict(saved["options"]), saved["seed"], saved["version"], inputs, parts
            )
        except (ValueError, KeyError, TypeError) as error:
            raise ValueError(f"{path} is damaged ({type(error).__name__}: {error}): {_ADVICE}") from None

    def save(self, folder: Path, *, complete: bool) -> None:
        saved = {
            "version": self.version,
            "command": self.command,
            "options": self.options,
            "seed": self.seed,
            "inputs": [asdict(entry) for entry in self.inputs],
            "complete": complete,
            "rows": sum(part.rows for part in self.parts.values()),
            "parts": [vars(self.parts[name]) for name in sorted(self.parts)],
        }
        with replacing(folder / MANIFEST) as file:
            file.write(f"{json.dumps(saved, indent=2)}\n".encode())

    def require_options_of(self, earlier: "Manifest", folder: Path) -> None:
        """Refuse to go on with a folder whose rows would differ from this run's."""
        before = earlier._settings()
        for name, now in self._settings().items():
            # As JSON, a tuple equals the list that it was saved as.
            old, new = json.dumps(before.get(name)), json.dumps(now)
            if old != new:
                raise ValueError(f"{folder} was made with {name} {old}, not {new}: {_ADVICE}")

    def require_inputs_of(self, earlier: "Manifest", folder: Path) -> None:
        """Refuse to go on with a folder that was made from other puzzles."""
        if len(earlier.inputs) != len(self.inputs):
            counts = f"{len(earlier.inputs)} input files, not {len(self.inputs)}"
            raise ValueError(f"{folder} was made from {counts}: {_ADVICE}")
        for before, now in zip(earlier.inputs, self.inputs, strict=True):
            if before != now:
                raise ValueError(f"{now.path} differs from the input that {folder} was made from: {_ADVICE}")

    def _settings(self) -> dict[str, Any]:
        return {"command": self.command, "version": self.version, "seed": self.seed, **self.options}
