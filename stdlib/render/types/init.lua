-- The types of source. Each is the module render.types.NAME, and NAME is also its block in a
-- source.

local report = require "runtime.report"

local types = {}

---@class render.Type
---@field render fun(source: render.Source): Tree[] The documents are the caller's own.
---@field prepare? fun(source: render.Source) Loads what several Applications may share.
---@field render_path? fun(path: string, flags: cli.Flags): Tree[] For a path on the command line.

---In order of precedence: the files by which a folder shows its type.
local MARKS = {
  { type = "plugin", files = { "gitops.lua" } },
  { type = "kustomize", files = { "kustomization.yaml", "kustomization.yml", "Kustomization" } },
  { type = "helm", files = { "Chart.yaml" } },
  { type = "directory", files = {} },
}

---@param name string
---@return render.Type
function types.named(name)
  return (require("render.types." .. name))
end

---@param has_file fun(name: string): boolean
---@return string name
---@return string? file The one that shows it.
function types.detect(has_file)
  for _, mark in ipairs(MARKS) do
    for _, file in ipairs(mark.files) do
      if has_file(file) then
        return mark.type, file
      end
    end
  end
  return "directory"
end

---Whether a file of this name shows the type of its folder.
---@param name string
---@return boolean
function types.is_mark(name)
  local _, mark = types.detect(function(file)
    return file == name
  end)
  return mark ~= nil
end

---The type that a block of the source states. Argo CD drops an empty one, except for a plugin's.
---@param spec Tree
---@return string? name
function types.stated(spec)
  local stated
  for _, mark in ipairs(MARKS) do
    local block = spec[mark.type]
    if block and (next(block) ~= nil or mark.type == "plugin") then
      if stated then
        report.fail(
          block,
          "a source has one type, but this has %s and %s; remove one",
          stated,
          mark.type
        )
      end
      stated = mark.type
    end
  end
  return stated
end

return types
