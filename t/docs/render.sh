#!/usr/bin/env bash
# shellcheck source=t/docs/common.sh
source "$PROJECT/t/docs/common.sh"

put apps/web.yaml <appset.yaml
sed 's/{{ .name }}/root/; s,charts/web,apps,; s/name: prod, namespace: shop/name: in-cluster, namespace: argocd/' \
  app.yaml >root.yaml
