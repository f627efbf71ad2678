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
    description: The binary. If there is none, it is built from the action's own source.
    default: faultline

outputs:
  result:
    description: passed, excused or failed.
    value: ${{ steps.triage.outputs.result }}

runs:
  using: composite
  steps:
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
        INPUT_FAULTLINE: ${{ inputs.faultline }}
