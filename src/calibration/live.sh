#!/usr/bin/env bash
# Measures the gate: runs ab on the calibration benchmark, and counts the verdicts of each kind of comparison.
# Every fourth round has a busy process beside it. Usage: live.sh [ROUNDS] [JAR]
set -euo pipefail
rounds=${1:-40}
jar=${2:-target/benchmarks.jar}

results=$(mktemp)
busy=
trap 'rm -f "$results"; [ -z "$busy" ] || kill "$busy"' EXIT

compare() {
  local json start=$SECONDS
  json=$(java -jar "$jar" ab Calibration --vary "$1" --threshold "$2" --allow-undecided --format json 2>/dev/null) || [ $? -eq 1 ]
  field() { sed -n "s/^    \"$1\" : \"\{0,1\}\([^\",]*\).*/\1/p" <<<"$json"; }
  echo "$1 threshold=$2 $machine $(field verdict)" >>"$results"
  echo "round $round: $(tail -n 1 "$results") $(field ratio) ($(field low) to $(field high)), $(field basis), $((SECONDS - start)) s" >&2
}

for round in $(seq "$rounds"); do
  machine=quiet
  if ((round % 4 == 0)); then
    machine=busy
    while :; do :; done &
    busy=$!
  fi
  compare extra=0,0 5%
  compare extra=0,10 5%
  compare extra=0,3 1%
  [ -z "$busy" ] || kill "$busy"
  busy=
done
sort "$results" | uniq -c
