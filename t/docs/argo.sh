#!/usr/bin/env bash
# shellcheck source=t/docs/common.sh
source "$PROJECT/t/docs/common.sh"

sed -i '16s/cluster/clustr/' appset.yaml
