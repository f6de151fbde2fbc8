from io import FileIO
from typing import Any, TypeAlias, TypedDict, final, type_check_only

import numpy as np
from numpy.typing import NDArray

_Cells: TypeAlias = NDArray[np.uint8]
_Mask: TypeAlias = NDArray[np.bool_]
_Words: TypeAlias = NDArray[np.object_]
_Options: TypeAlias = dict[str, Any]

__all__ = [
    "VERSION",
    "Gpu",
    "Kind",
    "call",
    "choose_columns",
    "columns_by_file",
    "count",
    "format_name",
    "join",
    "options_of",
    "parts_among",
    "read",
    "run",
    "sample",
    "solve_text",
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
    marks: NDArray[np.uint16]
    """Only from `check`. For each answer in turn: whether it is right, its blanks, and the right ones."""

@final
class Kind:
    def __new__(cls, size: str, symbols: str | None = None, pencilmarks: bool = False) -> Kind: ...
    @staticmethod
    def recognise(items: list[Any], given: _Options) -> tuple[Kind | None, list[str]]: ...
    def __getnewargs__(self) -> tuple[str, str, bool]: ...
    def of_solutions(self) -> Kind: ...
    @property
    def name(self) -> str: ...
    @property
    def size(self) -> str: ...
    @property
    def symbols(self) -> str: ...
    @property
    def side(self) -> int: ...
    @property
    def values(self) -> int: ...
    def parse(self, items: list[Any]) -> tuple[_Cells, _Mask]: ...
    def strings(self, grids: _Cells) -> _Words: ...

@final
class Gpu:
    def __new__(cls, name: str | None) -> Gpu: ...
    @staticmethod
    def devices() -> list[tuple[str, bool]]: ...
    def report(self) -> tuple[str | None, int, int, str | None]: ...

def call(name: str, options: _Options) -> Any:
    """Every call takes `kind`, `threads`, `simd`, `gpu` and the options of its public function.

    - A job takes `puzzles`, any `answers`, a `malformed` mask for each of the two, the `numbers` that the
      puzzles have in a larger input, and the columns that are `wanted`. It gives a `_Table`.
    - `generate` takes `indices`, and gives a `_Table`.
    - `search` takes `puzzles` and `against`. It gives a `_Table`, its solution classes, the steps, the starts
      that were passed over, and what a signal handler has raised.
    - `dedupe` takes `puzzles`, `against`, and the `solutions` of both or `None`. It gives each one's twin or
      -1, its status, whether it has a class, the number of `against` that have none, and the number
      that have no solution to go by.
    - `stats` takes `puzzles` and any `answers`, and gives a dictionary.
    - `extract` takes `texts`. It gives the grid of each, and which have none.
    """

_Grids: TypeAlias = tuple[_Cells, dict[int, str]]

def read(
    path: str, pipe: FileIO | None, layout: _Options, limit: int
) -> tuple[
    Kind, tuple[_Grids, _Grids | None], list[tuple[int, int, str]], list[tuple[str, list[Any]]], list[str]
]:
    """The kind, the puzzles and solutions, the faults, the other columns, and the warnings.

    Grids come with the texts of those that are damaged. A fault is a row, its line and the cause.
    """

def sample(len: int, size: int, seed: int) -> list[int]: ...
def solve_text(text: str, unique: bool) -> tuple[str, str | None] | None: ...
def format_name(path: str, named: str | None) -> str: ...
def write(path: str, table: list[tuple[str, str, Any, _Mask, dict[int, str]]], given: _Options) -> None: ...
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
