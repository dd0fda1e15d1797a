std = "lua54"
max_line_length = 120 -- stylua keeps code to 100, but cannot wrap a message.
read_globals = { "null" }

-- What a recipe sees.
local recipe = {
  read_globals = {
    "finding",
    "argo", "docs", "emit", "fs", "helm", "json", "k8s", "merge", "params", "pipeline", "secret",
    "kustomize", "template", "text", "tree", "yaml",
  },
}

files["recipes"] = recipe
files["stdlib/tools/schema_table.lua"] = recipe
files["t"] = recipe
files["**/*_test.lua"] = { read_globals = { "test" } }

-- These only declare what lua/ defines.
files["stdlib/host"] = { unused_args = false, allow_defined_top = true, ignore = { "121", "131" } }
