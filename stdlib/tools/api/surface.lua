-- Finds the public API: the globals of stdlib/host/globals.lua, their members, and the types that
-- those mention. It follows `require` through the source, as the modules need the binary to load.

local annotations = require "tools.api.annotations"

---A function, or a value if its comment has a `type`.
---@class api.Member
---@field name string As it is written: `yaml.load`, `Pipeline:emit`, `emit`.
---@field comment api.Comment

---@class api.Module
---@field name string
---@field prose string[]
---@field members api.Member[]
---@field call api.Member? If the module can be called.
---@field index api.Slot? The type of its other keys.
---@field is_class boolean? Its members are methods, and no global has its name.

---@class api.Type: api.Comment
---@field name string
---@field is_input boolean? Users write values of it.

---@class api.Surface
---@field globals api.Member[] Those that are no modules.
---@field modules api.Module[]
---@field types api.Type[]

---@class api.Source
---@field text string
---@field comments api.Comment[]

---@type table<string, api.Source> By the module's name.
local sources = {}

---@type table<string, api.Comment> The classes and aliases.
local declared = {}

---@param path string
local function read_source(path)
  local file = assert(io.open(path))
  local text = file:read "a"
  file:close()
  local name = path:gsub("^stdlib/", ""):gsub("%.lua$", ""):gsub("/init$", ""):gsub("/", ".")
  sources[name] = { text = text, comments = annotations.read(text) }
  for _, comment in ipairs(sources[name].comments) do
    if comment.class or comment.alias then
      declared[comment.class or comment.alias] = comment
    end
  end
end

---@generic T: { name: string }
---@param list T[]
---@return T[]
local function by_name(list)
  table.sort(list, function(a, b)
    return a.name < b.name
  end)
  return list
end

---The comment at the top of a file.
---@param source api.Source
---@return string[]
local function introduction(source)
  local lines = {}
  for line in source.text:match("^(.-\n)\n"):gmatch "%-%- ?([^\n]*)\n" do
    lines[#lines + 1] = line
  end
  return lines
end

---The comment of the function that an expression stands for.
---@param source api.Source Where the expression is.
---@param expression string `require "module"`, `require("module").name`, `module.name` or `name`.
---@return api.Comment?
local function follow(source, expression)
  local module, name = expression:match '^require%("([%w_.]+)"%)%.([%w_]+)'
  local variable, member = expression:match "^([%w_]+)%.([%w_]+)"
  if variable then
    module, name = source.text:match("local " .. variable .. ' = require "([%w_.]+)"'), member
  end
  module = module or expression:match '^require "([%w_.]+)"'
  local pattern = name and "^function [%w_]+%." .. name .. "%("
    or module and "^return function%("
    or "^local function " .. expression:match "^[%w_]*" .. "%("
  for _, comment in ipairs((sources[module] or source).comments) do
    if comment.code:find(pattern) then
      return comment
    end
  end
end

---The name and the comment of the member that a line defines, if it defines one.
---@param source api.Source
---@param position integer
---@param owners table<string, any> The variables that hold the module, and `{` within its constructor.
---@return string? name
---@return api.Comment? comment
local function member_at(source, position, owners)
  local comment = source.comments[position]
  local owner, name = comment.code:match "^function ([%w_]+)([.:][%w_]+)%("
  if owners[owner] then
    return name, comment
  end
  local expression
  owner, name, expression = comment.code:match "^([%w_]+)%.([%w_]+) = (.*)"
  if not owner then
    owner, name, expression = "{", comment.code:match "^  ([%w_]+) = (.*)"
  end
  if not name or not owners[owner] then
    return nil
  elseif expression:find "^function%(" then
    -- Either it has a comment, or it only puts off loading the function that has.
    local deferred = source.comments[position + 1].code:match "return (require.*)"
    return "." .. name, #comment.prose == 0 and deferred and follow(source, deferred) or comment
  end
  return "." .. name, follow(source, expression)
end

---@param name string
---@param source api.Source
---@param variable string? What the module is called in its file, besides the class of that name.
---@return api.Member[]
local function members_of(name, source, variable)
  local members, owners = {}, { [variable or ""] = true }
  for position, comment in ipairs(source.comments) do
    if comment.class == name then
      owners[comment.code:match "^local ([%w_]+)" or ""] = true
    end
    if comment.code:find "^%S" then
      owners["{"] = variable and comment.code == "return {"
        or owners[comment.code:match "^local ([%w_]+) = {$"]
    end
    local suffix, found = member_at(source, position, owners)
    members[#members + 1] = found and { name = name .. suffix, comment = found } or nil
  end
  return members
end

---@param name string
---@param source api.Source
---@return api.Module
local function module_of(name, source)
  local class = declared[name] or annotations.empty ""
  local module = { name = name, prose = introduction(source) }
  module.members = members_of(name, source, name)
  for _, field in ipairs(class.fields) do
    if field.name == "[string]" then
      module.index = field
    elseif field.type:find "^fun%(" then
      local prose = { field.text ~= "" and field.text or nil }
      local comment = annotations.of_function_type(field.type, prose)
      table.insert(module.members, { name = name .. "." .. field.name, comment = comment })
    end
  end
  if class.overload then
    module.call =
      { name = name, comment = annotations.of_function_type(class.overload, class.prose) }
  end
  by_name(module.members)
  return module
end

---A pipeline has a method for each `k8s` function that returns its `docs`.
---@param k8s api.Module
---@return api.Module
local function pipeline_class(k8s)
  local members = members_of("Pipeline", sources.pipeline)
  for _, transform in ipairs(k8s.members) do
    local own = transform.comment
    if own.returns[1] and own.returns[1].name == "docs" then
      local comment = annotations.empty ""
      comment.prose = { ("`%s` on the chain's documents."):format(transform.name) }
      comment.params = table.move(own.params, 2, #own.params, 1, {})
      comment.returns = { { name = "", type = "Pipeline", text = "" } }
      table.insert(
        members,
        { name = transform.name:gsub("^k8s%.", "Pipeline:"), comment = comment }
      )
    end
  end
  local class = declared.Pipeline
  return {
    name = "Pipeline",
    prose = class.prose,
    members = by_name(members),
    index = class.fields[1],
    is_class = true,
  }
end

---@param class api.Comment
---@return api.Slot[] fields With those that it inherits.
local function all_fields(class)
  local fields = declared[class.parent] and all_fields(declared[class.parent]) or {}
  return table.move(class.fields, 1, #class.fields, #fields + 1, fields)
end

---Adds the declared types that some slots mention, and those that they mention in turn.
---@param types table<string, api.Type|false> False for a name that is described elsewhere.
---@param slots { type: string? }[]
---@param is_input boolean
local function gather(types, slots, is_input)
  for _, slot in ipairs(slots) do
    for name in (slot.type or ""):gsub('"[^"]*"', ""):gmatch "[%w_.]+" do
      local comment = declared[name]
      if comment and types[name] == nil then
        local own = { name = name, fields = all_fields(comment), is_input = is_input }
        types[name] = setmetatable(own, { __index = comment }) --[[@as api.Type]]
        gather(types, own.fields, is_input)
        gather(types, { comment }, is_input)
      end
    end
  end
end

---@param surface api.Surface
---@return api.Type[]
local function types_of(surface)
  local types, members = {}, table.move(surface.globals, 1, #surface.globals, 1, {})
  for _, module in ipairs(surface.modules) do
    types[module.name] = false
    table.move(module.members, 1, #module.members, #members + 1, members)
    members[#members + 1] = module.call
  end
  for _, member in ipairs(members) do
    gather(types, member.comment.params, true)
  end
  for _, member in ipairs(members) do
    gather(types, member.comment.returns, false)
    gather(types, { member.comment }, false)
  end
  local list = {}
  for _, type in pairs(types) do
    list[#list + 1] = type or nil
  end
  return by_name(list)
end

---@param paths string[] Every Lua file of stdlib/.
---@return api.Surface
return function(paths)
  for _, path in ipairs(paths) do
    read_source(path)
  end
  local surface, globals = { globals = {}, modules = {} }, sources["host.globals"]
  for _, comment in ipairs(globals.comments) do
    local name, expression = comment.code:match "^([%w_]+) = (.*)"
    if name and expression == ('require "%s"'):format(name) then
      local module = module_of(name, sources[name])
      table.insert(surface.modules, module)
      surface.modules[#surface.modules + 1] = name == "k8s" and pipeline_class(module) or nil
    elseif name then
      table.insert(
        surface.globals,
        { name = name, comment = follow(globals, expression) or comment }
      )
    end
  end
  table.sort(surface.modules, function(a, b)
    return a.name:lower() .. (a.is_class and "+" or "")
      < b.name:lower() .. (b.is_class and "+" or "")
  end)
  by_name(surface.globals)
  surface.types = types_of(surface)
  return surface
end
