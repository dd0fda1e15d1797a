-- Chooses among the versions of a chart, or the tags of a repository.

local report = require "runtime.report"

local versions = {}

---Whether the text stands for any of several versions, such as 1.2.* or ^1.2.
---@param wanted string
---@return boolean
function versions.is_range(wanted)
  return wanted:find "[*^~<>=|, ]" ~= nil or (wanted .. "."):find "^v?[%d.]+%.[xX]%." ~= nil
end

---@param version string
---@param wanted string A version or a range.
---@return boolean
function versions.satisfies(version, wanted)
  if version == wanted then
    return true
  end
  local is_valid, is_met = report.try(function()
    return require("text").semverCompare(wanted, version)
  end)
  return is_valid and is_met
end

---The version itself if it is there, or else the highest that satisfies it.
---@param candidates string[]
---@param wanted string
---@return string?
function versions.best(candidates, wanted)
  local best
  for _, version in ipairs(candidates) do
    if version == wanted then
      return version
    elseif versions.satisfies(version, wanted) then
      -- The second bound lets prereleases be compared too.
      local is_higher = not best or versions.satisfies(version, (">%s >=0.0.0-0"):format(best))
      best = is_higher and version or best
    end
  end
  return best
end

return versions
