"""The cluster's functions, on a real local cluster of two worker processes."""

import hashlib
import json
import os
import signal
from concurrent.futures import ThreadPoolExecutor

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from distributed import Client

from lanedoku import __version__, cluster
from lanedoku.cluster._client import local_cluster
from lanedoku.cluster._shards import PIECE
from support import DATA, MIXED, PUZZLES, SHORT, SOLUTIONS, cells, command, joined, table, wait_until


@pytest.fixture(scope="module")
def client():
    with local_cluster(2) as workers, Client(workers, set_as_default=False) as client:
        yield client


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


def manifest(folder):
    return json.loads((folder / "_manifest.json").read_text())


def identities(folder):
    """Changes for any file that is written again."""
    return {path.name: (path.stat().st_ino, path.stat().st_mtime_ns) for path in folder.iterdir()}


def test_generated_parts_equal_one_machines_output(client, out):
    options = {"seed": 5, "start": 7, "clues": "24..28", "symmetry": "mirror", "grade": "hard,easy"}
    run = cluster.generate(250, out, shard_size=100, format="csv", scheduler=client, **options)
    assert joined(out) == command(
        "generate", "-n", 250, *(f"--{name}={value}" for name, value in options.items())
    )

    saved = manifest(out)
    assert (saved["version"], saved["seed"], saved["rows"], saved["complete"]) == (__version__, 5, 250, True)
    assert saved["options"]["clues"] == [24, 28]
    assert [part["rows"] for part in saved["parts"]] == [100, 100, 50]
    assert [out / part["name"] for part in saved["parts"]] == run.parts
    assert [part["sha256"] for part in saved["parts"]] == [
        hashlib.sha256(path.read_bytes()).hexdigest() for path in run.parts
    ]


def test_a_folder_of_parquet_reads_as_one_table(client, out):
    cluster.generate(50, out, seed=1, shard_size=4, scheduler=client.scheduler.address)
    assert pq.read_table(out).to_pydict() == table(command("generate", "-n", 50, "--seed", 1))


@pytest.mark.parametrize(("name", "flags"), [("solve", []), ("solve", ["unique"]), ("rate", [])])
def test_parts_from_files_equal_one_machines_output(client, out, mixed_file, name, flags):
    empty = mixed_file.with_name("empty")
    empty.touch()
    inputs = [DATA / "hard.csv", mixed_file, empty, DATA / "easy.csv", mixed_file]
    run = getattr(cluster, name)(inputs, out, format="csv", scheduler=client, **dict.fromkeys(flags, True))
    expected = command(name, *inputs, "-f", "csv", *(f"--{flag}" for flag in flags))
    assert joined(out) == expected
    statuses = table(expected)["status"]
    assert run.statuses == {word: statuses.count(word) for word in statuses}


def test_a_file_longer_than_a_piece(client, out, tmp_path):
    (tmp_path / "long").write_text(f"{SOLUTIONS[0]}\n" * PIECE + f"{SHORT}\n{PUZZLES[1]}\n")
    cluster.solve(tmp_path / "long", out, scheduler=client)
    assert pq.read_table(out)["solution"].to_pylist() == [SOLUTIONS[0]] * PIECE + [None, SOLUTIONS[1]]


def test_each_row_group_is_a_shard(client, out, mixed_file):
    path = mixed_file.with_name("mixed.data")
    quizzes = [None if puzzle == SHORT else puzzle for puzzle in MIXED]
    pq.write_table(pa.table({"id": range(len(MIXED)), "quiz": quizzes}), path, row_group_size=10)
    with pytest.raises(ValueError, match="choose one of id, quiz with --column"):
        cluster.rate(path, out, scheduler=client)

    run = cluster.rate(path, out, column="quiz", scheduler=client)
    assert len(run.parts) == 5
    rated = pq.read_table(out).to_pydict()
    as_text = {name: [None if value is None else str(value) for value in rated[name]] for name in rated}
    assert as_text == table(command("rate", mixed_file, "-f", "csv"))


def test_parquet_with_lists_of_cells(client, out, tmp_path):
    pq.write_table(pa.table({"cells": cells(PUZZLES).tolist()}), tmp_path / "p.parquet")
    cluster.solve(tmp_path / "p.parquet", out, scheduler=client)
    assert pq.read_table(out)["solution"].to_pylist() == SOLUTIONS


def test_no_puzzles_give_an_empty_table(client, out):
    assert cluster.generate(0, out, scheduler=client).rows == 0
    assert pq.read_table(out).to_pydict() == {"puzzle": [], "solution": []}


def test_more_shards_than_the_scheduler_is_given_at_once(client, out, monkeypatch):
    monkeypatch.setattr("lanedoku.cluster._run._WINDOW", 3)
    cluster.generate(20, out, seed=1, format="csv", scheduler=client)
    assert joined(out) == command("generate", "-n", 20, "--seed", 1)


def test_a_second_run_redoes_only_what_is_missing_or_damaged(client, out):
    first = cluster.generate(60, out, shard_size=10, scheduler=client)
    contents, before = [path.read_bytes() for path in first.parts], identities(out)
    first.parts[1].unlink()
    first.parts[2].write_bytes(contents[2][:-1])
    first.parts[4].write_bytes(contents[4][::-1])
    (out / ".lanedoku-dead.tmp").touch()

    second = cluster.generate(60, out, shard_size=10, scheduler=client)
    assert (second.seed, second.reused, second.rows) == (first.seed, 3, 60)
    assert [path.read_bytes() for path in second.parts] == contents
    after = identities(out)
    assert after.keys() == before.keys()
    assert [after[path.name] == before[path.name] for path in first.parts] == [1, 0, 0, 1, 0, 1]


@pytest.mark.parametrize(
    "change",
    [
        {"n": 5},
        {"seed": 2},
        {"start": 1},
        {"clues": 30},
        {"symmetry": "flip"},
        {"grade": "easy"},
        {"shard_size": 3},
        {"format": "csv"},
    ],
    ids=lambda change: next(iter(change)),
)
def test_other_options_are_refused(client, out, change):
    options = {"n": 4, "output": out, "seed": 1, "shard_size": 2, "scheduler": client}
    cluster.generate(**options)
    before = identities(out)
    with pytest.raises(ValueError, match=f"was made with {next(iter(change))} "):
        cluster.generate(**options | change)
    assert identities(out) == before


def test_other_inputs_are_refused_but_moved_ones_are_not(client, out, mixed_file):
    cluster.solve(mixed_file, out, scheduler=client)
    moved = mixed_file.rename(mixed_file.with_name("moved"))
    assert cluster.solve(moved, out, scheduler=client).reused == 1

    before = identities(out)
    with pytest.raises(ValueError, match='was made with command "solve", not "rate"'):
        cluster.rate(moved, out, scheduler=client)
    with pytest.raises(ValueError, match="was made from 1 input files, not 2"):
        cluster.solve([moved, moved], out, scheduler=client)
    moved.write_text(moved.read_text().replace("77", "88"))
    with pytest.raises(ValueError, match="moved differs from the input"):
        cluster.solve(moved, out, scheduler=client)
    assert identities(out) == before


@pytest.mark.parametrize(
    ("name", "message"), [("notes.txt", "is not empty"), ("_manifest.json", "is damaged")]
)
def test_a_strange_folder_is_refused(client, tmp_path, name, message):
    (tmp_path / name).write_text("[1]")
    with pytest.raises(ValueError, match=message):
        cluster.generate(1, tmp_path, scheduler=client)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["[1]"]


def test_a_run_that_gave_up_goes_on_with_more_attempts(client, out):
    options = {"seed": 1, "grade": "hard", "shard_size": 10, "format": "csv", "scheduler": client}
    with pytest.raises(RuntimeError, match="allow more attempts"):
        cluster.generate(20, out, max_attempts=1, **options)
    assert not manifest(out)["complete"]
    cluster.generate(20, out, **options)
    assert joined(out) == command("generate", "-n", 20, "--seed", 1, "--grade", "hard")


def test_killing_a_worker_loses_nothing_and_doubles_nothing(client, out):
    victim = min(client.run(os.getpid).values())
    with ThreadPoolExecutor(1) as pool:
        options = {"seed": 3, "shard_size": 1000, "format": "csv", "scheduler": client}
        running = pool.submit(cluster.generate, 30_000, out, **options)
        # Two temporary files show that both workers are in the middle of a part.
        wait_until(lambda: len(list(out.glob("part-*"))) >= 4 and len(list(out.glob(".*.tmp"))) >= 2)
        os.kill(victim, signal.SIGKILL)
        assert not running.done()
        run = running.result(timeout=120)

    assert victim not in client.run(os.getpid).values()
    assert joined(out) == command("generate", "-n", 30_000, "--seed", 3)
    assert sorted(out.iterdir()) == [out / "_manifest.json", *run.parts]
    assert [part["rows"] for part in manifest(out)["parts"]] == [1000] * 30
