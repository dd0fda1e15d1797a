-- A report for a terminal or a log.

local blocks = require "diff.blocks"
local rows = require "diff.rows"

---@param report diff.Report
---@param paint colour.Painter
---@return string text Empty if nothing differs.
return function(report, paint)
  local texts = {}
  for _, block in ipairs(blocks.of_removed(report.removed)) do
    texts[#texts + 1] = rows.text(block, paint)
  end
  for _, group in ipairs(report.groups) do
    texts[#texts + 1] = rows.text(blocks.of_group(group), paint)
  end
  texts[#texts + 1] = #texts > 0 and blocks.summary(report) .. "\n" or nil
  return table.concat(texts, "\n")
end
