-- The flags of the command line. cli.commands says which command heeds which.

local lists = require "runtime.lists"
local report = require "runtime.report"

local flags = {}

---@class cli.Flags
---@field operands string[]
---@field evaluate string?
---@field write boolean?
---@field output string?
---@field dry_run boolean?
---@field format string?
---@field values string[]
---@field set string[]
---@field set_string string[]
---@field params Tree? No flag: what `test.render` gives in place of those three.
---@field repo { url: string, folder: string }[]
---@field cluster_secrets string[]
---@field fetch boolean?
---@field refresh boolean?
---@field render boolean?
---@field stop_at_apps boolean?
---@field app string[]
---@field cluster string[]
---@field shard { index: integer, count: integer }?
---@field jobs integer?
---@field keep_going boolean?
---@field allow_cycles boolean?
---@field base string?
---@field ignore string[]
---@field update boolean?
---@field no_validate boolean?
---@field skip_rule string[]
---@field schema string[]
---@field kube_version string?
---@field api_versions string[]
---@field load_restrictor "root_only"|"none"|nil
---@field allow_read string[]
---@field allow_write string[]
---@field allow_env string[]
---@field max_memory integer?
---@field timeout number?
---@field help boolean?
---@field version boolean?

---@class cli.Flag
---@field name string The field of `cli.Flags` is this, with underscores.
---@field short? string
---@field value? string What the help calls its value. Without one, the flag is a switch.
---@field repeats? boolean
---@field parse? fun(text: string): any Returns nil for a bad value.
---@field choices? string[] The only values that it takes.
---@field expects? string What `parse` or `choices` accepts.
---@field help string

local SIZE_SHIFTS = { [""] = 0, k = 10, m = 20, g = 30 }

---@param text string
---@return integer?
local function parse_size(text)
  local digits, unit = text:lower():match "^([%d.]+)([kmg]?)i?b?$"
  local size = tonumber(digits or "") and tonumber(digits) * 2 ^ SIZE_SHIFTS[unit]
  return size and size >= 2 ^ 20 and size < 2 ^ 50 and math.floor(size) or nil
end

---@param text string
---@return number?
local function parse_seconds(text)
  local seconds = tonumber(text:match "^([%d.]+)s?$" or "")
  return seconds and seconds >= 0.001 and seconds < 1e8 and seconds or nil
end

---@param text string
---@return { url: string, folder: string }?
local function parse_repository(text)
  local url, folder = text:match "^([^=]+)=(.+)$"
  return url and { url = url, folder = folder }
end

---@param text string
---@return integer?
local function parse_count(text)
  local count = math.tointeger(tonumber(text:match "^%d+$" or ""))
  return count and count >= 1 and count <= 1024 and count or nil
end

---@param text string
---@return { index: integer, count: integer }?
local function parse_shard(text)
  local index, count = parse_count(text:match "^(.*)/" or ""), parse_count(text:match "/(.*)" or "")
  return index and count and index <= count and { index = index, count = count } or nil
end

---@param text string
---@return string?
local function parse_kube_version(text)
  return (text .. "."):find "^v?1%.%d%d?[.+-]" and text or nil
end

---Ours, and kustomize's.
local LOAD_RESTRICTORS = {
  none = "none",
  root_only = "root_only",
  LoadRestrictionsNone = "none",
  LoadRestrictionsRootOnly = "root_only",
}

---@type cli.Flag[]
flags.ALL = {
  { name = "evaluate", short = "e", value = "CODE", help = "run CODE instead of a recipe" },
  { name = "write", short = "w", help = "write `docs` back to the files they came from" },
  {
    name = "output",
    short = "o",
    value = "FILE|DIR/",
    help = "write to a file, or a file per resource",
  },
  { name = "dry-run", help = "write no file, and exit 1 if one would change" },
  {
    name = "format",
    value = "FORMAT",
    choices = { "yaml", "json", "text", "markdown" },
    expects = "yaml or json, and in diff text, json or markdown",
    help = "yaml (the default) or json; text in diff and explain; markdown in diff",
  },
  { name = "values", value = "FILE", repeats = true, help = "fill `params` from a YAML file" },
  { name = "set", value = "KEY=VALUE", repeats = true, help = "fill `params`, typed as Helm does" },
  {
    name = "set-string",
    value = "KEY=VALUE",
    repeats = true,
    help = "the same, but always strings",
  },
  {
    name = "repo",
    value = "URL=DIR",
    repeats = true,
    parse = parse_repository,
    expects = "URL=DIR",
    help = "read a Git or chart repository from DIR",
  },
  {
    name = "cluster-secrets",
    value = "FILE",
    repeats = true,
    help = "read Argo CD's clusters from these Secrets",
  },
  { name = "fetch", help = "download missing sources with git and helm, and lock them" },
  { name = "refresh", help = "with --fetch: look up locked branches and versions again" },
  { name = "render", help = "repl: render the paths first" },
  { name = "stop-at-apps", help = "render: print the Applications, not their resources" },
  { name = "app", value = "GLOB", repeats = true, help = "render only these Applications" },
  { name = "cluster", value = "GLOB", repeats = true, help = "render only for these clusters" },
  {
    name = "shard",
    value = "I/N",
    parse = parse_shard,
    expects = "I/N, such as 2/4, with I from 1 to N, and N up to 1024",
    help = "render part I of N of the Applications",
  },
  {
    name = "jobs",
    value = "N",
    parse = parse_count,
    expects = "a number from 1 to 1024",
    help = "render on N cores (all by default)",
  },
  { name = "keep-going", help = "give the Applications that do render, and still fail" },
  { name = "allow-cycles", help = "render an Application that deploys itself, once" },
  { name = "base", value = "REF", help = "diff: compare the working tree with this Git revision" },
  { name = "ignore", value = "PATH", repeats = true, help = "diff: pass over this field" },
  { name = "update", help = "test: store the snapshots instead of checking them" },
  { name = "no-validate", help = "do not check what is emitted" },
  {
    name = "skip-rule",
    value = "NAME",
    repeats = true,
    help = "switch one rule of validation off",
  },
  {
    name = "schema",
    value = "PATH",
    repeats = true,
    help = "check against these CRDs or this OpenAPI document",
  },
  {
    name = "kube-version",
    value = "VERSION",
    parse = parse_kube_version,
    expects = "a version of Kubernetes, such as 1.31 or v1.31.2",
    help = "the cluster's version (by default 1.34, and 1.36 for charts)",
  },
  {
    name = "api-versions",
    value = "API,...",
    repeats = true,
    help = "tell charts that the cluster serves these too",
  },
  {
    name = "load-restrictor",
    value = "none",
    parse = function(text)
      return LOAD_RESTRICTORS[text]
    end,
    expects = "none or root_only",
    help = "let kustomizations read files outside their folders",
  },
  { name = "allow-read", value = "DIR", repeats = true, help = "let the recipe read below DIR" },
  { name = "allow-write", value = "DIR", repeats = true, help = "let it read and write below DIR" },
  { name = "allow-env", value = "NAME", repeats = true, help = "let it read a variable" },
  {
    name = "max-memory",
    value = "SIZE",
    parse = parse_size,
    expects = "a size of 1M or more, such as 512M or 2G",
    help = "stop past SIZE (4G by default)",
  },
  {
    name = "timeout",
    value = "SECONDS",
    parse = parse_seconds,
    expects = "a number of seconds",
    help = "stop after SECONDS",
  },
  { name = "help", short = "h", help = "show this text" },
  { name = "version", help = "show the version" },
}

---@param flag cli.Flag
---@return string
local function field_of(flag)
  return (flag.name:gsub("-", "_"))
end

---@param spelling string
---@return cli.Flag
local function find(spelling)
  local spellings = {}
  for position, flag in ipairs(flags.ALL) do
    spellings[position] = "--" .. flag.name
    if spelling == spellings[position] or flag.short and spelling == "-" .. flag.short then
      return flag
    end
  end
  local hint = report.hint(spelling, spellings)
  hint = hint ~= "" and hint or "; see --help, or put it after -- to pass it to the recipe"
  return report.fail(nil, "there is no flag %s%s", spelling, hint) --[[@as cli.Flag]]
end

---@param parsed table
---@param flag cli.Flag
---@param spelling string
---@param text string?
local function store(parsed, flag, spelling, text)
  if (flag.value == nil) ~= (text == nil) then
    report.fail(
      nil,
      "%s %s",
      spelling,
      text and "takes no value" or "needs a value: " .. flag.value
    )
  end
  ---@type any
  local value = text or true
  if flag.parse then
    value = flag.parse(text --[[@as string]])
  elseif flag.choices then
    value = lists.as_set(flag.choices)[text] and text
  end
  if not value then
    report.fail(nil, "%s takes %s, not '%s'", spelling, flag.expects, text)
  end
  local field = field_of(flag)
  if flag.repeats then
    table.insert(parsed[field], value)
  elseif text and parsed[field] ~= nil and parsed[field] ~= value then
    report.fail(nil, "%s is given twice", spelling)
  else
    parsed[field] = value
  end
end

---Flags may come before or after the operands, until `--`.
---@param arguments string[]
---@return cli.Flags
function flags.parse(arguments)
  local parsed = { operands = {} }
  for _, flag in ipairs(flags.ALL) do
    parsed[field_of(flag)] = flag.repeats and {} or nil
  end
  local position = 1
  while position <= #arguments and arguments[position] ~= "--" do
    local argument = arguments[position]
    if argument:find "^%-." then
      local spelling, text = argument:match "^(%-%-[^=]+)=(.*)"
      spelling = spelling or argument
      local flag = find(spelling)
      if flag.value and not text then
        position = position + 1
        text = arguments[position]
      end
      store(parsed, flag, spelling, text)
    else
      table.insert(parsed.operands, argument)
    end
    position = position + 1
  end
  table.move(arguments, position + 1, #arguments, #parsed.operands + 1, parsed.operands)
  return parsed --[[@as cli.Flags]]
end

return flags
