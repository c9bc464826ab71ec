name: greenproof

on:
  workflow_run:
    # Name every workflow that runs tests, or that the policy requires.
    workflows: [<%.Workflows%>]
    types: [in_progress, completed]
  pull_request:
    types: [opened, reopened, synchronize, edited, labeled, unlabeled]
  merge_group:
  issue_comment:
  workflow_dispatch:
    inputs:
      pull-request:
        description: Number of the pull request to judge again
      sha:
        description: Or a commit to judge again

permissions: {}

jobs:
  gate:
    # Skip ordinary comments, and the start of a run that is no re-run. Forks get their status through workflow_run.
    if: >-
      (github.event_name != 'issue_comment' ||
        (github.event.issue.pull_request &&
          (startsWith(github.event.comment.body, '/greenproof') || startsWith(github.event.changes.body.from, '/greenproof')))) &&
      (github.event_name != 'workflow_run' || github.event.action == 'completed' || github.event.workflow_run.run_attempt > 1) &&
      (github.event_name != 'pull_request' || github.event.pull_request.head.repo.full_name == github.repository)
    runs-on: ubuntu-latest
    timeout-minutes: 15
    # One commit's workflow_run events queue up, and the newest always runs.
    concurrency: greenproof-${{ github.event.workflow_run.head_sha || github.run_id }}
    permissions:
      actions: read
      contents: read
      checks: write
      pull-requests: write
      statuses: write
    steps:
      - uses: <%.Action%>
        with:
          gate: status
          pull-request: ${{ inputs.pull-request }}
          sha: ${{ inputs.sha }}
