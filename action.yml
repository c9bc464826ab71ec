name: greenproof
description: Accept a green result only when the runs of this commit show that the tests ran, passed and covered the change.
branding:
  icon: check-circle
  color: green

inputs:
  github-token:
    description: Reads the runs and posts the verdict.
    default: ${{ github.token }}
  pull-request:
    description: The number of the pull request to judge. By default the event says which.
  sha:
    description: The commit to judge. By default the event says which.
  wait:
    description: How long to wait for CI, such as 90s or 20m. The default is 30m with gate job. With gate status, the gate only waits when no event would start it again.
  gate:
    description: >-
      With "job", the job's exit code is the verdict. With "status", the job is
      green whenever the commit status was posted, and the status is the verdict.
    default: job
  comment:
    description: Whether to keep a comment on the pull request.
    default: "true"
  policy:
    description: The path of the policy on the base branch. It is never read from the workspace.
    default: .github/greenproof.yml

outputs:
  verdict:
    description: pass, fail or pending.
  tasks-run:
    description: The number of tasks that ran and succeeded, cached ones included. Every count is empty when the evidence does not hold it.
  tasks-total:
    description: The number of tasks that were planned.
  tests-passed:
    description: The number of tests that passed, summed over matrix legs and events.
  tests-failed:
    description: The number of tests that failed.
  tests-skipped:
    description: The number of tests that were skipped.
  distinct-tests-passed:
    description: The number of tests that passed, each counted once however many matrix legs and events ran it.
  findings-to-review:
    description: The number of findings that do not block and that a reviewer should look at.
  report:
    description: The path of the JSON report.

runs:
  using: docker
  image: Dockerfile
  args: [action]
