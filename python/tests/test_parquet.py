"""Parquet in and out of the command line, against pyarrow, Polars and DuckDB."""

import gzip
import json
import subprocess
from datetime import date, datetime, time, timezone
from decimal import Decimal
from uuid import UUID

import duckdb
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import lanedoku
from support import COMMAND, MIXED, PUZZLES, SHORT, SOLUTIONS, cells, command, refusal, table

pytestmark = pytest.mark.usefixtures("in_tmp_path")


def by_duckdb(rows, path, codec):
    duckdb.from_arrow(rows).write_parquet(path, compression=codec)


WRITERS = {
    "pyarrow": lambda rows, path, codec: pq.write_table(rows, path, compression=codec, row_group_size=70),
    "polars": lambda rows, path, codec: pl.from_arrow(rows).write_parquet(path, compression=codec),
    "duckdb": by_duckdb,
}
READERS = {
    "pyarrow": lambda path: pq.read_table(path).to_pylist(),
    "polars": lambda path: pl.read_parquet(path).to_dicts(),
    "duckdb": lambda path: pa.table(duckdb.read_parquet(path)).to_pylist(),
}
FORMS = {
    "strings": list,
    "lists": lambda grids: cells(grids).tolist(),
    "squares": lambda grids: cells(grids).reshape(-1, 9, 9).tolist(),
}


def save(path="in.parquet", **columns):
    pq.write_table(pa.table(columns), path)
    return path


def grids_in(path, **options):
    return lanedoku.read(path, **options).to_arrow().to_pydict()


@pytest.mark.parametrize("writer", WRITERS.values(), ids=WRITERS)
@pytest.mark.parametrize("form", FORMS.values(), ids=FORMS)
@pytest.mark.parametrize("codec", ["snappy", "zstd", "gzip"])
def test_their_files_are_read_and_a_bad_row_keeps_its_place(writer, form, codec):
    puzzles, solutions = form(PUZZLES), form(SOLUTIONS)
    puzzles[0], puzzles[69], puzzles[70], solutions[199] = None, puzzles[69][:-1], puzzles[70][:0], None
    writer(pa.table({"id": range(200), "answer": solutions, "question": puzzles}), "in.parquet", codec)
    assert grids_in("in.parquet") == {
        "puzzle": [None if row in (0, 69, 70) else puzzle for row, puzzle in enumerate(PUZZLES)],
        "solution": [*SOLUTIONS[:199], None],
    }


@pytest.mark.parametrize(
    "options",
    [
        {"data_page_version": "2.0", "data_page_size": 1, "write_batch_size": 7},
        {"use_dictionary": False, "column_encoding": {"puzzle": "DELTA_BYTE_ARRAY"}},
        {"use_compliant_nested_type": False, "compression": "none", "write_page_checksum": True},
        {"row_group_size": 1},
    ],
)
def test_any_pages_and_encodings(options):
    rows = pa.table({"puzzle": PUZZLES, "solution": FORMS["squares"](SOLUTIONS)})
    pq.write_table(rows, "in.parquet", **options)
    assert grids_in("in.parquet") == {"puzzle": PUZZLES, "solution": SOLUTIONS}


@pytest.mark.parametrize(
    "column",
    [
        *(pa.array(list(cells(PUZZLES).astype(kind))) for kind in ("u1", "i2", "u8", "f2", "f4", "f8")),
        pa.FixedSizeListArray.from_arrays(cells(PUZZLES).ravel(), 81),
        pa.array(np.where(cells(PUZZLES) == 0, None, cells(PUZZLES)).tolist()),
        pa.array([list(puzzle) for puzzle in PUZZLES]),
        pa.array([[puzzle[at : at + 9] for at in range(0, 81, 9)] for puzzle in PUZZLES]),
        pa.array([puzzle.encode() for puzzle in PUZZLES], pa.binary(81)),
        pa.array([{"board": puzzle, "size": 9} for puzzle in PUZZLES]),
    ],
    ids=lambda column: str(column.type),
)
def test_any_type_that_holds_a_grid(column):
    assert grids_in(save(x=column)) == {"puzzle": PUZZLES}


def test_a_bad_list_is_named_with_its_row():
    good = cells(PUZZLES[:1])[0].tolist()
    errors = lanedoku.read(save(x=[good, good[1:], [1.5, *good[1:]], [*good[:80], -100], good])).errors
    assert list(errors.values()) == [
        "line 2: 80 cells, expected 81",
        "line 3: 1.5 in cell 1 is not 0 to 9",
        "line 4: -100 in cell 81 is not 0 to 9",
    ]
    square = np.reshape(good, (9, 9)).tolist()
    uneven = [good[:8], good[8:18], *square[2:]]
    assert lanedoku.read(save(x=[square, uneven, [None, *square[1:]]])).ok.tolist() == [True, False, False]


def test_a_column_for_each_cell():
    frame = pd.DataFrame(cells(PUZZLES)).rename(columns=str)
    frame.to_parquet("in.parquet")
    assert grids_in("in.parquet") == {"puzzle": PUZZLES}
    frame[sorted(frame)].to_parquet("in.parquet")
    assert "not in reading order" in refusal("solve", "in.parquet")
    frame.insert(0, "level", 3)
    frame.to_parquet("in.parquet")
    assert grids_in("in.parquet") == {"puzzle": PUZZLES}
    frame.rename(columns={"level": "99"}).to_parquet("in.parquet")
    assert "--column" in refusal("solve", "in.parquet")
    assert grids_in("in.parquet", column=2) == {"puzzle": PUZZLES}


def test_columns_are_chosen_as_in_csv():
    save(a=PUZZLES, b=PUZZLES[::-1])
    assert "1 'a', 2 'b'; choose one with --column" in refusal("solve", "in.parquet")
    assert command("solve", "in.parquet", "--column", "b").split() == SOLUTIONS[::-1]
    assert "none of the columns" in refusal("solve", "in.parquet", "--column", "c")
    save(puzzle=pa.nulls(200, pa.string()), solution=SOLUTIONS)
    assert command("solve", "in.parquet").split() == ["malformed"] * 200


def test_tokens():
    save(inputs=list(cells(PUZZLES) + 1), labels=list(cells(SOLUTIONS) + 1))
    assert "read them with --tokens" in refusal("solve", "in.parquet")
    assert grids_in("in.parquet", tokens=True) == {"puzzle": PUZZLES, "solution": SOLUTIONS}
    for name in ("out.csv", "out.npz"):
        command("dedupe", "in.parquet", "--tokens", "--by", "text", "-o", name)
        assert grids_in(name) == {"puzzle": PUZZLES, "solution": SOLUTIONS}


def test_lists_of_cells_stay_numbers_in_an_archive_and_a_missing_solution_stays_missing():
    save(puzzle=list(cells(PUZZLES)), solution=[None, *cells(SOLUTIONS[1:])])
    command("dedupe", "in.parquet", "--by", "text", "-o", "out.npz")
    assert np.array_equal(np.load("out.npz")["puzzle"], cells(PUZZLES))
    assert grids_in("out.npz")["solution"] == [None, *SOLUTIONS[1:]]


def as_text(value):
    return None if value is None else json.dumps(value).strip('"')


@pytest.mark.parametrize(
    "line",
    [
        "solve mixed.txt",
        "count mixed.txt --limit 9",
        "enumerate mixed.txt --limit 2",
        "check mixed.txt",
        "convert mixed.txt --blank 0",
        "rate mixed.txt",
        "minimize mixed.txt --seed 1",
        "canon mixed.txt --automorphisms",
        "dedupe mixed.txt",
        "augment mixed.txt --seed 1",
        "generate -n 5 --seed 1 --grade easy",
    ],
)
@pytest.mark.usefixtures("mixed_file")
def test_every_command_writes_what_they_all_read(line):
    expected = table(command(*line.split(), "-f", "csv"))
    command(*line.split(), "-o", "out.parquet")
    for name, reader in READERS.items():
        rows = reader("out.parquet")
        assert {key: [as_text(row[key]) for row in rows] for key in rows[0]} == expected, name


@pytest.mark.parametrize("lines", [MIXED, [SHORT], []])
def test_the_types_do_not_depend_on_the_rows(lines):
    save(puzzle=pa.array(lines, pa.string()))
    command("rate", "in.parquet", "-o", "out.parquet")
    types = [pa.string(), pa.string(), pa.float64(), pa.int64(), pa.string()]
    assert pq.read_schema("out.parquet").types == types
    assert [len(reader("out.parquet")) for reader in READERS.values()] == [len(lines)] * 3


NOON = datetime(2024, 2, 29, 12, 0, 0, 500, tzinfo=timezone.utc)
# A column, and its first value as JSON.
KINDS = {
    "flag": (pa.array([True, None, False]), True),
    "small": (pa.array([-3, None, 4], pa.int8()), -3),
    "large": (pa.array([2**64 - 1, None, 0], pa.uint64()), 2**64 - 1),
    "float": (pa.array([0.1, None, 2], pa.float32()), 0.1),
    "money": (pa.array([Decimal("-0.05"), None, Decimal("12.50")], pa.decimal128(20, 2)), -0.05),
    "day": (pa.array([date(1969, 12, 31), None, date(2024, 1, 1)]), "1969-12-31"),
    "time": (pa.array([time(1, 2, 3), None, time()]), "01:02:03"),
    "when": (pa.array([NOON, None, NOON]), "2024-02-29T12:00:00.000500Z"),
    "uuid": (pa.array([UUID(int=7).bytes, None, bytes(16)], pa.uuid()), str(UUID(int=7))),
    "text": (pa.array(['é,"\n', None, ""]), 'é,"\n'),
    "lists": (pa.array([[[1, None], [], None], None, []]), [[1, None], [], None]),
    "steps": (pa.array([[{"a": "x", "b": [1]}, None], None, []]), [{"a": "x", "b": [1]}, None]),
    "map": (pa.array([[("k", 1)], None, []], pa.map_(pa.string(), pa.int8())), [{"key": "k", "value": 1}]),
}
TYPED = pa.table({"puzzle": FORMS["squares"](PUZZLES[:3]), **{name: it[0] for name, it in KINDS.items()}})


@pytest.mark.parametrize("writer", WRITERS.values(), ids=WRITERS)
def test_keep_keeps_every_type(writer):
    writer(
        TYPED.append_column("meta", pa.array([{"a": 1, "b": "x"}, None, {"a": None}])), "in.parquet", "zstd"
    )
    command("solve", "in.parquet", "--keep", "-o", "out.parquet")
    before, after = (pq.ParquetFile(f"{name}.parquet").schema for name in ("in", "out"))
    assert list(after)[:-2] == list(before)
    for name, reader in READERS.items():
        added = [{"solution": SOLUTIONS[at], "status": "solved"} for at in range(3)]
        expected = [row | more for row, more in zip(reader("in.parquet"), added, strict=True)]
        assert reader("out.parquet") == expected, name


def test_kept_values_as_text():
    pq.write_table(TYPED, "in.parquet")
    first, second, _ = map(json.loads, command("solve", "in.parquet", "--keep", "-f", "jsonl").splitlines())
    assert {name: first[name] for name in KINDS} == {name: it[1] for name, it in KINDS.items()}
    assert {second[name] for name in KINDS} == {None}
    assert table(command("solve", "in.parquet", "--keep", "-f", "csv"))["money"] == ["-0.05", None, "12.50"]
    assert command("count", "in.parquet", "--keep").splitlines()[0] == f"{PUZZLES[0]}\t1"


def test_values_from_json_keep_their_types(in_tmp_path):
    rows = [{"board": PUZZLES[0], "n": 1, "x": 1, "ok": True, "id": "07"}]
    rows.append({"board": PUZZLES[1], "n": None, "x": 0.5, "ok": False, "id": "8"})
    (in_tmp_path / "in.jsonl").write_text("\n".join(map(json.dumps, rows)))
    command("dedupe", "in.jsonl", "-o", "out.parquet")
    written = pq.read_table("out.parquet")
    assert written.equals(pa.Table.from_pylist(rows))


def test_dedupe_and_a_sample_keep_rows_as_they_came():
    rows = pa.concat_tables([TYPED, TYPED]).append_column(
        "zone", pa.array([NOON] * 6, pa.timestamp("us", "CET"))
    )
    pq.write_table(rows, "in.parquet")
    command("dedupe", "in.parquet", "-o", "out", "--dropped", "dropped.parquet")
    assert pq.read_table("out").equals(pq.read_table("in.parquet")[:3])
    assert pq.read_table("dropped.parquet")["twin_line"].to_pylist() == [1, 2, 3]
    command("augment", "in.parquet", "--sample", 6, "--copies", 0, "--keep", "-o", "out.parquet")
    assert (
        pq.read_table("out.parquet").select(list(KINDS)).to_pylist() == rows.select(list(KINDS)).to_pylist()
    )


def test_a_long_file_has_row_groups_and_the_same_bytes_on_any_threads(in_tmp_path):
    save(puzzle=PUZZLES * 1200, row=range(240_000))
    for threads in (1, 3):
        command("convert", "in.parquet", "--keep", "-j", threads, "-o", f"{threads}.parquet")
    assert (in_tmp_path / "1.parquet").read_bytes() == (in_tmp_path / "3.parquet").read_bytes()
    assert pq.ParquetFile("3.parquet").num_row_groups == 2
    assert pl.read_parquet("3.parquet").rows() == list(zip(PUZZLES * 1200, range(240_000), strict=True))


def test_a_folder_of_parts_is_one_input(in_tmp_path):
    (in_tmp_path / "set" / "more").mkdir(parents=True)
    for part in range(12):
        rows = slice(10 * part, 10 * part + 10)
        save(f"set/{'more/' * (part < 2)}part-{part}.parquet", puzzle=PUZZLES[rows], solution=SOLUTIONS[rows])
    save("set/_hidden.parquet", puzzle=PUZZLES)
    (in_tmp_path / "set" / "README.md").write_text("Puzzles")
    assert command("solve", "set").split() == SOLUTIONS[:120]
    assert grids_in("set") == {"puzzle": PUZZLES[:120], "solution": SOLUTIONS[:120]}
    assert command("check", "set", "--answers", "set").split() == ["ok"] * 120
    assert command("dedupe", save(puzzle=PUZZLES), "--against", "set", "-f", "lines").split() == PUZZLES[120:]
    assert "is also an input" in refusal("solve", "set", "-o", "set/part-3.parquet")

    save("set/part-99.parquet", puzzle=FORMS["lists"](PUZZLES), solution=SOLUTIONS)
    assert "part-99.parquet has other column types" in refusal("solve", "set", "--keep", "-o", "out.parquet")
    (in_tmp_path / "empty").mkdir()
    assert "without files" in refusal("solve", "empty")


def test_pipes_and_archives(in_tmp_path):
    packed = gzip.compress((in_tmp_path / save(puzzle=PUZZLES)).read_bytes())
    done = subprocess.run([COMMAND, "solve", "-f", "parquet"], input=packed, capture_output=True, check=True)
    assert pq.read_table(pa.BufferReader(done.stdout))["solution"].to_pylist() == SOLUTIONS


def test_what_cannot_be_read_names_its_cause(in_tmp_path):
    pq.write_table(pa.table({"puzzle": PUZZLES}), "in.parquet", compression="brotli")
    assert "compressed with Brotli" in refusal("solve", "in.parquet")
    path = in_tmp_path / save(puzzle=PUZZLES)
    path.write_bytes(path.read_bytes()[:-1])
    assert "the Parquet file is cut off" in refusal("solve", "in.parquet")
    assert "no column holds grids" in refusal("solve", save(id=[1, 2], name=["a", "b"]))


def test_one_damaged_byte_changes_no_row_of_our_own_file(in_tmp_path, capfd):
    command("convert", save(puzzle=PUZZLES[:5]), "-o", "ours.parquet")
    whole = (in_tmp_path / "ours.parquet").read_bytes()
    for at in range(len(whole)):
        for flip in (1, 0x80):
            (in_tmp_path / "in.parquet").write_bytes(whole[:at] + bytes([whole[at] ^ flip]) + whole[at + 1 :])
            try:
                puzzles = grids_in("in.parquet")["puzzle"]
            except ValueError:
                continue
            assert all(read in (right, None) for read, right in zip(puzzles, PUZZLES[:5], strict=True)), at
    assert "panicked" not in capfd.readouterr().err
