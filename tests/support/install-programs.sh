#!/bin/sh
# Installs the servers and the browser that the tests drive, or says how to.
set -eu
cd "$(dirname "$0")/../.."
missing=$(.venv/bin/python -m tests.support.programs)
[ -n "$missing" ] || exit 0

sudo=$([ "$(id -u)" = 0 ] || echo sudo)
if command -v apt-get >/dev/null && $sudo apt-get update &&
    $sudo env DEBIAN_FRONTEND=noninteractive apt-get install --yes --no-install-recommends $missing; then
    :
elif command -v brew >/dev/null; then
    brew install $(echo "$missing" | sed 's/redis-server/redis/; s/chromium/google-chrome/') || true
fi

missing=$(.venv/bin/python -m tests.support.programs)
[ -n "$missing" ] || exit 0
cat >&2 <<MESSAGE
The tests need programs that could not be installed: $missing
  Debian, Ubuntu:  sudo apt-get install $missing
  Fedora:          sudo dnf install postgresql-server redis chromium
  macOS:           brew install postgresql redis google-chrome
Put them on PATH (or name the browser in DANCE_MUSEUM_CHROMIUM), and run make test again.
MESSAGE
exit 1
