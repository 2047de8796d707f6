package git

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
)

// A Version is a commit, with any uncommitted changes as Patch returned them.
type Version struct {
	Commit OID
	Patch  string
}

// DiffVersions returns the differences between two versions of the code as a
// unified diff. It checks nothing out, and adds no object to the repository.
func (r *Repo) DiffVersions(from, to Version) (diff string, err error) {
	scratch, err := os.MkdirTemp("", "claimset-diff-")
	if err != nil {
		return "", err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(scratch)) }()
	if err := os.Mkdir(filepath.Join(scratch, "info"), 0o777); err != nil {
		return "", err
	}
	if err := os.WriteFile(filepath.Join(scratch, "info", "alternates"), []byte(filepath.Join(r.CommonDir, "objects")+"\n"), 0o666); err != nil {
		return "", err
	}
	git := func(args ...string) *command {
		cmd := r.command(args...).WithConfig("core.splitIndex=false")
		cmd.Env = append(cmd.Env, "GIT_INDEX_FILE="+filepath.Join(scratch, "index"), "GIT_OBJECT_DIRECTORY="+scratch)
		return cmd
	}
	var trees []string
	for _, v := range []Version{from, to} {
		tree := string(v.Commit)
		if v.Patch != "" {
			if err := git("read-tree", tree).Run(); err != nil {
				return "", err
			}
			if err := git("apply", "--cached", "--whitespace=nowarn", "-").Input(v.Patch).Run(); err != nil {
				return "", err
			}
			if tree, err = git("write-tree").Output(); err != nil {
				return "", err
			}
		}
		trees = append(trees, strings.TrimSpace(tree))
	}
	return git("diff-tree", "--patch", "--unified=1", "--no-ext-diff", "--no-textconv", trees[0], trees[1], "--").Output()
}
