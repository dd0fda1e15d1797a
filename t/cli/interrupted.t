#!/usr/bin/env bash
# A kill or a full disk at each step of a change to the disk, and closed output streams.
# t/faults/disk.c has the method.
# shellcheck source=t/render.sh
source "$(dirname "$0")/../render.sh"

FAULTY=$(dirname "$GITOPS_LUA")/t/faults/gitops-lua
export FAULT_MARK=$SCRATCH/mark GITOPS_LUA_CACHE=$PWD/cache

# Sets `state` to a line for each file in tree/, with its digest, and counts the `temporaries`.
look() {
  local line
  state='' temporaries=0
  while read -r line; do
    if [[ $line == */.gitops-lua-*-* ]]; then
      temporaries=$((temporaries + 1))
    else
      state+=$line$'\n'
    fi
  done < <(find tree -type f -exec cksum {} + | LC_ALL=C sort)
}

restore() {
  rm -rf tree cache "$FAULT_MARK"
  cp -r original tree
}

# Whether each file has its old content or its new one, and none is missing that both states have.
is_whole() {
  local line name
  while read -r line; do
    [[ $old$new == *"$line"$'\n'* ]] || return 1
  done <<<"${state%$'\n'}"
  while read -r _ _ name; do
    [[ $new != *" $name"$'\n'* || -f $name ]] || return 1
  done <<<"${old%$'\n'}"
}

# What must hold after each kind of fault. The last steps may be removals, which need no room.
after_full_disk() {
  ((temporaries == 0)) || return 1
  [[ $status == 0 && $state == "$new" ]] || { failed_with 2 "No space left" && is_whole; }
}
after_term() {
  [[ $status == 143 && $temporaries == 0 && ($state == "$old" || $state == "$new") ]]
}
after_kill() {
  [[ $status == 137 ]] && is_whole
}

# at_each_step NAME SIGNAL CHECK ARG...
at_each_step() {
  local step broken=
  for ((step = 1; ; step++)); do
    restore
    { FAULT_STEP=$step FAULT_SIGNAL=$2 GITOPS_LUA=$FAULTY run "${@:4}"; } 2>/dev/null
    [[ -e $FAULT_MARK ]] || break
    look
    "$3" || broken+=" $step"
    [[ $state == "$old" && ! -e cache ]] && continue
    run "${@:4}"
    look
    [[ $status == 0 && $state == "$new" ]] || broken+=" $step(next run)"
  done
  is "$1 at each of $((step - 1)) steps; the next run finishes the work" "$((step > 3))$broken" 1
}

# survives NAME ARG...: the command changes tree/, which starts as a copy of original/.
survives() {
  restore
  look
  old=$state
  run "${@:2}"
  look
  new=$state
  ok "$1 changes files" test "$status" = 0 -a "$old" != "$new"
  at_each_step "$1: a full disk leaves files whole" 0 after_full_disk "${@:2}"
  at_each_step "$1: SIGTERM changes all or nothing" 15 after_term "${@:2}"
  at_each_step "$1: SIGKILL leaves files whole" 9 after_kill "${@:2}"
  rm -r original
}

long=$(printf 'x%.0s' {1..300})
config_map a | put original/a.yaml
config_map b "$long" | put original/deeper/b.yaml
survives -w -w -e 'k8s.labels(docs, { team = "red" })' tree

config_map old | put original/out.yaml
config_map new "$long" >new.yaml
survives "-o FILE" -e docs new.yaml -o tree/out.yaml

config_map web | put web/config.yaml
{ application stays "$(at web)" && application goes "$(at web)"; } >apps.yaml
render apps.yaml -o original/
config_map web 2 >web/config.yaml
{ application stays "$(at web)" && application comes "$(at web)"; } >apps.yaml
survives "-o DIR/" render --repo "$REPO=." apps.yaml -o tree/ --jobs 1

git init -q -b main "$SCRATCH/remote"
cp -r web "$SCRATCH/remote"
git -C "$SCRATCH/remote" add -A
git -C "$SCRATCH/remote" -c user.name=test -c user.email=test@example.com commit -qm web
application web "source: { repoURL: 'file://$SCRATCH/remote', path: web }" | put original/app.yaml
echo '{"version": 1}' >original/gitops-lua.lock
survives --fetch render tree/app.yaml --fetch --jobs 1

# Streams

# A pipe whose reader has gone, as after `| head`.
mkfifo pipe
exec {reader}<>pipe
exec {closed}>pipe {reader}<&-
config_map a >a.yaml
"$GITOPS_LUA" -w -e 'docs[1].data.a = "2" print "note"' a.yaml 2>&"$closed"
is "a closed pipe for messages ends the run before it changes a file" "$(($? > 0)) $(<a.yaml)" "1 $(config_map a)"
"$GITOPS_LUA" --allow-write . -e 'fs.write("made", "whole") io.write "text"' 1>&"$closed" 2>/dev/null
is "a closed pipe for output fails the run, and leaves files whole" "$(($? > 0)) $(<made)" "1 whole"
"$GITOPS_LUA" -e docs a.yaml >/dev/full 2>errors
ok "output to a full disk fails the run" holds "$? $(<errors)" "2 " "cannot write the output"
"$GITOPS_LUA" -e docs a.yaml >&- 2>errors
ok "and so does having no output stream" holds "$? $(<errors)" "2 " "cannot write the output"

# The next file that is opened must not become the stream that is missing.
for name in {1..3}; do
  config_map "c$name" | sed 's/a: "1"/a: "1", a: "2"/' | put "folder$name/config.yaml"
  application "app$name" "$(at "folder$name")"
done >apps.yaml
render apps.yaml -o heard/ --jobs 1
"$GITOPS_LUA" render --repo "$REPO=." apps.yaml -o unheard/ --jobs 1 2>&-
ok "without a stream for warnings, the files are the same" diff -r heard unheard

done_testing
