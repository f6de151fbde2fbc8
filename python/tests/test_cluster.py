"""The cluster's functions, on a real local cluster of two worker processes."""

import hashlib
import os
import shutil
import signal
from concurrent.futures import ThreadPoolExecutor

import duckdb
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from cluster_support import as_text, identities, manifest
from lanedoku import __version__, cluster
from support import DATA, ROOT, command, joined, table, wait_until

# Easter Monster, which is rated 11.6.
OVER_TEN = "1.......2.9.4...5...6...7...5.9.3.......7.......85..4.7.....6...3...9.8...2.....1"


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
    expected = table(command("generate", "-n", 50, "--seed", 1))
    assert pq.read_table(out).to_pydict() == expected
    assert pd.read_parquet(out).to_dict("list") == expected
    assert pl.read_parquet(out).to_dict(as_series=False) == expected
    assert duckdb.read_parquet(f"{out}/*").pl().to_dict(as_series=False) == expected


def test_a_folder_of_csv_reads_as_one_table(client, out):
    cluster.generate(9, out, seed=1, shard_size=4, format="csv", scheduler=client)
    assert pl.scan_csv(out, infer_schema=False).collect().to_dict(as_series=False) == table(joined(out))


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"clues": 21, "climb": True}, ["--clues=21", "--climb"]),
        ({"rating": (7, None)}, ["--rating=7.."]),
        ({"uniform": True, "grade": {"easy": 3, "hard": 1}}, ["--uniform", "--grade=easy=3,hard=1"]),
        ({"pattern": "1." * 40 + "1"}, ["--pattern", "1." * 40 + "1"]),
    ],
)
def test_every_way_to_generate_equals_one_machines(client, out, options, words):
    cluster.generate(4, out, seed=2, shard_size=2, scheduler=client, **options)
    assert as_text(out) == table(command("generate", "-n", 4, "--seed", 2, *words))


@pytest.mark.parametrize("format", ["parquet", "csv"])
def test_full_ratings_of_ten_and_over_fit_the_parts(client, out, tmp_path, format):
    (tmp_path / "in").write_text(f"{OVER_TEN}\n123\n")
    cluster.rate(tmp_path / "in", out, full=True, format=format, scheduler=client)
    rated = as_text(out) if format == "parquet" else table(joined(out))
    assert rated == table(command("rate", tmp_path / "in", "--full", "-f", "csv"))
    assert float(rated["rating"][0]) >= 10


def test_a_range_of_ratings_leaves_rows_out(client, out):
    run = cluster.rate(
        DATA / "hard.csv", out, rating=(4, None), max_work=1000, format="csv", scheduler=client
    )
    expected = command("rate", DATA / "hard.csv", "--rating", "4..", "--max-work", 1000, "-f", "csv")
    assert joined(out) == expected
    assert (run.rows, run.failed, run.statuses) == (expected.count("\n") - 1, 0, {"ok": 200})
    assert 0 < run.rows < 200


def test_the_gpu_is_asked_for_on_the_workers(client, out):
    with pytest.raises(ValueError, match="no GPU"):
        cluster.solve(DATA / "easy.csv", out, gpu="no such card", scheduler=client)
    # It changes no row, so the folder goes on without it.
    assert cluster.solve(DATA / "easy.csv", out, scheduler=client).rows == 200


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


def test_no_puzzles_give_an_empty_table(client, out):
    assert cluster.generate(0, out, scheduler=client).rows == 0
    assert pq.read_table(out).to_pydict() == {"puzzle": [], "solution": []}


def test_more_shards_than_the_scheduler_is_given_at_once(client, out, monkeypatch):
    monkeypatch.setattr("lanedoku.cluster._client._WINDOW", 3)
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
        {"climb": True},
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


def test_the_manifest_of_a_removed_folder_is_forgotten(client, out):
    cluster.generate(2, out, seed=1, scheduler=client)
    shutil.rmtree(out)
    assert cluster.generate(1, out, seed=2, scheduler=client).rows == manifest(out)["rows"] == 1


def test_the_manifest_stays_inside_where_it_cannot_move(client, out):
    out.with_name("out.manifest.json").mkdir()
    with pytest.warns(UserWarning, match="_manifest.json stays in"):
        cluster.generate(2, out, scheduler=client)
    with pytest.warns(UserWarning, match="_manifest.json stays in"):
        assert cluster.generate(2, out, scheduler=client).reused == 2


def test_folders_that_the_first_release_began_are_finished(client, tmp_path):
    shutil.copytree(ROOT / "python/tests/begun-by-0.1.0", tmp_path, dirs_exist_ok=True)
    generated, rated, solved = (tmp_path / name for name in ("generated", "rated", "solved"))
    inputs, before = [tmp_path / "first.txt", tmp_path / "second.txt"], identities(generated)
    request = {"grade": "hard,easy", "clues": "24..30"}
    with pytest.raises(ValueError, match="was made with climb false"):
        cluster.generate(12, generated, shard_size=4, climb=True, scheduler=client, **request)
    runs = [
        cluster.generate(12, generated, shard_size=4, scheduler=client, **request),
        cluster.rate(inputs, rated, scheduler=client),
        cluster.solve(inputs, solved, unique=True, format="csv", scheduler=client),
    ]
    assert [(run.reused, run.rows) for run in runs] == [(1, 12)] * 3
    assert identities(generated)["part-00000.parquet"] == before["part-00000.parquet"]
    assert as_text(generated) == table(
        command("generate", "-n12", "--seed=5", "--grade=hard,easy", "--clues=24..30")
    )
    assert as_text(rated) == table(command("rate", *inputs, "-f", "csv"))
    assert joined(solved) == command("solve", *inputs, "--unique", "-f", "csv")
    # Polars refuses old and new parts whose types differ.
    assert (pl.read_parquet(generated).height, pl.read_parquet(rated).height) == (12, 12)
    assert pq.read_schema(runs[1].parts[1]).field("depth").type == pa.int8()
    assert cluster.rate(inputs, rated, scheduler=client).reused == 2


def test_a_run_that_gave_up_goes_on_with_more_attempts(client, out):
    options = {"seed": 1, "grade": "hard", "shard_size": 10, "format": "csv", "scheduler": client}
    with pytest.raises(RuntimeError, match="allow more attempts"):
        cluster.generate(20, out, max_attempts=1, **options)
    assert not manifest(out)["complete"]
    with pytest.raises(ValueError, match="is unfinished"):
        cluster.solve(out, out.with_name("solved"), scheduler=client)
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
    assert sorted(out.iterdir()) == run.parts
    assert [part["rows"] for part in manifest(out)["parts"]] == [1000] * 30
