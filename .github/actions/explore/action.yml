name: Lockstep explore
description: Explores a race file, and fails unless the search is exhausted with no finding.

inputs:
  file:
    description: The race file.
    required: true
  options:
    description: More options of `lockstep explore`, split at white space. Quotes and wildcards mean nothing.
    default: ""
  out:
    description: A directory for the HTML page.
    default: ""
  junit:
    description: A file for JUnit XML.
    default: ""
  command:
    description: The path of a `lockstep` that is installed already. By default the action builds its own.
    default: ""

outputs:
  exit-code:
    description: 0 for a pass, 1 for a violation, 2 for a set-up error, 3 for no verdict.
    value: ${{ steps.explore.outputs.exit-code }}

# Inputs reach the scripts through the environment, so that none can become shell code.
runs:
  using: composite
  steps:
    - id: install
      if: ${{ inputs.command == '' }}
      shell: bash
      run: '"$GITHUB_ACTION_PATH/install"'
    - id: explore
      shell: bash
      env:
        INPUT_COMMAND: ${{ inputs.command || steps.install.outputs.command }}
        INPUT_FILE: ${{ inputs.file }}
        INPUT_OPTIONS: ${{ inputs.options }}
        INPUT_OUT: ${{ inputs.out }}
        INPUT_JUNIT: ${{ inputs.junit }}
      run: '"$GITHUB_ACTION_PATH/explore"'
