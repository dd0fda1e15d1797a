-- gitops-lua init: a first recipe, its test, and what an editor needs to check them.

local commit = require "runtime.commit"
local files = require "runtime.files"
local grants = require "cli.grants"
local host = require "host.files"
local paths = require "runtime.paths"
local report = require "runtime.report"

local DEFINITIONS = ".gitops-lua/definitions"

local RECIPE = [[
-- gitops-lua recipe.lua --set replicas=3

params.declare {
  replicas = { default = 1, help = "pods in the Deployment" },
  tag = { default = "1.0.0", help = "the tag of the image" },
}

-- To start from files of your own: yaml.load_all "manifests/"
local docs = yaml.parse_all [=[
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
spec:
  selector:
    matchLabels: { app: web }
  template:
    metadata:
      labels: { app: web }
    spec:
      containers:
        - name: web
          image: example.com/web
          envFrom:
            - configMapRef: { name: web }
]=]

pipeline(docs)
  :add(k8s.config_map { name = "web", literals = { LOG_LEVEL = "info" } })
  :images({ ["example.com/web"] = { tag = params.tag } })
  :replicas({ kind = "Deployment" }, params.replicas)
  :checksum()
  :emit()
]]

local TEST = [[
-- gitops-lua test

test("sets the replicas and the tag", function()
  local docs = test.run("recipe.lua", { params = { replicas = 3, tag = "2.0.0" } })
  local web = k8s.one(docs, { kind = "Deployment" })
  test.equal(web.spec.replicas, 3)
  test.equal(web.spec.template.spec.containers[1].image, "example.com/web:2.0.0")
end)

test("refuses a misspelt parameter", function()
  test.fails(function()
    test.run("recipe.lua", { params = { replica = 3 } })
  end, "did you mean 'replicas'")
end)
]]

local SETTINGS = ([[
{
  "runtime.version": "Lua 5.4",
  "runtime.builtin": { "debug": "disable" },
  "workspace.library": ["%s"],
  "workspace.checkThirdParty": false
}
]]):format(DEFINITIONS)

---@param folder string
---@param name string
---@return boolean is_there A link that leads nowhere is the user's too.
local function exists(folder, name)
  return host.kind(folder) ~= nil
    and (host.link(folder, name) or host.kind(paths.join(folder, name))) ~= nil
end

---The test is of no use beside another recipe, and a second run is meant to update the definitions.
---@param folder string
---@param notes string[]
local function add_starter(folder, notes)
  for _, name in ipairs { "recipe.lua", "recipe_test.lua" } do
    if exists(folder, name) then
      table.insert(notes, ("kept %s, and so wrote no starter"):format(paths.join(folder, name)))
      return
    end
  end
  if not files.kind(paths.join(folder, DEFINITIONS)) then
    for name, text in pairs { ["recipe.lua"] = RECIPE, ["recipe_test.lua"] = TEST } do
      files.write(paths.join(folder, name), text)
      table.insert(notes, "wrote " .. paths.join(folder, name))
    end
  end
end

---@param folder string
---@param notes string[]
local function add_settings(folder, notes)
  local name = exists(folder, ".luarc.jsonc") and ".luarc.jsonc" or ".luarc.json"
  local path = paths.join(folder, name)
  if not exists(folder, name) then
    files.write(path, SETTINGS)
    table.insert(notes, "wrote " .. path)
    return
  end
  local is_read, settings = report.try(files.read, path)
  local advice = is_read and settings:find(DEFINITIONS, 1, true) and ""
    or ('; add "%s" to its workspace.library'):format(DEFINITIONS)
  table.insert(notes, "kept " .. path .. advice)
end

---A file is ours to replace if it has the heading, on its second line, that says not to edit it.
---@param folder string
---@param notes string[]
local function add_definitions(folder, notes)
  local home = paths.join(folder, DEFINITIONS)
  for name, text in pairs(require("api").definitions) do
    local path = paths.join(home, name)
    if not files.kind(path) or files.read(path):find(text:match "\n([^\n]+)", 1, true) then
      files.write(path, text)
    else
      table.insert(notes, "kept " .. path)
    end
  end
  table.insert(notes, ("wrote %s/"):format(home))
end

---@param flags cli.Flags
---@return integer status
return function(flags)
  local folder, notes = flags.operands[1] or ".", {}
  if #flags.operands > 1 then
    report.fail(nil, "init takes one folder, not %d", #flags.operands)
  elseif host.kind(folder) == "file" then
    report.fail(nil, "init takes a folder, and %s is a file", folder)
  end
  host.grant(folder, "write")
  grants.seal(flags)
  add_starter(folder, notes)
  add_settings(folder, notes)
  add_definitions(folder, notes)
  return commit.finish(flags.dry_run and "" or table.concat(notes, "\n") .. "\n")
end
