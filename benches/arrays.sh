#!/usr/bin/env bash
# Builds the Python package and its Rust counterpart for release, and runs arrays.py with the arguments.
set -euo pipefail
cd "$(dirname "$0")/.."
source scripts/python-env.sh

maturin develop --quiet --locked --release >/dev/null
PYO3_BUILD_EXTENSION_MODULE=1 cargo build --quiet --locked --release -p lanedoku-python --example library_time
exec python benches/arrays.py "${CARGO_TARGET_DIR:-target}/release/examples/library_time" "$@"
