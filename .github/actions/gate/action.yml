name: Tensormark gate
description: Fails a change that makes a JMH benchmark or a model slower, and keeps one comment on the pull request.

inputs:
  args:
    description: Further arguments for ab, or for model compare. By default, ab has --only-changed and --total-time 10m.
    default: ''
  base:
    description: The ref to compare with. By default the pull request's base, or the commit before a push.
    default: ''
  model:
    description: A model's path. It is compared with the base's, in place of the benchmarks.
    default: ''
  shard:
    description: I/N, to measure one part of the suite in a job matrix.
    default: ''
  merge:
    description: With true, measures nothing, and reports the shards of earlier jobs as one.
    default: 'false'
  name:
    description: Tells apart the comments and artifacts of several gates in one repository.
    default: benchmarks
  jar:
    description: A jar of Tensormark to use. By default it is built from this action's own commit.
    default: ''
  token:
    description: For the comment. It is given only to a step that runs none of the code under test.
    default: ${{ github.token }}

runs:
  using: composite
  steps:
    - id: paths
      shell: bash
      env:
        INPUT_JAR: ${{ inputs.jar }}
        INPUT_MODEL: ${{ inputs.model }}
        INPUT_NAME: ${{ inputs.name }}
        INPUT_SHARD: ${{ inputs.shard }}
      run: bash "$GITHUB_ACTION_PATH/jar.sh" name
    - if: ${{ inputs.jar == '' }}
      uses: actions/cache@v4
      with:
        path: ${{ steps.paths.outputs.jar }}
        key: tensormark-jar-${{ runner.os }}-${{ runner.arch }}-${{ steps.paths.outputs.source }}
    - if: ${{ inputs.merge != 'true' }}
      uses: actions/cache@v4
      with:
        path: |
          ~/.cache/tensormark/builds
          ~/.cache/tensormark/traces
          ~/.m2/repository
        key: tensormark-builds-${{ runner.os }}-${{ steps.paths.outputs.artifact }}-${{ github.sha }}
        restore-keys: tensormark-builds-${{ runner.os }}-
    - shell: bash
      env:
        JAR: ${{ steps.paths.outputs.jar }}
      run: bash "$GITHUB_ACTION_PATH/jar.sh" build
    - if: ${{ inputs.merge != 'true' }}
      shell: bash
      env:
        JAR: ${{ steps.paths.outputs.jar }}
        OUT: ${{ steps.paths.outputs.out }}
        INPUT_ARGS: ${{ inputs.args }}
        INPUT_BASE: ${{ inputs.base }}
        INPUT_MODEL: ${{ inputs.model }}
        INPUT_SHARD: ${{ inputs.shard }}
      run: java -jar "$JAR" action measure "$OUT"
    - if: ${{ inputs.merge == 'true' }}
      uses: actions/download-artifact@v4
      with:
        pattern: ${{ steps.paths.outputs.artifact }}-shard-*
        path: ${{ steps.paths.outputs.out }}
    - shell: bash
      env:
        JAR: ${{ steps.paths.outputs.jar }}
        OUT: ${{ steps.paths.outputs.out }}
        INPUT_NAME: ${{ inputs.name }}
        INPUT_SHARD: ${{ inputs.shard }}
        INPUT_TOKEN: ${{ github.event.pull_request.head.repo.full_name == github.repository && inputs.token || '' }}
      run: java -jar "$JAR" action report "$OUT"
    - if: ${{ !cancelled() }}
      uses: actions/upload-artifact@v4
      with:
        name: ${{ steps.paths.outputs.artifact }}
        path: ${{ steps.paths.outputs.out }}
        overwrite: true
