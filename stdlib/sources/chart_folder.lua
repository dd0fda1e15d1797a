-- A chart repository that --repo gives as a folder of CHART/ and CHART-VERSION.tgz.

local documents = require "runtime.documents"
local files = require "runtime.files"
local paths = require "runtime.paths"
local report = require "runtime.report"
local versions = require "sources.versions"

local chart_folder = {}

---@param folder string
---@param name string
---@return string[]
local function packaged_versions(folder, name)
  local found = {}
  for _, file in ipairs(files.list(folder)) do
    if file:sub(1, #name + 1) == name .. "-" then
      found[#found + 1] = file:match("^(v?%d.*)%.tgz$", #name + 2)
    end
  end
  return found
end

---@param chart string
---@return Tree? metadata Nil if the folder holds no chart.
local function metadata_of(chart)
  local path = paths.join(chart, "Chart.yaml")
  local metadata = files.kind(path) == "file" and documents.read_file(path).stream[1]
  return type(metadata) == "table" and metadata or nil
end

---The folder may also be the checkout of a repository of charts, or the chart itself.
---@param folder string
---@param name string
---@return string? chart
---@return Tree? metadata
local function find_unpacked(folder, name)
  for _, place in ipairs { name, "charts/" .. name, "." } do
    local chart = paths.join(folder, place)
    local metadata = metadata_of(chart)
    if metadata and (place ~= "." or metadata.name == name) then
      return chart, metadata
    end
  end
end

---@param folder string
---@param name string
---@param version string A version or a range.
---@param where Where?
---@return string path
---@return string? warning
function chart_folder.find(folder, name, version, where)
  local packaged = packaged_versions(folder, name)
  local best = versions.best(packaged, version)
  if best then
    return paths.join(folder, ("%s-%s.tgz"):format(name, best))
  end
  local chart, metadata = find_unpacked(folder, name)
  if not chart or not metadata then
    local others = #packaged > 0 and "; it has " .. table.concat(packaged, ", ")
    report.fail(
      where,
      "%s, which --repo names, has neither %s/ nor %s-%s.tgz%s",
      folder,
      name,
      name,
      version,
      others or report.hint(name, files.list(folder))
    )
  end
  ---@cast chart string
  ---@cast metadata Tree
  if versions.satisfies(tostring(metadata.version), version) then
    return chart
  end
  local warning = "this asks for version %s of %s, but %s holds %s, which is used instead"
  return chart, warning:format(version, name, chart, metadata.version)
end

return chart_folder
