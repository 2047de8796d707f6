# Written by git claimset setup --ci.
# In a public repository, GitHub disables a file with a schedule after 60 days
# without activity. This one is separate so that pull requests are still checked.
name: claimset daily
on:
  schedule:
    - cron: "17 4 * * *"
  workflow_dispatch:
permissions:
  contents: read
jobs:
  claimset:
    uses: ./.github/workflows/claimset.yml
