"""Files that appear whole or not at all, and the checksums that show it."""

import hashlib
import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

# The leading dot hides a temporary file from globs and from Parquet readers.
TEMPORARY_FILES = ".lanedoku-*.tmp"


@dataclass(frozen=True)
class Fingerprint:
    """What a file holds."""

    bytes: int
    sha256: str


def fingerprint(path: Path) -> Fingerprint:
    digest = hashlib.sha256()
    with path.open("rb") as file:
        while block := file.read(1 << 20):
            digest.update(block)
        return Fingerprint(file.tell(), digest.hexdigest())


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A new file that takes the name `path` once it is whole and on the disk.

    Each writer has its own, so a worker that was given up for dead cannot spoil its successor's.
    """
    temporary = path.with_name(TEMPORARY_FILES.replace("*", secrets.token_hex(8)))
    try:
        with temporary.open("xb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        temporary.replace(path)
    finally:
        temporary.unlink(missing_ok=True)


def remove_leftovers(folder: Path) -> None:
    """Remove the temporary files of writers that died."""
    for path in folder.glob(TEMPORARY_FILES):
        path.unlink(missing_ok=True)
