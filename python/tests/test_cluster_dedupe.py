"""The cluster's `dedupe` keeps the very rows that one machine keeps."""

import json
import random

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import lanedoku
from cluster_support import as_text
from lanedoku import cluster
from lanedoku.cluster._shuffle import _BUCKETS, _buckets
from support import MIXED, PUZZLES, SOLUTIONS, command, joined, table


@pytest.fixture
def records():
    """Copies, equivalents, puzzles that share a solution, and failures, in random order."""
    records = [*lanedoku.augment(PUZZLES[:60], copies=2, seed=1).puzzles, *MIXED * 2, *SOLUTIONS[20:70]]
    random.Random(1).shuffle(records)
    return records


@pytest.mark.parametrize("by", ["text", "puzzle", "solution"])
def test_parts_equal_one_machines_output(client, out, tmp_path, records, by):
    path, report = tmp_path / "in", tmp_path / "report.json"
    path.write_text("".join(f"{record} n{at}\n" for at, record in enumerate(records)))
    against = [tmp_path / "test", tmp_path / "empty"]
    against[0].write_text("\n".join([*PUZZLES[10:15] * 2, "123", *PUZZLES[100:180]]))
    against[1].touch()

    run = cluster.dedupe(path, out, by=by, against=against, shard_size=70, format="csv", scheduler=client)
    options = [f"--against={file}" for file in against]
    assert joined(out) == command("dedupe", path, "--by", by, *options, "-f", "csv", "--report", report)
    statuses = json.loads(report.read_text())["statuses"]
    assert run.statuses == statuses
    assert min(statuses["kept"], statuses["duplicate"], statuses["leaked"]) > 0
    assert (len(run.parts), run.against_failures, run.rows) == (5, 1, statuses["kept"] + run.failed)
    assert sorted(out.iterdir()) == run.parts


def test_parquet_keeps_its_columns_and_a_second_run_mends_a_part(client, out, tmp_path, records):
    ids = pa.array(range(len(records)), pa.uint16())
    pq.write_table(pa.table({"id": ids, "quiz": records}), tmp_path / "in", row_group_size=100)
    (tmp_path / "test").write_text(PUZZLES[0])
    options = {"column": "quiz", "against": tmp_path / "test", "scheduler": client}
    first = cluster.dedupe(tmp_path / "in", out, **options)
    first.parts[2].unlink()
    second = cluster.dedupe(tmp_path / "in", out, **options)

    assert (second.reused, second.statuses) == (3, first.statuses)
    assert pq.read_table(out).schema.field("id").type == pa.uint16()
    assert as_text(out) == table(
        command("dedupe", tmp_path / "in", "--against", tmp_path / "test", "-f", "csv")
    )
    (tmp_path / "test").write_text(PUZZLES[1])
    with pytest.raises(ValueError, match="test differs from the input"):
        cluster.dedupe(tmp_path / "in", out, **options)


@pytest.mark.parametrize(
    ("kind", "by"),
    [
        (["--size=4"], "auto"),
        (["--size=3x2"], "auto"),
        (["--size=8"], "solution"),
        (["--size=16", "--clues=170", "--symbols=0-F"], "text"),
        (["--size=12", "--clues=90", "--symbols=A-P"], "text"),
        (["--pencilmarks"], "text"),
        (["--pencilmarks"], "solution"),
    ],
)
@pytest.mark.filterwarnings("ignore:.*the clues fit only boxes of 3 rows")
def test_other_kinds_equal_one_machines_output(client, out, tmp_path, kind, by):
    made = command("generate", "-n", 8, "--seed", 1, "-f", "lines", *kind).splitlines(keepends=True)
    (tmp_path / "made").write_text("".join(made))
    copies = command("augment", tmp_path / "made", "--seed", 1, "-f", "lines")
    (tmp_path / "in").write_text(copies + "".join(made[:3]))
    # Symbols are no part of a class.
    command("convert", tmp_path / "made", "-o", tmp_path / "all.npy")
    np.save(tmp_path / "test.npy", np.load(tmp_path / "all.npy")[[1, 6]])
    (tmp_path / "empty").touch()
    inputs = [tmp_path / "empty", tmp_path / "in"]
    against, report = tmp_path / "test.npy", tmp_path / "report"

    run = cluster.dedupe(inputs, out, by=by, against=against, shard_size=5, format="csv", scheduler=client)
    options = ["--by", by, "--against", against, "-f", "csv", "--report", report]
    assert joined(out) == command("dedupe", *inputs, *options)
    assert run.statuses == json.loads(report.read_text())["statuses"]
    assert (len(run.parts), run.statuses["leaked"] > 2, run.statuses["duplicate"] > 1) == (5, True, True)


@pytest.mark.parametrize("size", [12, 16])
def test_whole_files_of_other_symbols_hold_the_same_puzzles(client, out, tmp_path, size):
    command(
        "generate", "-n3", "--seed=1", f"--size={size}", f"--clues={size * 10}", "-o", tmp_path / "made.npy"
    )
    for symbols in ("0-F", "A-P"):
        lanedoku.write(tmp_path / symbols, np.load(tmp_path / "made.npy"), symbols=symbols)
    run = cluster.dedupe([tmp_path / "0-F", tmp_path / "A-P"], out, by="text", scheduler=client)
    assert run.statuses == {"kept": 3, "duplicate": 3}


def test_tokens_are_compared_as_digits(client, out, tmp_path):
    np.save(tmp_path / "in.npy", lanedoku.generate(5, seed=1).puzzles + 1)
    run = cluster.dedupe([tmp_path / "in.npy"] * 2, out, tokens=True, scheduler=client)
    assert run.statuses == {"kept": 5, "duplicate": 5}


def test_kinds_that_cannot_be_compared_are_refused(client, out, tmp_path):
    command("generate", "--size=16", "--clues=170", "-o", tmp_path / "large.txt")
    with pytest.raises(ValueError, match="--by text"):
        cluster.dedupe(tmp_path / "large.txt", out, scheduler=client)
    assert not out.exists()
    (tmp_path / "in").write_text(PUZZLES[0])
    with pytest.raises(ValueError, match="one kind"):
        cluster.dedupe(tmp_path / "in", out, by="text", against=tmp_path / "large.txt", scheduler=client)


def test_no_records_give_no_rows(client, out, tmp_path):
    (tmp_path / "in").touch()
    assert cluster.dedupe(tmp_path / "in", out, scheduler=client).rows == 0


def test_minlex_forms_spread_evenly_over_partitions():
    # They all start with many blanks, which a weak hash would put into few buckets.
    forms = lanedoku.canon(lanedoku.generate(4000, seed=1).puzzles).puzzles + ord("0")
    sizes = np.bincount(_buckets(forms) // (_BUCKETS // 16), minlength=16)
    assert 200 < sizes.min() <= sizes.max() < 300
