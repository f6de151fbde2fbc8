#!/usr/bin/env python3
"""Times the whole processes of docs/performance.md, with hyperfine. Run nothing else meanwhile.

The yardstick is a rival's program, built elsewhere. `RIVAL 1 IN OUT` must solve IN in memory on one thread,
`RIVAL generate N OUT` must make N minimal puzzles, and both must print `ns_per_puzzle=N`.
"""

import argparse
import json
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
LANEDOKU = ROOT / "target/release/lanedoku"

Word = str | int | Path
Timer = Callable[[], float]


def run(*words: Word) -> str:
    """Returns a command's output."""
    done = subprocess.run([str(word) for word in words], capture_output=True, text=True, check=False)
    if done.returncode != 0:
        sys.exit(f"{words[0]} ended with {done.returncode}: {done.stderr}")
    return done.stdout


def reported(*words: Word) -> float:
    """The nanoseconds for each puzzle that a program reports."""
    found = re.search(r"ns_per_puzzle=([0-9.]+)", run(*words))
    return float(found[1]) if found else sys.exit(f"{words[0]} printed no ns_per_puzzle")


def row(*cells: str) -> None:
    print("| " + " | ".join(cells) + " |", flush=True)


@dataclass
class Bench:
    corpora: Path
    scratch: Path
    rival_name: str
    rival_program: str
    repeats: int

    def best(self, *timers: Timer) -> list[float]:
        """The best of interleaved repeats: noise only ever adds time."""
        rounds = [[timer() for timer in timers] for _ in range(self.repeats)]
        return [min(times) for times in zip(*rounds, strict=True)]

    def compare(self, work: str, against: str, ours: Timer, theirs: Timer) -> None:
        mine, other = self.best(ours, theirs)
        row(work, f"{mine:,.0f}", against, f"{other:,.0f}", f"{mine / other:.3g}")

    def repeated(self, name: str, text: str, times: int, header: str = "") -> Path:
        path = self.scratch / name
        with path.open("w") as file:
            file.writelines([header] + [text] * times)
        return path

    def in_memory(self, path: Path) -> float:
        report = self.scratch / "bench.json"
        options = ["--engine", "planes", "--no-permute", "--seconds", "0.03"]
        run(LANEDOKU, "bench", path, *options, "--json", report)
        return float(json.loads(report.read_text())["results"][0]["ns_best"])

    def rival(self, mode: Word, source: Word) -> Timer:
        return partial(reported, self.rival_program, mode, source, self.scratch / "rival.txt")

    def process(self, records: int, *words: Word, runs: int = 2) -> Timer:
        """Nanoseconds for each record in a whole process. `OUT` stands for a new output."""
        out, report = self.scratch / "out", self.scratch / "hyperfine.json"
        command = shlex.join(str(out if word == "OUT" else word) for word in words)
        remove = ["--prepare", shlex.join(["rm", "-rf", str(out)])] * ("OUT" in words)

        def timer() -> float:
            run("hyperfine", "-N", "--runs", runs, *remove, "--export-json", report, command)
            return float(json.loads(report.read_text())["results"][0]["min"]) * 1e9 / records

        return timer

    def ours(self, records: int, *words: Word, threads: int = 1) -> Timer:
        return self.process(records, LANEDOKU, *words, "-j", threads, "-o", "OUT")

    def files(self) -> None:
        clue17, easy = (
            run(LANEDOKU, "convert", self.corpora / name) for name in ["17_clue.txt", "kaggle.csv"]
        )
        big, records = self.repeated("big.txt", clue17, 100), 100 * clue17.count("\n")
        one = self.ours(records, "solve", big)
        once = self.repeated("once.txt", clue17, 1)
        self.compare("17_clue x 100", "in memory", one, partial(self.in_memory, once))
        self.compare("the same, two threads", "one", self.ours(records, "solve", big, threads=2), one)

        hardest = self.corpora / "hardest_11plus.txt"
        alone, together = (self.ours(48_765, "solve", hardest, "--unique", threads=n) for n in (1, 2))
        self.compare("hardest_11plus, unique, two threads", "one", together, alone)
        # What two cores can give at all: they may be two threads of one physical core.
        job = shlex.join([str(LANEDOKU), "solve", str(hardest), "--unique", "-j", "1"])
        apart = self.process(2 * 48_765, "sh", "-c", f"{job} & {job}; wait")
        self.compare("the same, two separate processes", "one", apart, alone)

        big, records = self.repeated("big.txt", easy, 244), 244 * easy.count("\n")
        copy = self.process(records, "cp", big, "OUT")
        self.compare(
            "kaggle lines, 400 MB, two threads", "cp", self.ours(records, "solve", big, threads=2), copy
        )
        header, rows = (self.corpora / "kaggle.csv").read_text().split("\n", 1)
        both = [
            self.repeated("big.csv", rows.rstrip() + "\n", 100, header + "\n"),
            self.repeated("big.txt", easy, 100),
        ]
        table, lines = (self.ours(2_000_000, "solve", path, threads=2) for path in both)
        self.compare("kaggle CSV, two threads", "plain lines", table, lines)
        start = self.process(1, LANEDOKU, "solve", self.repeated("one.txt", easy[:82], 1), runs=300)
        self.compare("one puzzle, start to exit", "true", start, self.process(1, "/bin/true", runs=300))

    def jobs(self) -> None:
        name = self.rival_name
        typical, depth2 = self.corpora / "typical.txt", self.corpora / "depth2.txt"
        empty = self.repeated("empty.txt", "." * 81 + "\n", 1)
        one, two = (self.ours(10**7, "count", empty, "--limit", 10**7, threads=n) for n in (1, 2))
        self.compare("count, a solution, two threads", "one", two, one)
        one, two = (self.ours(10**5, "generate", "-n", 10**5, threads=n) for n in (1, 2))
        self.compare("generate", name, one, self.rival("generate", 2000))
        self.compare("the same, two threads", "one", two, one)

        solving, yardstick = f"{name} solving typical", self.rival(1, typical)
        self.compare("rate typical", solving, self.ours(21_375, "rate", typical), yardstick)
        rate = self.ours(2000, "rate", depth2)
        self.compare("rate depth2", f"{name} solving depth2", rate, self.rival(1, depth2))
        self.compare("canon typical", solving, self.ours(21_375, "canon", typical), yardstick)
        filled = self.repeated("filled.txt", run(LANEDOKU, "solve", typical), 1)
        self.compare("canon filled grids", solving, self.ours(21_375, "canon", filled), yardstick)
        made = self.scratch / "made.txt"
        run(LANEDOKU, "generate", "-n", 500_000, "--seed", 1, "-f", "lines", "-o", made)
        self.compare("dedupe", "canon", self.ours(500_000, "dedupe", made), self.ours(500_000, "canon", made))
        augment = self.ours(1_001_000, "augment", typical, "--sample", 1000, "--copies", 1000, "-f", "hrm")
        self.compare("augment to hrm, a copy", solving, augment, yardstick)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("rival", metavar="NAME=RIVAL")
    parser.add_argument("--corpora", type=Path, default=ROOT.parent / "shared/corpora")
    parser.add_argument("--repeats", type=int, default=5)
    parser.add_argument("--only", choices=["files", "jobs"])
    args = parser.parse_args()
    if not shutil.which("hyperfine"):
        sys.exit("hyperfine is missing")
    run("cargo", "build", "--release", "--manifest-path", ROOT / "Cargo.toml")
    rival_name, _, rival_program = args.rival.partition("=")
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(args.corpora, Path(scratch), rival_name, rival_program, args.repeats)
        for name, part in [("files", bench.files), ("jobs", bench.jobs)]:
            if args.only in (None, name):
                print(f"\n{name}, in nanoseconds a record")
                part()


if __name__ == "__main__":
    main()
