"""`stats`, `split` and books of puzzles, held against the command line."""

import json

import pandas as pd
import pytest

import lanedoku
from support import DATA, command


@pytest.fixture
def frame():
    frames = [pd.read_csv(DATA / name, dtype=str).head(40) for name in ("easy.csv", "hard.csv")]
    return pd.concat([*frames, frames[0].head(3)], ignore_index=True)


@pytest.mark.parametrize("options", [{}, {"full": True}, {"sample": 20, "seed": 3}, {"group_by": "grade"}])
def test_stats_are_those_of_the_command_line(frame, tmp_path, options):
    frame.to_csv(tmp_path / "in.csv", index=False)
    flags = [
        f"--{name.replace('_', '-')}" + f"={value}" * (value is not True) for name, value in options.items()
    ]
    assert lanedoku.stats(frame, **options) == json.loads(
        command("stats", tmp_path / "in.csv", "-f", "json", *flags)
    )


def test_stats_count_bad_rows_and_wrong_solutions(frame):
    found = lanedoku.stats([*frame.puzzle[:2], "nothing", "." * 81], [frame.solution[0]] * 4)
    assert found["statuses"] == {"unique": 2, "multiple": 1, "malformed": 1}
    assert (found["records"], found["wrong_solutions"]) == (4, 1)


@pytest.mark.parametrize("sample", [None, 30])
def test_an_unreadable_solution_is_wrong_and_an_empty_one_is_missing(frame, tmp_path, sample):
    frame.loc[:19, "solution"] = ["junk", frame.solution[1][:80], None, "", "0" * 81] * 4
    frame.to_csv(tmp_path / "in.csv", index=False)
    expected = json.loads(command("stats", tmp_path / "in.csv", "-f", "json", "--sample", sample or 99))
    assert sample or (expected["stored_solutions"], expected["wrong_solutions"]) == (71, 8)
    for given in ([frame], [frame.puzzle, frame.solution], [lanedoku.read(tmp_path / "in.csv")[:]]):
        assert lanedoku.stats(*given, sample=sample) == expected


def test_a_split_has_the_rows_and_columns_of_the_command_line(frame, tmp_path):
    frame.to_csv(tmp_path / "in.csv", index=False)
    command("split", tmp_path / "in.csv", "--into", "b=3,a=1", "--seed", 5, "-o", tmp_path / "{part}.csv")
    parts = lanedoku.split(frame, into={"b": 3, "a": 1}, seed=5)
    assert list(parts) == ["b", "a"]
    for name, part in parts.items():
        lanedoku.write(tmp_path / "ours.csv", part)
        assert (tmp_path / "ours.csv").read_text() == (tmp_path / f"{name}.csv").read_text()
        assert part.to_pandas().index.tolist() == part.source.tolist()
        assert list(part.to_pandas()) == list(frame)


def test_a_split_keeps_failed_rows_and_refuses_an_empty_part(frame):
    train = lanedoku.split(["." * 81, *frame.puzzle])["train"]
    assert (train.source[0], train.status[0], train.ok[0]) == (0, "multiple", False)
    with pytest.raises(ValueError, match="would be empty"):
        lanedoku.split(frame.head(1))
    with pytest.raises(ValueError, match="into must be"):
        lanedoku.split(frame, into="train,test")


def test_a_split_deals_a_puzzle_with_several_solutions_by_its_stored_one(frame):
    both = pd.concat([frame, frame.assign(puzzle="." * 81)], ignore_index=True)
    test = lanedoku.split(both)["test"].source.tolist()
    half = test[: len(test) // 2]
    assert test == half + [row + len(frame) for row in half]


def test_a_book_is_that_of_the_command_line(tmp_path):
    lanedoku.write(
        tmp_path / "ours.pdf", lanedoku.generate(5, seed=1, grade="hard"), per_page=2, paper="letter"
    )
    options = ["--grade", "hard", "--per-page", 2, "--paper", "letter"]
    command("generate", "-n", 5, "--seed", 1, *options, "-o", tmp_path / "theirs.pdf")
    assert (tmp_path / "ours.pdf").read_bytes() == (tmp_path / "theirs.pdf").read_bytes()
