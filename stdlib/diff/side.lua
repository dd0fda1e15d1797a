-- Renders one side of a comparison, a scope at a time. A scope is an Application with its
-- resources, or the resources that no Application deploys.

local Application = require "render.application"
local inputs = require "render.inputs"
local owners = require "runtime.owners"
local paths = require "runtime.paths"
local resource = require "k8s.resource"
local scopes = require "render.scopes"
local tree = require "host.tree"
local validate = require "validate"

local side = {}

---Plain data.
---@class diff.Scope
---@field key string The same on both sides.
---@field name string? Of the Application.
---@field cluster string?
---@field object string? NAMESPACE/NAME, where the Application itself is at hand.
---@field set string? The same of the ApplicationSet that made it.
---@field parent string? The key of the Application that deploys it, or its set.
---@field is_empty boolean? While it is worked on: it deploys nothing, not even an Application.

---@class diff.Visitor
---@field work fun(scope: diff.Scope, entries: diff.Entry[], declaration: Tree?): any Gives plain data.
---@field take fun(scope: diff.Scope, result: any, declaration: Tree?)
---@field fail fun(problem: string, name: string, scope: diff.Scope?, declaration: Tree?)
---@field meet_set fun(object: string, set: Tree)

---@param doc Tree
---@return string
local function object_of(doc)
  return ("%s/%s"):format(resource.namespace(doc) or "argocd", resource.name(doc))
end

---@param app render.Application
---@return string
local function key_of(app)
  return ("%s/%s\0%s"):format(app.namespace, app.name, app.owner.cluster)
end

---@param owner render.Owner
---@param app render.Application?
---@return diff.Scope
local function scope_of(owner, app)
  if not app then
    return { key = owner.folder, name = owner.name, cluster = owner.cluster }
  end
  return {
    key = key_of(app),
    name = app.name,
    cluster = app.owner.cluster,
    object = app.namespace .. "/" .. app.name,
    set = app.set and object_of(app.set),
    parent = app.parent and key_of(app.parent),
  }
end

---An Application is compared in its own scope, wherever it is declared.
---@param docs Tree[]
---@param visitor diff.Visitor
---@return diff.Entry[]
local function entries_of(docs, visitor)
  local entries = {}
  for _, doc in ipairs(docs) do
    local kind = Application.kind_of(doc)
    entries[#entries + 1] = kind ~= "Application" and { doc = doc } or nil
    if kind == "ApplicationSet" then
      visitor.meet_set(object_of(doc), doc)
    end
  end
  return entries
end

---@param read render.Inputs
---@param start string? The folder from which homes are named.
---@param visitor diff.Visitor
---@return diff.Entry[]
local function unowned_entries(read, start, visitor)
  local entries = entries_of(read.applications, visitor)
  local prefix = start and paths.join(start, "")
  for position, batch in ipairs(read.batches) do
    for _, doc in ipairs((owners.group(batch))) do
      local home = read.packages[position] or (tree.origin(doc, "") or {}).file
      if home and prefix and home:sub(1, #prefix) == prefix then
        home = home:sub(#prefix + 1)
      end
      entries[#entries + 1] = { doc = doc, home = home }
    end
  end
  return entries
end

---@param flags cli.Flags
---@return boolean
function side.is_filtered(flags)
  return scopes.is_filtered(flags --[[@as render.Choice]])
end

---@class diff.Source
---@field operands string[]
---@field start string? The folder from which files are named, to find them on the other side.
---@field pass_over fun(problem: string)? Without it, a path that cannot be read ends the run.

---@param source diff.Source
---@param flags cli.Flags
---@param visitor diff.Visitor
---@return integer matched The Applications that --app and --cluster have chosen.
function side.visit(source, flags, visitor)
  local read = inputs.read(source.operands, flags, source.pass_over)
  local entries = unowned_entries(read, source.start, visitor)
  if not side.is_filtered(flags) then
    local scope = { key = "" }
    visitor.take(scope, visitor.work(scope, entries))
  end
  return scopes.visit(read, flags --[[@as render.Choice]], {
    activity = "compared",
    reports_failures = true,
    reset = validate.take,
    work = function(docs, owner, app)
      local scope = scope_of(owner, app)
      scope.is_empty = #docs == 0
      return visitor.work(scope, entries_of(docs, visitor), app and app.doc)
    end,
    take = function(result, owner, app)
      visitor.take(scope_of(owner, app), result, app and app.doc)
    end,
    fail = function(problem, name, app)
      visitor.fail(problem, name, app and scope_of(app.owner, app), app and app.doc)
    end,
  })
end

return side
