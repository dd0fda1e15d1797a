-- The commands. With cli.flags, this table gives the help, the man page and the completions.

local commands = { VERSION = "0.1.0" }

---@class cli.Command
---@field name string The module cli.NAME, with _ for -, takes the flags and returns the status.
---@field module? string In place of NAME.
---@field forms { [1]: string, [2]: string }[] The ways to call it: the arguments, and what it does.
---@field flags string[] The names of the flags that it heeds, parted by spaces.
---@field words? string[] What its first operand may be, if that is no path.

local OUTPUT = "output dry-run format"
local PARAMS = "values set set-string"
local SOURCES = "repo cluster-secrets fetch refresh api-versions load-restrictor"
local FLEET = "app cluster shard jobs keep-going allow-cycles"
local RULES = "skip-rule schema kube-version"
local SANDBOX = "allow-read allow-write allow-env"
local LIMITS = "max-memory timeout"

---What is done when the first operand names no command.
---@type cli.Command
commands.DEFAULT = {
  name = "run",
  forms = {
    { "RECIPE.lua [ARG...]", "run a recipe, and print what it emits" },
    { "-e CODE [PATH...]", "run a chunk; `docs` holds the PATHs (- is standard input)" },
    { "-w -e CODE PATH...", "the same, and write the files that changed" },
    { "-w RECIPE.lua PATH...", "the same for a recipe" },
  },
  flags = { "evaluate write no-validate version", OUTPUT, PARAMS, SOURCES, RULES, SANDBOX, LIMITS },
}

---@type cli.Command[]
commands.ALL = {
  {
    name = "render",
    forms = { { "PATH...", "turn Applications, charts and more into final manifests" } },
    flags = { "stop-at-apps no-validate", OUTPUT, PARAMS, SOURCES, FLEET, RULES, SANDBOX, LIMITS },
  },

  {
    name = "check",
    forms = { { "PATH...", "validate manifests as they stand" } },
    flags = { "format", RULES, LIMITS },
  },

  {
    name = "diff",
    forms = {
      { "A B", "render two paths, and compare their resources" },
      { "--base REF PATH...", "the same for the working tree and a Git revision" },
    },
    flags = {
      "base ignore output format stop-at-apps no-validate app cluster jobs keep-going allow-cycles",
      PARAMS,
      SOURCES,
      RULES,
      SANDBOX,
      LIMITS,
    },
  },

  {
    name = "explain",
    forms = { { "PATH KIND/NAME FIELD", "say where a value came from, and what it replaced" } },
    flags = {
      "format stop-at-apps app cluster jobs keep-going allow-cycles kube-version schema",
      PARAMS,
      SOURCES,
      SANDBOX,
      LIMITS,
    },
  },

  {
    name = "test",
    forms = { { "[PATH...]", "run *_test.lua files, and print TAP" } },
    flags = { "update dry-run", PARAMS, SOURCES, RULES, SANDBOX, LIMITS },
  },

  {
    name = "repl",
    forms = { { "[PATH...]", "explore `docs` at a prompt; also with no arguments" } },
    flags = {
      "render stop-at-apps app cluster keep-going allow-cycles",
      PARAMS,
      SOURCES,
      RULES,
      SANDBOX,
      LIMITS,
    },
  },

  {
    name = "init",
    module = "scaffold",
    forms = { { "[DIR]", "write a first recipe, its test, and settings for editors" } },
    flags = { "dry-run" },
  },

  {
    name = "argo-plugin",
    forms = { { "STEP", "serve Argo CD as a plugin: discover, parameters or generate" } },
    words = { "discover", "parameters", "generate" },
    flags = {
      "no-validate repo cluster-secrets api-versions load-restrictor",
      RULES,
      SANDBOX,
      LIMITS,
    },
  },

  {
    name = "krm",
    forms = { { "[RECIPE.lua]", "run as a KRM function, for kustomize" } },
    flags = { "no-validate", PARAMS, SOURCES, RULES, SANDBOX, LIMITS },
  },

  {
    name = "post-render",
    forms = { { "[RECIPE.lua]", "run as a post-renderer, for Helm" } },
    flags = { "no-validate", PARAMS, SOURCES, RULES, SANDBOX, LIMITS },
  },

  {
    name = "completion",
    forms = { { "SHELL", "print the completions for bash, zsh or fish" } },
    words = { "bash", "zsh", "fish" },
    flags = {},
  },

  { name = "man", forms = { { "", "print the man page" } }, flags = {} },
}

---@param name string?
---@return cli.Command?
function commands.find(name)
  for _, command in ipairs(commands.ALL) do
    if command.name == name then
      return command
    end
  end
end

return commands
