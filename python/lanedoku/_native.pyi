from typing import Any, TypeAlias, TypedDict, final, type_check_only

import numpy as np
from numpy.typing import NDArray

from lanedoku._gpu import Hardware
from lanedoku._jobs import Call
from lanedoku._options import Request, SearchRequest
from lanedoku._records import Layout
from lanedoku._write import Output

_Cells: TypeAlias = NDArray[np.uint8]
_Mask: TypeAlias = NDArray[np.bool_]
_Words: TypeAlias = NDArray[np.object_]

__all__ = [
    "VERSION",
    "Gpu",
    "Kind",
    "Reader",
    "count",
    "dedupe",
    "generate",
    "is_table",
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
    totals: dict[str, int]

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
    def __new__(cls, path: str, layout: Layout, keep: bool) -> Reader: ...
    @property
    def kind(self) -> Kind: ...
    @property
    def warnings(self) -> list[str]: ...
    def take(
        self, limit: int
    ) -> tuple[
        _Cells, _Cells | None, list[tuple[int, int, str]], list[tuple[str, list[str], list[bool]]]
    ]: ...

def job(name: str, options: dict[str, Any], call: Call) -> _Table: ...
def sample(len: int, size: int, seed: int) -> list[int]: ...
def solve_text(text: str, unique: bool) -> tuple[str, str | None] | None: ...
def generate(kind: Kind, request: Request, start: int, stop: int, hardware: Hardware) -> _Table: ...
def dedupe(
    kind: Kind, puzzles: _Cells, against: _Cells, by: str, hardware: Hardware
) -> tuple[NDArray[np.int64], _Words, _Mask, int]: ...
def stats(
    kind: Kind,
    puzzles: _Cells,
    solutions: _Cells | None,
    full: bool,
    rules: tuple[int | None, bool],
    hardware: Hardware,
) -> dict[str, Any]: ...
def search(
    request: SearchRequest, starts: _Cells, against: _Cells, hardware: Hardware
) -> tuple[tuple[_Table, int, int, int], BaseException | None]: ...
def is_table(output: Output) -> tuple[bool, bool]: ...
def write(output: Output, kind: Kind, table: list[tuple[str, str, Any, _Mask]], line: int) -> None: ...
def join(
    results: list[tuple[str, str]],
    keeps_solution: bool,
    names: list[str],
    grids: tuple[int | None, int | None],
) -> list[tuple[str, bool, int]]: ...
def parts_among(files: list[str], manifest: bytes) -> list[str]: ...
def techniques() -> list[str]: ...
def options_of(command: str) -> tuple[str, list[tuple[str, str | None, str]]]: ...
def count(text: str) -> int: ...
def run(args: list[str], launcher: list[str]) -> int: ...
