package runner

import (
	"os"
	"path/filepath"
	"slices"

	"claimset/git-claimset/internal/fsutil"
	"claimset/git-claimset/lab"
	"claimset/git-claimset/rules"
)

// claimResultFiles refuses a run whose results would be read from a file that an
// unfinished run also reports in. Each run saves its claim before it looks at the
// others, so two that start together cannot both miss each other.
func (in *intent) claimResultFiles() error {
	if len(in.ResultFiles) == 0 {
		return nil
	}
	if err := in.advance(reserving); err != nil {
		return err
	}
	claimed := map[string]bool{}
	for _, file := range in.ResultFiles {
		claimed[file] = true
	}
	// The studies of a repository have their State in one folder, and share the code's checkout.
	parent := filepath.Dir(in.lab.State)
	states, err := os.ReadDir(parent)
	if err != nil {
		return err
	}
	for _, state := range states {
		if info, err := os.Stat(filepath.Join(parent, state.Name(), intentsDir)); err != nil || !info.IsDir() {
			continue
		}
		others, err := loadIntents(&lab.Lab{State: filepath.Join(parent, state.Name())})
		if err != nil {
			return err
		}
		for _, other := range others {
			i := slices.IndexFunc(other.ResultFiles, func(file string) bool { return claimed[file] })
			if i < 0 || other.Nonce == in.Nonce || other.Phase == frozen {
				continue
			}
			if running, err := other.running(); err != nil {
				return err
			} else if running || other.canResume() || other.Host != fsutil.Host() {
				return rules.Refuse(rules.L4, "nothing was run, because the unfinished run %s (on %s) also takes its results from %s", other.attempt().Name(), other.Host, other.ResultFiles[i]).
					Try("wait for it, or give each run a file of its own: --results-from {run_dir}/out.json -- COMMAND {run_dir}/out.json")
			}
		}
	}
	return nil
}
