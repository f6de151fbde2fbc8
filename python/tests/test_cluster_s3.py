"""The cluster on an object store: moto's S3 server, started here on 127.0.0.1."""

import json
import os
import subprocess
import sys
from pathlib import Path

import fsspec
import pyarrow.parquet as pq
import pytest
from moto.server import ThreadedMotoServer

from lanedoku import cluster
from support import DATA, MIXED, command, table


@pytest.fixture(scope="module", autouse=True)
def _no_metadata_service():
    """This comes before `client`, so the workers inherit it."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("AWS_EC2_METADATA_DISABLED", "true")
        yield


@pytest.fixture(scope="module")
def storage_options():
    server = ThreadedMotoServer(ip_address="127.0.0.1", port=0, verbose=False)
    server.start()
    try:
        # With keys, a region and an endpoint, botocore looks for none of them elsewhere.
        endpoint = f"http://127.0.0.1:{server.get_host_and_port()[1]}"
        region = {"region_name": "eu-west-1"}
        yield {
            "key": "dummy-key",
            "secret": "dummy-secret",
            "endpoint_url": endpoint,
            "client_kwargs": region,
        }
    finally:
        server.stop()


@pytest.fixture
def s3(storage_options):
    system = fsspec.filesystem("s3", use_listings_cache=False, **storage_options)
    system.mkdir("bucket")
    yield system
    system.rm("bucket", recursive=True)


def test_a_corpus_is_made_mended_and_deduped_in_the_store(client, s3, storage_options):
    there = {"storage_options": storage_options, "scheduler": client}
    first = cluster.generate(30, "s3://bucket/corpus", seed=1, shard_size=10, **there)
    assert first.parts == [f"s3://bucket/corpus/part-0000{number}.parquet" for number in range(3)]
    assert b"dummy" not in s3.cat("bucket/corpus.manifest.json")

    s3.pipe(first.parts[1], b"damaged")
    assert cluster.generate(30, "s3://bucket/corpus/", shard_size=10, **there).reused == 2
    corpus = table(command("generate", "-n", 30, "--seed", 1))
    assert pq.read_table("bucket/corpus", filesystem=s3).to_pydict() == corpus

    run = cluster.dedupe(["s3://bucket/corpus"] * 2, "s3://bucket/clean", against=first.parts[0], **there)
    assert run.statuses == {"kept": 20, "duplicate": 20, "leaked": 20}
    assert [f"s3://{key}" for key in s3.find("bucket/clean")] == run.parts
    assert pq.read_table("bucket/clean", filesystem=s3)["puzzle"].to_pylist() == corpus["puzzle"][10:]


def test_no_bucket_is_made(client, s3, storage_options):
    with pytest.raises(FileNotFoundError):
        cluster.generate(1, "s3://absent/corpus", storage_options=storage_options, scheduler=client)
    assert s3.ls("") == ["bucket"]


def test_it_runs_where_it_may_touch_only_its_own_prefix(client, s3, storage_options, monkeypatch):
    call = type(s3)._call_s3

    async def within_prefix(self, method, *args, **request):
        if not request.get("Key", request.get("Prefix", "")).startswith("mine/"):
            raise PermissionError("Access Denied")
        return await call(self, method, *args, **request)

    there = {"seed": 1, "shard_size": 2, "storage_options": storage_options, "scheduler": client}
    with monkeypatch.context() as patch:
        patch.setattr(type(s3), "_call_s3", within_prefix)
        for reused in (0, 2):
            with pytest.warns(UserWarning, match="_manifest.json stays"):
                assert cluster.generate(4, "s3://bucket/mine", **there).reused == reused


def test_remote_lines_row_groups_and_archives_are_read(client, s3, storage_options, out, mixed_file):
    command("convert", mixed_file, "-o", out.with_suffix(".csv.gz"))
    command("convert", mixed_file, "-o", out.with_suffix(".parquet"))
    with s3.open("bucket/groups", "wb") as file:
        pq.write_table(pq.read_table(out.with_suffix(".parquet")), file, row_group_size=30)
    s3.put_file(mixed_file, "bucket/lines")
    s3.put_file(out.with_suffix(".csv.gz"), "bucket/packed")

    inputs = [f"s3://bucket/{name}" for name in ("lines", "groups", "packed")]
    run = cluster.solve(inputs, out, shard_size=20, storage_options=storage_options, scheduler=client)
    assert (len(run.parts), run.rows) == (3 + 2 + 1, 3 * len(MIXED))
    assert pq.read_table(out).to_pydict() == table(command("solve", *[mixed_file] * 3, "-f", "csv"))
    with pytest.raises(FileNotFoundError, match="s3://bucket/absent"):
        cluster.solve("s3://bucket/absent", out, storage_options=storage_options, scheduler=client)


def test_remote_answers_are_read(client, s3, storage_options, out):
    s3.put_file(DATA / "hard.csv", "bucket/hard.csv")
    there = {"storage_options": storage_options, "scheduler": client}
    run = cluster.run("check", "s3://bucket/hard.csv", out, answers="s3://bucket/hard.csv", **there)
    assert run.statuses == {"ok": 200}
    assert pq.read_table(out).to_pydict() == table(command("check", DATA / "hard.csv", "-f", "csv"))


def test_the_command_writes_to_a_bucket_and_uses_no_other_address(s3, storage_options, tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).with_name("loopback")), prepend=os.pathsep)
    monkeypatch.setenv("SOCKET_LOG", str(tmp_path / "sockets.log"))
    options = [
        "--seed",
        "1",
        "-f",
        "csv",
        "-o",
        "s3://bucket",
        "--storage-options",
        json.dumps(storage_options),
    ]
    done = subprocess.run(
        [sys.executable, "-m", "lanedoku.cluster", "generate", *options],
        capture_output=True,
        text=True,
        timeout=180,
    )
    assert done.returncode == 0, done.stderr
    assert done.stderr.startswith("warning: _manifest.json stays in s3://bucket")
    assert s3.cat("bucket/part-00000.csv").decode() == command("generate", "--seed", 1)
    uses = {tuple(line.split()[1:]) for line in (tmp_path / "sockets.log").read_text().splitlines()}
    # On import, urllib3 tries this bind to learn whether IPv6 works. It is refused like any other.
    assert {host for _, host in uses - {("socket.bind", "'::1'")}} == {"'127.0.0.1'"}
