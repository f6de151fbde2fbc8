#!/usr/bin/env bash
# Runs all the tests that need nothing from outside the repository: Rust's, then Python's.
set -euo pipefail
cd "$(dirname "$0")/.."
cargo test --locked
scripts/test-python.sh
