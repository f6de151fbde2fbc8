"""`enumerate`, `dedupe` and `write` give what the command line gives."""

import numpy as np
import pytest

import lanedoku
from support import CONFLICT, DATA, EMPTY, MIXED, PUZZLES, SHORT, SOLUTIONS, cells, command, table


def test_enumerate(mixed_file):
    expected = table(command("enumerate", mixed_file, "--limit", 3, "-f", "csv"))
    for puzzles in (MIXED, lanedoku.read(mixed_file)):
        listed = lanedoku.enumerate(puzzles, limit=3)
        assert listed.to_arrow().to_pydict() == {
            "solution": expected["solution"],
            "source": [int(record) - 1 for record in expected["record"]],
            "capped": [
                MIXED[at] == EMPTY if ok else None for at, ok in zip(listed.source, listed.ok, strict=True)
            ],
            "status": expected["status"],
        }
    assert lanedoku.enumerate(cells([EMPTY]).reshape(9, 9), limit=5).solutions.shape == (5, 9, 9)
    assert lanedoku.enumerate([], limit=None).solutions.shape == (0,)


def test_a_star_import_leaves_the_builtin_alone():
    names = {}
    exec("from lanedoku import *", names)
    assert "enumerate" not in names
    assert "dedupe" in names


@pytest.mark.parametrize("by", ["text", "puzzle", "solution"])
def test_dedupe(tmp_path, by):
    copies = lanedoku.augment(PUZZLES[:6], seed=1).puzzles.tolist()
    puzzles, known = [*MIXED, SHORT, CONFLICT, *copies], [SHORT, copies[3], PUZZLES[2]]
    for name, lines in (("in", puzzles), ("known", known)):
        (tmp_path / name).write_text("\n".join(lines))
    flags = ["--by", by, "--against", tmp_path / "known", "--dropped", tmp_path / "dropped.csv"]
    kept = command("dedupe", tmp_path / "in", *flags).split()
    dropped = table((tmp_path / "dropped.csv").read_text())

    with pytest.warns(UserWarning, match="1 puzzles of `against` could not be compared"):
        result = lanedoku.dedupe(puzzles, against=known, by=by)
    assert np.array(puzzles)[result.keep].tolist() == kept
    assert result.status[~result.keep].tolist() == dropped["status"]
    assert result.to_pandas().twin.dropna().tolist() == [int(line) - 1 for line in dropped["twin_line"]]
    assert result.status[[0, 4]].tolist() == ["kept", "malformed"]


def test_dedupe_alone():
    assert lanedoku.dedupe([PUZZLES[0]] * 2).keep.tolist() == [True, False]
    assert lanedoku.dedupe(PUZZLES[1], against=PUZZLES).to_arrow().to_pylist() == [
        {"keep": False, "twin": 1, "status": "leaked"}
    ]
    with pytest.raises(ValueError, match="text, puzzle, solution"):
        lanedoku.dedupe(PUZZLES, by="form")


@pytest.mark.parametrize("name", ["a.csv", "a.jsonl.gz", "a.parquet", "a.npz", "a.npy", "a.txt"])
def test_write(tmp_path, name):
    lanedoku.write(tmp_path / name, lanedoku.read(DATA / "hard.csv"), blank="0")
    command("convert", DATA / "hard.csv", "--blank", 0, "-o", tmp_path / f"expected-{name}")
    assert (tmp_path / name).read_bytes() == (tmp_path / f"expected-{name}").read_bytes()


def test_write_takes_results_and_formats(tmp_path):
    made = lanedoku.generate(3, seed=1)
    lanedoku.write(tmp_path / "train", made, format="hrm")
    np.testing.assert_array_equal(np.load(tmp_path / "train" / "all__labels.npy"), made.solutions + 1)
    assert (tmp_path / "identifiers.json").read_text() == '["<blank>"]\n'


@pytest.mark.parametrize(
    ("name", "arguments", "error", "message"),
    [
        ("a.npy", [[PUZZLES[0], SHORT]], ValueError, r"puzzles\[1\] is malformed"),
        ("a.csv", [PUZZLES[:2], SOLUTIONS], ValueError, "2 puzzles but 200 solutions"),
        ("a.xlsx", [PUZZLES], ValueError, ".xlsx is not written"),
        ("no/a.csv", [PUZZLES], FileNotFoundError, "a.csv"),
    ],
)
def test_a_failed_write_leaves_nothing(tmp_path, name, arguments, error, message):
    with pytest.raises(error, match=message):
        lanedoku.write(tmp_path / name, *arguments)
    assert list(tmp_path.iterdir()) == []
