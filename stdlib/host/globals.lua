---@meta
-- What a recipe sees as globals. The stdlib itself requires what it needs.

argo = require "argo"
emit = require("runtime.output").emit
finding = require("validate").finding
fs = require "fs"
helm = require "helm"
json = require "json"
k8s = require "k8s"
kustomize = require "kustomize"
merge = require "merge"
params = require "params"
pipeline = require "pipeline"
secret = require "secret"
test = require "test"
tree = require "tree"
yaml = require "yaml"
