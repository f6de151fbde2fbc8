"""Files on a disk or in an object store, through fsspec. A file appears whole or not at all."""

import hashlib
import os
import re
import secrets
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from fnmatch import fnmatch
from pathlib import Path
from typing import Any, BinaryIO, TypeAlias, cast

from distributed import get_worker
from fsspec import AbstractFileSystem
from fsspec.core import url_to_fs
from fsspec.implementations.local import LocalFileSystem

StrPath: TypeAlias = str | os.PathLike[str]

# The command line names its own temporary files so too. The dot hides them from globs.
TEMPORARY_FILES = ".lanedoku-*.tmp"

_BLOCK = 1 << 20


@dataclass(frozen=True)
class Location:
    """A file or folder that every machine of the cluster finds under the same name."""

    url: str
    """An absolute path, or a URL such as `s3://bucket/key`."""
    # They may hold secrets.
    storage_options: Mapping[str, Any] = field(default_factory=dict, compare=False, repr=False)

    @classmethod
    def of(cls, path: StrPath, storage_options: Mapping[str, Any] | None = None) -> "Location":
        text = os.fsdecode(path).removeprefix("file://")
        if isinstance(path, str) and "://" in text:
            return cls(text.rstrip("/"), dict(storage_options or {}))
        return cls(str(Path(text).resolve()))

    def __str__(self) -> str:
        return self.url

    def __truediv__(self, name: str) -> "Location":
        return replace(self, url=f"{self.url.rstrip('/')}/{name}")

    @property
    def local(self) -> Path | None:
        """Its path, unless it is remote."""
        return Path(self.url) if Path(self.url).is_absolute() else None

    @property
    def name(self) -> str:
        return self.url.rpartition("/")[2]

    def _resolve(self) -> tuple[AbstractFileSystem, str]:
        if self.local:
            return LocalFileSystem(), self.url
        system, path = url_to_fs(self.url, **self.storage_options)
        # Other processes write here too, so what was listed a moment ago may be wrong.
        system.invalidate_cache()
        return system, path

    def kind(self) -> str | None:
        """`file`, `directory` or `other`, if it exists."""
        # fsspec's own `isfile` takes any error, such as a wrong password, for a no.
        system, path = self._resolve()
        with suppress(FileNotFoundError, NotADirectoryError):
            try:
                return str(system.info(path)["type"])
            except PermissionError:
                # Access may be granted below a prefix, and not to an object of that very name.
                return "directory" if system.ls(f"{path}/") else None
        return None

    def is_file(self) -> bool:
        return self.kind() == "file"

    def size(self) -> int:
        system, path = self._resolve()
        return int(system.size(path))

    def names(self) -> list[str]:
        """What a folder holds; nothing if it is absent."""
        system, path = self._resolve()
        with suppress(FileNotFoundError):
            entries = (entry.rstrip("/") for entry in system.ls(path, detail=False))
            return [entry.rpartition("/")[2] for entry in entries if entry != path]
        return []

    def remove(self) -> None:
        """Remove the file, if there is one."""
        system, path = self._resolve()
        if self.is_file():
            with suppress(FileNotFoundError):
                system.rm_file(path)

    def open(self) -> BinaryIO:
        system, path = self._resolve()
        return cast(BinaryIO, system.open(path, "rb"))

    def read(self, start: int | None = None, stop: int | None = None) -> bytes:
        system, path = self._resolve()
        return cast(bytes, system.cat_file(path, start=start, end=stop))

    def staged(self, target: Path, start: int = 0, stop: int | None = None) -> Path:
        """The file, or some bytes of it, on this machine. That is a copy at `target`, if it must be."""
        if self.local and stop is None:
            return self.local
        left = (self.size() if stop is None else stop) - start
        with self.open() as source, target.open("wb") as copy:
            source.seek(start)
            while left and (block := source.read(min(left, _BLOCK))):
                left -= copy.write(block)
        if left:
            raise OSError(f"{self} became shorter while it was read")
        return target

    def fingerprint(self) -> tuple[int, str]:
        """Its size and SHA-256."""
        digest = hashlib.sha256()
        with self.open() as file:
            while block := file.read(_BLOCK):
                digest.update(block)
            return file.tell(), digest.hexdigest()

    @contextmanager
    def replacing(self) -> Iterator[Path]:
        """A local path to write to. That file takes this one's place once it is whole and on the disk.

        Each writer has its own, so a worker that was given up for dead cannot spoil its successor's.
        """
        if self.local is None:
            # An object store shows an object only when its upload is complete.
            with scratch_folder() as scratch:
                yield scratch / "upload"
                system, path = self._resolve()
                try:
                    system.put_file(str(scratch / "upload"), path)
                except FileNotFoundError:
                    # Some stores have real folders. The first of a path may be a bucket, which is never made.
                    if not system.exists(re.sub(r"(?<=.)/.*", "", path)):
                        raise
                    system.makedirs(path.rpartition("/")[0], exist_ok=True)
                    system.put_file(str(scratch / "upload"), path)
            return
        self.local.parent.mkdir(parents=True, exist_ok=True)
        temporary = self.local.with_name(temporary_name())
        try:
            yield temporary
            with temporary.open("rb+") as file:
                os.fsync(file.fileno())
            temporary.replace(self.local)
        finally:
            temporary.unlink(missing_ok=True)


def temporary_name() -> str:
    return TEMPORARY_FILES.replace("*", secrets.token_hex(8))


def remove_temporary_files(folder: Location) -> None:
    """Remove a run's intermediate files, and those of writers that died."""
    for name in folder.names():
        if fnmatch(name, TEMPORARY_FILES):
            (folder / name).remove()


@contextmanager
def scratch_folder() -> Iterator[Path]:
    """A folder on this machine. In a worker it is inside Dask's own, which Dask clears if the worker dies."""
    try:
        parent = get_worker().local_directory
    except ValueError:
        parent = None
    with tempfile.TemporaryDirectory(prefix="lanedoku-", dir=parent) as folder:
        yield Path(folder)
