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

---Three names and the folder, packed: there is one for each Application that the run has met.
local RECORD = "s4s4s4s4"

---@type string[] By number.
local records = {}

---@type table<string, integer> By folder, in lower case: macOS does not tell cases apart.
local numbers = {}

---@type table<integer, render.Owner> Those that are in use.
local in_use = setmetatable({}, { __mode = "v" })

---@param number integer
---@return render.Owner
local function numbered(number)
  local owner = in_use[number]
  if not owner then
    local cluster, _, name, folder = RECORD:unpack(records[number])
    owner = { number = number, name = name, cluster = cluster, folder = folder }
    in_use[number] = owner
  end
  return owner
end

---The same three names always give the same owner.
---@param cluster string
---@param namespace string Of the Application itself.
---@param name string
---@return render.Owner
function owners.named(cluster, namespace, name)
  local prefix = paths.escape(cluster) .. "/"
  local folder, attempt = prefix .. paths.escape(name), 0
  while true do
    local record, key = RECORD:pack(cluster, namespace, name, folder), folder:lower()
    if not numbers[key] then
      table.insert(records, record)
      numbers[key] = #records
    end
    if records[numbers[key]] == record then
      return numbered(numbers[key])
    end
    attempt = attempt + 1
    local qualified = ("%s%s_%s"):format(prefix, paths.escape(namespace), paths.escape(name))
    folder = attempt == 1 and qualified or qualified .. "+" .. attempt
  end
end

---@param doc Tree
---@param owner render.Owner
function owners.mark(doc, owner)
  host.owner(doc, owner.number)
end

---@param doc any
---@return render.Owner?
function owners.of(doc)
  local number = host.owner(doc)
  return records[number] and numbered(number)
end

---@param docs Tree[]
---@return Tree[] unowned
---@return { owner: render.Owner, docs: Tree[] }[] groups In the order of their first documents.
function owners.group(docs)
  if not records[1] then
    return docs, {}
  end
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
