-- Turns what was typed into a function.

local tokens = require "repl.tokens"

local NESTING =
  { ["function"] = 1, ["do"] = 1, ["if"] = 1, ["repeat"] = 1, ["end"] = -1, ["until"] = -1 }

---What stands for a declaration of `local` variables, up to their values.
---@param list repl.Token[]
---@param position integer Of `local`.
---@return string assignment
---@return repl.Token last The last token that it replaces.
local function as_assignment(list, position)
  local names = {}
  repeat
    table.insert(names, list[position + 1].text)
    local has_attribute = list[position + 2] and list[position + 2].text == "<"
    position = position + (has_attribute and 5 or 2)
  until not list[position] or list[position].text ~= ","
  local has_values = list[position] and list[position].text == "="
  return table.concat(names, ", ") .. (has_values and "" or " = nil;"), list[position - 1]
end

---Makes the outermost `local` variables global. Copying them out after the entry would instead leave
---its closures with variables of their own.
---@param code string Valid Lua.
---@return string
local function without_locals(code)
  local list, pieces, depth, copied = tokens.of(code), {}, 0, 0
  for position, token in ipairs(list) do
    depth = depth + (NESTING[token.text] or 0)
    if depth == 0 and token.text == "local" then
      local replacement, last = "", token
      if list[position + 1].text ~= "function" then
        replacement, last = as_assignment(list, position)
      end
      table.insert(pieces, code:sub(copied + 1, token.start - 1) .. ";" .. replacement)
      copied = last.start + #last.text - 1
    end
  end
  return table.concat(pieces) .. code:sub(copied + 1)
end

---@param problem string?
---@return boolean
local function ends_too_soon(problem)
  return problem ~= nil and problem:find "<eof>$" ~= nil
end

---@param code string Ends with a line break.
---@param line integer The line of the session on which it starts.
---@param globals table
---@return (fun(): table)? entry Returns its values, packed.
---@return string? problem
---@return boolean? is_unfinished
return function(code, line, globals)
  ---@param text string
  ---@return function?
  ---@return string?
  local function try(text)
    return load(("\n"):rep(line - 1) .. text, "=repl", "t", globals)
  end

  if code:find "^%s*[.:][%a_]" then
    code = "_" .. code
  end
  local is_expression, expression_problem = try("return " .. code)
  -- It becomes the argument of table.pack, since a tail call would drop its line from messages and
  -- origins. The closing bracket goes on its last line, which errors name, unless a comment ends that.
  local expression = is_expression
    and (try("return (...)(" .. code:sub(1, -2) .. ")") or try("return (...)(" .. code .. ")"))
  if expression then
    return function()
      return expression(table.pack)
    end
  end
  local statements, problem = try(code)
  if not statements then
    local is_unfinished = ends_too_soon(problem) or ends_too_soon(expression_problem)
    -- A text that cannot start a statement was meant as an expression.
    local is_no_statement = tostring(problem):find "unexpected symbol" and code:find "^%s*[^%a_%s]"
    return nil, is_no_statement and expression_problem or problem, is_unfinished
  end
  statements = try(without_locals(code)) or statements
  return function()
    return table.pack(statements())
  end
end
