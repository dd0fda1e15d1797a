#!/usr/bin/env bash
# shellcheck source=t/docs/common.sh
source "$PROJECT/t/docs/common.sh"

sed 's/{ cluster: prod, region: eu }/{ cluster: dev }, { cluster: stage }, { cluster: prod }/' appset.yaml |
  put apps/web.yaml
git checkout -q -b main
git add .
git -c user.name=test -c user.email=test@example.com commit -q -m Start
sed -i 's/{ cluster: dev }, //' apps/web.yaml
sed -i 's/^replicas: .*/replicas: 3/' charts/web/values.yaml
