"""`read`, and passing its records on."""

import numpy as np
import pytest

import lanedoku
from support import DATA, MIXED, PUZZLES, SHORT, SOLUTIONS, cells, command


@pytest.mark.parametrize("name", ["p.txt", "p.csv.gz", "p.tsv", "p.jsonl.zst", "p.npy"])
def test_reads_what_the_command_line_writes(tmp_path, name):
    command("convert", DATA / "hard.csv", "-o", tmp_path / name)
    records = lanedoku.read(tmp_path / name)
    np.testing.assert_array_equal(records.puzzles, cells(PUZZLES), strict=True)
    assert records.errors == {}
    if name in ("p.txt", "p.npy"):
        assert records.solutions is None
    else:
        np.testing.assert_array_equal(records.solutions, cells(SOLUTIONS), strict=True)


def test_a_malformed_record_keeps_its_row_and_is_never_solved(mixed_file):
    records = lanedoku.read(str(mixed_file))
    assert len(records) == len(MIXED)
    assert records.errors == {4: "line 5: 80 cells, expected 81"}
    assert np.flatnonzero(~records.ok).tolist() == [4]
    assert lanedoku.solve(records).status.tolist() == lanedoku.solve(MIXED).status.tolist()
    assert not lanedoku.solve(records.puzzles).ok[4]


@pytest.mark.parametrize("rows", [0, 2**14 - 1, 2**14, 2**15 + 1])
def test_every_row_arrives(tmp_path, rows):
    (tmp_path / "p").write_text(f"{PUZZLES[0]}\n" * rows + f"{SHORT}\n" * (rows > 0))
    records = lanedoku.read(tmp_path / "p")
    assert (records.ok.sum(), list(records.errors)) == (rows, [rows] * (rows > 0))


def test_options(tmp_path):
    for column in ("solution", 2):
        assert lanedoku.read(DATA / "hard.csv", column=column).puzzles.tolist() == cells(SOLUTIONS).tolist()
    assert len(lanedoku.read(DATA / "puzzles.txt", input_format="lines", header=10)) == 990
    np.save(tmp_path / "hrm.npy", cells(PUZZLES) + 1)
    assert lanedoku.read(tmp_path / "hrm.npy", tokens=True).puzzles.tolist() == cells(PUZZLES).tolist()


def test_a_doubtful_choice_warns(tmp_path):
    (tmp_path / "p.csv").write_text(f"puzzle,solution,answer\n{PUZZLES[0]},{SOLUTIONS[0]},{SOLUTIONS[1]}\n")
    with pytest.warns(UserWarning, match="solution"):
        lanedoku.read(tmp_path / "p.csv")


def test_a_warning_from_the_end_of_a_file_arrives(tmp_path):
    (tmp_path / "p.txt").write_text("\n".join([*PUZZLES * 20, f"# {PUZZLES[0]}"]))
    with pytest.warns(UserWarning, match="a grid is passed over"):
        lanedoku.read(tmp_path / "p.txt")


def test_a_files_own_solutions_are_checked(tmp_path):
    rows = zip(PUZZLES, [SOLUTIONS[1], "", SOLUTIONS[2]], strict=False)
    (tmp_path / "p.csv").write_text("puzzle,solution\n" + "".join(f"{a},{b}\n" for a, b in rows))
    records = lanedoku.read(tmp_path / "p.csv")
    assert lanedoku.check(records).status.tolist() == ["changes-clue", "malformed", "ok"]
    assert lanedoku.check(records.puzzles).ok.all()
    more = lanedoku.augment(records, copies=0)
    assert more.status.tolist() == ["changes-clue", "ok", "ok"]
    assert more.solutions[1:].tolist() == cells(SOLUTIONS[1:3]).tolist()


def test_errors(tmp_path):
    with pytest.raises(FileNotFoundError, match="absent"):
        lanedoku.read(tmp_path / "absent")
    with pytest.raises(ValueError, match=r'input_format must be one of .*, not "xml"'):
        lanedoku.read(DATA / "hard.csv", input_format="xml")
    archive = tmp_path / "cut.gz"
    command("convert", DATA / "puzzles.txt", "-o", archive)
    archive.write_bytes(archive.read_bytes()[:-100])
    with pytest.raises(ValueError, match=r"cut\.gz"):
        lanedoku.read(archive)


def test_grids_in_free_text_pairs_and_a_puzzle_in_place_of_a_path(tmp_path):
    path = tmp_path / "notes.txt"
    path.write_text("".join(f"Try {PUZZLES[n]}\nIt gives {SOLUTIONS[n]}!\n" for n in range(2)))
    records = lanedoku.read(path, extract=True, pairs=True)
    assert records.puzzles.tolist() == cells(PUZZLES[:2]).tolist()
    assert records.solutions.tolist() == cells(SOLUTIONS[:2]).tolist()
    assert len(lanedoku.read(path, extract=True)) == 2
    assert len(lanedoku.read(path, extract=True, input_format="lines")) == 4
    assert lanedoku.read(PUZZLES[0]).puzzles.tolist() == cells(PUZZLES[:1]).tolist()
