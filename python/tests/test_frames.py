"""A frame is taken as the command line takes a file, and none of its values is lost or invented."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import lanedoku
from support import CONFLICT, PUZZLES, SHORT, SOLUTIONS, cells, command, refusal, table

FRAMES = [pd.DataFrame, pl.DataFrame, pa.table]
CUT = SOLUTIONS[2][:80]
DAMAGED = {
    "puzzle": [PUZZLES[0], SHORT, PUZZLES[2], None, *PUZZLES[4:12]],
    "solution": [None, SOLUTIONS[1], CUT, *SOLUTIONS[3:12]],
}


@pytest.fixture(autouse=True)
def _in_tmp_path(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def file_of(columns):
    pd.DataFrame(columns).to_csv("in.csv", index=False)
    return "in.csv"


def read(columns):
    return lanedoku.read(file_of(columns))


def deduped(columns):
    return lanedoku.dedupe(pd.DataFrame(columns))


def saved(result, name="out.csv", **options):
    lanedoku.write(name, result, **options)
    return Path(name).read_text()


@pytest.mark.parametrize("hold", [*FRAMES, read, deduped])
@pytest.mark.parametrize(
    "answers",
    [
        {"prediction": [it[:80] for it in SOLUTIONS[:3]]},
        {"answer": ["I give up."] * 3},
        {"answer": [None] * 3},
    ],
)
def test_answers_that_are_no_grids_are_malformed(hold, answers):
    columns = {"id": [1, 2, 3], "puzzle": PUZZLES[:3], **answers}
    checked = lanedoku.check(hold(columns))
    expected = table(command("check", file_of(columns), "-f", "csv"))["status"]
    assert checked.status.tolist() == expected == ["malformed"] * 3
    assert checked.answer_accuracy == 0


@pytest.mark.filterwarnings("ignore:.*several columns")
@pytest.mark.parametrize("hold", [*FRAMES, read, deduped])
@pytest.mark.parametrize("name", ["prediction", "model_output"])
def test_the_true_solutions_are_not_scored_in_place_of_replies(hold, name):
    columns = {"puzzle": PUZZLES[:3], "solution": SOLUTIONS[:3], name: ["I give up."] * 3}
    assert "--answer-column" in refusal("check", file_of(columns))
    given = hold(columns)
    with pytest.raises(ValueError, match=f"'{name}'; choose one with answer_column="):
        lanedoku.check(given)
    assert lanedoku.check(given, answer_column=name).answer_accuracy == 0
    assert lanedoku.check(given, answer_column="solution").answer_accuracy == 1
    assert lanedoku.check(lanedoku.read("in.csv", answer_column="solution")).answer_accuracy == 1
    assert lanedoku.check(lanedoku.solve(given, keep=True)).answer_accuracy == 1


@pytest.mark.parametrize("frame", FRAMES)
def test_a_frame_gets_the_refusals_and_warnings_of_a_file(frame):
    killer = frame({"puzzle": PUZZLES[:2], "cages": [[[1, 2]], [[3, 4]]]})
    with pytest.raises(ValueError, match=r"'cages' holds rules .* with column="):
        lanedoku.solve(killer)
    assert lanedoku.solve(killer, column="puzzle").ok.all()
    assert lanedoku.solve(frame({"puzzle": PUZZLES[:2], "diagonal": [False, False]})).ok.all()
    with pytest.raises(ValueError, match="no column holds grids"):
        lanedoku.solve(frame({"a": [1], "b": ["c"]}))
    both = frame({"prediction": SOLUTIONS[1:3], "puzzle": PUZZLES[:2], "solution": SOLUTIONS[:2]})
    with pytest.warns(UserWarning, match=r"reading 'solution'.*answer_column="):
        assert lanedoku.stats(both)["wrong_solutions"] == 0
    assert lanedoku.stats(lanedoku.dedupe(both))["wrong_solutions"] == 0
    with pytest.raises(ValueError, match="answer_column="):
        lanedoku.check(PUZZLES[:2], both)
    puzzles = frame({"puzzle": PUZZLES[:2]})
    assert lanedoku.check(puzzles, both, answer_column="prediction").answer_accuracy == 0


@pytest.mark.parametrize("frame", FRAMES)
@pytest.mark.parametrize("size", [4, 6, 9, 16])
def test_columns_of_lists_are_told_by_their_content(frame, size):
    made = lanedoku.generate(8, seed=1, size=size, clues={16: (150, 160)}.get(size))
    given = frame({"a": made.solutions.tolist(), "b": made.puzzles.tolist(), "c": np.arange(8) / 7})
    np.testing.assert_array_equal(lanedoku.solve(given).solutions, made.solutions)
    assert lanedoku.check(given).answer_accuracy == 1
    assert len(lanedoku.solve(given[:0], column="b")) == 0


def test_a_column_that_is_only_kept_may_hold_anything():
    frame = pd.DataFrame({"puzzle": PUZZLES[:12], "answer": [True, False] * 6})
    for part in lanedoku.split(frame, into={"a": 1, "b": 1}).values():
        assert part["answer"].tolist() == frame.answer[part.source].tolist()
    assert lanedoku.solve(frame.assign(notes=[{(1, 2): 3}, None] * 6)).ok.all()


def test_a_frame_of_tokens_or_of_numbers():
    tokens = pd.DataFrame({"inputs": list(cells(PUZZLES[:4]) + 1), "labels": list(cells(SOLUTIONS[:4]) + 1)})
    assert lanedoku.score(tokens, tokens, tokens=True).correct.all()
    numbers = [int(it.replace(".", "0")) for it in PUZZLES[:20]]
    for column in (numbers, list(map(float, numbers))):
        with pytest.raises((TypeError, ValueError), match="dtype=str"):
            lanedoku.solve(pd.DataFrame({"id": range(20), "quizzes": column}))


@pytest.mark.parametrize("hold", [*FRAMES, read])
@pytest.mark.parametrize("others", [{}, {"id": list("abcdefghijkl")}])
def test_a_damaged_grid_keeps_its_text(hold, others):
    columns = DAMAGED | others
    given, path = hold(columns), file_of(columns)
    solved = lanedoku.solve(given, keep=True)
    assert saved(solved) == command("solve", path, "--keep", "-f", "csv")
    assert solved.to_arrow().select(list(columns)).to_pydict() == columns
    assert solved.to_pandas().puzzle[1] == SHORT
    assert saved(lanedoku.solve(given)) == command("solve", path, "-f", "csv")
    assert table(saved(given)) == table(saved(lanedoku.dedupe(given))) == columns
    for part in lanedoku.split(given, into={"a": 1, "b": 1}).values():
        assert table(saved(part))["solution"] == [DAMAGED["solution"][row] for row in part.source]
        assert part.to_arrow()["puzzle"].to_pylist() == [DAMAGED["puzzle"][row] for row in part.source]
    assert table(saved(lanedoku.canon(given, keep=True)))["original"] == DAMAGED["puzzle"]
    lanedoku.write("out.parquet", given)
    assert pq.read_table("out.parquet").to_pydict() == columns


@pytest.mark.parametrize("name", ["a.txt", "a.sdm", "a.npz", "a.pdf"])
def test_a_row_without_its_grid_is_written_as_convert_does(name):
    command("convert", file_of(DAMAGED), "-o", name)
    expected = Path(name).read_bytes()
    lanedoku.write(name, pd.DataFrame(DAMAGED))
    assert Path(name).read_bytes() == expected


def test_a_failed_line_is_its_status():
    assert saved(lanedoku.solve([PUZZLES[0], CONFLICT, SHORT]), "a.txt").split() == [
        SOLUTIONS[0],
        "conflict",
        "malformed",
    ]


@pytest.mark.parametrize("name", ["hrm", "golf"])
def test_a_format_of_pairs_needs_whole_rows(name):
    with pytest.raises(ValueError, match=r"solutions\[1\] is missing.*drop_failed=True"):
        lanedoku.write("out", PUZZLES[:2], [SOLUTIONS[0], None], format=name)
    assert not list(Path().iterdir())
    lanedoku.write("out", pd.DataFrame(DAMAGED), format=name, drop_failed=True)
    path, tokens = ("out/all__inputs.npy", True) if name == "hrm" else ("out", False)
    assert lanedoku.read(path, tokens=tokens).puzzles.tolist() == cells(PUZZLES[4:12]).tolist()


@pytest.mark.parametrize("levels", [["id"], ["id", "set"]])
def test_a_named_index_is_a_column_of_the_input(levels):
    ids = list("abcdefghijkl")
    frame = pd.DataFrame({"id": ids, "set": "x", "puzzle": PUZZLES[:12]}).set_index(levels)
    solved = lanedoku.solve(frame, keep=True)
    for result in (frame, lanedoku.dedupe(frame), solved, lanedoku.rate(lanedoku.dedupe(frame), keep=True)):
        assert next(iter(table(saved(result)).items())) == ("id", ids)
    for part in lanedoku.split(frame, into={"a": 1, "b": 1}).values():
        assert table(saved(part))["id"] == [ids[row] for row in part.source]
    assert solved.to_arrow()["id"].to_pylist() == ids
    assert list(solved.to_pandas().reset_index()) == ["id", "set", "puzzle", "solution", "status"]
    assert "id" not in table(saved(lanedoku.solve(frame)))
    assert list(table(saved(frame.reset_index().set_index("id", drop=False)))) == ["id", "set", "puzzle"]


def test_read_warns_of_what_is_no_column():
    count = 52_000
    pd.DataFrame({"id": range(count), "puzzle": PUZZLES[:1] * count}).to_json("large.json")
    assert np.array_equal(lanedoku.read("large.json")["id"], range(count))
    Path("small.json").write_text(json.dumps({"author": "a", "puzzles": PUZZLES[:2]}))
    with pytest.warns(UserWarning, match="'author' stands beside the list of records"):
        assert len(lanedoku.read("small.json")) == 2
    rows = [{"puzzle": PUZZLES[0]}] * 200 + [{"puzzle": PUZZLES[0], "late": 1}]
    Path("late.jsonl").write_text("\n".join(map(json.dumps, rows)))
    with pytest.warns(UserWarning, match="'late' would be lost"):
        assert len(lanedoku.read("late.jsonl")) == 201
    np.savez("odd.npz", puzzle=cells(PUZZLES[:3]), sizes=np.arange(2))
    with pytest.warns(UserWarning, match="not reading 'sizes'"):
        assert len(lanedoku.read("odd.npz")) == 3


def test_augment_finds_a_missing_solution_but_not_an_unreadable_one():
    frame = pd.DataFrame(DAMAGED)
    expected = table(command("augment", file_of(DAMAGED), "--copies=0", "--columns=status", "-f", "csv"))
    assert expected["status"][:3] == ["ok", "malformed", "malformed"]
    for given in (frame, lanedoku.dedupe(frame), lanedoku.read("in.csv")):
        assert lanedoku.augment(given, copies=0).status.tolist() == expected["status"]


def test_an_unreadable_solution_gets_no_copies():
    expected = table(command("augment", file_of(DAMAGED), "--seed=1", "--columns=status", "-f", "csv"))
    assert lanedoku.augment(pd.DataFrame(DAMAGED), seed=1).status.tolist() == expected["status"]


def test_a_null_of_the_users_stays_one():
    columns = {"puzzle": PUZZLES[:3], "id": [2**62 + 1, None, -1], "seen": [False, None, True]}
    pq.write_table(pa.table(columns), "in.parquet")
    for result in (lanedoku.read("in.parquet"), lanedoku.solve(pa.table(columns), keep=True)):
        for name in ("id", "seen"):
            assert result[name].tolist() == columns[name]
            assert result[1][name] is None
        assert result[[0, 2]]["id"].dtype == np.int64
        with pytest.raises(ValueError, match="id has nulls"):
            lanedoku.write("out.npz", result)


def test_puzzles_in_an_index_are_read_only_if_no_column_has_any():
    frame = pd.DataFrame({"puzzle": PUZZLES[:2], "other": PUZZLES[2:4], "solution": SOLUTIONS[:2]})
    frame = frame.set_index("puzzle")
    assert lanedoku.solve(frame[["other"]]).solutions.tolist() == SOLUTIONS[2:4]
    assert lanedoku.solve(frame, column="puzzle").solutions.tolist() == SOLUTIONS[:2]
    assert lanedoku.check(frame[["solution"]]).puzzles.tolist() == PUZZLES[:2]


def test_the_named_index_of_any_pandas_input_is_written():
    index = pd.Index([7, 8], name="id")
    for given in (pd.Series(PUZZLES[:2], index), pd.DataFrame(cells(PUZZLES[:2]), index)):
        assert table(saved(given)) == {"id": ["7", "8"], "puzzle": PUZZLES[:2]}
    clash = pd.DataFrame({"id": [1, 2], "puzzle": PUZZLES[:2]}, index)
    assert table(saved(clash)) == {"id": ["7", "8"], "id_2": ["1", "2"], "puzzle": PUZZLES[:2]}


def test_columns_that_hold_no_grids_do_not_get_in_the_way():
    late = pa.array([2**62], pa.timestamp("us"))
    frames = [
        pa.table([PUZZLES[:1], [1], [2], late], names=["puzzle", "x", "x", "when"]),
        pd.DataFrame([[PUZZLES[0], np.ones((128, 128)), bytes(1 << 20)]], columns=["puzzle", "x", "x"]),
    ]
    for frame in frames:
        assert lanedoku.solve(frame).solutions.tolist() == SOLUTIONS[:1]
    numbered = pd.DataFrame({0: PUZZLES[:2], 1: PUZZLES[2:4]})
    assert lanedoku.dedupe(numbered, column=0, against=numbered[:1]).keep.tolist() == [False, True]


@pytest.mark.parametrize("frame", FRAMES)
def test_solutions_that_are_given_apart_replace_only_their_namesake(frame):
    puzzles, solutions, wrong = PUZZLES[:2], SOLUTIONS[:2], SOLUTIONS[2:4]
    for columns, column, name in [
        ({"solution": puzzles, "solution_2": ["a", "b"]}, "solution", "solution_3"),
        ({"puzzle": puzzles, "prediction": wrong}, None, "solution"),
        ({"puzzle": puzzles, "solution": wrong}, None, "solution"),
    ]:
        assert table(saved(frame(columns), solutions=solutions, column=column)) == columns | {name: solutions}


def test_a_made_up_name_is_never_that_of_a_users_column():
    twice = pa.table([PUZZLES[:1], ["a"], ["b"], ["c"]], names=["puzzle", "x", "x", "x_2"])
    for given in (twice, twice.to_pandas()):
        assert table(saved(given)) == {"puzzle": PUZZLES[:1], "x": ["a"], "x_3": ["b"], "x_2": ["c"]}
    for names, expected in [(["id", "id"], "id,id_2"), ([None, "level_0"], "level_0,level_0_2")]:
        given = pd.Series(PUZZLES[:1], pd.MultiIndex.from_tuples([("a", "b")], names=names))
        assert saved(given) == f"{expected},puzzle\na,b,{PUZZLES[0]}\n"
    records = lanedoku.read(file_of({"quiz": PUZZLES[:1], "puzzle": ["a"], "puzzle_2": ["b"]}), column="quiz")
    assert saved(records) == command("convert", "in.csv", "--column=quiz", "-f", "csv")
    assert (records["puzzle_2"][0], records["puzzle_3"][0]) == ("b", "a")


def test_a_filter_leaves_a_users_column_named_kept():
    rated = lanedoku.rate(pd.DataFrame({"puzzle": PUZZLES[:2], "kept": ["a", "b"]}), grade="hard", keep=True)
    written = table(saved(rated))
    assert (written["kept"], "kept_2" in written) == (["a", "b"], False)


def test_ids_in_an_index_named_like_the_puzzles_are_not_read():
    frame = pd.DataFrame({"puzzle": PUZZLES[:2]}, pd.Index(["a", "b"], name="puzzle"))
    assert lanedoku.solve(frame).solutions.tolist() == SOLUTIONS[:2]
    assert lanedoku.solve(frame, column="puzzle").solutions.tolist() == SOLUTIONS[:2]


def test_a_selection_of_a_part_has_its_own_sources():
    puzzles = [*PUZZLES[:11], CONFLICT]
    for part in lanedoku.split(puzzles, into={"a": 1, "b": 1}).values():
        for key in (slice(1, None), [2, 0], ~part.ok):
            rows = part[key]
            assert rows.puzzles.tolist() == [puzzles[row] for row in rows.source]
            assert rows.status.tolist() == ["conflict" if row == 11 else "ok" for row in rows.source]
        assert (part[1].source, part[1].status) == (part.source[1], "ok")


def test_a_null_in_a_mask_selects_nothing():
    solved = lanedoku.solve([PUZZLES[0], SHORT, PUZZLES[2]])
    for frame in (solved.to_pandas(), pl.DataFrame(solved)):
        assert solved[frame["solution"] != SOLUTIONS[0]].puzzles.tolist() == [PUZZLES[2]]


def test_groups_keep_their_exact_values_and_their_rows():
    def accuracies(given, group_by="g"):
        groups = lanedoku.check(given, group_by=group_by).groups
        return {value: it["answer_accuracy"] for value, it in groups.items()}

    columns = {"puzzle": [*PUZZLES[:4], PUZZLES[0]], "solution": [SOLUTIONS[0], *SOLUTIONS[2:3] * 4]}
    values = [2**62, 2**62 + 1, None, None, 2**62]
    given = pa.table(columns | {"g": values})
    expected = {2**62: 0.5, 2**62 + 1: 0, None: 0.5}
    assert accuracies(given) == accuracies(pl.DataFrame(given)) == accuracies(given, values) == expected
    assert accuracies(lanedoku.dedupe(given)) == expected | {2**62: 1}
    floats = pd.DataFrame(columns | {"g": [1, 2, None, None, 1]})
    assert accuracies(floats) == accuracies(floats.set_index("g")) == {1: 0.5, 2: 0, None: 0.5}


def test_answers_in_a_result_of_dedupe_are_those_of_its_kept_rows():
    clean = deduped({"puzzle": PUZZLES[:2] * 2, "solution": SOLUTIONS[:2] * 2})
    assert lanedoku.check(PUZZLES[:2], clean).status.tolist() == ["ok", "ok"]


def test_nanoseconds_and_numpys_numbers_are_kept():
    times = pl.DataFrame({"puzzle": PUZZLES[:1], "x": pl.Series([7]).cast(pl.Datetime("ns"))})
    assert table(saved(times))["x"] == ["1970-01-01 00:00:00.000000007"]
    boxed = pd.DataFrame({"puzzle": PUZZLES[:2], "x": pd.Series([np.int64(7), None], dtype=object)})
    assert lanedoku.solve(boxed, keep=True).to_arrow()["x"].to_pylist() == [7, None]
