#!/bin/sh
# Installs the servers, the browser and the tools that the tests drive, or says how to.
set -eu
cd "$(dirname "$0")/../.."
missing() { .venv/bin/python -m tests.support.programs "$@"; }

needed=$(missing postgresql redis-server nginx chromium curl jq)
if [ -n "$needed" ]; then
    sudo=$([ "$(id -u)" = 0 ] || echo sudo)
    if command -v apt-get >/dev/null; then
        $sudo apt-get update &&
            $sudo env DEBIAN_FRONTEND=noninteractive apt-get install --yes --no-install-recommends $needed || true
    elif command -v brew >/dev/null; then
        brew install $(echo "$needed" | sed 's/redis-server/redis/; s/chromium/google-chrome/') || true
    fi
    needed=$(missing $needed)
fi
if [ -n "$needed" ]; then
    cat >&2 <<MESSAGE
The tests need programs that could not be installed: $needed
  Debian, Ubuntu:  sudo apt-get install $needed
  Fedora:          sudo dnf install postgresql-server redis nginx chromium curl jq
  macOS:           brew install postgresql redis nginx google-chrome jq
Put them on PATH (or name the browser in DANCE_MUSEUM_CHROMIUM), and run make test again.
MESSAGE
    exit 1
fi

# Debian has neither of these. Without them two tests are skipped, or in CI, fail.
if [ -n "$(missing seaweedfs docker-compose)" ]; then
    if command -v micromamba >/dev/null; then
        micromamba create --yes --quiet --prefix "$PWD/.venv/programs" --channel conda-forge seaweedfs docker-compose
    else
        echo "For the S3 and compose tests, install micromamba, or put SeaweedFS and docker-compose on PATH." >&2
    fi
fi
