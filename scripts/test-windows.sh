#!/usr/bin/env bash
# Builds the command for Windows with MinGW, and runs its tests under Wine. Arguments go to the tests.
set -euo pipefail
cd "$(dirname "$0")/.."
source scripts/rust-for-targets.sh

use_rust_for x86_64-pc-windows-gnu
command -v x86_64-w64-mingw32-gcc >/dev/null || scripts/apt.sh gcc-mingw-w64-x86-64
command -v wine >/dev/null || scripts/apt.sh wine wine64
export WINEPREFIX=$PWD/target/wine WINEDEBUG=-all CARGO_TARGET_X86_64_PC_WINDOWS_GNU_RUNNER=wine
mkdir -p "$WINEPREFIX"
wineboot --init 2>/dev/null

# Rust takes its random numbers from a library that Wine 8 lacks, so this stands in for it.
library=$WINEPREFIX/drive_c/windows/system32/bcryptprimitives.dll
[ -e "$library" ] || x86_64-w64-mingw32-gcc -shared -x c - -o "$library" -ladvapi32 <<'C'
#include <windows.h>
#include <ntsecapi.h>
__declspec(dllexport) BOOL WINAPI ProcessPrng(PBYTE bytes, SIZE_T count) { return RtlGenRandom(bytes, count); }
C

cargo test --locked --no-fail-fast --target x86_64-pc-windows-gnu -p lanedoku --test cli --test library -- "$@"
