"""`python -m lanedoku.cluster`, starting its own local cluster."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

from support import DATA, command, joined, wait_until

CLUSTER = [sys.executable, "-m", "lanedoku.cluster"]


@pytest.fixture(autouse=True)
def socket_log(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).with_name("loopback")), prepend=os.pathsep)
    monkeypatch.setenv("SOCKET_LOG", str(tmp_path / "sockets.log"))
    return tmp_path / "sockets.log"


def run(*args):
    return subprocess.run([*CLUSTER, *map(str, args)], capture_output=True, text=True, timeout=180)


def test_the_local_cluster_uses_no_address_but_loopback(socket_log):
    done = run("generate", "-n", 100, "--seed", 1, "--shard-size", 25, "-o", "out", "--workers", 2)
    assert done.returncode == 0, done.stderr
    assert done.stderr.startswith("generated 100 of 100 puzzles in ")
    assert done.stderr.endswith(" s: 4 parts, seed 1\n")
    uses = [line.split() for line in socket_log.read_text().splitlines()]
    assert {host for _, _, host in uses} == {"'127.0.0.1'"}
    assert len({pid for pid, event, _ in uses if event == "socket.bind"}) == 3


def test_ctrl_c_keeps_the_finished_parts_and_leaves_no_process():
    args = ["generate", "-n", "40000", "--seed", "2", "--shard-size", "1000", "-f", "csv", "-o", "out"]
    args += ["--workers", "2"]
    with subprocess.Popen(
        [*CLUSTER, *args], stderr=subprocess.PIPE, text=True, preexec_fn=as_a_foreground_job
    ) as first:
        manifest = Path("out/_manifest.json")
        wait_until(lambda: manifest.exists() and "part-" in manifest.read_text())
        children = psutil.Process(first.pid).children(recursive=True)
        # A terminal signals the whole group.
        os.killpg(first.pid, signal.SIGINT)
        messages = first.communicate(timeout=60)[1]
    assert (first.returncode, messages) == (
        130,
        "lanedoku: interrupted; the same command goes on from here\n",
    )
    wait_until(lambda: not any(map(is_alive, children)), seconds=20)

    second = run(*args)
    assert (second.returncode, "reused" in second.stderr) == (0, True), second.stderr
    assert joined(Path("out")) == command("generate", "-n", 40000, "--seed", 2)


def as_a_foreground_job():
    os.setsid()
    # Tests that a script starts in the background inherit an ignored SIGINT.
    signal.signal(signal.SIGINT, signal.SIG_DFL)


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def test_failed_records_give_exit_code_1(mixed_file):
    done = run("solve", mixed_file, "--unique", "-f", "csv", "-o", "out", "-q")
    assert (done.returncode, done.stderr) == (1, "")
    assert joined(Path("out")) == command("solve", mixed_file, "--unique", "-f", "csv")


def test_dedupe_sums_up_and_doubts_an_unreadable_record_of_against(mixed_file):
    hard = DATA / "hard.csv"
    done = run("dedupe", hard, hard, "--against", mixed_file, "-o", "out", "--workers", 1)
    assert done.returncode == 1, done.stderr
    warning, summary = done.stderr.splitlines()
    assert warning.startswith("warning: `against` has 1 puzzle with several solutions and none stored")
    assert summary.startswith("compared 400 of 400 puzzles in ")
    assert done.stderr.endswith("2 parts, 160 duplicate, 160 kept, 80 leaked, no class for 2 of --against\n")


SCHEDULER_WITHOUT_THE_PACKAGE = """
import asyncio, sys
sys.modules["lanedoku"] = None
from distributed import Scheduler

async def main():
    local = {"host": "127.0.0.1", "port": 0, "protocol": "tcp", "dashboard_address": "127.0.0.1:0"}
    async with Scheduler(dashboard=False, **local) as scheduler:
        print(scheduler.address, flush=True)
        await scheduler.finished()

asyncio.run(main())
"""


def test_a_scheduler_without_the_package_is_named():
    script = [sys.executable, "-c", SCHEDULER_WITHOUT_THE_PACKAGE]
    with subprocess.Popen(script, stdout=subprocess.PIPE, text=True) as scheduler:
        try:
            done = run("generate", "-o", "out", "--scheduler", scheduler.stdout.readline().strip())
        finally:
            scheduler.kill()
    assert done.returncode == 2
    assert "lanedoku: the scheduler cannot import lanedoku.cluster" in done.stderr
    assert "pip install 'lanedoku[dask]'" in done.stderr
    assert not Path("out").exists()


def test_an_error_in_a_shard_is_one_line():
    done = run("generate", "--clues", 17, "--max-attempts", 5, "-o", "out")
    assert (done.returncode, done.stderr.count("\n")) == (2, 1), done.stderr
    assert "allow more attempts" in done.stderr


@pytest.mark.parametrize(
    ("args", "message"),
    [
        (["generate", "--grade", "evil"], '"evil" is not a grade'),
        (["solve", "absent.txt"], "absent.txt"),
        (
            ["rate", DATA / "hard.csv", DATA / "easy.csv", "--top", 3],
            "`lanedoku rate --top` on the finished folder",
        ),
        (["rate", os.devnull], "is not a regular file"),
        (["solve", "--gpu", "absent.txt"], "absent.txt: no such file"),
        (["rate", DATA / "hard.csv", "--column", "nonesuch"], "nonesuch"),
    ],
)
def test_a_bad_request_starts_nothing(socket_log, args, message):
    done = run(*args, "-o", "out")
    assert done.returncode == 2
    assert message in done.stderr
    assert not Path("out").exists()
    assert not socket_log.exists()


def test_a_missing_extra_is_named(monkeypatch, tmp_path):
    (tmp_path / "sitecustomize.py").write_text("import sys; sys.modules['distributed'] = None")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=os.pathsep)
    message = "lanedoku.cluster needs distributed: pip install 'lanedoku[dask]'\n"
    done = run("generate", "-o", "out")
    assert (done.returncode, done.stderr) == (2, message)
    imported = subprocess.run(
        [sys.executable, "-c", "import lanedoku.cluster"], capture_output=True, text=True
    )
    assert imported.stderr.endswith(f"ModuleNotFoundError: {message}")
