"""Times `lanedoku.solve` on `uint8` rows against the Rust library on the same puzzles.

`benches/arrays.sh` builds both and runs this. The two take turns, and the best time of each counts.
The exit code is 1 if a ratio is over the target.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

import lanedoku

TARGET = 1.15

# The easier the puzzles, the more any cost of the binding shows.
CLUES = {"minimal": None, "36 clues": 36}
COPIES = 9


def make_puzzles(rows: int, clues: int | None) -> NDArray[np.uint8]:
    """Distinct puzzles. Most are equivalents of others, which are quicker to make and as slow to solve."""
    corpus = lanedoku.generate(rows // (1 + COPIES) + 1, seed=1, clues=clues)
    puzzles = lanedoku.augment(corpus.puzzles, corpus.solutions, copies=COPIES, seed=1).puzzles
    return np.random.default_rng(1).permutation(puzzles[:rows])


def python_time(puzzles: NDArray[np.uint8], threads: int) -> float:
    began = time.perf_counter()
    solved = lanedoku.solve(puzzles, threads=threads)
    seconds = time.perf_counter() - began
    assert solved.ok.all()
    return seconds


def best_times(puzzles: NDArray[np.uint8], program: Path, threads: int, rounds: int) -> tuple[float, float]:
    """The best seconds of Rust and of Python."""
    rust, python = [], []
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "puzzles.npy")
        np.save(path, puzzles)
        with subprocess.Popen(
            [program, path], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
        ) as peer:
            assert peer.stdout is not None
            for _ in range(rounds):
                print(threads, file=peer.stdin, flush=True)
                rust.append(float(peer.stdout.readline()))
                python.append(python_time(puzzles, threads))
    return min(rust), min(python)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path, help="the example library_time, built for release")
    parser.add_argument("--rows", type=int, default=1_000_000)
    parser.add_argument("--rounds", type=int, default=9)
    args = parser.parse_args()

    print(f"{args.rows:,} rows, best of {args.rounds}, target {TARGET}")
    print(f"{'puzzles':<10}{'threads':>8}{'Rust ms':>10}{'Python ms':>11}{'ratio':>7}")
    worst = 0.0
    for name, clues in CLUES.items():
        puzzles = make_puzzles(args.rows, clues)
        for threads in sorted({1, os.cpu_count() or 1}):
            rust, python = best_times(puzzles, args.program, threads, args.rounds)
            print(f"{name:<10}{threads:>8}{rust * 1e3:>10.1f}{python * 1e3:>11.1f}{python / rust:>7.2f}")
            worst = max(worst, python / rust)
    return int(worst > TARGET)


if __name__ == "__main__":
    sys.exit(main())
