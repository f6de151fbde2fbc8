# shellcheck shell=bash
# Sourced from the repository's root. Enters python/.venv, after making it if pyproject.toml has changed.
# The package is used where it lies; scripts/try-install.sh tries the real ways to install it.

# Without cached bytecode, each of the many processes that the tests start would compile Dask and pandas again.
unset PYTHONDONTWRITEBYTECODE
export VIRTUAL_ENV=$PWD/python/.venv
if ! cmp -s pyproject.toml "$VIRTUAL_ENV/pyproject.toml"; then
    "${PYTHON:-python3}" -m venv --clear "$VIRTUAL_ENV"
    # `--group` needs pip 25.1.
    "$VIRTUAL_ENV/bin/python" -m pip install --quiet 'pip>=25.1'
    "$VIRTUAL_ENV/bin/python" -m pip install --quiet --no-compile --group dev
    echo "$PWD/python" >"$(echo "$VIRTUAL_ENV"/lib/python*/site-packages)/lanedoku.pth"
    printf '#!%s\nimport sys\nfrom lanedoku.__main__ import main\nsys.exit(main())\n' \
        "$VIRTUAL_ENV/bin/python" >"$VIRTUAL_ENV/bin/lanedoku"
    chmod +x "$VIRTUAL_ENV/bin/lanedoku"
    cp pyproject.toml "$VIRTUAL_ENV/pyproject.toml"
fi
export PATH=$VIRTUAL_ENV/bin:$PATH
