#!/usr/bin/env bash
# Runs the audit and the tests that the action's inputs ask for, and exits with the worse verdict.
set -euo pipefail

work=$(mktemp -d "$RUNNER_TEMP/ruleproof.XXXXXX")
verdict=unknown
trap 'echo "verdict=$verdict" >>"$GITHUB_OUTPUT"' EXIT

options=("--fail-on=$FAIL_ON" "--report=sarif=$work/audit.sarif" "--report=html=$work/audit.html")
[[ -z $PROPERTIES ]] || options+=("--properties=$PROPERTIES")
[[ -z $LOG ]] || options+=("--log=$LOG")
[[ -z $ACCEPT ]] || options+=("--accept=$ACCEPT")

if [[ -n $BASE ]]; then
  # A base that cannot be had ends the run: it must not pass for want of a comparison.
  if ! commit=$(git rev-parse --quiet --verify --end-of-options "$BASE^{commit}"); then
    git fetch --quiet --depth=1 --end-of-options origin "$BASE"
    commit=$(git rev-parse FETCH_HEAD)
  fi
  path=$(realpath --relative-to=. -- "$RULEBOOK")
  renames=$(git diff --relative --find-renames --diff-filter=R --name-status -z "$commit" | tr '\0' '\n')
  while read -r _ && IFS= read -r from && IFS= read -r to; do
    [[ $to != "$path" ]] || { path=$from && break; }
  done <<<"$renames"
  if git cat-file -e "$commit:./$path" 2>/dev/null; then
    git cat-file blob "$commit:./$path" >"$work/base-${path##*/}"
    options+=("--against=$work/base-${path##*/}")
  else
    echo "::warning::The base has no such rulebook, so nothing was compared with it."
  fi
fi

mapfile -t suites < <(printf '%s\n' "$TESTS" | tr -d '\r' | sed '/^[[:space:]]*$/d')

# Reports quote the rulebook, whose text must not be read as workflow commands.
resume=$(od -An -N16 -tx1 /dev/urandom | tr -d ' ')
echo "::stop-commands::$resume"
audited=0 tested=0
ruleproof audit "${options[@]}" "--report=markdown=$work/1-audit.md" -- "$RULEBOOK" || audited=$?
if ((${#suites[@]})); then
  ruleproof test "--report=markdown=$work/2-tests.md" -- "$RULEBOOK" "${suites[@]}" || tested=$?
fi
echo "::$resume::"

shopt -s nullglob
for summary in "$work"/[12]-*.md; do cat "$summary" >>"$GITHUB_STEP_SUMMARY"; done
for report in "$work"/audit.*; do echo "${report##*.}=$report" >>"$GITHUB_OUTPUT"; done

if ((audited == 1 || tested == 1)); then
  verdict=fail
  exit 1
elif ((audited || tested)); then
  exit 2
fi
verdict=pass
