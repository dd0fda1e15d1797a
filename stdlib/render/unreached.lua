-- A folder that holds Applications has its charts and kustomizations taken as their sources. Some of
-- those may hold Applications that nothing leads to, which would be left out without a word.

local documents = require "runtime.documents"
local files = require "runtime.files"
local glob = require "runtime.glob"
local host = require "host.files"
local paths = require "runtime.paths"
local report = require "runtime.report"

local MOST_NAMED = 5

---Goes by the text, which may be no YAML. A patch for an Application seldom has these two fields.
---@param path string
---@return boolean
local function holds_application(path)
  local text = "\n" .. files.read(path)
  return text:find("\nkind: Application", 1, true) ~= nil
    and text:find(" project:", 1, true) ~= nil
    and text:find(" destination:", 1, true) ~= nil
end

---A chart of Applications may need values, so its templates do not count.
---@param folder string
---@return string? path
local function first_application(folder)
  local first, templates = nil, paths.join(folder, "templates")
  glob.walk(folder, function(path, kind)
    if kind == "folder" then
      return not first and path ~= templates
    elseif not first and documents.has_extension(path) then
      local is_read, holds = report.try(holds_application, path)
      first = is_read and holds and path or nil
    end
  end)
  return first
end

---@param origins table<string, true> Files.
---@return table<string, true> folders Resolved: all that they lie in.
local function folders_around(origins)
  local folders = {}
  for origin in pairs(origins) do
    local is_file, path = report.try(host.resolve, origin)
    while is_file and not folders[path] do
      folders[path] = true
      path = paths.split(path)
    end
  end
  return folders
end

---@param packages string[] The folders that were taken as sources.
---@param origins table<string, true> The files of the Applications and ApplicationSets that were met.
return function(packages, origins)
  local reached, found = folders_around(origins), {}
  for _, folder in ipairs(packages) do
    found[#found + 1] = not reached[host.resolve(folder)] and first_application(folder) or nil
  end
  if #found > 0 then
    report.warn(
      nil,
      "nothing leads to the Applications in %s, which lie inside a chart or kustomization; "
        .. "to render them, name those files",
      report.first_of(found, MOST_NAMED)
    )
  end
end
