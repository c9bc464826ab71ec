name: CI

on:
  push:
    branches: [main]
  pull_request:
  merge_group:

permissions:
  contents: read

concurrency:
  group: ci-${{ github.event.pull_request.number || github.sha }}
  cancel-in-progress: true

jobs:
  checks:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
      # The checks take their tools from conda-forge, and the runner has no conda.
      - uses: mamba-org/setup-micromamba@v3
        with:
          init-shell: none
      - run: bash .ci/run test lint release
      # Ubuntu lets only root make the namespaces that these two need.
      - run: sudo --preserve-env=HOME env "PATH=$PATH" GOCACHE=/tmp/root-go-cache bash .ci/run image act
