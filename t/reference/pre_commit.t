#!/usr/bin/env bash
# The real pre-commit runs the hook of .pre-commit-hooks.yaml.
# shellcheck source=t/render.sh
source "$(dirname "$0")/../render.sh"
skip_without git pre-commit

PATH=$(dirname "$GITOPS_LUA"):$PATH
export PRE_COMMIT_HOME=$SCRATCH/pre-commit

commit() {
  git add --all
  GITOPS_LUA=git run -c user.name=test -c user.email=test@example.com commit -qm change
}

git init -q "$SCRATCH/hooks"
cp "$PROJECT/.pre-commit-hooks.yaml" "$SCRATCH/hooks"
(cd "$SCRATCH/hooks" && commit && git tag v1)

git init -q
put .pre-commit-config.yaml <<END
repos:
  - repo: file://$SCRATCH/hooks
    rev: v1
    hooks:
      - id: gitops-lua-check
        exclude: ^patches/
END
pre-commit install >/dev/null

chart charts/web
put charts/web/values.yaml <<<'replicas: 1'
put patches/web.yaml <<<'{ apiVersion: apps/v1, kind: Deployment, metadata: { name: web } }'
config_map good >./-good.yaml
commit
ok "manifests, a chart and an excluded patch are committed" holds "$status:$err" "0:" "Passed"

config_map Bad >"my app.yml"
commit
ok "an invalid manifest is not" failed_with 1 "Failed" "my app.yml:4: ConfigMap/Bad"

done_testing
