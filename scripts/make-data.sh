#!/usr/bin/env bash
# Makes the files in data/ again. A seed always gives the same puzzles, so nothing should change.
set -euo pipefail
cd "$(dirname "$0")/.."
lanedoku() { cargo run --release --quiet -- "$@"; }

# Random minimal puzzles are almost never extreme, so that grade has no file.
seed=1
for grade in easy medium hard fiendish; do
    lanedoku generate -n 200 --seed $((seed++)) --grade "$grade" -o "data/$grade.csv"
done
lanedoku generate -n 1000 --seed "$seed" -o data/puzzles.txt -f lines
