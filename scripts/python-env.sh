# shellcheck shell=bash
# Sourced from the repository's root. Enters python/.venv, after making it if pyproject.toml has changed.

if ! cmp -s pyproject.toml python/.venv/pyproject.toml; then
    "${PYTHON:-python3}" -m venv python/.venv
    # `--group` needs pip 25.1.
    python/.venv/bin/python -m pip install --quiet 'pip>=25.1'
    python/.venv/bin/python -m pip install --quiet --group dev
    cp pyproject.toml python/.venv/pyproject.toml
fi
export VIRTUAL_ENV=$PWD/python/.venv
export PATH=$VIRTUAL_ENV/bin:$PATH
