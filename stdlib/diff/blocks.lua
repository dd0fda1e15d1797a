-- A report as blocks of rows, which the text and the Markdown share.

local lists = require "runtime.lists"
local pairing = require "diff.pairing"
local rows = require "diff.rows"

local counted = require("runtime.report").counted

local blocks = {}

local MOST_LISTED = 10
local MARKS = { added = "+", removed = "-", changed = "~" }

---Many resources are only counted, by kind.
---@param list string[]
---@param verb string
---@param identities diff.Identity[]
local function add_resources(list, verb, identities)
  local is_long = #identities > MOST_LISTED
  local names, counts = lists.distinct_names(identities, function(identity)
    return pairing.describe(is_long and { kind = identity.kind } or identity)
  end)
  for _, name in ipairs(names) do
    local count = is_long and (" (%d)"):format(counts[name]) or ""
    table.insert(list, ("    %s %s%s"):format(verb, name, count))
  end
end

---Applications that fare alike share a block.
---@param removed diff.Removed[]
---@return string[][]
function blocks.of_removed(removed)
  local headings, all_details = {}, {}
  for _, app in ipairs(removed) do
    local details = { "    " .. app.reason }
    add_resources(details, "deletes", app.deleted)
    add_resources(details, "leaves", app.kept)
    local key = table.concat(details, "\n")
    if not headings[key] then
      headings[key] = {}
      table.insert(all_details, details)
    end
    local verdict = app.cascades and "deletion cascades" or "deletion does not cascade"
    local heading = ("- Application/%s on %s: removed; %s"):format(app.name, app.cluster, verdict)
    table.insert(headings[key], heading)
  end
  local found = {}
  for position, details in ipairs(all_details) do
    found[position] = lists.append(headings[table.concat(details, "\n")], details)
  end
  return found
end

---@param target diff.Target
---@return string?
local function place_of(target)
  if target.kind == "Application" and target.name == target.application then
    return "on " .. target.cluster
  end
  return target.application and ("%s on %s"):format(target.application, target.cluster)
    or target.home
end

---@param target diff.Target
---@return string
local function describe(target)
  local place = place_of(target)
  return pairing.describe(target) .. (place and (" (%s)"):format(place) or "")
end

---@param target diff.Target
---@return string?
local function cluster_of(target)
  return target.cluster
end

---"Deployment/web in shop", "3 Deployment resources" or "3 resources".
---@param targets diff.Target[]
---@return string subject
---@return boolean is_one_name
local function subject_of(targets)
  local names = lists.distinct_names(targets, pairing.describe)
  local kinds = lists.distinct_names(targets, function(target)
    return pairing.describe { kind = target.kind }
  end)
  local noun = #kinds == 1 and kinds[1] .. " resource" or "resource"
  return #names == 1 and names[1] or counted(#targets, noun), #names == 1
end

---@param group diff.Group
---@return string heading Without its mark and its note.
---@return (fun(target: diff.Target): string?)? name_of For a list of what the heading leaves out.
local function heading_of(group)
  local targets = group.targets
  if #targets == 1 then
    return ("%s: %s"):format(describe(targets[1]), group.status)
  end
  local subject, is_one_name = subject_of(targets)
  local heading = ("%s: %s"):format(subject, group.status)
  local clusters = lists.distinct_names(targets, cluster_of)
  local reach = #clusters > 0 and " on " .. counted(#clusters, "cluster") or ""
  if not is_one_name then
    return heading .. reach, describe
  elseif #clusters < #targets then
    return ("%s in %d places"):format(heading, #targets), place_of
  elseif #clusters > MOST_LISTED then
    return heading .. reach, cluster_of
  end
  return ("%s%s (%s)"):format(heading, reach, table.concat(clusters, ", "))
end

---@param group diff.Group
---@return string[]
function blocks.of_group(group)
  local targets, heading, name_of = group.targets, heading_of(group)
  local list =
    { MARKS[group.status] .. " " .. heading .. (group.note and "; " .. group.note or "") }
  for _, field in ipairs(group.fields) do
    rows.add_field(list, field)
  end
  if name_of then
    -- Whatever is removed is named, however much that is.
    local listed = group.status == "removed" and #targets or math.min(#targets, MOST_LISTED)
    for position = 1, listed do
      list[#list + 1] = "# " .. (name_of(targets[position]) or describe(targets[position]))
    end
    list[#list + 1] = listed < #targets and ("# and %d more"):format(#targets - listed) or nil
  end
  return list
end

---"1 Application removed, 3 resources changed", which holds none of the user's text.
---@param report diff.Report
---@return string summary Empty if nothing differs.
function blocks.summary(report)
  local parts = {}
  local function add(count, noun, what)
    parts[#parts + 1] = count > 0 and counted(count, noun) .. " " .. what or nil
  end
  add(#report.removed, "Application", "removed")
  add(report.counts.removed, "resource", "removed")
  add(report.counts.changed, "resource", "changed")
  add(report.counts.added, "resource", "added")
  add(report.counts.immutable, "resource", "with a change to an immutable field")
  return table.concat(parts, ", ")
end

return blocks
