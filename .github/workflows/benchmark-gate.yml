# Compares a pull request with its base in lockstep. The cases are spread over a matrix of jobs.
name: Benchmark gate

on:
  pull_request:
    types: [opened, synchronize, reopened, labeled, unlabeled]

permissions:
  contents: read
  pull-requests: read

jobs:
  compare:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/setup-java@v6
        with:
          distribution: temurin
          java-version: 17
          cache: maven
      - name: Build the jar that knows the engines
        run: |
          mvn -B -q -Dmaven.test.skip package
          java -jar target/benchmarks.jar setup openvino
      - uses: ./.github/actions/gate
        with:
          jar: target/benchmarks.jar
          args: --new target/benchmarks.jar --profile quick --max-time 60s
          shard: ${{ matrix.shard }}/${{ strategy.job-total }}

  merge:
    needs: compare
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    timeout-minutes: 15
    permissions:
      contents: read
      pull-requests: write
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: ./.github/actions/gate
        with:
          merge: true
