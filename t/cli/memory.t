#!/usr/bin/env bash
# Wherever memory runs out, a run gives its usual output or says so. FAULT_ONE_IN=1 tries every
# allocation; t/faults/memory.c has the method.
# shellcheck source=t/lib.sh
source "$(dirname "$0")/../lib.sh"
cd "$PROJECT" || exit 1

export FAULT_ONE_IN=${FAULT_ONE_IN:-400} FAULT_LOG=$SCRATCH/log
FAULTY=$(dirname "$GITOPS_LUA")/t/faults/gitops-lua

# Prints the trials that neither succeeded as the first success did, nor failed for lack of memory.
unsound_trials() {
  awk '$2 == 0 && NF == 3 && (usual == "" || $3 == usual) { usual = $3; next }
    $2 == 2 && $3 == "0" && /(out of|not enough) memory/ { next }
    { print }' "$FAULT_LOG"
}

# withstands NAME ARG...
withstands() {
  run "${@:2}"
  local usual=$out refusals
  GITOPS_LUA_COLLECT_ALWAYS=1 run "${@:2}"
  prints "$1: collecting at every binding changes nothing" "$usual"

  : >"$FAULT_LOG"
  # Lua collects and asks again, so one refusal tests its collector, and two raise an error that
  # some code could swallow. With all refused, not even a message can be made.
  for refusals in 1 2 1000000; do
    FAULT_REFUSALS=$refusals GITOPS_LUA=$FAULTY run "${@:2}"
    prints "$1: the run that is refused nothing succeeds" "$usual"
  done
  ok "$1: of $(wc -l <"$FAULT_LOG") trials, some fail" grep -q '^[0-9]* 2 ' "$FAULT_LOG"
  is "$1: each gives the output, or a message about memory" "$(unsound_trials | head -n 5)" ""
}

withstands "an edit" recipes/bump.lua
withstands "an ApplicationSet" recipes/fleet.lua
withstands "a chart" recipes/chart-patch.lua
withstands "a kustomization" recipes/overlay.lua
# Only a few of its allocations are in calls whose failure is taken as an answer, so more are tried.
FAULT_ONE_IN=$(((FAULT_ONE_IN + 19) / 20))
withstands "a glob" -e 'emit(yaml.load_all "recipes/*/base")' --no-validate

done_testing
