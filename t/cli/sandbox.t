#!/usr/bin/env bash
# Each way that an input can name a file, tried on a file outside the sandbox. files.t has the
# plain paths, and helm.t the names in archives.
# shellcheck source=t/render.sh
source "$(dirname "$0")/../render.sh"

MARK=made-up-password
OUTSIDE=$SCRATCH/outside
config_map private "$MARK" | put "$OUTSIDE/private.yaml"
put "$OUTSIDE/private.env" <<<"KEY=$MARK"
put "$OUTSIDE/module.lua" <<<"return '$MARK'"
put "$OUTSIDE/kustomization.yaml" <<<'resources: [private.yaml]'
chart "$OUTSIDE/chart"
config_map private "$MARK" >"$OUTSIDE/chart/templates/private.yaml"
ln -s "$OUTSIDE" link
ln -s "$OUTSIDE/private.yaml" link.yaml

# keeps_out NAME [PART]: the last run failed, for this reason, and showed nothing from outside.
keeps_out() {
  ok "$1" failed_with 2 "${2:-outside the sandbox}"
  [[ $out$err != *"$MARK"* ]] || ok "$1, and shows nothing" false
}

# Lua

for code in 'require "../outside/module"' "require '$OUTSIDE/module'" 'require "link/module.lua"' \
  'load(fs.read "link/module.lua")' 'secret.file "link.yaml"' 'yaml.load "link.yaml"' \
  'k8s.config_map { name = "a", files = { "link.yaml" } }' \
  'k8s.secret { name = "a", env_files = { "link/private.env" } }' \
  'helm.template "link/chart"' 'kustomize.build "link"'; do
  run -e "$code"
  keeps_out "$code"
done
for name in host.files host.programs runtime.sandbox runtime.commit cli.grants io os debug package _G; do
  run -e "require '$name'"
  keeps_out "require '$name' gives nothing of the runtime's" "cannot read"
done

lua5.4 -e 'io.write(string.dump(function() end))' >compiled.lua
run -e 'require "compiled"'
keeps_out "require takes no bytecode" "bytecode cannot be run"
run -e 'assert(load(fs.read "compiled.lua", "chunk", "b"))'
keeps_out "nor does load, whatever mode it is given" "binary chunk"
run -e 'load "return require" () "host.files"'
keeps_out "what load makes has the recipe's globals" "cannot read"
run -e 'load("return debug", "chunk", "t", nil)()'
keeps_out "even if it is given nil for them" "debug is not available"
run -e 'tostring(string.dump or ("").dump or require("string").dump or getmetatable "")'
prints "no bytecode can be made, and the strings' metatable is out of reach" false

# The runtime builds git's arguments with these.
run -e 'table.concat, string.format, require("string").gsub, require("table").move = nil
  function string:twice() return self .. self end
  emit { a = ("%s"):format(("a"):twice()) .. tostring(string.format) }' --no-validate
prints "a recipe changes its own libraries, and not the runtime's" "a: aanil"

# Links that the system can follow, though their targets have no path that can be checked

ln -s /dev/stdin input.yaml
run -e 'fs.read "input.yaml"' < <(echo "$MARK")
keeps_out "a link to a pipe"
run -e 'docs[1].a' <(echo 'a: 1')
prints "a pipe on the command line is read" 1

name=$(printf 'd%.0s' {1..250})
way=. back=
for level in {1..17}; do
  mkdir "$way/$name"
  ln -s "$name" "$way/$level"
  way+=/$level back+=/..
done
ln -s "$way$back/../outside" far
run -e 'fs.read "far/private.yaml"'
keeps_out "a link by way of a path that is too long to resolve"
run --allow-write . -e 'fs.write("far/new.yaml", "")'
keeps_out "and a write through it"
rm -rf far 1 "$name"

ln -s new/../../outside waiting
run --allow-write . -e 'fs.write("new/a.yaml", "") fs.write("waiting/new.yaml", "")'
keeps_out "a link that would lead outside once the run has made a folder" "leads nowhere"
run -e 'tostring(fs.exists "waiting/private.yaml")'
prints "to a reader, there is nothing behind that link" false
rm waiting

run -e 'tostring(fs.exists(("a/"):rep(2047)) or fs.exists("a" .. ("/"):rep(4000)))'
prints "a path with as many steps as fit in one" false

# Charts

chart files
put files/templates/config.yaml <<END
apiVersion: v1
kind: ConfigMap
metadata: { name: files }
data:
  a: "[{{ .Files.Get "../../outside/private.yaml" }}{{ .Files.Get "$OUTSIDE/private.yaml" }}]"
  b: "{{ len (.Files.Glob "../**") }} {{ len (.Files.Glob "/**") }} {{ .Files.Lines "../link.yaml" }}"
END
render files
is ".Files has nothing but the chart's own files" "$status $(got data.a) $(got data.b)" "0 [] 0 0 []"
for action in 'env "HOME"' "expandenv \"\$HOME\""; do
  echo "a: {{ $action }}" >files/templates/config.yaml
  render files
  keeps_out "a chart cannot call $action" "config.yaml:1"
done

chart needy
echo "{ apiVersion: v2, name: needy, version: 1.0.0,
  dependencies: [{ name: chart, version: 1.0.0, repository: 'file://../../outside/chart' }] }" >needy/Chart.yaml
render needy
keeps_out "a dependency outside"

chart packed
echo 'a: "[{{ .Files.Get "link" }}]"' >packed/templates/config.yaml
ln -s "$OUTSIDE/private.yaml" packed/link
tar czf packed.tgz packed
run -e 'helm.template("packed.tgz")[1].a'
prints "a link in an archive is not followed" "[]"

# Kustomizations

mkdir overlay
ln -s "$OUTSIDE" overlay/link
for place in ../../outside link "$OUTSIDE"; do
  while read -r field; do
    echo "${field//@/$place}" >overlay/kustomization.yaml
    run -e 'kustomize.build("overlay", { load_restrictor = "none" })'
    keeps_out "${field%%:*} in ${place/#\/*/an absolute path}"
  done <<'END'
resources: [@]
resources: [@/private.yaml]
components: [@]
patches: [{ path: @/private.yaml }]
patchesStrategicMerge: [@/private.yaml]
patchesJson6902: [{ target: { kind: A, name: a, version: v1 }, path: @/private.yaml }]
configMapGenerator: [{ name: a, files: [@/private.yaml] }]
secretGenerator: [{ name: a, envs: [@/private.env] }]
replacements: [{ path: @/private.yaml }]
transformers: [@/private.yaml]
generators: [@/private.yaml]
configurations: [@/private.yaml]
crds: [@/private.yaml]
openapi: { path: @/private.yaml }
{ helmGlobals: { chartHome: @ }, helmCharts: [{ name: chart }] }
END
done

# Output

odd_names='{ "..", "../../escaped", "/escaped", ".", ".gitops-lua-index", "a\0b", "a\\b", ("x"):rep(300) }'
mkdir -p deep/er
run --no-validate -o deep/er/out/ -e "for _, name in ipairs $odd_names do
  emit { kind = name } emit { kind = 'A', metadata = { name = name, namespace = name } }
end"
is "kinds, names and namespaces each give one file in the folder" \
  "$status $(find deep -type f | wc -l) $(find deep/er/out -maxdepth 1 -name '[!.]*.yaml' | wc -l)" "0 17 16"

config_map web | put web/config.yaml
{ application .. "$(at web)" 'name: ..' && application ../../escaped "$(at web)" 'name: /'; } >apps.yaml
render apps.yaml --no-validate -o deep/er/apps/
is "and so do the names of Applications and clusters" \
  "$status $(find deep -name '*_web.yaml' -path 'deep/er/apps/*/*/*' | wc -l) $(find deep -name '*_web.yaml' | wc -l)" "0 2 2"

mkdir linked
ln -s "$OUTSIDE" linked/dev
application web "$(at web)" >apps.yaml
render apps.yaml -o linked/
keeps_out "a link among the output folders"
mkdir early
ln -s dev/../../../outside early/prod
{ application a "$(at web)" 'name: dev' && application b "$(at web)" 'name: prod'; } >apps.yaml
render apps.yaml -o early/
keeps_out "and one that leads there by way of another output folder" "leads nowhere"
mkdir edited
ln -s "$OUTSIDE/private.yaml" edited/private.yaml
run -w -e 'docs[1].data = nil' edited
keeps_out "a link in a folder that -w edits"
is "nothing outside has changed" "$(find "$OUTSIDE" -newer link.yaml)" ""

done_testing
