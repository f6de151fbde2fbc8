"""NumPy's files in and out of the command line."""

import io
import json
import subprocess

import numpy as np
import pytest

import lanedoku
from support import COMMAND, MIXED, PUZZLES, SHORT, SOLUTIONS, cells, command, refusal, table

pytestmark = pytest.mark.usefixtures("in_tmp_path")

ROWS, SOLVED = cells(PUZZLES), cells(SOLUTIONS)
BOTH = {"puzzle": PUZZLES, "solution": SOLUTIONS}


def grids_in(path, **options):
    return lanedoku.read(path, **options).to_arrow().to_pydict()


@pytest.mark.parametrize("dtype", ["f2", "f4", "f8", ">f4"])
def test_floats_that_are_whole_numbers(dtype):
    floats = ROWS.astype(dtype)
    floats[1, 0], floats[2, 80] = 2.5, np.nan
    np.save("in.npy", floats)
    records = lanedoku.read("in.npy")
    assert records.errors == {
        1: "line 2: 2.5 in cell 1 is not 0 to 9",
        2: "line 3: NaN in cell 81 is not 0 to 9",
    }
    np.testing.assert_array_equal(records.puzzles[records.ok], ROWS[records.ok])


@pytest.mark.parametrize("save", [np.savez, np.savez_compressed])
@pytest.mark.parametrize(
    "form",
    [
        cells,
        np.array,
        lambda it: np.array(it, "S"),
        lambda it: np.asfortranarray(cells(it).reshape(-1, 9, 9), "f4"),
    ],
    ids=["cells", "strings", "bytes", "fortran"],
)
@pytest.mark.parametrize("rows", [1, 81, 2000])
def test_the_arrays_of_an_archive_are_columns(save, form, rows):
    puzzles, solutions = (PUZZLES * 10)[:rows], (SOLUTIONS * 10)[:rows]
    save("in.npz", level=np.arange(rows) % 3, y=form(solutions), x=form(puzzles))
    assert grids_in("in.npz") == {"puzzle": puzzles, "solution": solutions}


def test_an_array_is_chosen_by_its_name():
    np.savez("in.npz", train_x=ROWS, train_y=SOLVED, test_x=ROWS[:150], test_y=SOLVED[:150])
    assert "choose one with --column" in refusal("solve", "in.npz")
    with pytest.warns(UserWarning, match="not reading 'train_x', 'train_y'"):
        assert grids_in("in.npz", column="test_x") == {"puzzle": PUZZLES[:150], "solution": SOLUTIONS[:150]}
    np.savez("in.npz", train_x=ROWS, test_x=ROWS[:5])
    assert "'train_x' and 'test_x' are two sets" in refusal("solve", "in.npz")
    np.savez("in.npz", inputs=ROWS + 1, labels=SOLVED + 1)
    assert "with --tokens" in refusal("solve", "in.npz")
    assert grids_in("in.npz", tokens=True) == BOTH


def test_kept_arrays():
    arrays = {"x": ROWS[:2], "n": np.array([-1, 7]), "p": np.array([0.5, 1]), "name": np.array(["é", "ab"])}
    np.savez("in.npz", **arrays, logits=np.full((2, 81), 0.5), seed=np.array(3))
    for line in (["count", "--keep", "-f", "jsonl"], ["dedupe"]):
        assert "'seed', 'logits' would be lost" in refusal(*line, "in.npz")
    assert command("dedupe", "in.npz", "--columns", "n", "-f", "csv") == "n\n-1\n7\n"
    np.savez("in.npz", **arrays)
    first = json.loads(command("count", "in.npz", "--keep", "-f", "jsonl").splitlines()[0])
    assert list(first.items())[:4] == [("x", PUZZLES[0]), ("n", -1), ("p", 0.5), ("name", "é")]
    done = subprocess.run([COMMAND, "dedupe", "in.npz"], capture_output=True, check=True)
    kept = np.load(io.BytesIO(done.stdout))
    assert list(kept) == list(arrays)
    for name, array in arrays.items():
        np.testing.assert_array_equal(kept[name], array, strict=True)


def test_each_column_is_written_as_an_array(mixed_file):
    expected = table(command("rate", mixed_file, "-f", "csv"))
    command("rate", mixed_file, "-o", "out.npz")
    arrays = np.load("out.npz")
    assert list(arrays) == list(expected)
    np.testing.assert_array_equal(arrays["puzzle"], cells([it != SHORT and it for it in MIXED]), strict=True)
    assert arrays["status"].tolist() == expected["status"]
    assert arrays["grade"].tolist() == [grade or "" for grade in expected["grade"]]
    assert arrays["depth"].tolist() == [int(depth or -1) for depth in expected["depth"]]
    np.testing.assert_array_equal(arrays["rating"], [float(it or "nan") for it in expected["rating"]])


@pytest.mark.parametrize("n", [0, 3])
def test_what_is_written_reads_back(n):
    command("generate", "-n", n, "--seed", 1, "-o", "out.npz")
    made, records = lanedoku.generate(n, seed=1), lanedoku.read("out.npz")
    np.testing.assert_array_equal(np.load("out.npz")["solution"], made.solutions, strict=True)
    np.testing.assert_array_equal(records.puzzles, made.puzzles)


@pytest.mark.parametrize("save", [np.savez, np.savez_compressed])
def test_damage_is_refused_or_changes_no_row(in_tmp_path, save):
    path = in_tmp_path / "in.npz"
    save(path, x=ROWS[:2])
    whole = path.read_bytes()
    for at in range(len(whole)):
        for damaged in (whole[: at + 4][:-1], whole[:at] + bytes([whole[at] ^ 2]) + whole[at + 1 :]):
            path.write_bytes(damaged)
            try:
                assert grids_in(path) == {"puzzle": PUZZLES[:2]}, at
            except ValueError:
                continue


def test_an_archive_without_grids_names_its_cause():
    np.savez("in.npz", logits=np.zeros((2, 81, 11)))
    assert "no array holds grids; in 'logits', the .npy shape is (2, 81, 11)" in refusal("solve", "in.npz")
