#!/usr/bin/env bash
# Builds the extension and runs Python's tests alone. Arguments go to pytest.
set -euo pipefail
cd "$(dirname "$0")/.."
source scripts/workspace.sh
source scripts/python-env.sh
build "${WITHOUT_GPU[@]}"
exec pytest --ignore python/tests/test_gpu.py "$@"
