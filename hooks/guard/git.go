package guard

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"claimset/git-claimset/event"
	"claimset/git-claimset/rules"
	"claimset/refs"
)

// harmlessGit lists common commands that neither move a ref nor change a file,
// so that no alias need be looked up for them.
const harmlessGit = "status log diff show blame grep shortlog describe ls-files ls-tree ls-remote cat-file rev-list merge-base " +
	"for-each-ref show-ref reflog remote config init clone archive bundle format-patch help version fsck gc notes check-ignore submodule"

// git checks a git command.
func (s *shell) git(args []string, input string) string {
	global := scanLeading(args, "C c git-dir work-tree namespace")
	for _, dir := range global.values("C") {
		s = s.in(dir)
	}
	name, args := global.operand(0), global.from(1)
	if name == "claimset" {
		return s.run(append([]string{"git-claimset"}, args...), input)
	} else if name == "" || slices.Contains(strings.Fields(harmlessGit), name) || slices.Contains(args, "--help") {
		return unknown
	}
	if tree := cmp.Or(global.value("work-tree"), last(s.vars["GIT_WORK_TREE"])); tree != "" {
		s.write(tree)
	}
	c := s.checkout(cmp.Or(global.value("git-dir"), last(s.vars["GIT_DIR"])))
	defer c.close()
	switch {
	case name == "rev-parse" && slices.Contains(args, "--show-toplevel"):
		return c.top
	case name == "branch" && slices.Contains(args, "--show-current"), name == "rev-parse" && slices.Equal(args, []string{"--abbrev-ref", "HEAD"}):
		return strings.TrimPrefix(c.branch, "refs/heads/")
	case name == "rev-parse", c.history(name, args), c.files(name, args, input), c.refs(name, args):
	case c.open() != nil:
		c.alias(c.repo.Config("alias."+strings.ToLower(name)), args)
	}
	return unknown
}

func (c *checkout) alias(text string, args []string) {
	if script, isShell := strings.CutPrefix(text, "!"); isShell {
		c.in(c.top).script(script+" "+event.ShellWords(args...), "")
	} else if text != "" {
		c.sub().script("git "+text+" "+event.ShellWords(args...), "")
	}
}

// history checks the commands that change what the current branch holds, and
// reports whether name is one.
func (c *checkout) history(name string, args []string) bool {
	switch name {
	case "merge", "rebase", "cherry-pick", "revert", "am":
		cmd := scan(args, "m F s X x onto message file strategy strategy-option exec mainline")
		if !cmd.has("abort quit") {
			c.join(append(cmd.values("onto"), cmd.operands...))
		}
	case "pull":
		c.pull(scan(args, "s X strategy strategy-option depth"))
	case "subtree", "read-tree":
		c.join(scan(args, "P prefix").operands)
	case "commit":
		if c.study != "" && scan(args, "m F message file").has("amend") {
			c.refuse(errRewritesStudy(c.study))
		}
	case "reset":
		c.reset(scan(args, ""))
	case "checkout", "switch":
		c.checkOut(name, scan(args, "b B c C orphan create force-create"))
	case "filter-branch", "filter-repo":
		named := slices.Contains(args, "--refs") || name == "filter-branch" && !slices.Contains(args, "--all")
		if !named && !slices.Contains(args, "--analyze") {
			args = nil
			for _, study := range c.studies() {
				args = append(args, refs.Ref(study))
			}
		}
		for _, arg := range append(args, c.branch) {
			if study := studyNamed(arg); study != "" {
				c.refuse(errRewritesStudy(study).Try("name the code branches that are to be rewritten, and no others"))
			}
		}
	default:
		return false
	}
	return true
}

// join checks bringing revisions into the current branch.
func (c *checkout) join(revisions []string) {
	if c.study != "" {
		c.refuse(errRewritesStudy(c.study))
	}
	for _, revision := range revisions {
		if study := c.studyOf(revision); study != "" {
			c.refuse(errMixesCode(study))
		}
	}
}

func (c *checkout) pull(cmd command) {
	var sources []string
	for _, refspec := range cmd.from(1) {
		source, _, _ := strings.Cut(strings.TrimPrefix(refspec, "+"), ":")
		sources = append(sources, source)
	}
	c.join(sources)
}

func (c *checkout) reset(cmd command) {
	revision, paths := c.revisionAndPaths(cmd)
	if cmd.has("hard") {
		c.discard([]string{c.top})
	}
	switch study := c.studyOf(revision); {
	case c.study != "" && revision != "HEAD" && len(paths) == 0:
		c.refuse(errRewritesStudy(c.study))
	case study != c.study:
		c.refuse(errMixesCode(cmp.Or(study, c.study)))
	}
}

// revisionAndPaths tells the two apart as git does without "--", except that a
// study's branch wins over its folder of the same name.
func (c *checkout) revisionAndPaths(cmd command) (string, []string) {
	first := cmd.operand(0)
	if first == "" || cmd.dashes == 0 || cmd.dashes < 0 && studyNamed(first) == "" && (exists(c.abs(first)) || c.enclosingLab(c.abs(first)) != "") {
		return "HEAD", cmd.operands
	}
	return first, cmd.from(1)
}

func (c *checkout) checkOut(name string, cmd command) {
	revision, paths := c.revisionAndPaths(cmd)
	if name == "switch" {
		revision, paths = cmp.Or(cmd.operand(0), "HEAD"), nil
	}
	created := cmd.value("b B c C orphan create force-create")
	study := c.studyOf(revision)
	switch {
	case len(paths) > 0:
		c.restore(revision, paths)
	case c.study != "" && (created != "" || cmd.has("detach d") || revision != "HEAD" && revision != refs.BranchPrefix+c.study):
		c.refuse(rules.Refuse(rules.L20, "the checkout of the study %s stays on its own branch", c.study).
			Try("read an earlier state with git show COMMIT:%s/FILE, and switch branches in the code checkout", refs.LabDir))
	case study != c.study && !c.isFolderOf(study):
		c.refuse(rules.Refuse(rules.L20, "the study branch %s%s would take the place of the code in this checkout", refs.BranchPrefix, study).
			Try("read it in %s/%s/, where git claimset setup checks it out", refs.Folder, study))
	case created != "":
		c.setRef(created, revision, cmd.has("B C force-create"))
	case cmd.has("f force discard-changes"):
		c.discard([]string{c.top})
	}
}

// isFolderOf reports whether this is the place of a study, even if something
// else has been checked out in it.
func (c *checkout) isFolderOf(study string) bool {
	return filepath.Base(c.top) == study && filepath.Base(filepath.Dir(c.top)) == refs.Folder
}

func errMixesCode(study string) *rules.Violation {
	return rules.Refuse(rules.L20, "this would mix the study branch %s%s with code, and the two are kept apart", refs.BranchPrefix, study).
		Try("leave the record on its branch, and read it in %s/%s/. git claimset run ties code to it; git claimset sync pushes it", refs.Folder, study)
}

func errRewritesStudy(study string) *rules.Violation {
	return rules.Refuse(rules.L20, "the study branch %s%s only grows: it is never merged into, rewritten, forced, renamed or deleted", refs.BranchPrefix, study).
		Try("git claimset sync --study %s joins and pushes what clones wrote; correct an event by writing it again with --supersedes ID", study)
}
