-- The failures that a run goes on after. One fault in a chart fails every Application that uses it.

local failures = {}

---The line that `Application:blame` adds, apart from the text around it.
local BLAME = "^(.*\n  in the Application )([^\n]*)(.*)$"

---Those that differ only in their Application become one, which names them all.
---@param problems string[]
---@return string[]
function failures.fold(problems)
  local faults, by_text = {}, {}
  for _, problem in ipairs(problems) do
    local before, application, after = problem:match(BLAME)
    local text = before and before .. after or problem
    if not by_text[text] then
      by_text[text] =
        { head = before and before .. application or problem, tail = after or "", others = {} }
      table.insert(faults, by_text[text])
    elseif application then
      table.insert(by_text[text].others, (application:gsub(" %(.*%)$", "")))
    end
  end
  local folded = {}
  for position, fault in ipairs(faults) do
    local others = #fault.others > 0
      and ("\n  and in %d more: %s"):format(#fault.others, table.concat(fault.others, ", "))
    folded[position] = fault.head .. (others or "") .. fault.tail
  end
  return folded
end

return failures
