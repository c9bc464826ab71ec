# Every key of policy version 1, each with another value than its default.
version: 1
workflows: {require: [ci.yml], ignore: [preview.yml]}
jobs: {require: [test], ignore: ["audit*"]}
steps: {require: [Run tests], ignore: [Upload coverage]}
artifacts: {read: ["dist-results"], ignore: ["screenshots-*"]}
template:
  applies: all
  fields: [Invariant, Oracle test path]
  require-hash: true
agents:
  logins: ["helper[bot]"]
  branches: ["bot/*"]
  trailers: ["Made-by: helper*"]
  labels: [automated]
exempt: ["notes/**", "!notes/**/*.go"]
skips:
  allow:
    - match: "*windows*"
      why: needs Windows
      until: 2099-06-01
commands: {require: ["go test"]}
pins: {scripts: ["scripts/*.sh"]}
live:
  classes:
    - name: persistence
      paths: [sum.go]
      scenarios: [save-total]
  scenarios:
    - name: save-total
      datastore: echo "$STORE"
      scratch: "*greenproof-scratch*"
      start: touch "$STORE"
      read: cat "$STORE"
      drive: echo "$GREENPROOF_MARKER" >> "$STORE"
      restart: "true"
      cleanup: rm "$STORE"
      leftovers: ls "$GREENPROOF_SCRATCH"
      timeout: 30s
      backends:
        - {name: file, env: {STORE: "${GREENPROOF_SCRATCH}/totals"}}
rules: {tasks-cached: block, flaky: note, never-red: warn, policy-changed: "off"}
