-- The variables that the manual's examples take for granted.
-- luacheck: no unused, globals params

local docs = k8s.add(yaml.load_all "web.yaml", yaml.load_all "install.yaml")
local deployment = docs[1]
local container = deployment.spec.template.spec.containers[1]
local doc = tree.copy { spec = { containers = { container }, ports = { { port = 80 } } } }
local config_map = k8s.config_map { name = "web", literals = { ["config.yaml"] = "log: {}\n" } }
local app = template.expand(yaml.load "app.yaml", { name = "web" })
local source = tree.copy { helm = {} }
local name, version = "web", "1.31.0"
params.tag = "1.5.0"
