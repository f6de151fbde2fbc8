#!/usr/bin/env bash
# Compares the GPU's results with the CPU's on Mesa's software driver, which runs the same kernels without a card.
# Usage: scripts/test-gpu.sh [FOLDER]     (default ../shared; if it holds corpora/, those are compared too)
set -euo pipefail
shared=$(realpath -m "${1:-$(dirname "$0")/../../shared}")
cd "$(dirname "$0")/.."
source scripts/workspace.sh
source scripts/python-env.sh
if ! compgen -G '/usr/share/vulkan/icd.d/lvp_icd*' >/dev/null; then
    scripts/apt.sh mesa-vulkan-drivers
fi
# Mesa complains if this is not set.
export XDG_RUNTIME_DIR=${XDG_RUNTIME_DIR:-${TMPDIR:-/tmp}}

build "${EVERYTHING[@]}"
cargo test "${EVERYTHING[@]}" --lib -- adapter::tests pace::tests packed::tests
cargo test "${EVERYTHING[@]}" --test device --test gpu
pytest python/tests/test_gpu.py
if [ -d "$shared/corpora" ]; then
    LANEDOKU_SHARED=$shared cargo test "${EVERYTHING[@]}" --test gpu -- --ignored
else
    echo "NOT RUN: the public corpora on the GPU, since there is no $shared/corpora"
fi
