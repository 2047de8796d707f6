name: claimset
description: Check that a pull request keeps record and code apart, and audit every study
inputs:
  remote:
    description: The remote that holds the studies
    default: origin
  accept:
    description: Hashes of commits whose violations are known, separated by spaces
    default: ""
runs:
  using: composite
  steps:
    - uses: actions/setup-go@v7
      with:
        go-version: stable
        cache: false
    - name: Build git claimset
      shell: bash
      run: go -C "$GITHUB_ACTION_PATH/.." build -buildvcs=false -o "$RUNNER_TEMP/git-claimset" ./cmd/git-claimset
    - name: Check the records
      shell: bash
      env:
        REMOTE: ${{ inputs.remote }}
        ACCEPT: ${{ inputs.accept }}
      run: |
        set -f
        args=(--remote "$REMOTE")
        for commit in $ACCEPT; do args+=(--accept "$commit"); done
        "$RUNNER_TEMP/git-claimset" ci "${args[@]}"
