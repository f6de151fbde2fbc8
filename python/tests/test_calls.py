"""Each call gives what the command line gives."""

import json

import numpy as np
import pytest

import lanedoku
from support import CONFLICT, EMPTY, MIXED, PUZZLES, SHORT, SOLUTIONS, cells, command, table


def columns(*args):
    return table(command(*args, "-f", "csv"))


@pytest.mark.parametrize("unique", [False, True])
@pytest.mark.parametrize("threads", [None, 1, 3])
def test_solve(mixed_file, unique, threads):
    expected = columns("solve", mixed_file, *["--unique"] * unique)
    result = lanedoku.solve(MIXED, unique=unique, threads=threads)
    assert result.solutions.tolist() == expected["solution"]
    assert result.status.tolist() == expected["status"]


def test_a_failed_row_of_an_array_is_zeros():
    assert lanedoku.solve(cells([CONFLICT, EMPTY]), unique=True).solutions.tolist() == [[0] * 81] * 2


def test_count(mixed_file):
    expected, result = columns("count", mixed_file), lanedoku.count(MIXED)
    assert result.count.tolist() == [int(count or 0) for count in expected["count"]]
    assert result.capped.tolist() == [capped == "true" for capped in expected["capped"]]
    assert result.status.tolist() == expected["status"]


@pytest.mark.parametrize(("limit", "capped"), [(None, False), (0, False), (2, True)])
def test_count_limits(limit, capped):
    # Any two digits can swap throughout.
    puzzle = SOLUTIONS[0].replace("1", ".").replace("2", ".")
    result = lanedoku.count(puzzle, limit=limit)
    assert result.count >= 2
    assert result.capped is capped


def test_check_answers(tmp_path):
    blank = PUZZLES[3].index(".")
    wrong = SOLUTIONS[3][:blank] + str(int(SOLUTIONS[3][blank]) % 9 + 1) + SOLUTIONS[3][blank + 1 :]
    puzzles = [*PUZZLES[:5], SHORT, CONFLICT]
    answers = [SOLUTIONS[0], PUZZLES[1], SOLUTIONS[0], wrong, SHORT, SOLUTIONS[0], SOLUTIONS[0]]
    files = [tmp_path / name for name in ("puzzles", "answers", "report")]
    files[0].write_text("\n".join(puzzles))
    files[1].write_text("\n".join(answers))
    statuses = command("check", files[0], "--answers", files[1], "--report", files[2]).split()
    report = json.loads(files[2].read_text())

    for result in (lanedoku.check(puzzles, answers), lanedoku.check(*map(lanedoku.read, files[:2]))):
        assert result.status.tolist() == statuses
        assert result.answer_accuracy == pytest.approx(report["answer_accuracy"])
        assert result.cell_accuracy == pytest.approx(report["cell_accuracy"])
    assert statuses[:5] == ["ok", "incomplete", "changes-clue", "breaks-rules", "malformed"]


@pytest.mark.parametrize("flags", [[], ["unique"], ["minimal"]])
def test_check_puzzles(mixed_file, flags):
    result = lanedoku.check(MIXED, **dict.fromkeys(flags, True))
    assert result.status.tolist() == command("check", mixed_file, *(f"--{flag}" for flag in flags)).split()
    assert (result.answer_accuracy, result.cell_accuracy) == (None, None)


def test_rate(mixed_file):
    expected, result = columns("rate", mixed_file), lanedoku.rate(MIXED)
    assert result.grade.tolist() == expected["grade"]
    np.testing.assert_array_equal(result.rating, [float(rating or "nan") for rating in expected["rating"]])
    assert result.depth.tolist() == [int(depth or -1) for depth in expected["depth"]]
    assert result.status.tolist() == expected["status"]


def test_canon(mixed_file):
    expected = columns("canon", mixed_file, "--automorphisms")
    result = lanedoku.canon(MIXED, automorphisms=True)
    assert result.puzzles.tolist() == expected["puzzle"]
    assert result.automorphisms.tolist() == [int(count or 0) for count in expected["automorphisms"]]
    assert result.status.tolist() == expected["status"]
    assert lanedoku.canon(MIXED).automorphisms is None


def test_minimize(tmp_path):
    puzzles = [SHORT, *SOLUTIONS[:20]]
    (tmp_path / "full").write_text("\n".join(puzzles))
    result = lanedoku.minimize(puzzles)
    assert result.puzzles.tolist() == columns("minimize", tmp_path / "full", "--seed", result.seed)["puzzle"]


def test_augment(mixed_file):
    result = lanedoku.augment(MIXED, copies=3)
    expected = columns("augment", mixed_file, "--copies", 3, "--seed", result.seed)
    assert result.puzzles.tolist() == expected["puzzle"]
    assert result.solutions.tolist() == expected["solution"]
    assert (result.source + 1).tolist() == [int(record) for record in expected["record"]]


def test_augment_checks_the_solutions_it_is_given():
    result = lanedoku.augment(PUZZLES[:3], [SOLUTIONS[1], None, SOLUTIONS[2]], seed=1)
    assert result.status.tolist() == ["changes-clue", "malformed", "ok", "ok"]
    assert result.source.tolist() == [0, 1, 2, 2]
    assert result.puzzles[:3].tolist() == PUZZLES[:3]


@pytest.mark.parametrize(
    ("options", "flags"),
    [
        ({}, ""),
        ({"start": 2**63}, f"--start {2**63}"),
        ({"clues": np.int64(30), "symmetry": "rotate180"}, "--clues 30 --symmetry rotate180"),
        ({"clues": (28, 32)}, "--clues 28..32"),
        ({"clues": range(28, 33)}, "--clues 28..32"),
        ({"clues": "28..32"}, "--clues 28..32"),
        ({"grade": "hard"}, "--grade hard"),
        ({"grade": ["medium", "easy"]}, "--grade easy,medium"),
    ],
)
def test_generate(options, flags):
    expected = columns("generate", "-n", 40, "--seed", 2**64 - 1, *flags.split())
    corpus = lanedoku.generate(40, seed=2**64 - 1, **options)
    np.testing.assert_array_equal(corpus.puzzles, cells(expected["puzzle"]), strict=True)
    np.testing.assert_array_equal(corpus.solutions, cells(expected["solution"]), strict=True)
    if "grade" in options:
        assert corpus.grade.tolist() == expected["grade"]
        assert corpus.rating.tolist() == [float(rating) for rating in expected["rating"]]
    else:
        assert (corpus.grade, corpus.rating) == (None, None)


def test_a_drawn_seed_is_fresh_and_repeats_the_puzzles():
    first, second = lanedoku.generate(3), lanedoku.generate(3)
    assert first.seed != second.seed
    np.testing.assert_array_equal(lanedoku.generate(3, seed=first.seed).puzzles, first.puzzles)


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"n": -1}, ValueError, "n must be at least 0, not -1"),
        ({"n": 1e3}, TypeError, "n must be an integer, not float"),
        ({"n": 2**62}, ValueError, "do not fit in memory"),
        ({"n": 2, "start": 2**64 - 1}, ValueError, r"start \+ n must be at most"),
        ({"seed": 2**64}, ValueError, "seed must be at most"),
        ({"seed": True}, TypeError, "seed must be an integer, not bool"),
        ({"threads": 0}, ValueError, "threads must be at least 1"),
        ({"clues": 16}, ValueError, "under 17 clues"),
        ({"clues": 82}, ValueError, "cannot have 82 clues"),
        ({"clues": 286}, ValueError, "clues must be at most 255, not 286"),
        ({"clues": (30, 24)}, ValueError, "is empty"),
        ({"clues": "24-30"}, ValueError, "not '24-30'"),
        ({"symmetry": "spiral"}, ValueError, "spiral"),
        ({"symmetry": 180}, TypeError, "symmetry must be a string"),
        ({"grade": "evil"}, ValueError, "evil"),
        ({"grade": 3}, TypeError, "grade must be a word"),
        ({"clues": 17, "max_attempts": 5}, RuntimeError, "allow more attempts"),
    ],
)
def test_a_bad_request_is_named(options, error, message):
    with pytest.raises(error, match=message):
        lanedoku.generate(**options)


def test_lists_of_two_lengths_are_refused():
    with pytest.raises(ValueError, match="3 puzzles but 2 solutions"):
        lanedoku.augment(PUZZLES[:3], SOLUTIONS[:2])
