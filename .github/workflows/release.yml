# Attaches both jars and their checksums to a tag.
name: Release

on:
  push:
    tags: ['v*']

permissions:
  contents: write

jobs:
  release:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-java@v6
        with:
          distribution: temurin
          java-version: 17
      - run: mvn -B package
      - working-directory: target
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          sha256sum benchmarks.jar tensormark-gate.jar >SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --verify-tag --notes 'benchmarks.jar is for Linux on x86-64. The gate runs anywhere.' \
            benchmarks.jar tensormark-gate.jar SHA256SUMS
