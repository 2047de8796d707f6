package refs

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
)

// create makes the study. Root is its branch, if an earlier setup got that far.
func (s *Study) create(root git.OID, o SetupOptions) error {
	if files, err := s.code.Diff("", root); err != nil {
		return err
	} else if len(files) > 0 {
		return rules.Refuse("L20", "the branch %s holds files and no lab record, and a study never grows out of code", s.Branch()).
			Try("rename that branch, or give the study another name")
	}
	if lab.Exists(s.lab.Dir) {
		return rules.Refuse("L20", "%s already holds a lab, which is not on a study branch", s.Dir).Try("git claimset setup --study %s --adopt", s.Name)
	}
	config, err := s.newConfig(&o)
	if err = cmp.Or(o.check(s.Name), err, s.checkFolder(), s.checkEmpty()); err != nil || o.DryRun {
		return err
	}
	subject := "claimset: study " + s.Name
	if root == "" {
		root, err = s.createRoot(subject)
	}
	if made, _ := s.Tip(); err == nil && made == "" {
		err = s.createBranch(root)
	}
	if err == nil && !o.Desk {
		err = s.track(*config.Record.Remote)
	}
	if err != nil {
		return err
	}
	if err := s.checkOut(root); err != nil {
		return err
	}
	if err := os.RemoveAll(s.keptPath()); err != nil { // receipts of an earlier study's checkout
		return err
	}
	_, err = s.lab.Write(func(tx *lab.Tx) error {
		tx.Subject = subject
		tx.Configure(config)
		return tx.Begin(o.init(s.Name))
	})
	return err
}

// checkEmpty refuses a folder with files in it, which the first commit would publish.
func (s *Study) checkEmpty() error {
	entries, _ := os.ReadDir(s.Dir) // most often there is no folder
	for _, entry := range entries {
		if name := entry.Name(); name != ".git" && name != LabDir && !lab.IsLitter(name) {
			return rules.Refuse(rules.Layout, "%s holds %s already, and all that is in a study's folder is committed with it", s.Dir, name).
				Try("move it away until the study is set up, or keep it: git claimset setup --study %s --adopt", s.Name)
		}
	}
	return nil
}

// createBranch makes the branch. What this clone kept of a deleted study of the
// same name is set aside, so that none of it enters the new one.
func (s *Study) createBranch(root git.OID) error {
	if s.marked(trusted) != "" || s.marked(received) != "" {
		if err := s.startAfresh(); err != nil {
			return err
		}
		aside := s.lab.State + ".deleted-" + lab.Nonce()[:8]
		if err := lab.Rename(s.lab.State, aside); err != nil {
			return err
		}
		s.lab.Say(lab.Info, "an earlier study %s was deleted here; refs/claimset/backup/%[1]s keeps its commits, and %s its private files", s.Name, aside)
	}
	return s.code.MoveRef(Ref(s.Name), "", root)
}

// createRoot writes a commit that shares nothing with the code.
func (s *Study) createRoot(subject string) (git.OID, error) {
	empty, err := s.code.EditTree("", nil)
	if err != nil {
		return "", err
	}
	return s.code.WriteCommit(empty, nil, subject)
}

// newConfig returns the configuration of a branch that is about to be made, and
// fills in the repository's address.
func (s *Study) newConfig(o *SetupOptions) (lab.Config, error) {
	remote := cmp.Or(o.Remote, DefaultRemote)
	if remotes := s.code.Remotes(); o.Remote == "" && len(remotes) == 1 {
		remote = remotes[0]
	}
	o.Repository = cmp.Or(o.Repository, s.code.RemoteURL(remote))
	config := s.config(remote)
	switch clash := s.checkClash(remote); {
	case clash != nil:
		return config, clash
	case o.Desk:
		config.Record.Remote, config.Record.Mode = nil, "desk"
	case s.code.RemoteURL(remote) == "":
		return config, errNoRemote(remote)
	}
	return config, nil
}

func (s *Study) config(remote string) lab.Config {
	return lab.Config{Record: &lab.BranchConfig{Remote: &remote, Branch: s.Branch()}}
}

// checkClash refuses a branch that git could not make, or the remote not take,
// because of another whose name is a folder of it or lies below it.
func (s *Study) checkClash(remote string) error {
	for _, prefix := range []string{heads, remoteBranches + remote + "/"} {
		found, err := s.code.Refs(prefix + Folder)
		if err != nil {
			return err
		}
		for _, ref := range slices.Sorted(maps.Keys(found)) {
			other := strings.TrimPrefix(ref, prefix)
			if other != Folder && !strings.HasPrefix(other, s.Branch()+"/") {
				continue
			}
			refusal := rules.Refuse(rules.Layout, "git cannot have both the branch %s and the branch %s", other, s.Branch())
			if prefix == heads {
				return refusal.Try("git branch -m %s old-%[1]s", event.ShellWords(other))
			}
			return refusal.Try("rename %s on %s, then git fetch --prune %[2]s", other, remote)
		}
	}
	return nil
}

func errNoRemote(remote string) error {
	return rules.Refuse(rules.Anchor, "this repository has no remote %s to anchor the study at", remote).
		Try("add one with git remote add %s URL, name another with --remote, or work without one: --desk", remote)
}
