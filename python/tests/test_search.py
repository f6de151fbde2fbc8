"""Neighbors, searches and rare requests give what the command line gives."""

import os
import signal
import threading

import numpy as np
import pytest

import lanedoku
from support import CONFLICT, EMPTY, PUZZLES, SHORT, cells, command, table


def columns(*args: object) -> dict[str, list[str]]:
    return table(command(*args, "-f", "csv"))


def test_neighbors(tmp_path) -> None:
    puzzles = [PUZZLES[0], CONFLICT, SHORT, PUZZLES[1]]
    (tmp_path / "p.txt").write_text("\n".join(puzzles))
    expected = columns("neighbors", tmp_path / "p.txt", "--minimal")
    near = lanedoku.neighbors(puzzles, minimal=True)
    assert near.puzzles.tolist() == expected["puzzle"]
    assert [str(source + 1) for source in near.source] == expected["record"]
    assert [str(clues) for clues in near.clues] == expected["clues"]
    assert near.status.tolist() == ["ok", "conflict", "malformed", "ok"]
    assert near.to_arrow().column_names == ["source", "puzzle", "solution", "clues"]
    assert lanedoku.neighbors(cells(PUZZLES[:1]).reshape(9, 9)).puzzles.shape[1:] == (9, 9)


def test_search() -> None:
    expected = columns("search", "--goal", "few-clues", "--steps", 24, "--seed", 1)
    found = lanedoku.search(goal="few-clues", steps=24, seed=1, strings=True)
    assert found.puzzles.tolist() == expected["puzzle"]
    assert [str(number) for number in found.resistance] == expected["resistance"]
    rated = lanedoku.rate([*found.puzzles, EMPTY], resistance=True)
    assert rated.resistance.tolist() == [*found.resistance, -1]
    assert rated.clues.tolist() == [*found.clues, -1]
    assert found.steps == 24
    assert 0 < found.solution_classes <= len(found.puzzles)
    assert len(lanedoku.search(goal="few-clues", steps=24, seed=1, against=found.puzzles).puzzles) == 0


def test_a_search_warns_of_starts_that_it_passes_over() -> None:
    with pytest.warns(UserWarning, match="1 without exactly one solution"):
        assert len(lanedoku.search([PUZZLES[0], EMPTY], goal="few-clues", steps=2).puzzles) > 0


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({}, "steps or seconds"),
        ({"seconds": -1}, "not negative"),
        ({"steps": 1, "goal": "easy"}, "is no goal"),
    ],
)
def test_a_bad_search_is_refused(options: dict[str, object], message: str) -> None:
    with pytest.raises(ValueError, match=message):
        lanedoku.search(**options)


def test_ctrl_c_keeps_what_a_search_found() -> None:
    threading.Timer(0.3, os.kill, (os.getpid(), signal.SIGINT)).start()
    with pytest.raises(KeyboardInterrupt) as raised:
        lanedoku.search(goal="few-clues", seconds=600)
    assert lanedoku.check(raised.value.found.puzzles, minimal=True).ok.all()


@pytest.mark.parametrize(
    "grade", [{"medium": 0.75, "hard": 0.25}, "hard=1, medium=3", ["medium=3", "hard=1"]]
)
def test_shares_of_grades(grade: object) -> None:
    corpus = lanedoku.generate(20, seed=1, grade=grade, strings=True)
    assert (
        corpus.puzzles.tolist()
        == columns("generate", "-n", 20, "--seed", 1, "--grade", "medium=3,hard=1")["puzzle"]
    )
    assert corpus.grade.tolist().count("hard") == 5


def test_patterns_uniform_grids_and_climbs() -> None:
    for options, flags in [
        ({"pattern": PUZZLES[0]}, ["--pattern", PUZZLES[0]]),
        ({"pattern": cells(PUZZLES[:1]).reshape(9, 9) > 0}, ["--pattern", PUZZLES[0]]),
        ({"uniform": True}, ["--uniform"]),
        ({"clues": 20, "climb": True}, ["--clues", 20, "--climb"]),
    ]:
        expected = columns("generate", "-n", 2, "--seed", 1, *flags)["puzzle"]
        assert np.array_equal(lanedoku.generate(2, seed=1, **options).puzzles, cells(expected))


def test_a_request_ends_when_its_attempts_run_out() -> None:
    with pytest.raises(RuntimeError, match="allow more attempts"):
        lanedoku.generate(grade="extreme", max_attempts=3)
