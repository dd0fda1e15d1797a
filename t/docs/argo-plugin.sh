#!/usr/bin/env bash
# shellcheck source=t/docs/common.sh
source "$PROJECT/t/docs/common.sh"

cp recipes/argo-plugin/repo-server.yaml install.yaml
