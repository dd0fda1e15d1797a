-- Changes one image, and not a byte more: the script's block, the comments and the blank lines
-- all stay as they were.
--
--     gitops-lua recipes/bump.lua --set tag=1.10

params.declare { tag = { default = "1.5.0", help = "the new tag of example.com/web" } }

pipeline(yaml.load_all "bump/web.yaml")
  :images({ ["example.com/web"] = { tag = params.tag } })
  :emit()
