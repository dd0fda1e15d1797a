#!/usr/bin/env bash
# kubectl reads a sample of the property test's outputs as the trees that were written.
# shellcheck source=t/lib.sh
source "$(dirname "$0")/../lib.sh"

skip_without kubectl
export KUBECONFIG=$SCRATCH/kubeconfig
touch "$KUBECONFIG"

SAMPLES=$PWD ROUNDS=400 "${GITOPS_LUA_BUILD:-$PROJECT/build}/t/core/yaml_property_test" >/dev/null

# kubectl takes only resources, so the same writer adds what makes one to each map.
put select.lua <<'END'
local wanted = {}
for _, path in ipairs(fs.glob "*.yaml") do
  local trees = json.parse(fs.read((path:gsub("yaml$", "json"))))
  for position, doc in ipairs(yaml.load_all(path)) do
    local text = tree.type(doc) == "map" and yaml.dump(doc)
    -- kubectl rounds such numbers, splits its input before directives, and ends every block scalar.
    if text and not text:find "%d%d%d%d%d%d%d%d%d%d" and not text:find "%%YAML" and text:find "\n$" then
      for _, version in ipairs { doc, trees[position] } do
        version.apiVersion, version.kind, version.metadata = "example.com/v1", "Sample", { name = "s" }
      end
      fs.write(("in/%04d.yaml"):format(#wanted + 1), yaml.dump(doc))
      wanted[#wanted + 1] = trees[position]
    end
  end
end
fs.write("wanted.json", json.dump(wanted))
END
run select.lua --allow-write .
is "the sample is written" "$status" 0

ok "kubectl accepts it" eval 'kubectl patch --local -f in --type merge -p "{}" -o json >read.json'
run -e 'local wanted = yaml.load "wanted.json"
  return ("%s %s"):format(#wanted > 300, json.dump(tree.diff(wanted, docs)))' read.json
prints "and reads the same values" "true []"

done_testing
