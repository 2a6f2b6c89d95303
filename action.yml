name: Fieldbook review
description: Says which of the project's recorded rules and decisions a pull request breaks, overturns or puts in doubt.
inputs:
  fail-on:
    description: The conditions that fail the job, with commas. Empty, it only reports.
    default: violated,weakened,drifted,contested,unsynced
  base:
    description: The branch to compare with.
    default: ${{ github.base_ref || github.event.merge_group.base_ref }}
  working-directory:
    description: The folder to review from.
    default: .
  program:
    description: A Fieldbook binary. By default the one on the PATH, or else one that is built and cached.
    default: ""
runs:
  using: composite
  steps:
    - id: find
      shell: bash
      run: '"$GITHUB_ACTION_PATH/scripts/review-action" find'
      env:
        PROGRAM: ${{ inputs.program }}
    - id: cache
      if: steps.find.outputs.build
      uses: actions/cache/restore@v4
      with:
        path: ${{ runner.temp }}/fieldbook
        key: fieldbook-${{ runner.os }}-${{ runner.arch }}-${{ steps.find.outputs.build }}
    - if: steps.find.outputs.build && steps.cache.outputs.cache-hit != 'true'
      shell: bash
      run: '"$GITHUB_ACTION_PATH/scripts/review-action" build'
      env:
        BUILT: ${{ runner.temp }}/fieldbook
    # Saved at once, because a job that fails its review saves nothing at its end.
    - if: steps.find.outputs.build && steps.cache.outputs.cache-hit != 'true'
      uses: actions/cache/save@v4
      with:
        path: ${{ runner.temp }}/fieldbook
        key: ${{ steps.cache.outputs.cache-primary-key }}
    - shell: bash
      working-directory: ${{ inputs.working-directory }}
      run: '"$GITHUB_ACTION_PATH/scripts/review-action" review'
      env:
        BASE: ${{ inputs.base }}
        BUILT: ${{ runner.temp }}/fieldbook
        FAIL_ON: ${{ inputs.fail-on }}
        PROGRAM: ${{ inputs.program }}
