#!/usr/bin/env python3
"""Times Parquet against CSV, and the scoring of replies, by CPU time on one thread.

Needs pyarrow and NumPy. Prints the figures of "Parquet and scoring" in docs/performance.md.
"""

import argparse
import json
import os
import subprocess
import tempfile
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

PUZZLES = 300_000
REPLIES = 20_000
PROSE = (
    "In row 4 the digit 7 can only go in column 2, since r4c5 and r4c8 see a 7. That leaves {3, 9} there.\n"
)


def cpu_seconds(*command: str) -> float:
    """The least of three runs."""
    times = []
    for _ in range(3):
        process = subprocess.Popen([*command, "--quiet", "--threads", "1"], stdout=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode != 0:
            raise SystemExit(f"{command} failed")
        times.append(usage.ru_utime + usage.ru_stime)
    return min(times)


def time_formats(program: str, puzzles: list[str]) -> None:
    Path("in.csv").write_text("\n".join(["puzzle", *puzzles, ""]))
    for codec in ("snappy", "zstd", "gzip"):
        pq.write_table(pa.table({"puzzle": puzzles}), f"{codec}.parquet", compression=codec)
    cells = np.frombuffer("".join(puzzles).replace(".", "0").encode(), np.uint8) - np.uint8(ord("0"))
    pq.write_table(pa.table({"puzzle": list(cells.reshape(-1, 81))}), "lists.parquet")
    as_csv = cpu_seconds(program, "solve", "in.csv", "-o", "out.csv")
    print(f"solve, CSV to CSV: {as_csv / len(puzzles) * 1e9:.0f} ns a puzzle")
    sources = [(f"{name}.parquet", "out.csv") for name in ("snappy", "zstd", "gzip", "lists")]
    for source, output in [*sources, ("in.csv", "out.parquet"), ("zstd.parquet", "out.parquet")]:
        ratio = cpu_seconds(program, "solve", source, "-o", output) / as_csv
        print(f"solve, {source} to {output}: {ratio:.2f} times that")


def time_scoring(program: str, pairs: list[list[str]]) -> None:
    with Path("replies.jsonl").open("w") as file:
        for puzzle, solution in pairs:
            rows = "\n".join(" ".join(solution[at : at + 9]) for at in range(0, 81, 9))
            print(
                json.dumps({"puzzle": puzzle, "answer": f"{PROSE * 18}<answer>\n{rows}\n</answer>"}),
                file=file,
            )
    seconds = cpu_seconds(program, "check", "replies.jsonl", "--extract")
    print(f"check --extract, a reply of 2 KB in JSON Lines: {seconds / len(pairs) * 1e6:.1f} us")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path, help="a release build of lanedoku")
    program = str(parser.parse_args().program.resolve())
    made = subprocess.check_output([program, "generate", "-q", "-n", str(PUZZLES), "--seed", "1"], text=True)
    pairs = [line.split(",") for line in made.splitlines()[1:]]
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        time_formats(program, [puzzle for puzzle, _ in pairs])
        time_scoring(program, pairs[:REPLIES])


if __name__ == "__main__":
    main()
