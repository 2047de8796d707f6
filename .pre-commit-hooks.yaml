# For https://pre-commit.com. Each hook runs the git-claimset that is on the PATH.
- id: claimset-pre-commit
  name: keep the lab record out of the code
  entry: git claimset hook pre-commit
  language: system
  stages: [pre-commit]
  always_run: true
  pass_filenames: false
- id: claimset-pre-merge-commit
  name: keep studies from being merged
  entry: git claimset hook pre-merge-commit
  language: system
  stages: [pre-merge-commit]
  always_run: true
  pass_filenames: false
- id: claimset-pre-push
  name: check what is pushed against the lab record
  entry: git claimset hook pre-push
  language: system
  stages: [pre-push]
  always_run: true
  pass_filenames: false
