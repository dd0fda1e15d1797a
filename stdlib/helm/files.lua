-- The files of a chart, from its folder or its archive. The limits are Helm's.

local files = require "runtime.files"
local helm = require "host.helm"
local host = require "host.files"
local ignore = require "helm.ignore"
local paths = require "runtime.paths"
local report = require "runtime.report"

local chart_files = {}

local FILE_LIMIT = 5 * 1024 * 1024
local UNPACKED_LIMIT = 100 * 1024 * 1024

---@class helm.File
---@field name string From the root of its chart.
---@field path string For messages: from the working folder, and through any archives.
---@field content string

---What an archive and the archives inside it may still unpack to.
---@alias helm.Budget { bytes: integer }

---@param content string
---@return string
local function without_mark(content)
  return content:sub(1, 3) == "\xEF\xBB\xBF" and content:sub(4) or content
end

---@param path string
---@return string
local function read_regular(path)
  local content = files.read(path)
  if #content > FILE_LIMIT then
    report.fail(
      { file = path, line = 0 },
      "this file is larger than Helm's limit of 5 MiB; list it in .helmignore"
    )
  end
  return without_mark(content)
end

---Helm takes the bytes of templates and of .helmignore as they are, and finds nothing in UTF-16.
---@param content string
---@param path string
function chart_files.warn_if_wide(content, path)
  if files.wide_encoding(content) then
    report.warn(
      { file = path, line = 1 },
      "this file is UTF-16, which Helm does not understand here; save it as UTF-8"
    )
  end
end

---@param root string
---@return helm.IgnoreRule[]
local function ignore_rules(root)
  local path = paths.join(root, ".helmignore")
  local content = files.kind(path) and read_regular(path) or ""
  chart_files.warn_if_wide(content, path)
  local rules = ignore.parse(content, path)
  local rule = ignore.find(rules, "Chart.yaml", false)
  if rule then
    local cause = rule.is_negated and ": in Helm, ! ignores all that does not match" or ""
    report.fail(rule.where, "this rule leaves Chart.yaml out of the chart%s; remove it", cause)
  end
  return rules
end

---@param root string
---@return helm.File[]
function chart_files.of_folder(root)
  local rules, found, open = ignore_rules(root), {}, {}
  local function descend(folder, prefix)
    local real = host.resolve(folder)
    if open[real] then
      report.fail(nil, "%s is a link to a folder that it is in; remove it", folder)
    end
    open[real] = true
    for _, entry in ipairs(files.list(folder)) do
      local name, path = prefix .. entry, paths.join(folder, entry)
      local is_ignored_file = ignore.find(rules, name, false)
      -- What is ignored either way may be a link that leaves the sandbox.
      if not (is_ignored_file and ignore.find(rules, name, true)) then
        local kind, is_regular = files.kind(path)
        if kind == "folder" then
          if not ignore.find(rules, name, true) then
            descend(path, name .. "/")
          end
        elseif not is_ignored_file then
          if is_regular == false then
            report.fail(nil, "%s is no regular file; list it in .helmignore", path)
          end
          found[#found + 1] = { name = name, path = path, content = read_regular(path) }
        end
      end
    end
    open[real] = nil
  end
  descend(root, "")
  return found
end

---An entry's name below the archive's one folder.
---@param entry string
---@return string? name Nil if it is not below it.
local function name_in_chart(entry)
  local below = entry:gsub("\\", "/"):match "^[^/]*/([^/].*)$"
  local name = below and paths.clean(below)
  return name ~= "." and name or nil
end

---@param bytes string
---@param path string
---@param budget helm.Budget
---@return helm.File[]
function chart_files.of_archive(bytes, path, budget)
  local where = { file = path, line = 0 }
  local entries, left = helm.unpack(bytes, where, FILE_LIMIT, budget.bytes)
  budget.bytes = left
  local found = {}
  for entry, content in pairs(entries) do
    local name = name_in_chart(entry)
    if not name then
      report.fail(where, "%q lies outside the chart's folder; pack it with `helm package`", entry)
    end
    found[#found + 1] = { name = name, path = path .. "/" .. name, content = without_mark(content) }
  end
  return found
end

---@return helm.Budget
function chart_files.new_budget()
  return { bytes = UNPACKED_LIMIT }
end

return chart_files
