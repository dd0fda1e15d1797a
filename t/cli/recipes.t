#!/usr/bin/env bash
# Every recipe runs as it is, and prints what t/recipes holds. NAME.err stands for a failing one.
# shellcheck source=t/lib.sh
source "$(dirname "$0")/../lib.sh"
cd "$PROJECT" || exit 1

for recipe in recipes/*.lua; do
  expected=t/recipes/$(basename "$recipe" .lua)
  run "$recipe"
  if [[ -f $expected.err ]]; then
    ok "$recipe is refused" failed_with 1 "$(<"$expected.err")"
  else
    prints "$recipe" "$(<"$expected.out")"
  fi
done

done_testing
