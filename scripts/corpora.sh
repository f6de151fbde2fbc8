#!/usr/bin/env bash
# Runs the tests that are too slow for an unoptimised build, and holds the release build against the public corpora.
# Usage: scripts/corpora.sh [FOLDER]     (default ../shared; it holds corpora/, cases/ and formats/)
set -euo pipefail
shared=${1:-$(dirname "$0")/../../shared}
[ ! -d "$shared" ] || shared=$(cd "$shared" && pwd)
cd "$(dirname "$0")/.."
source scripts/workspace.sh

cargo build --quiet --locked --release
export LANEDOKU_PROGRAM=$BUILT/release/lanedoku LANEDOKU_SHARED=$shared
if [ -d "$shared/corpora" ]; then
    cargo test "${WITHOUT_GPU[@]}" --test corpora --test steps -- --ignored
else
    cargo test "${WITHOUT_GPU[@]}" --test corpora -- --ignored without_corpora::
    echo "NOT RUN: the public corpora, since there is no $shared/corpora"
fi
