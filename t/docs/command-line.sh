#!/usr/bin/env bash
# shellcheck source=t/docs/common.sh
source "$PROJECT/t/docs/common.sh"

put overrides/cm.yaml <<<$'apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: argocd-mc'
put install.lua <<<$'local docs = yaml.load_all "install.yaml"\n\nemit(k8s.override(docs, yaml.load "overrides/cm.yaml"))'
