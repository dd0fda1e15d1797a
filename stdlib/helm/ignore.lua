-- .helmignore, which is not .gitignore: the first rule that applies wins, and none lets a file in.

local encoding = require "host.encoding"
local report = require "runtime.report"
local trim = require("text").trim

local ignore = {}

---@class helm.IgnoreRule
---@field segments string[] Globs, one for each name in a path.
---@field is_anchored boolean It matches the whole path, not the last name.
---@field wants_folder boolean
---@field is_negated boolean It ignores all that it does not match.
---@field where Position?

---@param path string
---@return string[]
local function segments_of(path)
  local segments = {}
  for segment in (path .. "/"):gmatch "([^/]*)/" do
    segments[#segments + 1] = segment
  end
  return segments
end

---Whether it ends in a backslash, or has a class that is empty or never closed.
---@param glob string
---@return boolean
local function is_malformed(glob)
  local unescaped = glob:gsub("\\.", "x")
  for class in unescaped:gmatch "%[[^%]]*%]?" do
    if not class:find "^%[.+%]$" then
      return true
    end
  end
  return unescaped:sub(-1) == "\\"
end

---@param line string
---@param where Position?
---@return helm.IgnoreRule
local function parse_rule(line, where)
  if line:find("**", 1, true) then
    report.fail(where, "Helm does not support ** here; name the folder, or use *")
  elseif is_malformed(line) then
    report.fail(where, "this pattern has an open [ or ends in a backslash; escape it")
  end
  local negation, glob, slash = line:match "^(!?)(.-)(/?)$"
  return {
    -- Go negates a class with ^ alone.
    segments = segments_of((glob:gsub("^/", ""):gsub("%[!", "[\\!"))),
    is_anchored = glob:find("/", 1, true) ~= nil,
    wants_folder = slash ~= "",
    is_negated = negation ~= "",
    where = where,
  }
end

---@param text string
---@param file string
---@return helm.IgnoreRule[]
function ignore.parse(text, file)
  local rules, number = {}, 0
  for line in (text .. "\n"):gmatch "([^\n]*)\n" do
    number = number + 1
    local rule = trim(line)
    if rule:find "^[^#]" then
      rules[#rules + 1] = parse_rule(rule, { file = file, line = number })
    end
  end
  rules[#rules + 1] = parse_rule "templates/.?*"
  return rules
end

---@param rule helm.IgnoreRule
---@param names string[]
---@return boolean
local function matches(rule, names)
  if not rule.is_anchored then
    return encoding.matches_glob(names[#names], rule.segments[1])
  elseif #names ~= #rule.segments then
    return false
  end
  for position, name in ipairs(names) do
    if not encoding.matches_glob(name, rule.segments[position]) then
      return false
    end
  end
  return true
end

---The rule that leaves a file or folder out of the chart, if one does.
---@param rules helm.IgnoreRule[]
---@param path string From the chart's folder.
---@param is_folder boolean
---@return helm.IgnoreRule?
function ignore.find(rules, path, is_folder)
  local names = segments_of(path)
  for _, rule in ipairs(rules) do
    local is_match = (is_folder or not rule.wants_folder) and matches(rule, names)
    if is_match ~= rule.is_negated then
      return rule
    end
  end
  return nil
end

return ignore
