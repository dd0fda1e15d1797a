#!/usr/bin/env bash
# What templates take from the world outside: entropy, the clock, time zones and memory.
# shellcheck source=t/lib.sh
source "$(dirname "$0")/../lib.sh"

put secret.yaml <<'END'
name: web
password: "{{ randAlphaNum 32 }}"
END
expand='for _ = 1, 3 do io.write(template.expand(yaml.load "secret.yaml").password) end'
run -e "$expand"
first=$out
ok "a random function warns at its line" holds "$err" "secret.yaml:2: warning: randAlphaNum"
is "and only once" "$(grep -c warning <<<"$err")" 1
run -e "$expand"
ok "its result differs between runs" test "${#out}" = 96 -a "$out" != "$first"

now='io.write(template.render [[{{ now | date "2006-01-02 15:04" }}]])'
SOURCE_DATE_EPOCH='' run -e "$now"
ok "now warns" holds "$err" "set SOURCE_DATE_EPOCH"
SOURCE_DATE_EPOCH=1700000000 TZ=Asia/Tokyo run -e "$now"
prints "but follows SOURCE_DATE_EPOCH, in UTC" "2023-11-14 22:13"
SOURCE_DATE_EPOCH=soon run -e "$now"
fails "which must be a number" "SOURCE_DATE_EPOCH" "soon"

run -e 'io.write(text.dateInZone("15:04 MST", 1690000000, "Europe/Paris"))'
prints "a zone has its summer time" "06:26 CEST"
run -e 'io.write(text.dateInZone("15:04 MST", 1690000000, "../zoneinfo/Europe/Paris"))'
prints "a name that leaves the folder of zones is unknown" "04:26 UTC"

put greedy.yaml <<'END'
name: web
text: '{{ $all := "" }}{{ range until 100000 }}{{ $all = print $all "one more line" }}{{ end }}'
END
run --max-memory 32M -e 'template.expand(yaml.load "greedy.yaml")'
fails "a loop that would use up the memory stops at its line" "greedy.yaml:2:" "--max-memory"

done_testing
