-- Passes ingress annotations to a chart as a map. As parameters, each dot and comma must be
-- escaped, and "0" and "true" must be kept from becoming a number and a boolean.
--
--     gitops-lua recipes/ingress.lua                     as parameters
--     gitops-lua recipes/ingress.lua --set inline=true   in the values, with their comments kept

params.declare { inline = { default = false, help = "merge into helm.values instead" } }

local values = {
  ingress = {
    annotations = {
      ["nginx.ingress.kubernetes.io/proxy-body-size"] = "0",
      ["nginx.ingress.kubernetes.io/ssl-redirect"] = "true",
      ["nginx.ingress.kubernetes.io/whitelist-source-range"] = "192.0.2.0/24,198.51.100.0/24",
    },
  },
}

local app = yaml.load "ingress/application.yaml"
if params.inline then
  argo.values(app, values)
else
  app.spec.source.helm.parameters = argo.parameters(values)
end
emit(app)
