version: "2"

linters:
  default: standard
  enable:
    - depguard
    - errorlint
    - nolintlint
    - unconvert
  settings:
    # Imports run cmd → ci → hooks → notes → refs → git-claimset, never up.
    depguard:
      rules:
        ci:
          files: ["${base-path}/ci/**"]
          deny:
            - &cmd {pkg: claimset/cmd, desc: imports run down the layers}
        hooks:
          files: ["${base-path}/hooks/**"]
          deny:
            - *cmd
            - &ci {pkg: claimset/ci, desc: imports run down the layers}
        notes:
          files: ["${base-path}/notes/**"]
          deny:
            - *cmd
            - *ci
            - &hooks {pkg: claimset/hooks, desc: imports run down the layers}
        refs:
          files: ["${base-path}/refs/**"]
          deny:
            - *cmd
            - *ci
            - *hooks
            - &notes {pkg: claimset/notes, desc: imports run down the layers}
        record:
          files: ["${base-path}/git-claimset/**"]
          deny:
            - *cmd
            - *ci
            - *hooks
            - *notes
            - {pkg: claimset/refs, desc: the lab record knows nothing of git}
        app:
          files: ["${base-path}/cmd/internal/app/**"]
          deny:
            - {pkg: claimset/cmd/cli, desc: the application layer knows no front}
            - {pkg: claimset/cmd/mcp, desc: the application layer knows no front}
        git2go:
          files: ["$all", "!${base-path}/refs/git/**"]
          deny:
            - {pkg: github.com/libgit2/git2go, desc: only refs/git reads repositories}
  exclusions:
    presets:
      # Printing, and closing what was only read.
      - std-error-handling

formatters:
  enable:
    - gofmt

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
