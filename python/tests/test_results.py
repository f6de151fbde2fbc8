"""A result is one kind of table, which every call and `write` take, and which loses no column."""

import io
import pickle
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import lanedoku
from support import DATA, MIXED, PUZZLES, SOLUTIONS, command, table

CALLS = ["solve", "count", "enumerate", "check", "rate", "explain", "solving_order", "minimize", "canon"]
CALLS += ["augment", "neighbors", "dedupe"]


@pytest.fixture(autouse=True)
def _in_tmp_path(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def saved(result, **options):
    lanedoku.write("out.csv", result, **options)
    return pd.read_csv("out.csv", dtype=str, keep_default_na=False).to_dict("list")


@pytest.mark.parametrize("call", CALLS)
def test_every_result_can_be_selected_from_passed_on_and_saved(call):
    result = getattr(lanedoku, call)(PUZZLES[:3])
    assert type(result) is lanedoku.Table
    rows = result.to_arrow().to_pylist()
    assert result[1:].to_arrow().to_pylist() == rows[1:]
    assert result[np.arange(len(result)) == 1].to_arrow().to_pylist() == rows[1:2]
    assert pickle.loads(pickle.dumps(result[[]])).to_pandas().shape == (0, len(rows[0]))
    assert result[-1].puzzles == result.puzzles[-1]
    assert lanedoku.count(result).count.tolist() == [1] * len(result)
    assert saved(result)["puzzle"] == result.puzzles.tolist()


@pytest.mark.parametrize("frame", [pd.DataFrame, pl.DataFrame, pa.table])
def test_a_frame_is_taken_with_its_columns(frame):
    columns = {"id": [7, None], "quizzes": PUZZLES[:2], "solutions": SOLUTIONS[1::-1], "note": ["=1", "b"]}
    given = frame(columns)
    assert lanedoku.solve(given).solutions.tolist() == SOLUTIONS[:2]
    assert lanedoku.check(given).answer_accuracy == 0
    assert list(lanedoku.rate(given, keep=True).to_pandas()) == [
        *columns,
        "grade",
        "rating",
        "depth",
        "status",
    ]
    assert saved(given, columns=["note", "quizzes"]) == {"note": ["'=1", "b"], "quizzes": PUZZLES[:2]}
    assert saved(given, verbatim=True)["note"] == ["=1", "b"]
    with pytest.raises(ValueError, match="id has nulls"):
        lanedoku.write("out.npz", frame({"puzzle": PUZZLES[:2], "id": ["a", None]}))
    with pytest.raises(ValueError, match="column="):
        lanedoku.solve(frame({"a": PUZZLES[:2], "b": PUZZLES[2:4]}))


@pytest.mark.parametrize(("word", "statuses"), [("draft", ["draft", "solved"]), ("unique", ["solved"])])
def test_only_the_status_of_an_earlier_run_is_replaced(word, statuses):
    result = lanedoku.solve(pd.DataFrame({"puzzle": PUZZLES[:1], "status": [word]}), keep=True)
    assert [values[0] for name, values in saved(result).items() if "status" in name] == statuses
    assert result.status.tolist() == ["solved"]


def test_a_frame_keeps_its_index():
    frame = pd.DataFrame({"puzzle": PUZZLES[:6]})[::2]
    assert lanedoku.rate(frame["puzzle"]).to_pandas().index.tolist() == [0, 2, 4]
    assert lanedoku.augment(frame)[1:].to_pandas().index.tolist() == [0, 2, 2, 4, 4]


def test_write_keeps_the_grades_and_the_columns_of_a_file():
    made = lanedoku.generate(5, seed=1, grade=["hard", "fiendish"])
    lanedoku.write("made.csv", made)
    assert Path("made.csv").read_text() == command("generate", "-n5", "--seed=1", "--grade=hard,fiendish")
    lanedoku.write("made.parquet", made)
    records = lanedoku.read("made.parquet")
    np.testing.assert_array_equal(records.rating, made.rating)
    assert saved(records) == saved(made)
    assert list(lanedoku.read("made.csv", keep=True, columns=["grade"]).to_pandas()) == [
        "puzzle",
        "solution",
        "grade",
    ]


@pytest.mark.parametrize(
    ("call", "options", "words"),
    [
        ("solve", {"keep": True, "engine": "masks", "simd": "auto"}, ["--keep"]),
        ("rate", {"grade": "hard", "keep": True}, ["--grade=hard", "--keep"]),
        ("minimize", {"seed": 1, "keep": True}, ["--seed=1", "--keep"]),
        ("canon", {"keep": True}, ["--keep"]),
        ("dedupe", {}, []),
    ],
)
def test_a_saved_result_is_what_the_command_writes(call, options, words):
    rows = [PUZZLES[0], PUZZLES[1], PUZZLES[0]], [SOLUTIONS[0], SOLUTIONS[1], SOLUTIONS[0]], ["a", "b", "c"]
    pd.DataFrame(dict(zip(["puzzle", "solution", "note"], rows, strict=True))).to_csv("in.csv", index=False)
    expected = pd.read_csv(
        io.StringIO(command(call, "in.csv", "-f", "csv", *words)), dtype=str, keep_default_na=False
    )
    assert saved(getattr(lanedoku, call)(lanedoku.read("in.csv"), **options)) == expected.to_dict("list")


def test_a_failed_row_is_saved_only_beside_its_status():
    solved = lanedoku.solve(MIXED)
    assert saved(solved)["status"] == solved.status.tolist()
    assert set(saved(solved, drop_failed=True)["status"]) == {"solved"}
    with pytest.raises(ValueError, match="select the rows"):
        lanedoku.write("out.npy", solved)


def test_against_takes_a_list_and_finds_a_shared_solution():
    relative = lanedoku.minimize(SOLUTIONS[:1], seed=1)
    sets = [relative, PUZZLES[1:2], DATA / "easy.csv"]
    found = lanedoku.dedupe(PUZZLES[:3], against=sets)
    assert (found.status.tolist(), found.twin.tolist()) == (["leaked", "leaked", "kept"], [0, 1, -1])
    assert lanedoku.dedupe(PUZZLES[:3], against=sets, by="puzzle").keep.tolist() == [True, False, True]
    with pytest.raises(ValueError, match='by="text"'):
        lanedoku.dedupe(np.zeros((2, 256), dtype=np.uint8))


def test_a_sample_and_groups_are_those_of_the_command_line():
    path = DATA / "hard.csv"
    drawn = lanedoku.augment(lanedoku.read(path), sample=5, seed=2).to_arrow().to_pydict()
    expected = table(command("augment", path, "--sample=5", "--seed=2"))
    assert (drawn["puzzle"], [str(at + 1) for at in drawn["source"]]) == (
        expected["puzzle"],
        expected["record"],
    )
    groups = lanedoku.check(PUZZLES[:3], [*SOLUTIONS[:2], SOLUTIONS[0]], group_by=["a", "b", "b"]).groups
    assert {name: group["answer_accuracy"] for name, group in groups.items()} == {"a": 1, "b": 0.5}


def test_what_is_passed_on_is_what_would_be_saved():
    frame = pd.DataFrame({"id": [1, 2], "puzzle": PUZZLES[:2], "solution": SOLUTIONS[:1] * 2})
    clean = lanedoku.dedupe(frame, against=PUZZLES[:1])
    assert lanedoku.solve(clean).solutions.tolist() == SOLUTIONS[1:2]
    assert lanedoku.solve(clean[~clean.keep]).solutions.tolist() == SOLUTIONS[:1]
    assert lanedoku.check(clean).status.tolist() == ["changes-clue"]
    assert len(lanedoku.solve(lanedoku.rate(frame, grade="extreme"))) == 0
    twice = lanedoku.count(lanedoku.rate(frame, keep=True), keep=True)
    assert list(saved(twice)) == [*frame, "grade", "rating", "depth", "count", "capped", "status"]
    minimal = lanedoku.minimize(pd.DataFrame({"puzzle": SOLUTIONS[:1]}), seed=1, keep=True)
    assert lanedoku.check(minimal, minimal=True).ok.all()
    assert lanedoku.check(minimal, column="original", minimal=True).status.tolist() == ["not-minimal"]
    assert not lanedoku.dedupe(lanedoku.read(DATA / "easy.csv"), against=str(DATA / "easy.csv")).keep.any()


@pytest.mark.parametrize("call", ["solve", "augment"])
def test_formats_of_pairs_get_the_puzzle_with_its_own_solution(call):
    frame = pd.DataFrame({"id": [1], "solution": SOLUTIONS[:1], "puzzle": PUZZLES[:1]})
    result = getattr(lanedoku, call)(frame, keep=True)
    lanedoku.write("golf", result, format="golf")
    lanedoku.write("hrm", result, format="hrm")
    inputs, labels = (np.load(f"hrm/all__{name}.npy") - 1 for name in ("inputs", "labels"))
    assert not inputs.all()
    assert lanedoku.check(inputs, labels).ok.all()
    assert lanedoku.read("golf").puzzles.tolist() == inputs.tolist()
    assert lanedoku.read("golf").solutions.tolist() == labels.tolist()
