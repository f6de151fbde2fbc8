"""Techniques, the hardest puzzles, searches by rating, and hints in mid-game."""

import numpy as np
import pytest

import lanedoku
from support import DATA, command

CHAINS = ".92..18.........566..5......3..2........8...7....9.53.........21.8..4.....37.8.1."


def test_a_technique_is_generated_and_kept():
    made = lanedoku.generate(3, seed=1, technique=["X-Wing", "bug"], strings=True)
    expected = command("generate", "-n", 3, "--seed", 1, "--technique", "x-wing,bug", "-f", "lines")
    assert list(made.puzzles) == expected.split()
    assert lanedoku.rate([*made.puzzles, CHAINS], technique="x-wing,bug").kept.tolist() == [True] * 3 + [
        False
    ]
    with pytest.raises(ValueError, match="uniqueness technique"):
        lanedoku.generate(technique="bug", uniqueness=False)
    with pytest.raises(ValueError, match="not a technique"):
        lanedoku.rate(CHAINS, technique="evil")


def test_uniqueness_can_be_left_out():
    puzzle = lanedoku.generate(seed=1, technique="unique-rectangle", strings=True).puzzles[0]
    assert lanedoku.rate(puzzle, uniqueness=False).technique not in ("unique-rectangle", None)
    assert all("unique" not in step["technique"] for step in lanedoku.explain(puzzle, uniqueness=False).steps)


def test_top_gives_the_rows_of_the_command_line():
    puzzles = ["." * 81, *lanedoku.read(DATA / "fiendish.csv").to_pandas()["puzzle"]]
    top = lanedoku.rate(puzzles, top=10)
    expected = command("rate", DATA / "fiendish.csv", "--top", 10, "-f", "csv", "--columns", "puzzle")
    assert list(top.puzzles) == expected.split()[1:] == [puzzles[at] for at in top.source]
    assert np.all(np.diff(top.rating) <= 0)


def test_a_search_by_rating_has_the_columns_of_a_full_rating():
    found = lanedoku.search(lanedoku.read(DATA / "extreme.csv"), goal="rating", steps=8, seed=1, top=2)
    rated = lanedoku.rate(found.puzzles, full=True)
    assert len(found) == 2
    assert (found.rating.tolist(), found.technique.tolist()) == (
        rated.rating.tolist(),
        rated.technique.tolist(),
    )


def test_a_hint_carries_the_position_for_the_next():
    position, hints = CHAINS, 0
    while position is not None:
        hint = lanedoku.explain(position, next=True)
        assert hint.status == "ok"
        position, hints = hint.position, hints + 1
    assert 50 < hints < 100

    position, digit = lanedoku.explain(CHAINS, next=True).position, lanedoku.solve(CHAINS).solutions[0]
    wrong = lanedoku.explain(position.replace(digit, ".", 1), next=True)
    assert (wrong.status, wrong.position) == ("unsolvable", None)
    assert wrong.mistake.startswith(f"{digit} has been struck from r1c1")
