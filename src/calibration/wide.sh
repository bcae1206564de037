#!/usr/bin/env bash
# Gates an edit of the helper that the corpus's 300 Wide cases share, with --total-time 10m, and exits as ab does.
# Usage: wide.sh ROUNDS [ab's arguments...]. GATE names another gate jar.
# ROUNDS replaces the helper's 5: '6' slows every case by 20%, 'size == 100 ? 6 : 5' one size, and 'Math.min(size, 5)' none.
set -euo pipefail
here=$(dirname "$0")
rounds=${1:?Give an expression for the number of rounds, such as 6}
shift
gate=${GATE:-$here/../../target/tensormark-gate.jar}
jar=${CORPUS:-$here/../../target/corpus/corpus.jar}
[ -e "$jar" ] || mvn -B -q -f "$here" package

edited=$(mktemp -d)
trap 'rm -rf "$edited"' EXIT
source=$(<"$here/java/corpus/Rounds.java")
echo "${source/rounds = 5/"rounds = $rounds"}" >"$edited/Rounds.java"
javac -proc:none --release 17 -d "$edited" "$edited/Rounds.java"
java -jar "$gate" ab Wide --base-cp "$jar" --new-cp "$edited:$jar" --total-time 10m "$@"
