"""Full ratings and explanations, held against the command line."""

import json
import subprocess
import sys

import numpy as np
import pytest

import lanedoku
from support import MIXED, PUZZLES, SOLUTIONS, cells, command, table

# Easter Monster, by JPF.
MONSTER = "1.......2.9.4...5...6...7...5.9.3.......7.......85..4.7.....6...3...9.8...2.....1"
GRIDS = [*MIXED, MONSTER]


@pytest.fixture
def file(tmp_path):
    path = tmp_path / "puzzles.txt"
    path.write_text("\n".join(GRIDS) + "\n")
    return path


def test_full_ratings_are_the_command_lines(file):
    expected, rated = table(command("rate", file, "--full", "-f", "csv")), lanedoku.rate(GRIDS, full=True)
    for name in ("grade", "technique", "status"):
        assert getattr(rated, name).tolist() == expected[name]
    for name in ("rating", "pearl", "diamond"):
        np.testing.assert_equal(getattr(rated, name), [float(text or "nan") for text in expected[name]])
    assert rated.rating[-1] == 11.6
    assert rated.to_arrow().column("pearl").null_count == (~rated.ok).sum() == 4


@pytest.mark.parametrize("rating", [(2.6, 3), "2.6..3.0", [np.float32(2.6), 3.0]])
def test_a_range_marks_the_rows_in_it(rating):
    quick, rated = lanedoku.rate(GRIDS).rating, lanedoku.rate(GRIDS, rating=rating)
    np.testing.assert_equal(rated.kept, (quick >= 2.6) & (quick <= 3.0))
    np.testing.assert_equal(rated.rating, np.where(rated.kept, quick, np.nan))
    assert 0 < rated.kept.sum() < rated.ok.sum()


@pytest.mark.parametrize(
    ("rating", "error"), [((8, 7), ValueError), ("hard", ValueError), (7.25, ValueError), (True, TypeError)]
)
def test_a_bad_range_is_refused(rating, error):
    with pytest.raises(error, match="rating"):
        lanedoku.rate(PUZZLES[0], rating=rating)


def test_the_limit_of_work_is_marked():
    rated = lanedoku.rate(MONSTER, rating=(9, None), max_work=2000)
    assert (np.isnan(rated.rating), rated.technique, rated.kept) == (True, "unfinished", True)
    assert lanedoku.explain(MONSTER, max_work=2000).unfinished
    assert lanedoku.solving_order(MONSTER, max_work=2000).unfinished


def test_steps_are_the_command_lines(file):
    expected = [json.loads(line) for line in command("explain", file, "-f", "jsonl").splitlines()]
    explained = lanedoku.explain(GRIDS)
    assert explained.steps.tolist() == [row["steps"] for row in expected]
    assert explained.status.tolist() == [row["status"] for row in expected]
    assert explained.to_arrow().column_names == ["steps", "unfinished", "status"]
    assert lanedoku.explain(GRIDS[0], next=True).steps == expected[0]["steps"][:1]


def test_the_solving_order_fills_the_grid(file, tmp_path):
    order, grids = lanedoku.solving_order(PUZZLES), cells(PUZZLES)
    rows, places = np.nonzero(order.cells >= 0)
    grids[rows, order.cells[rows, places]] += order.digits[rows, places].astype(np.uint8)
    np.testing.assert_equal(grids, cells(SOLUTIONS))
    assert lanedoku.TECHNIQUES[order.techniques[0].max()] == lanedoku.rate(PUZZLES[0], full=True).technique
    assert lanedoku.solving_order(PUZZLES[0]).cells.shape == (81,)

    command("explain", file, "-o", tmp_path / "order.npy")
    order = lanedoku.solving_order(GRIDS)
    np.testing.assert_equal(
        np.load(tmp_path / "order.npy"), np.dstack([order.cells, order.digits, order.techniques])
    )
    assert (order.cells[~order.ok] == -1).all()


@pytest.mark.parametrize("call", ["rate(grids, full=True, threads=1)", "explain(grids, threads=1)"])
def test_ctrl_c_ends_a_call_on_few_puzzles(call):
    script = f"""
import lanedoku, os, signal, threading
grids = [{MONSTER!r}] * 16
threading.Timer(0.05, os.kill, (os.getpid(), signal.SIGINT)).start()
try:
    lanedoku.{call}
except KeyboardInterrupt:
    print("interrupted")
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, timeout=120)
    assert done.stdout == "interrupted\n", done.stderr


def test_generated_ratings_are_the_command_lines():
    expected = table(command("generate", "-n", 10, "--seed", 1, "--rating", "7.2..8.4"))
    made = lanedoku.generate(10, seed=1, rating=(7.2, 8.4)).to_arrow().to_pydict()
    assert {name: list(map(str, column)) for name, column in made.items()} == expected
