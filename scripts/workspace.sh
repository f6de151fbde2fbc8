# shellcheck shell=bash
# Sourced from the repository's root. Cargo compiles a crate anew for each choice of packages and features, so the
# scripts keep to two choices.

# The extension uses the stable ABI, so its build need not ask any Python.
export PYO3_BUILD_EXTENSION_MODULE=1 PYO3_NO_PYTHON=1
# shellcheck disable=SC2034
WITHOUT_GPU=(--locked --workspace --exclude lanedoku-gpu --exclude lanedoku-c)
# shellcheck disable=SC2034
EVERYTHING=(--locked --workspace --features gpu)
BUILT=${CARGO_TARGET_DIR:-$PWD/target}

# Builds the libraries, the command and the tests of one choice, and puts the extension into the Python package.
build() {
    cargo build --quiet "$@" --lib --bins --tests
    rm -f python/lanedoku/_native*.so
    cp "$BUILT/debug/lib_native.$([ "$(uname)" = Darwin ] && echo dylib || echo so)" python/lanedoku/_native.abi3.so
}
