name: faultline
description: Shows why a test step failed and, given a server, whether this change caused it.

inputs:
  log:
    description: The log, or a folder or archive of logs.
    required: true
  outcome:
    description: The test step's outcome.
    default: ${{ job.status }}
  server:
    description: A faultline server's URL. With one, the log is stored and checked.
  token:
    description: A token with the scope ingest.
  project:
    description: The project on that server.
    default: ${{ github.repository }}
  job:
    description: The job's name. Set it in a matrix, whose jobs GitHub gives one name.
  faultline:
    description: The binary. If there is none, a release is downloaded, or else the action's own source is built and cached.
    default: faultline
  release:
    description: The tag whose tarball is downloaded, such as v1.2.3. By default, the ref that the action is used at.
  sha256:
    description: The digest that the tarball must have. By default, the one in the release's SHA256SUMS.

outputs:
  result:
    description: passed, excused or failed.
    value: ${{ steps.triage.outputs.result }}

runs:
  using: composite
  steps:
    - id: find
      shell: bash
      run: '"$GITHUB_ACTION_PATH/install" find'
      continue-on-error: true
      env:
        ACTION_REPOSITORY: ${{ github.action_repository }}
        INPUT_RELEASE: ${{ inputs.release || github.action_ref }}
        INPUT_SHA256: ${{ inputs.sha256 }}
        INPUT_OUTCOME: ${{ inputs.outcome }}
        INPUT_SERVER: ${{ inputs.server }}
        INPUT_FAULTLINE: ${{ inputs.faultline }}
    - id: restore
      if: steps.find.outputs.cache-key != ''
      uses: actions/cache/restore@v4
      continue-on-error: true
      with:
        key: ${{ steps.find.outputs.cache-key }}
        path: ${{ steps.find.outputs.folder }}
    - id: build
      if: steps.find.outputs.cache-key != '' && steps.restore.outputs.cache-hit != 'true'
      shell: bash
      run: '"$GITHUB_ACTION_PATH/install" build'
      continue-on-error: true
    # Saved now, since actions/cache itself saves nothing for a job that fails.
    - id: save
      if: steps.build.outputs.built == 'true'
      uses: actions/cache/save@v4
      continue-on-error: true
      with:
        key: ${{ steps.find.outputs.cache-key }}
        path: ${{ steps.find.outputs.folder }}
    - id: triage
      shell: bash
      run: '"$GITHUB_ACTION_PATH/run"'
      env:
        INPUT_LOG: ${{ inputs.log }}
        INPUT_OUTCOME: ${{ inputs.outcome }}
        INPUT_SERVER: ${{ inputs.server }}
        INPUT_TOKEN: ${{ inputs.token }}
        INPUT_PROJECT: ${{ inputs.project }}
        INPUT_JOB: ${{ inputs.job }}
        INPUT_FAULTLINE: ${{ steps.find.outputs.faultline }}
