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
  advisory:
    description: With true, the action comments and never fails the job.
    default: 'false'
  jar:
    description: A jar of Tensormark, of the same release as this action. By default it is built from this action's own commit.
    default: ''
  token:
    description: For the history, the labels and the comment. It is given only to steps that run none of the code under test.
    default: ${{ github.token }}

# Only the last step can fail the job. So the caches are saved after a red run too, and an advisory run fails nothing.
runs:
  using: composite
  steps:
    - id: paths
      continue-on-error: true
      shell: bash
      env:
        INPUT_JAR: ${{ inputs.jar }}
        INPUT_MODEL: ${{ inputs.model }}
        INPUT_NAME: ${{ inputs.name }}
        INPUT_SHARD: ${{ inputs.shard }}
      run: sh "$GITHUB_ACTION_PATH/gate.sh" name

    - id: kept
      if: ${{ inputs.jar == '' && steps.paths.outcome == 'success' }}
      continue-on-error: true
      uses: actions/cache/restore@v6
      with:
        path: ${{ steps.paths.outputs.jar }}
        key: tensormark-jar.${{ runner.os }}.${{ runner.arch }}.${{ steps.paths.outputs.source }}
    - id: build
      if: ${{ steps.kept.outcome != 'skipped' && steps.kept.outputs.cache-hit != 'true' }}
      continue-on-error: true
      shell: bash
      env:
        GATE_JDK: ${{ steps.paths.outputs.jdk }}
        JAR: ${{ steps.paths.outputs.jar }}
      run: sh "$GITHUB_ACTION_PATH/gate.sh" build
    # Saved at once, before any code under test can change it.
    - if: ${{ steps.build.outcome == 'success' }}
      continue-on-error: true
      uses: actions/cache/save@v6
      with:
        path: ${{ steps.paths.outputs.jar }}
        key: ${{ steps.kept.outputs.cache-primary-key }}

    - id: prepare
      if: ${{ inputs.merge != 'true' && steps.paths.outcome == 'success' && steps.build.outcome != 'failure' }}
      continue-on-error: true
      shell: bash
      env:
        GATE_JDK: ${{ steps.paths.outputs.jdk }}
        JAR: ${{ steps.paths.outputs.jar }}
        OUT: ${{ steps.paths.outputs.out }}
        INPUT_ARGS: ${{ inputs.args }}
        INPUT_BASE: ${{ inputs.base }}
        INPUT_MODEL: ${{ inputs.model }}
        INPUT_SHARD: ${{ inputs.shard }}
        INPUT_TOKEN: ${{ inputs.token }}
      run: sh "$GITHUB_ACTION_PATH/gate.sh" prepare
    # Builds and libraries are not cached: they can be private, and any fork can read a branch's caches.
    - id: traces
      if: ${{ steps.prepare.outcome == 'success' }}
      continue-on-error: true
      uses: actions/cache/restore@v6
      with:
        path: ${{ steps.prepare.outputs.traces }}
        key: tensormark-traces.${{ runner.os }}.${{ steps.paths.outputs.artifact }}.${{ github.run_id }}.${{ github.run_attempt }}
        restore-keys: tensormark-traces.${{ runner.os }}.${{ steps.paths.outputs.artifact }}.
    - if: ${{ steps.prepare.outcome == 'success' }}
      continue-on-error: true
      shell: bash
      env:
        GATE_JDK: ${{ steps.paths.outputs.jdk }}
        JAR: ${{ steps.paths.outputs.jar }}
        OUT: ${{ steps.paths.outputs.out }}
      run: sh "$GITHUB_ACTION_PATH/gate.sh" measure
    # Nothing could read what a merge queue's branch saved.
    - if: ${{ steps.traces.outcome == 'success' && github.event_name != 'merge_group' }}
      continue-on-error: true
      uses: actions/cache/save@v6
      with:
        path: ${{ steps.prepare.outputs.traces }}
        key: ${{ steps.traces.outputs.cache-primary-key }}

    - if: ${{ inputs.merge == 'true' && steps.paths.outcome == 'success' }}
      continue-on-error: true
      uses: actions/download-artifact@v8
      with:
        pattern: ${{ steps.paths.outputs.artifact }}-shard-*
        path: ${{ steps.paths.outputs.out }}
    - id: report
      if: ${{ steps.paths.outcome == 'success' && steps.build.outcome != 'failure' }}
      continue-on-error: true
      shell: bash
      env:
        GATE_JDK: ${{ steps.paths.outputs.jdk }}
        JAR: ${{ steps.paths.outputs.jar }}
        OUT: ${{ steps.paths.outputs.out }}
        INPUT_ADVISORY: ${{ inputs.advisory == 'true' }}
        INPUT_NAME: ${{ inputs.name }}
        INPUT_SHARD: ${{ inputs.shard }}
        INPUT_TOKEN: ${{ inputs.shard == '' && github.event.pull_request.head.repo.full_name == github.repository && inputs.token || '' }}
      run: sh "$GITHUB_ACTION_PATH/gate.sh" report
    - if: ${{ steps.report.outcome != 'skipped' }}
      continue-on-error: true
      uses: actions/upload-artifact@v7
      with:
        name: ${{ steps.paths.outputs.artifact }}
        path: ${{ steps.paths.outputs.out }}
        overwrite: true
    - shell: bash
      env:
        INPUT_ADVISORY: ${{ inputs.advisory == 'true' }}
        OUTCOME: ${{ steps.report.outcome }}
      run: sh "$GITHUB_ACTION_PATH/gate.sh" end
