# Written by git claimset setup --ci.
# With pull_request, a pull request runs its own copy of this file, so review any
# change to it. Never run the pull request's code here.
name: claimset
on:
  pull_request:
    types: [opened, synchronize, reopened, edited]
  merge_group:
  workflow_dispatch:
  workflow_call:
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
