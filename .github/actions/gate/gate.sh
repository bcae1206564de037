#!/bin/sh
# The action's steps. Plain POSIX shell, since macOS has bash 3.2.
#   name    says where things go, and which JDK runs the gate
#   build   makes the jar
#   end     gives the job its result
# Any other word is a step of the jar's command "action".
set -eu
source=$(cd "$GITHUB_ACTION_PATH/../../.." && pwd)

fail() {
  echo "::error::$1"
  exit 2
}

# The JDK that the workflow set up, as Maven and Gradle would find it.
if [ -z "${JAVA_HOME:-}" ] && command -v java >/dev/null; then
  JAVA_HOME=$(java -XshowSettings:properties -version 2>&1 | sed -n 's/^ *java\.home = //p' | sed 's,/jre$,,')
  export JAVA_HOME
fi

# The gate is tested on Java 17 to 25. It takes the workflow's JDK if that is one of them, and else another of the runner's.
gate_jdk() {
  {
    printf '%s\n' "${JAVA_HOME:-}"
    env | LC_ALL=C sort | sed -n 's/^JAVA_HOME_[0-9][^=]*=//p'
  } | while IFS= read -r home; do
    case $(sed -n 's/^JAVA_VERSION="\([0-9]*\).*/\1/p' "$home/release" 2>/dev/null) in
      1[7-9] | 2[0-5])
        printf '%s\n' "$home"
        break
        ;;
    esac
  done
}

case $1 in
  name)
    # GitHub gives a fork's code a read-only token under pull_request alone. The jar could be that code, so it is not the one to check.
    case $GITHUB_EVENT_NAME in
      pull_request | merge_group | push | workflow_dispatch | schedule) ;;
      *) fail "The gate runs the code under test, and under $GITHUB_EVENT_NAME that could be a fork's, with a token that can write. Use pull_request." ;;
    esac
    jdk=$(gate_jdk)
    [ -n "$jdk" ] || fail "The gate needs a JDK from 17 to 25. Give actions/setup-java two lines for java-version: 21, and then the one that your project builds with."
    [ -z "$INPUT_JAR" ] || [ -f "$INPUT_JAR" ] || fail "The input jar names no file. Download or build it in an earlier step, or leave it out."
    kind=tensormark-gate
    [ -z "$INPUT_MODEL" ] || kind=benchmarks
    artifact=$(printf %s "$INPUT_NAME${INPUT_SHARD:+-shard-$INPUT_SHARD}" | LC_ALL=C tr -c 'A-Za-z0-9_' '[-*]')
    # A downloaded action has no commit to go by.
    digest=$(cd "$source" && find pom.xml profiles src/main src/jmh -type f | LC_ALL=C sort | git hash-object --stdin-paths | git hash-object --stdin)
    printf '%s\n' "jdk=$jdk" "jar=${INPUT_JAR:-$RUNNER_TEMP/tensormark/$kind.jar}" "source=$kind-$digest" \
      "artifact=$artifact" "out=$RUNNER_TEMP/tensormark/$artifact" >>"$GITHUB_OUTPUT"
    ;;
  build)
    command -v mvn >/dev/null || fail "Building the gate needs Maven. Install it in an earlier step, or give this action a jar."
    name=$(basename "$JAR")
    only=-Dtensormark.gateOnly
    [ "$name" != benchmarks.jar ] || only=
    # The workflow's arguments for Maven are meant for its own project.
    JAVA_HOME=$GATE_JDK MAVEN_ARGS='' mvn -B -q -f "$source/pom.xml" package -Dmaven.test.skip ${only:+"$only"}
    mkdir -p "$(dirname "$JAR")"
    cp "$source/target/$name" "$JAR"
    ;;
  end)
    if [ "$OUTCOME" != success ]; then
      [ "$INPUT_ADVISORY" = true ] || fail "The benchmark gate did not pass. The job's summary or its log says why."
      echo "::warning::The benchmark gate did not pass. It is advisory, so the job goes on."
    fi
    ;;
  *)
    # While it measures, this JVM holds the checkout's credentials, so no tool may attach to it.
    exec "$GATE_JDK/bin/java" -XX:+DisableAttachMechanism -jar "$JAR" action "$1" "$OUT"
    ;;
esac
