-- Patches a chart's output without forking the chart, which has no values for a sidecar or a
-- priority class. If an upgrade renames the Deployment, the run fails instead of dropping the patch.
--
--     gitops-lua recipes/chart-patch.lua

local rendered = helm.template("chart-patch/web", {
  release = "shop",
  values = { replicas = 3 },
})

pipeline(rendered):override(yaml.load_all "chart-patch/overrides.yaml"):namespace("shop"):emit()
