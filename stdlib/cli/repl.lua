-- gitops-lua repl: loads `docs`, and reads entries until the input ends.

local commands = require "cli.commands"
local commit = require "runtime.commit"
local files = require "runtime.files"
local fill_params = require "recipe.fill_params"
local grants = require "cli.grants"
local operands = require "runtime.operands"
local report = require "runtime.report"
local terminal = require "host.terminal"

---@param flags cli.Flags
local function check_usage(flags)
  if flags.write or flags.output or flags.dry_run then
    report.fail(nil, "the REPL takes no -w, -o or --dry-run; use yaml.save with --allow-write")
  elseif flags.render and #flags.operands == 0 then
    report.fail(nil, "--render needs a path: a recipe, a file of Applications, a chart or a folder")
  elseif not flags.render and (#flags.app + #flags.cluster > 0 or flags.stop_at_apps) then
    report.fail(nil, "--app, --cluster and --stop-at-apps go with --render")
  end
  for _, operand in ipairs(flags.render and {} or flags.operands) do
    if operand:find "%.lua$" then
      report.fail(nil, "%s is a recipe; to explore what it emits, add --render", operand)
    end
  end
end

---@param flags cli.Flags
local function open_sandbox(flags)
  grants.add_root "."
  if flags.render then
    grants.add_roots(flags.operands)
  end
  for _, operand in ipairs(flags.operands) do
    require("host.files").grant(operands.reach_of(operand), "read")
  end
  grants.seal(flags)
end

---What `render` would print, but unchecked, since a fault is a reason to look.
---@param flags cli.Flags
---@return Tree[]
local function render(flags)
  local scopes, choice = require "render.scopes", flags --[[@as render.Choice]]
  local docs, matched = scopes.gather(require("render.inputs").read(flags.operands, flags), choice)
  if matched then
    scopes.check_matched(choice, matched)
  end
  return docs
end

---@param flags cli.Flags
---@return Tree[]
local function load_documents(flags)
  local docs = flags.render and render(flags) or select(2, operands.read(flags.operands))
  for _, operand in ipairs(flags.operands) do
    if operand == "-" and not terminal.become_input() then
      report.fail(
        nil,
        "the documents took standard input, and there is no terminal to type on; use -e"
      )
    end
  end
  -- Under --fetch, this writes the lock file.
  commit.finish ""
  files.forget()
  require("validate").take()
  return docs
end

---@param count integer
local function greet(count)
  local loaded = count > 0 and ("`docs` holds %s. "):format(report.counted(count, "document")) or ""
  report.write(
    ("gitops-lua %s. %sType help() for help, Ctrl-D to leave.\n"):format(commands.VERSION, loaded)
  )
end

---@param flags cli.Flags
---@return integer status
return function(flags)
  check_usage(flags)
  require("explain").enable()
  open_sandbox(flags)
  fill_params(flags)
  local docs = load_documents(flags)
  if terminal.is_input() then
    greet(#docs)
  end
  return require "repl"(require("repl.session").new(docs))
end
