---@meta
-- What a recipe sees as globals. The stdlib itself requires what it needs.
-- stdlib/tools/api starts here to find the public API.

---YAML's null. Unlike nil, it can be stored.
---@type userdata
null = nil

---The documents of the paths on the command line, with `-e`, with `-w` and in the REPL.
---@type Tree[]
docs = nil

---The arguments after the recipe. `arg[0]` is the recipe itself.
---@type string[]
arg = nil

argo = require "argo"
emit = require("runtime.output").emit
finding = require("validate.policy").finding
fs = require "fs"
helm = require "helm"
json = require "json"
k8s = require "k8s"
kustomize = require "kustomize"
merge = require "merge"
params = require "params"
pipeline = require "pipeline"
secret = require "secret"
template = require "template"
test = require "test"
text = require "text"
tree = require "tree"
yaml = require "yaml"
