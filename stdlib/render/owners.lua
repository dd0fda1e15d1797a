-- Which Application, on which cluster, a rendered resource belongs to. The mark stays with copies
-- of the resource, and is no part of its data.

local host = require "host.tree"
local paths = require "runtime.paths"

local owners = {}

---@class render.Owner
---@field number integer
---@field name string
---@field cluster string
---@field folder string CLUSTER/APP, which no other owner has.

---@type render.Owner[]
local by_number = {}

---@type table<string, render.Owner>
local by_identity = {}

---@type table<string, true> In lower case, as names that differ in case alone are one on macOS.
local taken_folders = {}

---@param cluster string
---@param namespace string
---@param name string
---@return string
local function claim_folder(cluster, namespace, name)
  local prefix = paths.escape(cluster) .. "/"
  local folder, attempt = prefix .. paths.escape(name), 0
  while taken_folders[folder:lower()] do
    attempt = attempt + 1
    local qualified = ("%s%s_%s"):format(prefix, paths.escape(namespace), paths.escape(name))
    folder = attempt == 1 and qualified or qualified .. "+" .. attempt
  end
  taken_folders[folder:lower()] = true
  return folder
end

---The same three names always give the same owner.
---@param cluster string
---@param namespace string Of the Application itself.
---@param name string
---@return render.Owner
function owners.named(cluster, namespace, name)
  local identity = table.concat({ cluster, namespace, name }, "\0")
  if not by_identity[identity] then
    local folder = claim_folder(cluster, namespace, name)
    by_identity[identity] =
      { number = #by_number + 1, name = name, cluster = cluster, folder = folder }
    table.insert(by_number, by_identity[identity])
  end
  return by_identity[identity]
end

---@param doc Tree
---@param owner render.Owner
function owners.mark(doc, owner)
  host.owner(doc, owner.number)
end

---@param doc any
---@return render.Owner?
function owners.of(doc)
  return by_number[host.owner(doc)]
end

---@param docs Tree[]
---@return Tree[] unowned
---@return { owner: render.Owner, docs: Tree[] }[] groups In the order of their first documents.
function owners.group(docs)
  local unowned, groups, by_owner = {}, {}, {}
  for _, doc in ipairs(docs) do
    local owner = owners.of(doc)
    if owner and not by_owner[owner] then
      by_owner[owner] = {}
      groups[#groups + 1] = { owner = owner, docs = by_owner[owner] }
    end
    table.insert(owner and by_owner[owner] or unowned, doc)
  end
  return unowned, groups
end

return owners
