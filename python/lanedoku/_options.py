"""Checking options, so that an error names the one at fault.

An option means the same in every call and on the cluster, so each has one rule, which goes by its name.
The library then judges the words, and whether a request can be met.
"""

import re
import secrets
import warnings
from collections.abc import Callable, Iterable, Mapping
from numbers import Real
from operator import index
from typing import Any, SupportsIndex, TypeAlias

import numpy as np

Clues: TypeAlias = int | tuple[int, int] | range | str
Ratings: TypeAlias = float | tuple[float | None, float | None] | str
Grades: TypeAlias = str | Iterable[str] | Mapping[str, float]
Techniques: TypeAlias = str | Iterable[str]

MAX_U64 = 2**64 - 1

# The options that are integers, with the least and the most that each may be.
INTEGERS = {
    **dict.fromkeys(["seed", "start", "limit", "sample", "top", "steps"], (0, MAX_U64)),
    **dict.fromkeys(["max_work", "header", "per_page"], (0, MAX_U64)),
    "max_attempts": (1, MAX_U64),
    "threads": (1, 4096),
    "copies": (0, 2**32 - 1),
    "off": (0, 81),
    "on": (0, 81),
}


def checked(**options: Any) -> dict[str, Any]:
    """Each option in its one plain form, which the extension takes. `None` stays."""
    for name, value in options.items():
        if value is not None and name in INTEGERS:
            options[name] = whole(name, value, *INTEGERS[name])
        elif value is not None and name in _RULES:
            options[name] = _RULES[name](name, value)
    return options


def whole(name: str, value: object, least: int = 0, most: int = MAX_U64) -> int:
    """`value` as an `int` from `least` to `most`."""
    if isinstance(value, bool) or not isinstance(value, SupportsIndex):
        raise TypeError(f"{name} must be an integer, not {type(value).__name__}")
    number = index(value)
    if not least <= number <= most:
        bound = f"at least {least}" if number < least else f"at most {most}"
        raise ValueError(f"{name} must be {bound}, not {number}")
    return number


def seed_or_fresh(seed: int | None) -> int:
    """The seed given, or a fresh one. That has 53 bits, so that every JSON reader gets it right."""
    return secrets.randbits(53) if seed is None else whole("seed", seed)


def index_range(n: int, start: int) -> tuple[int, int]:
    """The first index of `n` puzzles, and the one after the last."""
    start = whole("start", start)
    return start, whole("start + n", start + whole("n", n))


def with_keywords(message: str) -> str:
    """A message of the library, with Python's keywords for the command's options."""
    message = re.sub(r"--(size|symbols) ([\w-]+)", r'\1="\2"', message)
    return re.sub(r"--(answer-column|column)\b", lambda it: it[1].replace("-", "_") + "=", message)


def warn(*messages: str) -> None:
    for message in messages:
        warnings.warn(with_keywords(message), stacklevel=3)


def _words(name: str, given: object) -> tuple[str, ...]:
    """Their order changes nothing, so they are sorted, and equal requests compare equal."""
    listed = given.split(",") if isinstance(given, str) else given
    words: list[Any] = list(listed) if isinstance(listed, Iterable) else [listed]
    if not all(isinstance(word, str) for word in words):
        raise TypeError(f"{name} must be a word or a list of words, not {given!r}")
    return tuple(sorted(set(words)))


def _column(name: str, column: object) -> str:
    return column if isinstance(column, str) else str(whole(name, column, 1))


def _rating_range(name: str, rating: Ratings) -> str:
    """A range of full ratings as the command line writes it."""
    if isinstance(rating, str):
        return rating
    ends = list(rating) if isinstance(rating, tuple | list) else [rating, rating]
    if len(ends) != 2 or not all(isinstance(end, Real | None) and not isinstance(end, bool) for end in ends):
        raise TypeError(
            f"{name} must be a number, or a range such as (7.0, 8.5) or '7.0..8.5', not {rating!r}"
        )
    return "..".join("" if end is None else f"{float(end):g}" for end in ends)


def _pattern(name: str, pattern: object) -> str:
    if isinstance(pattern, str):
        return pattern
    cells = np.asarray(pattern)
    if cells.dtype.kind not in "biu":
        raise TypeError(f"{name} must be a string, or an array of booleans or integers, not {cells.dtype}")
    return "".join("x" if cell else "." for cell in cells.flat)


def _clue_range(name: str, clues: Clues) -> tuple[int, int]:
    if isinstance(clues, str):
        words = clues.split("..")
        ends = [int(word) for word in words] if all(word.isdecimal() for word in words) else []
    elif isinstance(clues, range):
        ends = [clues.start, clues.stop - 1] if clues.step == 1 else []
    else:
        ends = list(clues) if isinstance(clues, tuple | list) else [clues]
    if len(ends) not in (1, 2):
        raise ValueError(f"{name} must be a number, or a range such as (24, 30) or '24..30', not {clues!r}")
    return whole(name, ends[0], most=255), whole(name, ends[-1], most=255)


def _grades(name: str, grade: object) -> tuple[str, ...]:
    """Each a word, or each a word with its share: `easy=9.0`."""
    if isinstance(grade, Mapping):
        grade = [f"{word}={share}" for word, share in grade.items()]
    words = [word.strip().lower() for word in _words(name, grade)]
    if any("=" in word for word in words):
        words = [f"{word}={share}" for word, share in _shares(name, ",".join(words))]
    return _words(name, words)


def _shares(name: str, shares: Mapping[str, float] | str) -> list[tuple[str, float]]:
    """Words with their shares, in order."""
    try:
        pairs = (it.split("=") for it in shares.split(",")) if isinstance(shares, str) else shares.items()
        return [(word.strip(), float(share)) for word, share in pairs]
    except (AttributeError, TypeError, ValueError):
        raise ValueError(f"{name} must be words that each have a number, not {shares!r}") from None


_RULES: dict[str, Callable[[str, Any], Any]] = {
    "answer_column": _column,
    "clues": _clue_range,
    "column": _column,
    "grade": _grades,
    "into": _shares,
    "pattern": _pattern,
    "rating": _rating_range,
    "simd": lambda _, level: None if level == "auto" else level,
    "size": lambda _, size: str(size),
    "technique": _words,
}
