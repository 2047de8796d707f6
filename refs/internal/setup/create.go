package setup

import (
	"cmp"
	"maps"
	"os"
	"slices"
	"strings"

	"claimset/git-claimset/event"
	"claimset/git-claimset/lab"
	"claimset/git-claimset/rules"
	"claimset/refs/git"
	"claimset/refs/internal/layout"
	"claimset/refs/internal/study"
)

// create makes a new study. If an interrupted setup already made the empty root
// commit, root is that commit.
func create(s *study.Study, root git.OID, o SetupOptions) error {
	if files, err := s.Code.Diff("", root); err != nil {
		return err
	} else if len(files) > 0 {
		return rules.Refuse(rules.L20, "the branch %s holds files and no lab record, and a study never grows out of code", s.Branch()).
			Try("rename that branch, or give the study another name")
	}
	if lab.Exists(s.Lab.Dir) {
		return rules.Refuse(rules.L20, "%s already holds a lab, which is not on a study branch", s.Dir).Try("git claimset setup --study %s --adopt", s.Name)
	}
	config, err := newConfig(s, &o)
	if err = cmp.Or(CheckOptions(o, s.Name), err, s.CheckFolder(), checkEmpty(s)); err != nil || o.DryRun {
		return err
	}
	subject := "claimset: study " + s.Name
	if root == "" {
		root, err = createRoot(s, subject)
	}
	made, tipErr := s.Tip()
	if err = cmp.Or(err, tipErr); err == nil && made == "" {
		err = createBranch(s, root)
	}
	if err == nil && !o.Desk {
		err = s.Track(*config.Record.Remote)
	}
	if err != nil {
		return err
	}
	if err := s.CheckOut(root); err != nil {
		return err
	}
	if err := os.RemoveAll(s.PendingReceiptsPath()); err != nil { // receipts of an earlier study's checkout
		return err
	}
	_, err = s.Lab.Write(func(tx *lab.Tx) error {
		tx.Subject = subject
		tx.Configure(config)
		return tx.Begin(InitEvent(o, s.Name))
	})
	return err
}

// checkEmpty refuses a folder with files in it, which the first commit would publish.
func checkEmpty(s *study.Study) error {
	entries, err := layout.ReadDir(s.Dir)
	for _, entry := range entries {
		if name := entry.Name(); name != ".git" && name != layout.LabDir && !lab.IsLitter(name) {
			return rules.Refuse(rules.Layout, "%s holds %s already, and all that is in a study's folder is committed with it", s.Dir, name).
				Try("move it away until the study is set up, or keep it: git claimset setup --study %s --adopt", s.Name)
		}
	}
	return err
}

// createBranch makes the branch. If an earlier study of the same name was deleted,
// its local state is moved aside so that the new study does not inherit it.
func createBranch(s *study.Study, root git.OID) error {
	if s.Marked(study.Trusted) != "" || s.Marked(study.Received) != "" {
		if err := s.ForgetDeletedBranch(); err != nil {
			return err
		}
		aside := s.Lab.State + ".deleted-" + lab.Nonce()[:8]
		if err := lab.Rename(s.Lab.State, aside); err != nil {
			return err
		}
		s.Lab.Say(lab.Info, "an earlier study %s was deleted here; refs/claimset/backup/%[1]s keeps its commits, and %s its private files", s.Name, aside)
	}
	return s.Code.MoveRef(layout.Ref(s.Name), "", root)
}

// createRoot writes a commit that shares nothing with the code.
func createRoot(s *study.Study, subject string) (git.OID, error) {
	empty, err := s.Code.EditTree("", nil)
	if err != nil {
		return "", err
	}
	return s.Code.WriteCommit(empty, nil, subject)
}

// newConfig returns the configuration of a branch that is about to be made, and
// fills in the repository's address.
func newConfig(s *study.Study, o *SetupOptions) (lab.Config, error) {
	remote := cmp.Or(o.Remote, layout.DefaultRemote)
	if remotes := s.Code.Remotes(); o.Remote == "" && len(remotes) == 1 {
		remote = remotes[0]
	}
	o.Repository = cmp.Or(o.Repository, s.Code.RemoteURL(remote))
	config := branchConfig(s, remote)
	switch clash := checkClash(s, remote); {
	case clash != nil:
		return config, clash
	case o.Desk:
		config.Record.Remote, config.Record.Mode = nil, "desk"
	case s.Code.RemoteURL(remote) == "":
		return config, NoRemoteError(remote)
	}
	return config, nil
}

func branchConfig(s *study.Study, remote string) lab.Config {
	return lab.Config{Record: &lab.BranchConfig{Remote: &remote, Branch: s.Branch()}}
}

// checkClash refuses a branch name that conflicts with an existing one, here or on
// the remote. Git cannot have both the branches a and a/b.
func checkClash(s *study.Study, remote string) error {
	for _, prefix := range []string{layout.Heads, layout.Remotes + remote + "/"} {
		found, err := s.Code.Refs(prefix + layout.Folder)
		if err != nil {
			return err
		}
		for _, ref := range slices.Sorted(maps.Keys(found)) {
			other := strings.TrimPrefix(ref, prefix)
			if other != layout.Folder && !strings.HasPrefix(other, s.Branch()+"/") {
				continue
			}
			refusal := rules.Refuse(rules.Layout, "git cannot have both the branch %s and the branch %s", other, s.Branch())
			if prefix == layout.Heads {
				return refusal.Try("git branch -m %s old-%[1]s", event.ShellWords(other))
			}
			return refusal.Try("rename %s on %s, then git fetch --prune %[2]s", other, remote)
		}
	}
	return nil
}

// NoRemoteError is the refusal of a remote that the repository does not have.
func NoRemoteError(remote string) error {
	return rules.Refuse(rules.Anchor, "this repository has no remote %s to anchor the study at", remote).
		Try("add one with git remote add %s URL, name another with --remote, or work without one: --desk", remote)
}
