#!/usr/bin/env bash
# Runs Rust's and Python's tests, side by side. They need no GPU, and no data from outside the repository.
set -euo pipefail
cd "$(dirname "$0")/.."
source scripts/workspace.sh
# Python's packages are installed while Rust builds.
(source scripts/python-env.sh) &
build "${WITHOUT_GPU[@]}"
wait $!
source scripts/python-env.sh

log=$(mktemp)
trap 'rm -f "$log"' EXIT
cargo test "${WITHOUT_GPU[@]}" >"$log" 2>&1 &
failed=0
pytest --ignore python/tests/test_gpu.py || failed=1
wait $! || failed=1
cat "$log"
exit $failed
