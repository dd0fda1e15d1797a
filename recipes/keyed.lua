-- Lets a templatePatch change one of an Application's sources, and a nested Helm value. Argo CD
-- would replace the whole list, so that the chart and the path would be gone.

emit(argo.expand(yaml.load "keyed/appset.yaml", { patch = "keyed" }))
