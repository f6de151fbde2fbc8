#!/usr/bin/env bash
# Installs packages on Debian or Ubuntu.
set -euo pipefail
[ "$(id -u)" = 0 ] || exec sudo "$0" "$@"
apt-get update -qq
apt-get install -y -qq --no-install-recommends "$@"
