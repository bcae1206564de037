#!/usr/bin/env bash
# Measures the gate on benchmarks over real libraries: runs ab on each with each change, and sums up verdicts, errors and times.
# Usage: corpus.sh tuning|held-out|BENCHMARK,... [CHANGE,...] [ROUNDS] [ab's arguments...]. GATE names another gate jar.
# Dialled.java lists the changes. The gate's constants are chosen on the tuning set alone.
set -euo pipefail
here=$(dirname "$0")
case ${1:?Name the benchmarks: tuning, held-out, or a list with commas} in
  tuning) benchmarks=Commonmark,GsonRoundTrip,GuavaSort,Lz4,JsoupSelect,CaffeineReads,CommonsCsv,SnakeYamlLoad,Bzip2,LargeMap,JacksonShared ;;
  held-out) benchmarks=Re2jFind,WoodstoxRead,JtsUnion,RoaringXor,FreemarkerRender,ZxingEncode,PoolBorrow ;;
  *) benchmarks=$1 ;;
esac
changes=${2:-none,edit,work10}
rounds=${3:-1}
shift $(($# < 3 ? $# : 3))
gate=${GATE:-$here/../../target/tensormark-gate.jar}
jar=${CORPUS:-$here/../../target/corpus/corpus.jar}
[ -e "$jar" ] || mvn -B -q -f "$here" package

results=$(mktemp)
trap 'rm -f "$results"' EXIT
field() { sed -n "s/^    \"$1\" : \"\{0,1\}\([^\",]*\).*/\1/p" <<<"$json"; }

for _ in $(seq "$rounds"); do
  for benchmark in ${benchmarks//,/ }; do
    for change in ${changes//,/ }; do
      start=$SECONDS
      json=$(java -jar "$gate" ab "$benchmark" --jar "$jar" --vary "change=none,$change" --allow-undecided --format json "$@" 2>/dev/null) || [ $? -eq 1 ]
      printf '%-14s %-10s %-12s %3d s  %.5s (%.5s to %.5s), %s\n' "$benchmark" "$change" "$(field verdict)" $((SECONDS - start)) \
        "$(field ratio)" "$(field low)" "$(field high)" "$(field basis)" | tee -a "$results"
    done
  done
done
echo
awk '{ cases[$2]++; seconds[$2] += $4; right[$2] += $3 == ($2 ~ /^(none|edit)$/ ? "unchanged" : "regressed"); open[$2] += $3 == "inconclusive" }
  END { for (c in cases) printf "%-10s %d of %d right, %d inconclusive, %d wrong; %.0f s a case\n", c, right[c], cases[c], open[c], cases[c] - right[c] - open[c], seconds[c] / cases[c] }' "$results" | sort
