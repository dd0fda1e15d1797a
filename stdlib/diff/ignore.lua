-- --ignore: the fields that are taken out of both sides before they are compared.

local report = require "runtime.report"
local tree = require "host.tree"

---@param path string
---@return string[] parents The paths of the fields that hold it, the innermost first.
local function parents_of(path)
  local parents, steps = {}, tree.steps(path)
  if #steps == 0 then
    report.fail(nil, "--ignore needs the path of a field, such as spec.replicas")
  elseif path:find "^/" then
    report.fail(nil, "--ignore takes a path such as spec.replicas, but %s is a JSON pointer", path)
  elseif #steps == 1 and steps[1].key == "kind" then
    report.fail(nil, "--ignore cannot take out the kind, by which Secrets are known")
  end
  for position = #steps, 2, -1 do
    if steps[position - 1].kind == "key" then
      parents[#parents + 1] = path:sub(1, #path - #steps[position].rest):gsub("%.$", "")
    end
  end
  return parents
end

---A map that held only an ignored field must not show as added or removed.
---@param doc Tree
---@param path string
local function delete_if_empty(doc, path)
  for _, exact in ipairs(tree.paths(doc, path, true)) do
    local value = tree.get(doc, exact)
    if value == null or tree.kind(value) and next(value) == nil then
      tree.delete(doc, exact)
    end
  end
end

---@param ignored string[] Paths.
---@return fun(doc: Tree): Tree strip Gives a copy without them.
return function(ignored)
  local parents = {}
  for position, path in ipairs(ignored) do
    parents[position] = parents_of(path)
  end
  return function(doc)
    doc = #ignored > 0 and tree.copy(doc) or doc
    for position, path in ipairs(ignored) do
      tree.delete(doc, path, true)
      for _, parent in ipairs(parents[position]) do
        delete_if_empty(doc, parent)
      end
    end
    return doc
  end
end
