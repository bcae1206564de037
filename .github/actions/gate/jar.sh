#!/usr/bin/env bash
# The action's steps that come before it has a jar. "name" says where things go, and "build" makes the jar unless it is there.
set -euo pipefail
source=$(cd "$GITHUB_ACTION_PATH/../../.." && pwd)

if [ "$1" = name ]; then
  kind=tensormark-gate
  [ -z "$INPUT_MODEL" ] || kind=benchmarks
  artifact=$INPUT_NAME${INPUT_SHARD:+-shard-$INPUT_SHARD}
  artifact=${artifact//[^A-Za-z0-9_-]/-}
  # A downloaded action has no commit to go by.
  digest=$(cd "$source" && find pom.xml profiles src/main src/jmh -type f | LC_ALL=C sort | git hash-object --stdin-paths | git hash-object --stdin)
  {
    echo "jar=${INPUT_JAR:-$RUNNER_TEMP/tensormark/$kind.jar}"
    echo "source=$kind-$digest"
    echo "artifact=$artifact"
    echo "out=$RUNNER_TEMP/tensormark/$artifact"
  } >>"$GITHUB_OUTPUT"
elif [ ! -e "$JAR" ]; then
  name=$(basename "$JAR")
  only=()
  [ "$name" = benchmarks.jar ] || only=(-Dtensormark.gateOnly)
  mvn -B -q -f "$source/pom.xml" package -Dmaven.test.skip "${only[@]}"
  mkdir -p "$(dirname "$JAR")"
  cp "$source/target/$name" "$JAR"
fi
