-- Runs a recipe, or the chunk of -e.

local check = require "runtime.check"
local deliver = require "cli.deliver"
local files = require "runtime.files"
local fill_params = require "recipe.fill_params"
local grants = require "cli.grants"
local host = require "host.files"
local loader = require "recipe.loader"
local new_globals = require "recipe.globals"
local operands = require "runtime.operands"
local output = require "runtime.output"
local paths = require "runtime.paths"
local report = require "runtime.report"

---@param argument string Any text, which may be no valid path at all.
---@return string? kind
local function kind_of(argument)
  local is_path, kind = report.try(host.kind, argument)
  return is_path and kind or nil
end

---A first operand that names no command is taken for a recipe, though it may be meant otherwise.
---@param recipe string
local function check_recipe(recipe)
  local kind = kind_of(recipe)
  if paths.extension(recipe):find "^ya?ml$" then
    report.fail(nil, "%s is not a recipe; to print it, run: gitops-lua -e docs %s", recipe, recipe)
  elseif kind == "folder" then
    report.fail(nil, "%s is a folder; to render it, run: gitops-lua render %s", recipe, recipe)
  elseif not kind and recipe:find "^[%a-]+$" then
    local names = { "--help", "--version" }
    for _, command in ipairs(require("cli.commands").ALL) do
      table.insert(names, command.name)
    end
    report.fail(nil, "there is no command '%s'%s", recipe, report.choices(recipe, names))
  end
end

---@param flags cli.Flags
local function check_usage(flags)
  if flags.write and #flags.operands == 0 then
    report.fail(nil, "-w needs the files or folders to edit")
  elseif flags.dry_run and not flags.write and not flags.output and #flags.allow_write == 0 then
    report.fail(nil, "--dry-run goes with -w, -o or --allow-write")
  elseif #flags.app + #flags.cluster > 0 or flags.shard or flags.stop_at_apps then
    report.fail(nil, "--app, --cluster, --shard and --stop-at-apps go with: gitops-lua render")
  end
  for _, operand in ipairs(flags.write and flags.operands or {}) do
    if operand == "-" then
      report.fail(nil, "-w cannot write to standard input; leave -w out, and emit(docs)")
    end
  end
end

---A recipe may read below its root, and the paths that the command line names.
---@param flags cli.Flags
---@param recipe string?
local function open_sandbox(flags, recipe)
  files.base = recipe and paths.split(recipe) or "."
  grants.add_root(files.base)
  if recipe then
    host.grant(recipe, "read")
  end
  for _, operand in ipairs(flags.operands) do
    if flags.write or not recipe then
      host.grant(operands.reach_of(operand), flags.write and "write" or "read")
    elseif kind_of(operand) then
      host.grant(operand, "read")
      files.arguments[operand] = true
    end
  end
  grants.seal(flags)
end

---@param code string
---@param globals table
---@return function
local function compile_chunk(code, globals)
  -- The nil keeps the call from being a tail call, which would drop this line from messages.
  -- Lua puts the last step at the line of the comma, so only a comment may push that to the next.
  local trimmed = code:match "^.*%S" or ""
  local last_line = trimmed:match "^.*\n(.*)$" or trimmed
  local ending = last_line:find("--", 1, true) and "\n, nil" or ", nil"
  local expression = load("return " .. trimmed .. ending, "=-e", "t", globals)
  if expression then
    return expression
  end
  local statements, problem = load(code, "=-e", "t", globals)
  return statements or error(problem, 0)
end

---@param value any
---@return boolean
local function is_resource(value)
  return check.is(value, "map") and value.kind ~= nil
end

---Resources print as documents, strings as they are, and other values as data.
---@param value any
---@param flags cli.Flags
local function print_value(value, flags)
  if check.metamethod(value, "__docs") or check.is(value, "list") and is_resource(value[1]) then
    output.emit(value)
  elseif type(value) == "string" and flags.format ~= "json" then
    output.write(value, value:sub(-1) ~= "\n" and "\n" or "")
  elseif value ~= nil then
    output.add(value)
  end
end

---@param flags cli.Flags
---@param globals table
local function evaluate(flags, globals)
  local docs = globals.docs
  local value = compile_chunk(flags.evaluate, globals)()
  if flags.write then
    return
  end
  output.stop_copying()
  if value == docs then
    for _, doc in ipairs(docs) do
      output.add(doc)
    end
  else
    print_value(value, flags)
  end
end

---@param flags cli.Flags
---@return integer status
return function(flags)
  local recipe = not flags.evaluate and table.remove(flags.operands, 1) or nil
  if recipe then
    check_recipe(recipe)
  end
  check_usage(flags)
  open_sandbox(flags, recipe)
  fill_params(flags)

  local globals = new_globals()
  globals.arg = table.move(flags.operands, 1, #flags.operands, 1, { [0] = recipe })
  local plan
  if flags.write or not recipe then
    local read, docs = operands.read(flags.operands)
    plan = flags.write and require("cli.write_back").plan(read)
    globals.docs = docs
  end

  if recipe then
    loader.load_file(recipe, globals)(table.unpack(flags.operands))
    output.stop_copying()
  else
    evaluate(flags, globals)
  end
  if plan then
    require("cli.write_back").stage(plan, globals.docs)
  end
  if flags.output and output.is_empty() and not output.is_meant then
    report.fail(
      nil,
      "nothing was emitted for -o %s; add emit(docs), or edit in place with -w",
      flags.output
    )
  end
  return deliver(flags)
end
