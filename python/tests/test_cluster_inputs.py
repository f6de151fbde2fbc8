"""How the cluster cuts its inputs into shards. No cut may change a row."""

import gzip
import json

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from cluster_support import as_text, manifest
from lanedoku import cluster
from support import DATA, MIXED, PUZZLES, SHORT, SOLUTIONS, cells, command, joined, table


def lines(texts, end="\n"):
    return "".join(f"{text}{end}" for text in texts)


@pytest.mark.parametrize(
    ("text", "is_cut"),
    [
        pytest.param(lines(MIXED), True, id="malformed lines"),
        pytest.param(
            lines([*PUZZLES[:8], *["junk", *PUZZLES[:9]] * 3]), True, id="junk where a shard starts"
        ),
        pytest.param(
            lines(["# a title", "", *MIXED], "\r\n").rstrip(), True, id="comments, CRLF, no last end"
        ),
        pytest.param(lines([40, *PUZZLES[:40]]), True, id="a count"),
        pytest.param(
            lines(f"n{at} {puzzle} 1.5" for at, puzzle in enumerate(PUZZLES[:40])), True, id="fields"
        ),
        pytest.param(lines(["id,puzzle", *(f'"a\n{p}",{p}' for p in PUZZLES[:40])]), False, id="quotes"),
        pytest.param(lines(["id,puzzle", *(f"7,{p}" for p in PUZZLES[:40])]), False, id="a header"),
        pytest.param(lines(p[at : at + 9] for p in PUZZLES[:9] for at in range(0, 90, 9)), False, id="grids"),
        pytest.param(lines(PUZZLES[:40], "\r"), False, id="CR"),
    ],
)
def test_a_file_of_lines_is_cut_and_any_other_is_not(client, out, tmp_path, text, is_cut):
    (tmp_path / "in").write_bytes(text.encode())
    run = cluster.solve(tmp_path / "in", out, keep=True, shard_size=8, format="csv", scheduler=client)
    assert joined(out) == command("solve", tmp_path / "in", "--keep", "-f", "csv")
    assert (len(run.parts) > 1, run.rows) == (is_cut, sum(run.statuses.values()))


def test_a_large_file_is_cut_by_default_unless_it_is_packed(client, out, tmp_path):
    text = lines([SOLUTIONS[0]] * 200_000 + [SHORT, PUZZLES[1]]).encode()
    (tmp_path / "in").write_bytes(text)
    (tmp_path / "packed").write_bytes(gzip.compress(text, 1))
    cluster.solve([tmp_path / "in", tmp_path / "packed"], out, scheduler=client)
    assert [part["rows"] for part in manifest(out)["parts"]] == [100_000, 100_000, 2, 200_002]
    assert pq.read_table(out)["solution"].to_pylist() == ([SOLUTIONS[0]] * 200_000 + [None, SOLUTIONS[1]]) * 2


def test_a_second_run_cuts_as_the_first_did(client, out, mixed_file):
    parts = cluster.rate(mixed_file, out, shard_size=20, scheduler=client).parts
    assert cluster.rate(mixed_file, out, scheduler=client).reused == len(parts) == 3
    with pytest.raises(ValueError, match="was made with shard_size 20, not 30"):
        cluster.rate(mixed_file, out, shard_size=30, scheduler=client)


def test_each_row_group_is_a_shard_and_keeps_its_types(client, out, mixed_file):
    path = mixed_file.with_name("mixed.data")
    quizzes = [None if puzzle == SHORT else puzzle for puzzle in MIXED]
    ids = pa.array(range(len(MIXED)), pa.int16())
    pq.write_table(pa.table({"id": ids, "quiz": quizzes}), path, row_group_size=10)

    assert len(cluster.rate(path, out, keep=True, scheduler=client).parts) == 5
    assert pq.read_table(out)["id"].combine_chunks() == ids
    assert as_text(out) == table(command("rate", path, "--keep", "-f", "csv"))


def test_a_row_group_without_puzzles_is_not_read_from_another_column(client, out, tmp_path):
    columns = {"a": SOLUTIONS, "b": [*PUZZLES[:150], *[None] * 50]}
    pq.write_table(pa.table(columns), tmp_path / "in", row_group_size=150)
    assert cluster.solve(tmp_path / "in", out, scheduler=client).statuses == {"malformed": 50, "solved": 150}


@pytest.mark.parametrize("tokens", [False, True])
@pytest.mark.parametrize("row_group_size", [4, 100])
def test_a_bad_row_of_a_list_column_keeps_its_place(client, out, tmp_path, tokens, row_group_size):
    rows = (cells(PUZZLES[:12]) + tokens).tolist()
    rows[1], rows[4], rows[6], rows[9] = rows[1][:80], None, [77] * 81, [None, *rows[9]]
    pq.write_table(pa.table({"cells": rows}), tmp_path / "in", row_group_size=row_group_size)
    cluster.solve(tmp_path / "in", out, tokens=tokens, scheduler=client)
    assert as_text(out)["solution"] == [None if at in (1, 4, 6, 9) else SOLUTIONS[at] for at in range(12)]


def test_a_folder_stands_for_its_files_in_order(client, out, tmp_path):
    for name, puzzle in zip(["b/9.txt", "b/10.txt", "c.txt", ".hidden", "_SUCCESS"], PUZZLES, strict=False):
        (tmp_path / "in" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "in" / name).write_text(puzzle)
    cluster.solve(tmp_path / "in", out, scheduler=client)
    (out / "README.md").write_text("Only the parts are data.")
    cluster.rate(out, tmp_path / "rated", scheduler=client)
    assert as_text(tmp_path / "rated")["puzzle"] == PUZZLES[:3]


def test_kept_columns_must_agree(client, out, mixed_file):
    with pytest.raises(ValueError, match=r"mixed\.txt gives the columns"):
        cluster.solve([DATA / "easy.csv", mixed_file], out, keep=True, scheduler=client)


def folder_of(path, values):
    """A part of JSON Lines for each value of the column `x`."""
    path.mkdir()
    for at, value in enumerate(values):
        (path / f"part-{at}.jsonl").write_text(json.dumps({"puzzle": PUZZLES[at], "x": value}))
    return path


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        ([None, 1, None], pa.array([None, 1, None])),
        ([1, None, 1.5], pa.array([1.0, None, 1.5])),
        ([2**60, True, "a"], pa.array([str(2**60), "true", "a"])),
    ],
)
def test_a_kept_column_has_one_type_in_all_parts(client, out, tmp_path, values, expected):
    source = folder_of(tmp_path / "in", values)
    command("solve", source, "--keep", "-o", tmp_path / "one.parquet")
    for reused in (0, 3):
        run = cluster.solve(source, out, keep=True, scheduler=client)
        whole = pa.concat_tables(map(pq.read_table, run.parts))
        assert (whole, run.reused) == (pq.read_table(tmp_path / "one.parquet"), reused)
        assert whole["x"].combine_chunks() == expected


@pytest.mark.parametrize("values", [[1.5, "a"], [2**60, 0.5]])
def test_types_that_cannot_be_united_exactly_stop_the_run(client, out, tmp_path, values):
    with pytest.raises(ValueError, match=r"part-\d\.jsonl .* as one Parquet file with `lanedoku convert`"):
        cluster.solve(folder_of(tmp_path / "in", values), out, keep=True, scheduler=client)
    assert not manifest(out)["complete"]


@pytest.mark.parametrize("format", ["csv", "parquet"])
@pytest.mark.parametrize(
    ("columns", "name"),
    [
        ({"puzzle": [None, None, *PUZZLES[:2]], "x": [None, None, *SOLUTIONS[:2]]}, "original_solution"),
        ({"puzzle": [*PUZZLES[:2], None, None], "x": [*SOLUTIONS[:2], None, None]}, "original_solution"),
        ({"puzzle": [*PUZZLES[:128], None, None], "x": [None] * 128 + SOLUTIONS[:2]}, "x"),
    ],
)
def test_a_row_group_of_nulls_names_its_columns_as_the_whole(client, out, tmp_path, columns, name, format):
    pq.write_table(pa.table(columns), tmp_path / "in", row_group_size=len(columns["x"]) - 2)
    cluster.run("canon", tmp_path / "in", out, keep=True, format=format, scheduler=client)
    whole = table(joined(out)) if format == "csv" else as_text(out)
    assert whole == table(command("canon", tmp_path / "in", "--keep", "-f", "csv"))
    assert whole[name] == columns["x"]


def test_a_doubt_that_every_shard_has_is_told_once(client, out, tmp_path):
    columns = {"puzzle": PUZZLES[:4], "puzzle_2": PUZZLES[4:8]}
    pq.write_table(pa.table(columns), tmp_path / "groups", row_group_size=2)
    command("convert", tmp_path / "groups", "--column=puzzle", "-o", tmp_path / "whole.csv")
    with pytest.warns(UserWarning, match="several columns") as said:
        cluster.solve([tmp_path / "groups", tmp_path / "whole.csv"], out, scheduler=client)
    assert len(said) == 1


def test_a_warning_of_the_reader_reaches_the_client(client, out, tmp_path):
    (tmp_path / "in").write_text(lines([PUZZLES[0], f"# {PUZZLES[1]}"]))
    with pytest.warns(UserWarning, match="in:2: a grid is passed over"):
        cluster.solve(tmp_path / "in", out, scheduler=client)


@pytest.mark.parametrize("option", ["pairs", "extract"])
def test_untidy_text_is_read_as_on_the_command_line_and_not_cut(client, out, tmp_path, option):
    (tmp_path / "in").write_text(
        lines(grid for pair in zip(PUZZLES, SOLUTIONS, strict=True) for grid in pair)
    )
    run = cluster.solve(
        tmp_path / "in", out, shard_size=101, format="csv", scheduler=client, **{option: True}
    )
    assert (len(run.parts), joined(out)) == (1, command("solve", tmp_path / "in", f"--{option}", "-f", "csv"))
