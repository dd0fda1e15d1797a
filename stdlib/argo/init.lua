-- Argo CD: ApplicationSets, Applications and their Helm values.

return {
  application = require "argo.application",
  clusters = require("argo.clusters").select,
  expand = require "argo.expand",
  freeze = require "argo.freeze",
  generator = require("argo.generators").register,
  parameters = require("argo.parameters").flatten,
  ---@type fun(app: Tree|Tree[], options?: argo.RenderOptions): Tree[]
  render = function(app, options)
    return require "argo.render"(app, options)
  end,
  values = require "argo.values",
}
