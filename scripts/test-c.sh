#!/usr/bin/env bash
# Checks that the C header is current. Then builds the C tests and the example against the static and the
# shared library, runs them, and has `lanedoku bench` verify the shared one as a peer.
set -euo pipefail
cd "$(dirname "$0")/.."
source scripts/workspace.sh
built=$BUILT/debug
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

build "${EVERYTHING[@]}"
cargo test --quiet "${EVERYTHING[@]}" --test header
strict=(-Wall -Wextra -Wpedantic -Werror -I crates/c/include)
c++ "${strict[@]}" -fsyntax-only -x c++ crates/c/include/lanedoku.h

"$built/lanedoku" generate -n 3 --seed 1 --grade hard -f csv -q | sed '1d; s/$/,1/' >"$scratch/expected"
for linking in "$built/liblanedoku_c.a -lpthread -ldl -lm" "-L$built -Wl,-rpath,$built -llanedoku_c"; do
    for source in tests/calls examples/example; do
        # shellcheck disable=SC2086
        cc -std=c99 "${strict[@]}" "crates/c/$source.c" $linking -o "$scratch/${source#*/}"
    done
    "$scratch/calls"
    "$scratch/example" >"$scratch/printed"
    head -n 3 "$scratch/printed" | diff "$scratch/expected" -
done
"$built/lanedoku" bench data/puzzles.txt --unique --engine one-at-a-time --seconds 0.05 \
    --peer-lib "C=$built/liblanedoku_c.so:lanedoku_solve_one"
