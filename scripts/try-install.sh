#!/usr/bin/env bash
# Installs lanedoku in each of the four ways, outside the checkout, and solves a file with each.
#
# The two git installs take the committed HEAD; the crate and the wheel take the working tree.
# The builds share a target folder and are not optimised, unless --release is given.
set -euo pipefail
cd "$(dirname "$0")/.."
source scripts/python-env.sh

root=$PWD
head=$(git rev-parse HEAD)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

export CARGO_TARGET_DIR=$root/target/try-install
case ${1:-} in
    --release) ;;
    "") export CARGO_PROFILE_RELEASE_{OPT_LEVEL=0,LTO=off,CODEGEN_UNITS=16} ;;
    *) echo "usage: $0 [--release]" >&2 && exit 2 ;;
esac

cargo package -p lanedoku-core -p lanedoku-formats -p lanedoku-gpu -p lanedoku --quiet --locked --allow-dirty --no-verify --target-dir "$work"
maturin build --quiet --locked --release --out "$work/wheel"

# From here on, neither the checkout nor its environment may lend a hand.
python=$(python -c 'import os, sys; print(os.path.realpath(sys.executable))')
PATH=${PATH#"$VIRTUAL_ENV/bin:"}
unset VIRTUAL_ENV PYTHONPATH
cd "$work"
tail -n +2 "$root/data/hard.csv" | cut -d, -f1 >puzzles.txt
tail -n +2 "$root/data/hard.csv" | cut -d, -f2 >expected.txt

try_command() {
    "$1/bin/lanedoku" solve puzzles.txt -o "$1/solutions.txt" --quiet
    cmp "$1/solutions.txt" expected.txt
}

try_cargo() {
    cargo install --quiet --locked --root "$@"
    try_command "$1"
}

try_pip() {
    "$python" -m venv "$1"
    "$1/bin/pip" install --quiet --disable-pip-version-check "$2"
    try_command "$1"
    "$1/bin/python" - <<'PYTHON'
from importlib.resources import files

import lanedoku

solutions = lanedoku.solve(lanedoku.read("puzzles.txt")).solutions
assert solutions.tolist() == lanedoku.read("expected.txt").puzzles.tolist()
assert all((files(lanedoku) / name).is_file() for name in ("py.typed", "_native.pyi", "cluster/__main__.py"))
PYTHON
}

try_cargo from-git --git "file://$root" --rev "$head"
echo "ok: cargo install --git"

# The inner crates are not in a registry before they are published, so their packages stand in.
patches=()
for package in package/*.crate; do
    name=$(basename "${package%-*}")
    mkdir "$name" && tar -xzf "$package" -C "$name" --strip-components 1
    [ "$name" = lanedoku ] || patches+=(--config "patch.crates-io.$name.path='$work/$name'")
done
try_cargo from-crate --path lanedoku "${patches[@]}"
echo "ok: the crate from cargo package"

try_pip from-wheel wheel/lanedoku-*.whl
echo "ok: the wheel in a fresh virtual environment"

from-wheel/bin/pip install --quiet --disable-pip-version-check "$(echo wheel/lanedoku-*.whl)[dask]"
from-wheel/bin/python -m lanedoku.cluster solve puzzles.txt --shard-size 100 -o parts --quiet
from-wheel/bin/lanedoku solve parts --quiet | cmp - expected.txt
echo "ok: the dask extra"

try_pip from-pip-git "git+file://$root@$head"
echo "ok: pip install from git"
