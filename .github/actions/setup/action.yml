name: Set up greenproof
description: Put the greenproof binary on PATH, for steps that need the job's own toolchains.

inputs:
  from:
    description: >-
      "source" to build this action's own commit with the runner's Go, or the
      URL of a folder that holds a release's archives and checksums.txt.
    default: source

runs:
  using: composite
  steps:
    - shell: bash
      run: bash "$GITHUB_ACTION_PATH/install.sh" "$FROM"
      env:
        FROM: ${{ inputs.from }}
