-- CustomResourceDefinitions.

local rules = require("validate.rule_set").new()
local terms = require "validate.terms"

local TYPES = "apiextensions.v1."
local LOWER_NAME = { format = "service-name" }
local KIND = terms.matching("^([A-Za-z]([-A-Za-z0-9]*[A-Za-z0-9])?)?$", "use letters and digits")

rules:check("crds", TYPES .. "CustomResourceDefinition", function(crd, fault)
  local spec, name = crd.spec or {}, crd.metadata and crd.metadata.name
  local plural = spec.names and spec.names.plural
  if name and plural and spec.group and name ~= plural .. "." .. spec.group then
    fault(crd.metadata, "name", "must be the plural and the group, %s.%s", plural, spec.group)
  end
end)

rules:fields("crds", TYPES .. "CustomResourceDefinitionSpec", {
  group = { format = "subdomain", pattern = [[\.|^$]], ["x-hint"] = "a group is like example.com" },
  conversion = { properties = { strategy = terms.one_of("None", "Webhook") } },
  preserveUnknownFields = { const = false, ["x-hint"] = "use x-kubernetes-preserve-unknown-fields" },
  scope = terms.one_of("Cluster", "Namespaced"),
  versions = terms.unique_by "name",
})

rules:check("crds", TYPES .. "CustomResourceDefinitionSpec", function(spec, fault)
  local stored = 0
  for _, version in terms.each(spec.versions) do
    stored = stored + (version.storage and 1 or 0)
  end
  if stored ~= 1 and not terms.is_empty(spec.versions) then
    fault(spec, "versions", "needs exactly one with storage: true, but has %d", stored)
  end
end)

rules:fields("crds", TYPES .. "CustomResourceDefinitionNames", {
  categories = { items = LOWER_NAME },
  kind = KIND,
  listKind = KIND,
  plural = LOWER_NAME,
  shortNames = { items = LOWER_NAME },
  singular = LOWER_NAME,
})

rules:schema("crds", TYPES .. "CustomResourceDefinitionVersion", {
  required = { "schema" },
  properties = { name = LOWER_NAME },
})

rules:needs("crds", TYPES .. "CustomResourceValidation", "openAPIV3Schema")

rules:fields("crds", TYPES .. "CustomResourceColumnDefinition", {
  jsonPath = terms.matching([[^(\.|$)]], "start it with '.'"),
  type = terms.one_of("integer", "number", "string", "boolean", "date"),
})

local TYPED = {
  ["x-at-least-one"] = {
    "type",
    "x-kubernetes-int-or-string",
    "x-kubernetes-preserve-unknown-fields",
  },
}

rules:fields("crds", TYPES .. "CustomResourceValidation", { openAPIV3Schema = TYPED })

-- A schema can have thousands of parts, so this is no function. The parts in an anyOf or the like
-- have no type, and their fields need none.
rules:schema("crds", TYPES .. "JSONSchemaProps", {
  properties = {
    ["$ref"] = terms.matching("^$", "write the schema out in its place"),
    type = terms.one_of("object", "array", "string", "integer", "number", "boolean"),
    uniqueItems = { const = false, ["x-hint"] = "use x-kubernetes-list-type: set" },
  },
  dependentSchemas = { type = { properties = { properties = { additionalProperties = TYPED } } } },
})

return rules
