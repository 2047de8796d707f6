# Written by git claimset setup --ci.
# pull_request_target runs the base branch's copy of this file, so a pull request
# cannot edit its own check. Never check out or run the pull request's code here.
name: claimset
on:
  pull_request_target:
    types: [opened, synchronize, reopened, edited]
  merge_group:
  schedule:
    - cron: "17 4 * * *"
  workflow_dispatch:
permissions:
  contents: read
jobs:
  claimset:
    runs-on: ubuntu-latest
    env:
      TOOL_URL: "@URL@"
      TOOL_COMMIT: "@COMMIT@"
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 0
      - uses: actions/setup-go@v7
        with:
          go-version: stable
          cache: false
      - name: Build git claimset
        run: |
          git clone --quiet --no-checkout -- "$TOOL_URL" "$RUNNER_TEMP/claimset"
          git -C "$RUNNER_TEMP/claimset" checkout --quiet --detach "$TOOL_COMMIT"
          go -C "$RUNNER_TEMP/claimset" build -o "$RUNNER_TEMP/git-claimset" ./cmd/git-claimset
      - name: Check the records
        run: |
          "$RUNNER_TEMP/git-claimset" ci
