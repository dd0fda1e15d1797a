-- Where -o and --format send the output.

local files = require "runtime.files"
local paths = require "runtime.paths"

---@class cli.Target
---@field file string?
---@field folder string? With neither, it is standard output.
---@field format "yaml"|"json"

---@param flags cli.Flags
---@return cli.Target
return function(flags)
  local path = flags.output ~= "-" and flags.output or nil
  local format = flags.format or path and paths.extension(path) == "json" and "json" or "yaml"
  local is_folder = path and (path:sub(-1) == "/" or files.kind(path) == "folder")
  return {
    file = not is_folder and path or nil,
    folder = is_folder and path or nil,
    format = format,
  }
end
