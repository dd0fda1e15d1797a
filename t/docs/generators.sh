#!/usr/bin/env bash
# shellcheck source=t/docs/common.sh
source "$PROJECT/t/docs/common.sh"

mock kubectl <secrets.yaml
sed '/templatePatch/,$d' "$recipes/fleet/appset.yaml" >appset.yaml
cp "$recipes/fleet/inventory.yaml" .
