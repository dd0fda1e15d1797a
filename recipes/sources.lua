-- Changes one of an Application's sources, and adds another. The other sources stay as they are,
-- where kubectl and kustomize would replace the whole list.

local patch = {
  spec = {
    sources = {
      { chart = "shop", targetRevision = "2.1.0" },
      { repoURL = "https://example.com/secrets.git", path = "shop" },
    },
  },
}

emit(merge.strategic(yaml.load "sources/application.yaml", patch))
