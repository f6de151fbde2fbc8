#!/usr/bin/env bash
# Makes the files in data/ again. A seed always gives the same puzzles, so nothing should change.
set -euo pipefail
cd "$(dirname "$0")/.."
lanedoku() { cargo run --release --quiet -- "$@"; }

seed=1
for grade in easy medium hard fiendish; do
    lanedoku generate -n 200 --seed $((seed++)) --grade "$grade" -o "data/$grade.csv"
done
lanedoku generate -n 1000 --seed "$seed" -o data/puzzles.txt -f lines

# Chance gives no extreme puzzle. The last ones of a search are its hardest; no two of these share a solution.
found=$(lanedoku search --goal hard --steps 1800 --seed 2 | lanedoku dedupe --by solution)
{ head -n 1 <<<"$found"; tail -n 200 <<<"$found"; } >data/extreme.csv

lanedoku stats data/puzzles.txt -o docs/stats.svg
