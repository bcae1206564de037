#!/usr/bin/env bash
# Measures changes to one benchmark of the corpus with plain JMH, as a reference for the ratios that corpus.sh finds.
# Usage: plain.sh BENCHMARK CHANGE,... [WARM-UP SECONDS]
# Each round runs one fork without a change and one with each, since machines drift.
set -euo pipefail
here=$(dirname "$0")
benchmark=${1:?Name a benchmark of the corpus}
changes=${2:?Name its changes, with commas}
warm_up=${3:-8} # A heap that is still growing can double a cost for five seconds.
jar=${CORPUS:-$here/../../target/corpus/corpus.jar}
[ -e "$jar" ] || mvn -B -q -f "$here" package

rounds=8
students_t=2.365 # For a 95% interval from so many rounds.
for _ in $(seq $rounds); do
  java -jar "$jar" "$benchmark" -p "change=none,$changes" -f 1 -wi "$warm_up" -w 1 -i 2 -r 1 -foe true -v SILENT -rf csv -rff /dev/stdout
done | tr -d '\r' | awk -F, -v n=$rounds -v t=$students_t '
  $NF == "none" { base = $5; next }
  $5 + 0 > 0 { x = log($5 / base); sum[$NF] += x; squares[$NF] += x * x }
  END {
    for (c in sum) {
      mean = sum[c] / n
      margin = t * sqrt((squares[c] - n * mean * mean) / (n - 1) / n)
      printf "%-10s %.3f (%.3f to %.3f)\n", c, exp(mean), exp(mean - margin), exp(mean + margin)
    }
  }' | sort
