-- Merges a templatePatch as stock Argo CD does, and warns where that loses something.

local host = require "host.argo"
local lists = require "argo.patch.lists"
local merge = require "host.merge"
local report = require "runtime.report"
local syntax = require "host.syntax"
local tree = require "host.tree"

local REMEDY = 'merge them with argo.expand(set, { patch = "keyed" })'

---Argo CD looks for a Go field behind each map or list that it merges, and values have none.
---@param overlap host.Overlap
local function refuse_nested_values(overlap)
  for key, value in pairs(overlap.patch) do
    if tree.kind(value) and tree.kind(value) == tree.kind(overlap.base[key]) then
      report.fail(
        value,
        "the template and its templatePatch both have the %s '%s' in %s, on which Argo CD fails; "
          .. "keep it in one of them, or %s",
        tree.kind(value),
        key,
        overlap.path,
        REMEDY
      )
    end
  end
end

---The places of the template's items that the patch's list does not restate in full.
---@param overlap host.Overlap
---@return string[]
local function dropped_items(overlap)
  local keys = { [""] = lists.KEYS[overlap.path] }
  local restated, places = {}, {}
  for _, item in ipairs(overlap.patch) do
    restated[syntax.write_json(item, nil, true)] = true
  end
  for _, item in ipairs(overlap.base) do
    local merges, merged = report.try(merge.deep, tree.list(item), overlap.patch, true, nil, keys)
    if merges and not restated[syntax.write_json(merged[1], nil, true)] then
      places[#places + 1] = report.place(item)
    end
  end
  return places
end

---@param run argo.Run
---@param overlap host.Overlap
local function warn_of_losses(run, overlap)
  local key = "warned\0" .. overlap.path
  local places = lists.KEYS[overlap.path] and not run.cache[key] and dropped_items(overlap) or {}
  if #places > 0 then
    run.cache[key] = true
    report.warn(
      overlap.patch,
      "this templatePatch replaces the whole of %s, and so drops fields from %s; restate them, or %s",
      overlap.path,
      table.concat(places, " and "),
      REMEDY
    )
  end
end

---Finds the maps with `$patch: replace`, and takes out those that have nothing to replace.
---@param app Tree
---@param changes Tree Edited in place.
---@param verbatim { path: string, patch: Tree }[] Gains the others.
local function find_replacements(app, changes, verbatim)
  for _, path in ipairs(tree.find_maps(changes, "$patch", "replace")) do
    local replacement = path ~= "" and not path:find "%[%d" and tree.get(changes, path)
    if replacement and tree.kind(tree.get(app, path)) == "map" then
      verbatim[#verbatim + 1] = { path = path, patch = tree.copy(replacement) }
      verbatim[#verbatim].patch["$patch"] = nil
    elseif replacement then
      report.warn(
        replacement,
        "Argo CD drops %s, as it has nothing to replace; remove $patch",
        path
      )
      tree.delete(changes, path)
    end
  end
end

---@param run argo.Run
---@param app Tree Edited in place.
---@param changes Tree
---@param has_directives boolean
return function(run, app, changes, has_directives)
  -- What replaces a value is taken as it stands, with its nulls.
  local verbatim = {}
  if has_directives then
    changes = tree.copy(changes)
    find_replacements(app, changes, verbatim)
  end
  for _, overlap in ipairs(host.overlaps(app, changes, "valuesObject")) do
    if tree.kind(overlap.base) == "map" then
      refuse_nested_values(overlap)
    elseif overlap.path ~= "metadata.finalizers" then
      warn_of_losses(run, overlap)
      verbatim[#verbatim + 1] = overlap
    end
  end
  merge.strategic(app, changes, lists.SCHEMA, nil, true)
  for _, replacement in ipairs(verbatim) do
    tree.set(app, replacement.path, replacement.patch)
  end
end
