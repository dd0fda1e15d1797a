#!/usr/bin/env bash
# shellcheck source=t/docs/common.sh
source "$PROJECT/t/docs/common.sh"

rm -r recipes
