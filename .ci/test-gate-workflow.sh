#!/usr/bin/env bash
# Shows under act on which events the workflow that init writes starts its job.
. "$(dirname "$0")/lib-act.sh"

go build -buildvcs=false -o "$scratch/" ./cmd/greenproof
git init --quiet "$scratch/repository"
cd "$scratch/repository" || exit
"$scratch/greenproof" init >/dev/null
# act cannot run a Docker action here, so the step only says that it was reached.
sed -i '/^    steps:/q' .github/workflows/greenproof.yml
echo '      - run: echo gate-started' >>.github/workflows/greenproof.yml

# want starts|skips EVENT PAYLOAD [FLAG...]
want() {
  local got=skips
  echo "$3" >"$scratch/event.json"
  run_act "$2" -e "$scratch/event.json" --env GITHUB_REPOSITORY=octo/demo "${@:4}"
  if grep -q '| gate-started' "$scratch/out"; then got=starts; fi
  [ "$got" = "$1" ] || fail "want the job to be one that $1 on $2 $3 ${*:4}"
  echo "$got: $2 $3 ${*:4}"
}

own='{"pull_request": {"head": {"repo": {"full_name": "octo/demo"}}}}'
on_pull='"issue": {"pull_request": {"url": "x"}}'
override='"/greenproof override abcdef0 why"'
want starts pull_request "$own"
want starts pull_request "$own" --actor 'dependabot[bot]'
want skips pull_request "${own/octo/fork}"
want starts workflow_run '{"action": "completed", "workflow_run": {"head_sha": "abcdef0", "run_attempt": 1}}'
want skips workflow_run '{"action": "in_progress", "workflow_run": {"head_sha": "abcdef0", "run_attempt": 1}}'
want starts workflow_run '{"action": "in_progress", "workflow_run": {"head_sha": "abcdef0", "run_attempt": 2}}'
want starts issue_comment "{$on_pull, \"comment\": {\"body\": \"/greenproof recheck\"}}"
want starts merge_group '{}'
want starts workflow_dispatch '{"inputs": {"pull-request": "7"}}'
want starts issue_comment "{$on_pull, \"comment\": {\"body\": $override}}"
want starts issue_comment "{$on_pull, \"comment\": {\"body\": \"no\"}, \"changes\": {\"body\": {\"from\": $override}}}"
want skips issue_comment "{$on_pull, \"comment\": {\"body\": \"Looks good.\"}}"
want skips issue_comment "{\"issue\": {}, \"comment\": {\"body\": $override}}"
