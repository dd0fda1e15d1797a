#!/usr/bin/env bash
# shellcheck source=t/docs/common.sh
source "$PROJECT/t/docs/common.sh"

put web.lua <<<'emit(yaml.load_all "web.yaml")'
put policy.lua <<<'finding(yaml.load_all("web.yaml")[1], "must set a memory limit")'
cp -r "$recipes"/platform/{apps,charts,clusters,logs,values} .
git remote add platform https://git.example.com/platform.git
