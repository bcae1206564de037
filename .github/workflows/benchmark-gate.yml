# Compares a pull request with its base in lockstep. The cases are spread over a matrix of jobs.
name: Benchmark gate

on: pull_request

permissions:
  contents: read

jobs:
  compare:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v4
        with:
          # The merge commit that is under test, and its first parent, which is the base.
          fetch-depth: 2
      - uses: actions/setup-java@v4
        with:
          distribution: temurin
          java-version: 17
          cache: maven
      - name: Build
        run: |
          mvn -B -q -DskipTests package
          java -jar target/benchmarks.jar setup openvino
      - name: Compare
        env:
          SHARD: ${{ matrix.shard }}/${{ strategy.job-total }}
        run: >
          java -jar target/benchmarks.jar ab --base-ref HEAD^1 --new target/benchmarks.jar
          --profile quick --max-time 60s --shard "$SHARD" --out verdicts
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: verdicts-${{ matrix.shard }}
          path: verdicts

  merge:
    needs: compare
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-java@v4
        with:
          distribution: temurin
          java-version: 17
          cache: maven
      - uses: actions/download-artifact@v4
        with:
          pattern: verdicts-*
          path: shards
      - name: Merge the verdicts into the job summary
        run: |
          mvn -B -q -DskipTests package
          java -jar target/benchmarks.jar report shards --format markdown >> "$GITHUB_STEP_SUMMARY"
      - name: Fail if any shard did
        if: ${{ needs.compare.result != 'success' }}
        run: exit 1
