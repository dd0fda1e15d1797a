-- --base: the checkout that the paths are in, and what each side has of those paths.

local Git = require "diff.git"
local Overlay = require "diff.overlay"
local files = require "runtime.files"
local glob = require "runtime.glob"
local host = require "host.files"
local paths = require "runtime.paths"
local report = require "runtime.report"
local sandbox = require "runtime.sandbox"

local base = {}

---@param operand string
---@return boolean
local function exists(operand)
  return files.kind(operand) ~= nil or glob.is_pattern(operand) and #glob.find(".", operand) > 0
end

---@param operands string[]
---@return string[]
function base.existing(operands)
  local found = {}
  for _, operand in ipairs(operands) do
    -- One that cannot be reached fails again when it is read, where the base is forgiven.
    local is_reachable, is_there = report.try(exists, operand)
    found[#found + 1] = (is_there or not is_reachable) and operand or nil
  end
  return found
end

---The paths must have been granted, and nothing else yet.
---@param operands string[]
---@return diff.Git
function base.checkout_of(operands)
  for position, root in ipairs(sandbox.roots) do
    if not host.kind(paths.join(root, ".git")) then
      report.fail(
        nil,
        "--base: %s is in no Git checkout; compare two folders with diff A B",
        operands[position]
      )
    elseif root ~= sandbox.roots[1] then
      report.fail(
        nil,
        "--base: %s and %s are in two checkouts; compare each by itself",
        operands[1],
        operands[position]
      )
    end
  end
  return Git.at(sandbox.roots[1])
end

---@param git diff.Git
---@param commit string
---@param flags cli.Flags
---@return diff.Overlay
function base.overlay(git, commit, flags)
  -- What the flags name need not be in Git.
  local borrowed = { require("sources.lock").path() }
  for _, list in ipairs { flags.values, flags.cluster_secrets, flags.allow_read } do
    for _, path in ipairs(list) do
      borrowed[#borrowed + 1] = require("runtime.operands").reach_of(path)
    end
  end
  for _, repository in ipairs(flags.repo) do
    borrowed[#borrowed + 1] = repository.folder
  end
  return Overlay.at_commit(git, commit, borrowed)
end

return base
