-- Catches a chart that puts a string in `data`. The values give `routers` as text, where the chart
-- wants a map. `helm template` prints the result, and only the cluster refuses it. This run fails
-- with the line of the template and the line of the values. Nest the text under a key to mend it.
--
--     gitops-lua recipes/chart-data.lua

emit(helm.template("chart-data/plugins", {
  release = "edge",
  value_files = { "chart-data/values.yaml" },
}))
