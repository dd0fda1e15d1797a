-- Adds gitops-lua to Argo CD's repo-server, as the sidecar of a config management plugin.
--
--     gitops-lua recipes/argo-plugin.lua install.yaml --set image=example.com/gitops-lua:0.1.0

params.declare {
  image = { default = "example.com/gitops-lua:0.1.0", help = "built from argo-plugin/Dockerfile" },
}

local sidecar = {
  name = "gitops-lua",
  image = params.image,
  command = { "/var/run/argocd/argocd-cmp-server" },
  securityContext = {
    runAsNonRoot = true,
    runAsUser = 999,
    readOnlyRootFilesystem = true,
    allowPrivilegeEscalation = false,
    capabilities = { drop = { "ALL" } },
    seccompProfile = { type = "RuntimeDefault" },
  },
  volumeMounts = {
    { name = "var-files", mountPath = "/var/run/argocd" },
    { name = "plugins", mountPath = "/home/argocd/cmp-server/plugins" },
    -- Not the repo-server's own /tmp, which holds every repository.
    { name = "gitops-lua-tmp", mountPath = "/tmp" },
  },
}

local additions =
  { containers = { sidecar }, volumes = { { name = "gitops-lua-tmp", emptyDir = {} } } }

-- A strategic merge would put the sidecar first, and so make it the default of kubectl exec.
local by_name = { keys = { containers = { "name" }, volumes = { "name" } } }

-- Argo CD's chart puts the name of its release before this one.
local repo_server = { kind = "Deployment", name = "*repo-server" }

pipeline(yaml.load_all(arg[1] or "argo-plugin/repo-server.yaml"))
  :each(repo_server, function(deployment)
    local pod = deployment.spec.template
    pod.spec = merge.deep(pod.spec, additions, by_name)
  end)
  :emit()
