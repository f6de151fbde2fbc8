#!/usr/bin/env bash
# Builds the command and the wheel for this system into dist/, and solves a file with each.
# It runs on Linux, on macOS, and in Git Bash on Windows.
set -euo pipefail
cd "$(dirname "$0")/.."
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

"${PYTHON:-python}" -m venv "$work/venv"
programs=$(echo "$work"/venv/[bS]*)
"$programs/python" -m pip install --quiet --disable-pip-version-check 'maturin>=1.9.4,<2'

cargo build --quiet --locked --release --features gpu
command=${CARGO_TARGET_DIR:-target}/release/lanedoku
[ ! -f "$command.exe" ] || command=$command.exe
name=$("$command" --version | tr ' ' -)-$(rustc --print host-tuple)
mkdir -p dist "$work/$name"
cp "$command" README.md CHANGELOG.md CONTRIBUTING.md LICENSE-* "$work/$name"
cp -r docs "$work/$name"
tar -czf "dist/$name.tar.gz" -C "$work" "$name"

"$programs/maturin" build --quiet --locked --release --out "$work/wheel"
"$programs/python" -m pip install --quiet --disable-pip-version-check "$work"/wheel/*.whl
cp "$work"/wheel/*.whl dist

for program in "$work/$name/lanedoku" "$programs/lanedoku"; do
    "$program" solve data/puzzles.txt -f csv --quiet | "$program" check --unique --quiet >/dev/null
done
ls dist
