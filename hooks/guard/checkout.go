package guard

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"claimset/git-claimset/event"
	"claimset/git-claimset/lab"
	"claimset/refs"
	"claimset/refs/git"
)

// A checkout is the worktree in which a git command would run. The common facts
// are read from files, and git is started only when they are not enough.
type checkout struct {
	*shell
	top, gitDir string
	branch      string // its full name, if one is checked out
	study       string // if that is a study's
	repo        *git.Repo
}

// checkout returns the checkout of gitDir or, if that is empty, the one that
// contains the shell's directory.
func (s *shell) checkout(gitDir string) *checkout {
	c := &checkout{shell: s, top: s.dir}
	if gitDir == "" {
		for dir := range ancestors(refs.RealPath(s.dir)) {
			if exists(dir, ".git") {
				c.top, gitDir = dir, filepath.Join(dir, ".git")
				break
			}
		}
	}
	if gitDir == "" {
		return c
	}
	c.gitDir = s.abs(gitDir)
	if link, isLink := strings.CutPrefix(readText(c.gitDir), "gitdir: "); isLink {
		c.gitDir = absolute(filepath.Dir(c.gitDir), strings.TrimSpace(link))
	}
	c.branch = (&git.Repo{Top: c.top, GitDir: c.gitDir}).Branch()
	if study, onStudy := refs.StudyOf(c.branch); onStudy {
		c.study = study
	}
	return c
}

// open starts git, and returns nil if that finds no repository.
func (c *checkout) open() *git.Repo {
	if c.repo == nil && c.gitDir != "" {
		c.repo, _ = git.Open(c.top) // if git cannot open it, the agent's command fails too
	}
	return c.repo
}

func (c *checkout) close() {
	if c.repo != nil {
		c.repo.Close()
	}
}

// studies returns the studies that have a branch here, or on a remote as it
// was last fetched.
func (c *checkout) studies() []string {
	if c.open() == nil {
		return nil
	}
	all, err := c.repo.Refs(refs.Ref("*"), refs.TrackingRef("*", "*"))
	c.err = cmp.Or(c.err, err)
	tips, _ := refs.SortRefs(all)
	var names []string
	for _, tip := range tips {
		names = append(names, tip.Study)
	}
	return names
}

// studyNamed returns the study that a local branch name or paper tag belongs to,
// or "".
func studyNamed(ref string) string {
	ref = strings.TrimPrefix(ref, "refs/")
	ref = strings.TrimPrefix(strings.TrimPrefix(ref, "heads/"), "tags/")
	rest, ours := strings.CutPrefix(ref, refs.BranchPrefix)
	study, _, _ := strings.Cut(rest, "/")
	isBranch := rest == study && (event.ValidName(study) || strings.ContainsAny(study, "*"+unknown))
	if ours && (isBranch || !refs.IsCode("refs/tags/"+ref)) {
		return strings.ReplaceAll(study, unknown, "NAME")
	}
	return ""
}

// studyOf returns the study that a revision, or the end of a range, belongs to.
// It returns "" for code.
func (c *checkout) studyOf(revision string) string {
	if i := strings.LastIndex(revision, ".."); i >= 0 {
		revision = cmp.Or(revision[i+2:], "HEAD")
	}
	name := revision
	if i := strings.IndexAny(name, "~^:@"); i >= 0 {
		name = name[:i]
	}
	if name == "HEAD" || strings.HasPrefix(revision, "@") {
		return c.study
	} else if study := studyNamed(name); study != "" {
		return study
	}
	remote, branch, _ := strings.Cut(strings.TrimPrefix(strings.TrimPrefix(name, "refs/"), "remotes/"), "/")
	if study := studyNamed(branch); study != "" {
		if remote == refs.DefaultRemote || c.open() != nil && slices.Contains(c.repo.Remotes(), remote) {
			return study
		}
	} else if name == "FETCH_HEAD" || len(name) >= 7 && strings.Trim(name, "0123456789abcdef") == "" {
		return c.studyAt(name)
	}
	return ""
}

// studyAt returns the study named in the lab configuration of a commit, or "".
func (c *checkout) studyAt(commit string) string {
	if c.open() == nil {
		return ""
	}
	id, err := c.repo.Resolve(commit)
	if c.err = cmp.Or(c.err, err); id == "" {
		return ""
	}
	files, err := c.repo.FS(id, refs.LabDir)
	if err != nil {
		c.err = cmp.Or(c.err, err)
		return ""
	}
	if config, err := lab.ReadConfig(files); err == nil && config.Record != nil {
		return studyNamed(config.Record.Branch)
	}
	return ""
}
