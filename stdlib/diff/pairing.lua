-- Decides which resource of one side has become which of the other.

local resource = require "k8s.resource"
local schemas = require "host.schema"
local tree = require "host.tree"

local pairing = {}

---@class diff.Entry
---@field doc any
---@field home string? The file or the package that gave it, if no Application did.
---@field whole Tree? The resource with its ignored fields.
---@field position integer? On its side.

---@class diff.Identity
---@field kind string?
---@field group string?
---@field name string?
---@field namespace string?

---The version is no part of it: a cluster serves one object in all versions.
---@param doc any
---@return diff.Identity
function pairing.identity(doc)
  if tree.kind(doc) ~= "map" then
    return {}
  end
  local api_version, kind, name, namespace = schemas.identity(doc)
  local prefix = not name and tree.get(doc, "metadata.generateName")
  return {
    kind = kind,
    group = api_version and api_version:match "^(.*)/",
    name = type(prefix) == "string" and prefix .. "*" or name,
    namespace = namespace,
  }
end

---@param identity diff.Identity
---@param name string?
---@return string
local function key_of(identity, name)
  local parts = { identity.kind or "", identity.group or "", identity.namespace or "", name or "" }
  return table.concat(parts, "\0")
end

---Ways for two resources to be the same, best first.
---@type (fun(identity: diff.Identity, entry: diff.Entry): string?)[]
local WAYS = {
  -- Several overlays in one folder may each have a resource of this identity.
  function(identity, entry)
    return entry.home and key_of(identity, identity.name) .. "\0" .. entry.home
  end,
  function(identity)
    return key_of(identity, identity.name)
  end,
  -- kustomize renames a generated resource whenever its content changes.
  function(identity)
    local stem = resource.without_hash(identity.kind, identity.name)
    return stem and key_of(identity, stem)
  end,
}

---@param entries diff.Entry[]
---@return diff.Identity[]
local function identities_of(entries)
  local identities = {}
  for position, entry in ipairs(entries) do
    identities[position] = pairing.identity(entry.doc)
  end
  return identities
end

---@class diff.Pair
---@field old diff.Entry?
---@field new diff.Entry?
---@field identity diff.Identity

---Those that are gone come first, and then the rest in their new order. Resources of one identity
---are paired in their order.
---@param old diff.Entry[]
---@param new diff.Entry[]
---@return diff.Pair[]
function pairing.pair(old, new)
  local old_identities, new_identities = identities_of(old), identities_of(new)
  local partners, is_taken, paired = {}, {}, 0
  for _, way in ipairs(WAYS) do
    if paired == #old or paired == #new then
      break
    end
    local waiting = {}
    for position = #old, 1, -1 do
      local key = not is_taken[position] and way(old_identities[position], old[position])
      if key then
        waiting[key] = waiting[key] or {}
        table.insert(waiting[key], position)
      end
    end
    for position, entry in ipairs(new) do
      local candidates = not partners[position] and waiting[way(new_identities[position], entry)]
      local partner = candidates and table.remove(candidates)
      if partner then
        partners[position], is_taken[partner], paired = old[partner], true, paired + 1
      end
    end
  end

  local found = {}
  for position, entry in ipairs(old) do
    if not is_taken[position] then
      found[#found + 1] = { old = entry, identity = old_identities[position] }
    end
  end
  for position, entry in ipairs(new) do
    found[#found + 1] =
      { old = partners[position], new = entry, identity = new_identities[position] }
  end
  return found
end

---"Deployment/web in shop"
---@param identity diff.Identity
---@return string
function pairing.describe(identity)
  return ("%s%s%s"):format(
    identity.kind or "document",
    identity.name and "/" .. identity.name or "",
    identity.namespace and " in " .. identity.namespace or ""
  )
end

return pairing
