#!/usr/bin/env bash
# Measures the gate on any two JMH jars. Each round compares them, and then the base with itself.
# Usage: rates.sh ROUNDS BASE.jar NEW.jar [ab's arguments...]. GATE names another gate jar.
set -euo pipefail
if (($# < 3)); then
  echo "Usage: $0 ROUNDS BASE.jar NEW.jar [ab's arguments, such as a benchmark's name]" >&2
  exit 2
fi
rounds=$1 base=$2 changed=$3
shift 3
gate=${GATE:-$(dirname "$0")/../../target/tensormark-gate.jar}

results=$(mktemp)
trap 'rm -f "$results"' EXIT

for round in $(seq "$rounds"); do
  for kind in changed unchanged; do
    new=$changed
    [ $kind = changed ] || new=$base
    start=$SECONDS
    json=$(java -jar "$gate" ab --base "$base" --new "$new" --allow-undecided --format json "$@") || [ $? -eq 1 ]
    verdicts=$(sed -n 's/^ *"verdict" : "\(.*\)",$/\1/p' <<<"$json")
    seconds=$(((SECONDS - start) / $(wc -l <<<"$verdicts")))
    for verdict in $verdicts; do echo "$kind $verdict $seconds" >>"$results"; done
    echo "round $round, $kind, $seconds s a case:$(grep -E '^ {4}"(verdict|ratio|low|high|baseScore|basis)"' <<<"$json" | tr -d '"\n' | tr -s ' ')" >&2
  done
done
cut -d ' ' -f 1,2 "$results" | sort | uniq -c
for kind in changed unchanged; do
  grep "^$kind " "$results" | cut -d ' ' -f 3 | sort -n |
    awk -v kind=$kind '{ s[NR] = $1 } END { print kind ": median " (s[int((NR + 1) / 2)] + s[int(NR / 2) + 1]) / 2 " s a case" }'
done
