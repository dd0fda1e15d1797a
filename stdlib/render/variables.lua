-- Replaces `$NAME` and `${NAME}` as Argo CD does, which is with Go's os.Expand.

local report = require "runtime.report"

---The forms of what follows a `$`. Each gives the name, and the position after it.
local FORMS = {
  "^{([^}]*)}()",
  "^({)()", -- A brace that is never closed is dropped.
  "^([*#$@!?%d-])()", -- The special variables of a shell have one character.
  "^([%w_]+)()",
}

---@param text string
---@param start integer
---@param may_close boolean Whether there is a `}` to come, which saves a search for one.
---@return string? name Nil if the `$` stands for itself.
---@return integer next
local function name_at(text, start, may_close)
  for position = may_close and 1 or 2, #FORMS do
    local name, after = text:match(FORMS[position], start)
    if name then
      return name, after
    end
  end
  return nil, start
end

---@param text string
---@param variables table<string, string>
---@param where Where?
---@return string
return function(text, variables, where)
  local pieces, position = {}, 1
  local dollar = text:find("$", position, true)
  local last_brace = dollar and text:match "^.*()}" or 0
  while dollar do
    local name, after = name_at(text, dollar + 1, dollar < last_brace)
    local value = (not name or name == "$") and "$" or variables[name]
    if not value then
      report.warn(
        where,
        "Argo CD drops %s, which is no variable of its; write $$ for a $",
        text:sub(dollar, after - 1)
      )
    end
    pieces[#pieces + 1] = text:sub(position, dollar - 1) .. (value or "")
    position, dollar = after, text:find("$", after, true)
  end
  return table.concat(pieces) .. text:sub(position)
end
