#!/usr/bin/env bash
# Runs ruff on all Python, and mypy on all but the tests.
set -euo pipefail
shopt -s nullglob
cd "$(dirname "$0")/.."
source scripts/python-env.sh

ruff check
ruff format --check
mypy python/lanedoku benches/*.py scripts/*.py
