#!/usr/bin/env bash
# Every YAML file below the given folders comes back byte for byte. Without any, this project's.
# shellcheck source=t/lib.sh
source "$(dirname "$0")/../lib.sh"

cd "$OLDPWD" || exit 1
(($#)) || set -- "$PROJECT/recipes" "$PROJECT/stdlib" "$PROJECT/t"

while IFS= read -r -d '' file; do
  run -e 'io.write(yaml.dump_all(yaml.load_all(arg[1])))' "$file"
  out=
  ok "$file" cmp -s "$file" "$SCRATCH/out"
done < <(find "$@" -name templates -prune -o -type f -name '*.y*ml' -print0 | sort -z)

done_testing
