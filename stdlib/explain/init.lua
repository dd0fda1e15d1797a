-- Where a value came from, and what it replaced.

local colour = require "runtime.colour"
local deletions = require "runtime.deletions"
local history = require "host.history"
local omissions = require "runtime.omissions"
local trees = require "host.tree"

local explain = {}

---Records the history of every value from now on, which takes time and memory.
function explain.enable()
  history.enable()
  deletions.enable()
  omissions.enable()
end

---The way from a field back to where it was typed, or why it is absent.
---@param doc Tree
---@param path? string The default is the whole of `doc`.
---@param paint? colour.Painter
---@param beside? Tree[] What went into the Secrets among these is hidden.
---@return string text Without a final line break.
function explain.describe(doc, path, paint, beside)
  local confidential, fields = require "explain.confidential", require "explain.fields"
  -- A Lua array of documents is no tree, but its copy keeps their histories.
  local root = trees.kind(doc) and doc or trees.copy(doc)
  local found = fields.explain(root, require("explain.walk").parse(path or ""))
  confidential.hide(found, confidential.find(beside or {}))
  return require("explain.text").of(found, paint or colour.plain)
end

return explain
