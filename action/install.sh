#!/usr/bin/env bash
# Builds ruleproof from the action's own sources, on a Debian or Ubuntu runner.
#   identify  outputs a cache key for the sources and the system
#   install   puts ruleproof on the PATH, and builds it unless the cache had it
set -euo pipefail

cd "$GITHUB_ACTION_PATH"
build="$RUNNER_TEMP/ruleproof-build"

case "$1" in
  identify)
    key=$({
      uname -m
      cat /etc/os-release
      find Cargo.toml Cargo.lock src smt -type f -print0 | sort -z | xargs -0 sha256sum
    } | sha256sum)
    echo "key=${key%% *}" >>"$GITHUB_OUTPUT"
    ;;
  install)
    if ! dpkg --status libz3-dev >/dev/null 2>&1; then
      sudo apt-get update --quiet
      sudo apt-get install --quiet --yes libz3-dev
    fi
    if [[ ! -x "$build/bin/ruleproof" ]]; then
      cargo install --locked --path . --root "$build"
    fi
    echo "$build/bin" >>"$GITHUB_PATH"
    ;;
  *)
    echo "usage: install.sh identify|install" >&2
    exit 2
    ;;
esac
