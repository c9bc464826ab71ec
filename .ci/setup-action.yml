# Run by test-setup-action.sh, which sets ARCHIVES.
name: setup action
on: workflow_dispatch
jobs:
  setup:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5

      - id: damaged
        uses: ./.github/actions/setup
        with:
          from: ${{ env.ARCHIVES }}/damaged
        continue-on-error: true
      - run: test "$OUTCOME" = failure
        env:
          OUTCOME: ${{ steps.damaged.outcome }}

      - uses: ./.github/actions/setup
      - run: |
          [[ $(command -v greenproof) == "$RUNNER_TEMP"/* ]]
          greenproof demo

      - uses: ./.github/actions/setup
        with:
          from: ${{ env.ARCHIVES }}/good
      - run: greenproof --version | grep -F v1.2.3
