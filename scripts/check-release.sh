#!/usr/bin/env bash
# What must pass before a release, besides .ci/run: the other systems, and the ways to install.
set -euo pipefail
cd "$(dirname "$0")/.."

if command -v actionlint >/dev/null; then actionlint; else echo "NOT RUN: actionlint, since it is not installed"; fi
for step in check-targets test-windows try-install; do
    printf '\n== scripts/%s.sh, after %d s\n' $step $SECONDS
    scripts/$step.sh
done
