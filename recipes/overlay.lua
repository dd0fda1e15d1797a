-- Builds an existing overlay, and then does what a kustomize patch cannot: changes one key of a
-- file that a ConfigMap holds, keeping the rest of that file as it is. The checksum restarts the
-- pods that read it.
--
--     gitops-lua recipes/overlay.lua --set level=debug

params.declare { level = { default = "warn", help = "the new log level" } }

pipeline(kustomize.build "overlay/prod")
  :each({ kind = "ConfigMap", name = "prod-web" }, function(config_map)
    tree.embedded(config_map, 'data["config.yaml"]', function(config)
      config.log.level = params.level
    end)
  end)
  :checksum()
  :emit()
