-- Builds an Application.

local check = require "runtime.check"
local installation = require "argo.installation"
local report = require "runtime.report"
local tree = require "tree"
local types = require "argo.types"

---@class argo.ApplicationFields
---@field name string
---@field namespace? string Of the Application itself; "argocd" by default.
---@field labels? table<string, string>
---@field annotations? table<string, string>
---@field finalizers? string[]
---@field project? string "default" by default.
---@field destination Tree
---@field source? Tree
---@field sources? Tree[]
---@field syncPolicy? Tree
---@field values? Tree Merged into the Helm values.
---@field [string] any Any other field of `spec`.

local RULES = { values = "map" }
for _, struct in ipairs { "Metadata", "Spec" } do
  for field in pairs(types.STRUCTS[struct]) do
    RULES[field] = "any"
  end
end

---An Application, from the fields of its `metadata` and `spec` side by side.
---
---    argo.application {
---      name = "shop",
---      source = { repoURL = "https://example.com/charts", chart = "shop", targetRevision = "1.2.0" },
---      destination = { name = "prod", namespace = "shop" },
---      values = { replicas = 3 },
---    }
---@param fields argo.ApplicationFields
---@return Tree
return function(fields)
  check.argument("argo.application", "the table of fields", fields, "map")
  check.options("argo.application", fields, RULES, "field")
  check.argument("argo.application", "name", fields.name, "string")
  check.argument("argo.application", "destination", fields.destination, "map")
  if not fields.source and not fields.sources and not fields.sourceHydrator then
    report.fail(nil, "argo.application needs source or sources")
  end

  local app = tree.copy {
    apiVersion = "argoproj.io/v1alpha1",
    kind = "Application",
    metadata = { name = fields.name, namespace = installation.NAMESPACE },
    spec = { project = "default" },
  }
  for part, struct in pairs { metadata = "Metadata", spec = "Spec" } do
    for field in pairs(types.STRUCTS[struct]) do
      if fields[field] ~= nil then
        app[part][field] = fields[field]
      end
    end
  end
  if fields.values then
    require "argo.values"(app, fields.values)
  end
  return app
end
