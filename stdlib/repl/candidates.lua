-- What could stand at the cursor.

local check = require "runtime.check"
local context = require "repl.context"
local files = require "runtime.files"
local help = require "repl.help"
local resource = require "k8s.resource"
local tokens = require "repl.tokens"
local tree = require "tree"

local text_at = context.text_at

---@class repl.Candidates
---@field typed string The end of the line, which a candidate replaces.
---@field start string What a candidate's name must start with.
---@field spellings table<string, string> By name: what replaces `typed`.

---@param text string
---@param quote string
---@return string
local function escaped(text, quote)
  return (text:gsub("[\\" .. quote .. "]", "\\%0"))
end

---@param value any
---@return table<string, any> members Those with string keys.
local function members_of(value)
  local members = {}
  for key, member in pairs(type(value) == "table" and value or {}) do
    if type(key) == "string" and not key:find "%c" then
      members[key] = member
    end
  end
  return members
end

---The documented names that start with a prefix, without it. Modules and the functions of `text`
---exist only once they are used.
---@param prefix string
---@return table<string, api.Topic>
local function documented(prefix)
  local found = {}
  for name, topic in pairs(help.TOPICS) do
    local rest = name:sub(1, #prefix) == prefix and name:sub(#prefix + 1) or ""
    if tokens.is_name(rest) and topic.kind ~= "type" then
      found[rest] = topic
    end
  end
  return found
end

---@param word string
---@param globals table
---@return repl.Candidates
local function of_globals(word, globals)
  local spellings = {}
  for _, name in ipairs(help.modules()) do
    spellings[name] = name
  end
  for name, value in pairs(members_of(globals)) do
    spellings[name] = name .. (type(value) == "function" and "(" or "")
  end
  return { typed = word, start = word, spellings = spellings }
end

---@param list repl.Token[]
---@param position integer Of the dot.
---@param word string
---@param globals table
---@return repl.Candidates
local function of_members(list, position, word, globals)
  local value, spellings = context.value(list, position - 1, globals), {}
  local topic = type(value) == "table" and help.topic_of(value, globals)
  for name in pairs(topic and documented(topic.name .. ".") or {}) do
    spellings[name] = "." .. name .. "("
  end
  for name, member in pairs(members_of(value)) do
    spellings[name] = tokens.is_name(name)
        and "." .. name .. (type(member) == "function" and "(" or "")
      or ('["%s"]'):format(escaped(name, '"'))
  end
  if word == "" and tree.type(value) == "list" then
    spellings["["] = "["
  end
  return { typed = "." .. word, start = word, spellings = spellings }
end

---@param list repl.Token[]
---@param position integer Of the colon.
---@param word string
---@param globals table
---@return repl.Candidates
local function of_methods(list, position, word, globals)
  local value, spellings = context.value(list, position - 1, globals), {}
  local is_pipeline = text_at(list, context.start_of(list, position - 1)) == "pipeline"
    or check.metamethod(value, "__docs")
  local methods = is_pipeline and documented "Pipeline:"
    or members_of(type(value) == "string" and string or value)
  for name, method in pairs(methods) do
    spellings[name] = (is_pipeline or type(method) == "function") and name .. "(" or nil
  end
  return { typed = word, start = word, spellings = spellings }
end

---@param content string What the open string holds so far.
---@param names table<string, any>
---@param closing string Starts with the quote.
---@return repl.Candidates
local function of_names(content, names, closing)
  local spellings = {}
  for name in pairs(names) do
    spellings[name] = escaped(name, closing:sub(1, 1)) .. closing
  end
  return { typed = content, start = content, spellings = spellings }
end

---@type table<string, fun(doc: Tree): any> The fields of a selector.
local SELECTED = {
  kind = function(doc)
    return doc.kind
  end,
  name = resource.name,
  namespace = resource.namespace,
}

---The values that `docs` has for a field, among those of the kind that the selector names.
---@param list repl.Token[]
---@param docs any
---@return table<string, true>
local function selector_values(list, docs)
  local values, kind = {}, nil
  for position = context.opener(list, #list) + 1, #list - 3 do
    kind = list[position].text == "kind" and list[position + 2].text:match "^[\"'](.*).$" or kind
  end
  for _, doc in ipairs(tree.type(docs) == "list" and docs or {}) do
    local value = tree.type(doc) == "map" and SELECTED[list[#list - 2].text](doc)
    if type(value) == "string" and (not kind or doc.kind == kind) then
      values[value] = true
    end
  end
  return members_of(values)
end

---@param content string
---@param root any
---@return repl.Candidates
local function of_path(content, root)
  local parent, dot, word = content:match "^(.-)(%.?)([^.%]]*)$"
  local _, value = pcall(tree.get, root, parent)
  local spellings = {}
  for name in pairs(members_of(value)) do
    spellings[name] = name:find "^[%w_-]+$" and dot .. name or nil
  end
  return { typed = dot .. word, start = word, spellings = spellings }
end

---@param content string
---@param quote string
---@return repl.Candidates
local function of_files(content, quote)
  local folder, word = content:match "^(.-)([^/]*)$"
  local is_listed, names = pcall(files.list, folder == "" and "." or folder)
  local spellings = {}
  for _, name in ipairs(is_listed and names or {}) do
    local is_hidden = word == "" and name:find "^%." or name:find "%c"
    if name:sub(1, #word) == word and not is_hidden then
      local _, kind = pcall(files.kind, folder .. name)
      local slash = kind == "folder" and "/" or nil
      spellings[name .. (slash or "")] = escaped(name, quote) .. (slash or quote)
    end
  end
  return { typed = word, start = word, spellings = spellings }
end

---@param list repl.Token[] Ends with a string that is open.
---@param globals table
---@return repl.Candidates?
local function in_string(list, globals)
  local quote, content = list[#list].text:match "^([\"'])(.*)"
  local before, opener = text_at(list, #list - 1), context.opener(list, #list)
  local callee =
    context.callee(list, before == "(" and #list - 1 or before == "," and opener or #list)
  if not quote then
    return nil
  elseif before == "[" then
    return of_names(content, members_of(context.value(list, #list - 2, globals)), quote .. "]")
  elseif before == "=" and SELECTED[text_at(list, #list - 2)] then
    return of_names(content, selector_values(list, rawget(globals, "docs")), quote)
  elseif before == "," and (callee == "why" or callee:find "^tree%.") then
    return of_path(content, context.value(list, #list - 2, globals))
  elseif callee == "help" then
    return of_names(content, help.TOPICS, quote)
  end
  return of_files(content, quote)
end

---@param code string The entry, up to the cursor.
---@param globals table
---@return repl.Candidates?
return function(code, globals)
  local list = tokens.of(code)
  local last = list[#list]
  if last and last.is_open then
    return last.kind == "string" and in_string(list, globals) or nil
  end
  local word = code:match "%f[%w_][%a_][%w_]*$" or ""
  local position = word == "" and #list or #list - 1
  local accessor = code:sub(-#word - 1, -#word - 1)
  if accessor == "." and text_at(list, position) == "." then
    return of_members(list, position, word, globals)
  elseif accessor == ":" then
    return of_methods(list, position, word, globals)
  end
  return of_globals(word, globals)
end
