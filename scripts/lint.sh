#!/usr/bin/env bash
# Runs rustfmt, clippy, rustdoc and ruff on all code, and mypy on all Python but the tests.
set -euo pipefail
cd "$(dirname "$0")/.."
source scripts/workspace.sh
source scripts/python-env.sh

cargo fmt --all --check
cargo clippy --quiet "${EVERYTHING[@]}" --all-targets -- -D warnings
cargo clippy --quiet --locked -p lanedoku --no-default-features -- -D warnings
RUSTDOCFLAGS="-D warnings" cargo doc --quiet "${EVERYTHING[@]}" --no-deps --document-private-items
ruff check
ruff format --check
mypy python/lanedoku benches/*.py scripts/*.py
