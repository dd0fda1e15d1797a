#!/usr/bin/env bash
# The help, the man page and the completions, which all come from the table of commands.
# shellcheck source=t/lib.sh
source "$(dirname "$0")/../lib.sh"

export HOME=$SCRATCH XDG_CONFIG_HOME=$SCRATCH XDG_DATA_HOME=$SCRATCH

flags_in() {
  grep -oE '^  (-., )?--[a-z-]+' | grep -oE -- '--.*' | sort -u
}

# has TOOL: whether it is on PATH. If not, a skipped test says so.
has() {
  command -v "$1" >/dev/null && return
  skip "$1 is not on PATH; ./build.sh tools installs it"
  return 1
}

run --help
mapfile -t flags < <(flags_in <<<"$out")
mapfile -t commands < <(grep -oE '^  gitops-lua [a-z][a-z-]*' <<<"$out" | cut -c14- | uniq)

run check --help
ok "a command's help has its flags" holds "$status:$out" "0:" "gitops-lua check PATH..." --schema
ok "and not those of others" lacks "$out" --shard
is "each flag belongs to some command" \
  "$({ printf -- '--%s\n' evaluate write version && for name in "${commands[@]}"; do
    "$GITOPS_LUA" "$name" --help | flags_in
  done; } | sort -u)" "$(printf '%s\n' "${flags[@]}")"

if has mandoc; then
  "$GITOPS_LUA" man >"$SCRATCH/page.1"
  is "the man page is well formed" "$(mandoc -T lint -W warning "$SCRATCH/page.1" | grep -v 'missing date')" ""
  ok "and has every command and flag" holds "$(mandoc -T ascii "$SCRATCH/page.1" | sed 's/.\x08//g')" \
    "${commands[@]/#/gitops-lua }" "${flags[@]}"
fi

run completion csh
fails "an unknown shell" "bash, zsh, fish"

mkdir "$SCRATCH/functions" fleet
touch values.yaml patch.lua 'my file.yaml' figures.txt
# What is typed, and the line after a Tab.
CASES=(
  'ren|render'
  'pat|patch.lua'
  'render --sha|render --shard'
  'check --sha|check --sha'
  'render --format j|render --format json'
  'render --format=j|render --format=json'
  'render --values v|render --values values.yaml'
  'render --allow-read f|render --allow-read fleet/'
  'render --app v|render --app v'
  'render v|render values.yaml'
  'check my|check my\ file.yaml'
  '--set a=b ren|--set a=b render'
  '--jobs 2 render --stop|--jobs 2 render --stop-at-apps'
  '-e docs ren|-e docs ren'
  'patch.lua --dry|patch.lua --dry-run'
  'completion z|completion zsh'
)
typed=("${CASES[@]%|*}")
typed=("${typed[@]/#/gitops-lua }")

# fish tells what it would offer, so it needs no terminal.
complete_in_fish() {
  local line
  for line in "${typed[@]}"; do
    # shellcheck disable=SC2016
    fish --no-config -c 'source $argv[1]; set offers (complete -C $argv[2] | cut -f1)
      if set -q offers[1]; echo (string replace -r " [^ ]*\$" "" $argv[2]) (string escape -n -- $offers[1]); else; echo $argv[2]; end' \
      "$1" "$line"
  done
}

for shell in bash zsh fish; do
  has "$shell" || continue
  script=$SCRATCH/functions/_gitops-lua
  "$GITOPS_LUA" completion "$shell" >"$script"
  if [[ $shell == fish ]]; then
    mapfile -t completed < <(complete_in_fish "$script")
  else
    mapfile -t completed < <("$PROJECT/t/cli/complete-in" "$shell" "$script" "${typed[@]}")
  fi
  for at in "${!CASES[@]}"; do
    line=${completed[at]-}
    # zsh follows a flag that takes a value with an equals sign.
    is "$shell: ${typed[at]}" "${line%=}" "gitops-lua ${CASES[at]#*|}"
  done
done

done_testing
