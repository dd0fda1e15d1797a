#!/usr/bin/env bash
# shellcheck source=t/docs/common.sh
source "$PROJECT/t/docs/common.sh"

mock kubectl <<<'{ "swagger": "2.0", "definitions": {} }'
sed -i '1d; 5s/$/\n  namespace: shop/; s/replicas:/replica:/' web.yaml
