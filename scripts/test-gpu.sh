#!/usr/bin/env bash
# Compares the GPU's results with the CPU's on Mesa's software driver, which runs the same kernels without a card.
# Usage: scripts/test-gpu.sh [FOLDER]     (default ../shared; if it holds corpora/, those are compared too)
set -euo pipefail
shared=$(realpath -m "${1:-$(dirname "$0")/../../shared}")
cd "$(dirname "$0")/.."
scripts/install-mesa.sh
# Mesa complains if this is not set.
export XDG_RUNTIME_DIR=${XDG_RUNTIME_DIR:-${TMPDIR:-/tmp}}

# One choice of packages and features for every run, so that wgpu is compiled once.
run() { cargo test --locked --package lanedoku --package lanedoku-gpu --features gpu "$@"; }
run --lib -- adapter::tests pace::tests packed::tests
run --test device --test gpu
if [ -d "$shared/corpora" ]; then
    LANEDOKU_SHARED=$shared run --test gpu -- --ignored
else
    echo "NOT RUN: the public corpora on the GPU, since there is no $shared/corpora"
fi
