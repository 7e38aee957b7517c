name: multidim
description: Asks the team's lessons of the code and the design documents in a change, and rejects hollow documents.
branding:
  icon: check-square
  color: blue

inputs:
  base:
    description: The commit or branch whose rules apply, and that the change is compared with. By default it comes from the event.
    default: ""
  paths:
    description: The documents to judge, as files, folders or patterns, one on each line. By default, those that multidim.toml names. Lessons on code see every file.
    default: ""
  fail-on:
    description: The verdict that fails the job. One of reject, warning or never.
    default: reject
  working-directory:
    description: The folder to look for multidim.toml from, if the store is not at the top of the repository.
    default: "."
  sarif-file:
    description: Where to write the findings as SARIF, from the working directory. By default no file is written.
    default: ""
  report:
    description: With true, the job summary gets a report on the lessons, and nothing is checked. Check out with fetch-depth 0 for it.
    default: "false"
  binary:
    description: A multidim binary to run. By default the action builds its own and caches it.
    default: ""

outputs:
  verdict:
    description: ACCEPT, WARNING or REJECT.
    value: ${{ steps.check.outputs.verdict }}
  checked:
    description: How many documents were judged.
    value: ${{ steps.check.outputs.checked }}
  rejected:
    description: How many files were rejected.
    value: ${{ steps.check.outputs.rejected }}
  warnings:
    description: How many findings only warn.
    value: ${{ steps.check.outputs.warnings }}

runs:
  using: composite
  steps:
    - name: Name the build
      id: build
      if: inputs.binary == ''
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/action/build.sh" key >>"$GITHUB_OUTPUT"
    - name: Restore the build
      id: cache
      if: inputs.binary == ''
      uses: actions/cache/restore@27d5ce7f107fe9357f9df03efb73ab90386fccae # v5.0.5
      with:
        key: ${{ steps.build.outputs.key }}
        path: ${{ runner.temp }}/multidim-action
    - name: Build multidim
      if: inputs.binary == ''
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/action/build.sh" build
    # Saved before the check, so that a rejected pull request keeps its build too.
    - name: Save the build
      if: inputs.binary == '' && steps.cache.outputs.cache-hit != 'true'
      uses: actions/cache/save@27d5ce7f107fe9357f9df03efb73ab90386fccae # v5.0.5
      with:
        key: ${{ steps.build.outputs.key }}
        path: ${{ runner.temp }}/multidim-action
    - name: Run multidim
      id: check
      shell: bash
      env:
        MULTIDIM_BINARY: ${{ inputs.binary || steps.build.outputs.path }}
        INPUT_BASE: ${{ inputs.base }}
        INPUT_REPORT: ${{ inputs.report }}
        INPUT_PATHS: ${{ inputs.paths }}
        MULTIDIM_FAIL_ON: ${{ inputs.fail-on }}
        MULTIDIM_WORKING_DIRECTORY: ${{ inputs.working-directory }}
        MULTIDIM_SARIF_FILE: ${{ inputs.sarif-file }}
      # An input's name keeps its hyphen, which a shell's own variables cannot have.
      run: |
        env "INPUT_FAIL-ON=$MULTIDIM_FAIL_ON" "INPUT_WORKING-DIRECTORY=$MULTIDIM_WORKING_DIRECTORY" \
          "INPUT_SARIF-FILE=$MULTIDIM_SARIF_FILE" "$MULTIDIM_BINARY" action
