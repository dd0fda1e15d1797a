-- What the code before the cursor refers to, found without running anything that has an effect.

local context = {}

local OPENERS = { [")"] = "(", ["]"] = "[", ["}"] = "{" }

---The calls that completion may make.
local HARMLESS = {
  ["json.parse"] = true,
  ["k8s.find"] = true,
  ["k8s.one"] = true,
  ["tree.get"] = true,
  ["tree.select"] = true,
  ["yaml.load"] = true,
  ["yaml.load_all"] = true,
  ["yaml.parse"] = true,
}

---@param list repl.Token[]
---@param position integer
---@return string text Empty outside the list.
function context.text_at(list, position)
  return list[position] and list[position].text or ""
end

local text_at = context.text_at

---The bracket that is open at a token, or that the token closes.
---@param list repl.Token[]
---@param position integer
---@return integer position 0 if there is none.
function context.opener(list, position)
  local depth = 0
  for before = position - 1, 1, -1 do
    local text = list[before].text
    depth = depth + (OPENERS[text] and 1 or text:find "^[({[]$" and -1 or 0)
    if depth < 0 then
      return before
    end
  end
  return 0
end

---@param token repl.Token?
---@return boolean
local function can_take_suffix(token)
  return token ~= nil
    and (token.kind == "name" or token.kind == "string" or OPENERS[token.text] ~= nil)
end

---Where the chain of names, indexes and calls starts that ends at a token.
---@param list repl.Token[]
---@param last integer
---@return integer first
function context.start_of(list, last)
  local position = last
  while can_take_suffix(list[position]) do
    local is_name = list[position].kind == "name"
    position = OPENERS[list[position].text] and context.opener(list, position) or position
    if is_name and text_at(list, position - 1):find "^[.:]$" then
      position = position - 2
    elseif not is_name and can_take_suffix(list[position - 1]) then
      position = position - 1
    else
      return position
    end
  end
  return position + 1
end

---@param list repl.Token[]
---@param first integer
---@param last integer
---@param separator string
---@return string
local function source_of(list, first, last, separator)
  local texts = {}
  for position = first, last do
    texts[#texts + 1] = text_at(list, position)
  end
  return table.concat(texts, separator)
end

---The name of what the arguments that start at a token are for, such as `k8s.one`.
---@param list repl.Token[]
---@param position integer
---@return string
function context.callee(list, position)
  return source_of(list, context.start_of(list, position - 1), position - 1, "")
end

---The value of the chain that ends at a token. An entry that starts with a dot goes on from `_`.
---@param list repl.Token[]
---@param last integer
---@param globals table
---@return any value Nil if it has none, or if finding it could have an effect.
function context.value(list, last, globals)
  local first = context.start_of(list, last)
  for position = first, last do
    local token = list[position] or {}
    local starts_arguments = token.kind == "string" or token.text == "(" or token.text == "{"
    local is_call = starts_arguments and position > first and can_take_suffix(list[position - 1])
    if is_call and not HARMLESS[context.callee(list, position)] then
      return nil
    end
  end
  local source = source_of(list, first, last, " ")
  if source == "" or source:find "^%." then
    source = "_" .. source
  end
  -- Under a name in the stdlib, so that reading a Secret here does not count as the user's reading.
  local chunk = load("return " .. source, "=<stdlib>/completion", "t", globals)
  local succeeded, value = pcall(chunk or error)
  return succeeded and value or nil
end

return context
