from typing import Any, TypeAlias, TypedDict, final, type_check_only

import numpy as np
from numpy.typing import NDArray

from lanedoku._gpu import Hardware

_Cells: TypeAlias = NDArray[np.uint8]
_Mask: TypeAlias = NDArray[np.bool_]
_Words: TypeAlias = NDArray[np.object_]
_Options: TypeAlias = dict[str, Any]

__all__ = [
    "VERSION",
    "Gpu",
    "Kind",
    "Reader",
    "choose_columns",
    "columns_by_file",
    "count",
    "dedupe",
    "format_name",
    "generate",
    "job",
    "join",
    "options_of",
    "parts_among",
    "run",
    "sample",
    "search",
    "solve_text",
    "stats",
    "techniques",
    "write",
]

VERSION: str

@type_check_only
class _Table(TypedDict):
    columns: dict[str, tuple[str, NDArray[Any], _Mask]]
    """By name: what the column holds, its values, and which are missing."""
    statuses: tuple[_Words, _Mask]
    """Each row's status, and whether that is a success."""
    puzzle_statuses: tuple[_Words, _Mask] | None
    """The same for each puzzle, unless they are those of the rows."""
    sources: NDArray[np.int64]
    kept: _Mask
    keys: NDArray[np.uint64]
    """The key of each row that was kept, if the job gives keys."""
    cut: list[int]
    """The puzzles whose results a limit has cut short."""

@final
class Kind:
    def __new__(cls, size: str, symbols: str | None = None, pencilmarks: bool = False) -> Kind: ...
    @staticmethod
    def recognise(
        items: list[Any], size: str | None, symbols: str | None
    ) -> tuple[Kind | None, list[str]]: ...
    def __getnewargs__(self) -> tuple[str, str, bool]: ...
    def of_solutions(self) -> Kind: ...
    @property
    def name(self) -> str: ...
    @property
    def size(self) -> str: ...
    @property
    def side(self) -> int: ...
    @property
    def values(self) -> int: ...
    def parse(self, items: list[Any]) -> tuple[_Cells, _Mask]: ...
    def extract(self, items: list[Any], hardware: Hardware) -> tuple[_Cells, _Mask]: ...
    def strings(self, grids: _Cells) -> _Words: ...

@final
class Gpu:
    def __new__(cls, name: str | None) -> Gpu: ...
    @staticmethod
    def devices() -> list[tuple[str, bool]]: ...
    def report(self) -> tuple[str | None, int, int, str | None]: ...

@final
class Reader:
    def __new__(cls, path: str, layout: _Options, keep: bool) -> Reader: ...
    @property
    def kind(self) -> Kind: ...
    @property
    def warnings(self) -> list[str]: ...
    def take(
        self, limit: int
    ) -> tuple[_Cells, list[tuple[int, int, str]], _Cells | None, list[dict[int, str]], list[Any]]: ...

def job(name: str, options: _Options, call: dict[str, Any]) -> _Table: ...
def sample(len: int, size: int, seed: int) -> list[int]: ...
def solve_text(text: str, unique: bool) -> tuple[str, str | None] | None: ...
def generate(kind: Kind, indices: tuple[int, int], options: _Options, hardware: Hardware) -> _Table: ...
def dedupe(
    kind: Kind, puzzles: _Cells, against: _Cells, by: str, hardware: Hardware
) -> tuple[NDArray[np.int64], _Words, _Mask, int]: ...
def stats(
    kind: Kind, puzzles: _Cells, solutions: _Cells | None, options: _Options, hardware: Hardware
) -> dict[str, Any]: ...
def search(
    starts: _Cells, against: _Cells, options: _Options, hardware: Hardware
) -> tuple[_Table, int, int, int, BaseException | None]: ...
def format_name(path: str, format: str | None) -> str: ...
def write(
    path: str,
    given: _Options,
    kind: Kind,
    table: list[tuple[str, str, Any, _Mask, list[str | None]]],
    line: int,
    status: int | None,
) -> None: ...
def join(
    results: list[tuple[str, str]],
    keeps_solution: bool,
    names: list[str],
    grids: tuple[int | None, int | None],
    statuses: list[str],
) -> list[tuple[str, bool, int]]: ...
def columns_by_file(inputs: list[str], given: _Options) -> list[tuple[list[str | None], bool, list[str]]]: ...
def choose_columns(
    columns: list[tuple[str, list[str | bytes]]], given: _Options
) -> tuple[int | None, int | None, list[str]]: ...
def parts_among(files: list[str], manifest: bytes) -> list[str]: ...
def techniques() -> list[str]: ...
def options_of(command: str) -> tuple[str, list[tuple[str, str | None, str]]]: ...
def count(text: str) -> int: ...
def run(args: list[str], launcher: list[str]) -> int: ...
