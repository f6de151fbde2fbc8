"""Checking options, so that an error names the one at fault."""

import secrets
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from numbers import Real
from operator import index
from typing import Any, SupportsIndex, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

Clues: TypeAlias = int | tuple[int, int] | range | str
Ratings: TypeAlias = float | tuple[float | None, float | None] | str
Grades: TypeAlias = str | Iterable[str] | Mapping[str, float]
Techniques: TypeAlias = str | Iterable[str]

MAX_U64 = 2**64 - 1
MAX_THREADS = 4096


def whole(name: str, value: object, least: int = 0, most: int = MAX_U64) -> int:
    """`value` as an `int` from `least` to `most`."""
    if isinstance(value, bool) or not isinstance(value, SupportsIndex):
        raise TypeError(f"{name} must be an integer, not {type(value).__name__}")
    number = index(value)
    if not least <= number <= most:
        bound = f"at least {least}" if number < least else f"at most {most}"
        raise ValueError(f"{name} must be {bound}, not {number}")
    return number


def thread_count(threads: int | None) -> int:
    """The library's number of threads, where 0 means all cores."""
    return 0 if threads is None else whole("threads", threads, 1, MAX_THREADS)


def seed_or_fresh(seed: int | None) -> int:
    """The seed given, or a fresh one. That has 53 bits, so that every JSON reader gets it right."""
    return secrets.randbits(53) if seed is None else whole("seed", seed)


def index_range(n: int, start: int) -> tuple[int, int]:
    """The first index of `n` puzzles, and the one after the last."""
    start = whole("start", start)
    return start, whole("start + n", start + whole("n", n))


def rating_range(rating: Ratings) -> str:
    """A range of full ratings as the command line writes it. The library judges the numbers."""
    if isinstance(rating, str):
        return rating
    ends = list(rating) if isinstance(rating, tuple | list) else [rating, rating]
    if len(ends) != 2 or not all(isinstance(end, Real | None) and not isinstance(end, bool) for end in ends):
        raise TypeError(
            f"rating must be a number, or a range such as (7.0, 8.5) or '7.0..8.5', not {rating!r}"
        )
    return "..".join("" if end is None else f"{float(end):g}" for end in ends)


@dataclass(frozen=True)
class Request:
    """What to generate. The library judges the words, and whether any puzzle can meet it."""

    seed: int
    clues: tuple[int, int] | None
    symmetry: str
    grades: tuple[str, ...]
    """Each a word, or each a word with its share: `easy=9.0`."""
    max_attempts: int | None
    pattern: str | None
    climb: bool
    uniform: bool
    rating: str | None
    techniques: tuple[str, ...]
    uniqueness: bool

    @classmethod
    def of(
        cls,
        seed: int | None,
        clues: Clues | None,
        symmetry: str | None,
        grade: Grades | None,
        max_attempts: int | None,
        *,
        pattern: ArrayLike | None = None,
        climb: bool = False,
        uniform: bool = False,
        rating: Ratings | None = None,
        technique: Techniques | None = None,
        uniqueness: bool = True,
    ) -> "Request":
        if not isinstance(symmetry, str | None):
            raise TypeError(f"symmetry must be a string, not {type(symmetry).__name__}")
        return cls(
            seed=seed_or_fresh(seed),
            clues=None if clues is None else _clue_range(clues),
            symmetry="none" if symmetry is None else symmetry,
            grades=() if grade is None else grade_words(grade),
            max_attempts=None if max_attempts is None else whole("max_attempts", max_attempts, 1),
            pattern=None if pattern is None else _pattern(pattern),
            climb=bool(climb),
            uniform=bool(uniform),
            rating=None if rating is None else rating_range(rating),
            techniques=technique_names(technique),
            uniqueness=bool(uniqueness),
        )


@dataclass(frozen=True)
class SearchRequest:
    """What to search for. The library judges the words."""

    goal: str
    seed: int
    steps: int | None
    seconds: float | None
    keep_pattern: bool
    symmetry: str
    top: int | None
    uniqueness: bool


def _pattern(pattern: ArrayLike) -> str:
    if isinstance(pattern, str):
        return pattern
    cells = np.asarray(pattern)
    if cells.dtype.kind not in "biu":
        raise TypeError(f"pattern must be a string, or an array of booleans or integers, not {cells.dtype}")
    return "".join("x" if cell else "." for cell in cells.flat)


def _clue_range(clues: Clues) -> tuple[int, int]:
    if isinstance(clues, str):
        words = clues.split("..")
        ends = [int(word) for word in words] if all(word.isdecimal() for word in words) else []
    elif isinstance(clues, range):
        ends = [clues.start, clues.stop - 1] if clues.step == 1 else []
    else:
        ends = list(clues) if isinstance(clues, tuple | list) else [clues]
    if len(ends) not in (1, 2):
        raise ValueError(f"clues must be a number, or a range such as (24, 30) or '24..30', not {clues!r}")
    return whole("clues", ends[0], most=81), whole("clues", ends[-1], most=81)


def grade_words(grade: object) -> tuple[str, ...]:
    """The grades, each a word or each a word with its share."""
    if isinstance(grade, Mapping):
        grade = [f"{word}={share}" for word, share in grade.items()]
    words = _words("grade", grade)
    if len({"=" in word for word in words}) > 1:
        raise ValueError(f"grade needs a share for every word or for none, not {grade!r}")
    # The order changes no puzzle, so equal requests compare equal.
    return tuple(sorted({_grade(*word.split("=", 1)) for word in words}))


def shares_of(into: Mapping[str, float] | str) -> list[tuple[str, float]]:
    """The parts of a split with their shares, in order. The library judges them."""
    try:
        pairs: Any = (it.split("=") for it in into.split(",")) if isinstance(into, str) else into.items()
        return [(name.strip(), float(share)) for name, share in pairs]
    except (AttributeError, TypeError, ValueError):
        raise ValueError(f'into must be like {{"train": 9, "test": 1}}, not {into!r}') from None


def technique_names(technique: Techniques | None) -> tuple[str, ...]:
    return () if technique is None else tuple(sorted(set(_words("technique", technique))))


def _words(name: str, given: object) -> list[str]:
    listed = given.split(",") if isinstance(given, str) else given
    words: list[Any] = list(listed) if isinstance(listed, Iterable) else [listed]
    if not all(isinstance(word, str) for word in words):
        raise TypeError(f"{name} must be a word or a list of words, not {given!r}")
    return words


def _grade(word: str, share: str | None = None) -> str:
    word = word.strip().lower()
    try:
        return word if share is None else f"{word}={float(share)}"
    except ValueError:
        raise ValueError(f"the share of {word} must be a number, not {share!r}") from None
