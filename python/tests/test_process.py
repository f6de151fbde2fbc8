"""Living in a Python process: the GIL, Ctrl-C, fork, and the installed command."""

import multiprocessing
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

import lanedoku
from support import COMMAND, DATA, PUZZLES, SOLUTIONS, command

# Work that does not end by itself, except for `rate`, which takes many seconds.
ENDLESS = {
    "count": "lanedoku.count('.' * 81, limit=None)",
    "count-on-one-thread": "lanedoku.count('.' * 81, limit=None, threads=1)",
    "generate": "lanedoku.generate(100_000, clues=17, max_attempts=2**60)",
    "rate": "lanedoku.rate(fiendish, threads=1)",
}

# A thread of the child sends the signal, which it can do only if the call has released the GIL.
INTERRUPT = """
import os, signal, threading, time
import lanedoku, numpy

signal.signal(signal.SIGINT, signal.default_int_handler)
fiendish = numpy.tile(lanedoku.read({data!r}).puzzles, (5000, 1))
threading.Timer(0.3, os.kill, (os.getpid(), signal.SIGINT)).start()
began = time.monotonic()
try:
    {call}
except KeyboardInterrupt:
    print(time.monotonic() - began, lanedoku.solve(fiendish[:100]).ok.sum())
"""


@pytest.mark.parametrize("call", ENDLESS.values(), ids=ENDLESS)
def test_a_call_releases_the_gil_and_obeys_ctrl_c(call):
    program = INTERRUPT.format(call=call, data=str(DATA / "fiendish.csv"))
    seconds, solved_afterwards = subprocess.check_output([sys.executable, "-c", program], timeout=60).split()
    assert float(seconds) < 3
    assert int(solved_afterwards) == 100


def solve_many(_):
    return lanedoku.solve(PUZZLES * 50, threads=2).solutions.tolist()


def test_forked_workers_work_after_the_parent_has_used_threads():
    assert solve_many(0) == SOLUTIONS * 50
    with multiprocessing.get_context("fork").Pool(2) as pool:
        assert pool.map_async(solve_many, range(4)).get(timeout=60) == [SOLUTIONS * 50] * 4


def test_python_threads_share_one_array():
    corpus = lanedoku.generate(1000, seed=1)
    with ThreadPoolExecutor(4) as pool:
        assert all(
            (result.solutions == corpus.solutions).all()
            for result in pool.map(lanedoku.solve, [corpus.puzzles] * 8)
        )


def test_the_command_has_the_packages_version():
    assert command("--version") == f"lanedoku {lanedoku.__version__}\n"


@pytest.mark.parametrize(
    "launcher", [[COMMAND], [sys.executable, "-m", "lanedoku"]], ids=["script", "module"]
)
@pytest.mark.parametrize(
    ("text", "output", "code"),
    [(PUZZLES[0], f"{SOLUTIONS[0]}\n", 0), ("1" * 81, "conflict\n", 1), ("no puzzle\nat all", "", 2)],
    ids=["solved", "failed", "refused"],
)
def test_the_commands_output_and_exit_code(launcher, text, output, code):
    done = subprocess.run([*launcher, "solve"], input=text, capture_output=True, text=True, timeout=60)
    assert (done.stdout, done.returncode) == (output, code)


def test_the_command_obeys_ctrl_c():
    words = [COMMAND, "generate", "-n", "1000000000"]
    with subprocess.Popen(words, stdout=subprocess.PIPE, start_new_session=True) as process:
        process.stdout.readline()
        process.send_signal(signal.SIGINT)
        process.communicate(timeout=60)
    assert process.returncode == 130


def test_the_stubs_match_the_extension():
    done = subprocess.run(
        [sys.executable, "-m", "mypy.stubtest", "lanedoku._native"], capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout
