package guard

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"claimset/git-claimset/record"
	"claimset/git-claimset/rules"
	"claimset/refs"
)

// files checks the git commands that change or stage files, and reports whether
// name is one.
func (c *checkout) files(name string, args []string, input string) bool {
	cmd := scan(args, "")
	switch name {
	case "add", "stage":
		if cmd.has("f force") && !cmd.has("n dry-run") {
			c.forceAdd(cmd)
		}
	case "rm":
		if !cmd.has("n dry-run") && (!cmd.has("cached") || c.study != "") {
			c.untrack(cmd)
		}
	case "mv":
		if !cmd.has("n dry-run") {
			c.transfer("mv", cmd)
		}
	case "restore":
		cmd = scan(args, "s source")
		if !cmd.has("S staged") || cmd.has("W worktree s source") {
			c.restore(cmp.Or(cmd.value("s source"), "HEAD"), cmd.operands)
		}
	case "clean":
		if cmd = scan(args, "e exclude"); !cmd.has("n dry-run") {
			c.clean(cmd)
		}
	case "stash":
		c.stash(scan(args, "m message"))
	case "apply":
		c.apply(scan(args, "p directory exclude include"), input)
	default:
		return false
	}
	return true
}

// labsMatching returns the labs in the default places that pathspecs match.
func (c *checkout) labsMatching(pathspecs []string) []string {
	return slices.DeleteFunc(c.defaultLabs(c.top), func(dir string) bool {
		return !slices.ContainsFunc(pathspecs, func(spec string) bool {
			if fromTop, ok := strings.CutPrefix(spec, ":/"); ok {
				spec = filepath.Join(c.top, fromTop)
			}
			return within(c.abs(spec), dir) || within(dir, c.abs(spec))
		})
	})
}

// inThisCheckout reports whether a lab's files belong to this checkout, and not to a
// study's checkout within it, which git leaves alone.
func (c *checkout) inThisCheckout(dir string) bool { return c.in(dir).checkout("").top == c.top }

func (c *checkout) forceAdd(cmd command) {
	pathspecs := cmd.operands
	if len(pathspecs) == 0 && cmd.has("A all") {
		pathspecs = []string{c.top}
	}
	for _, dir := range c.labsMatching(pathspecs) {
		private := filepath.Join(dir, record.PrivateDir)
		if !c.inThisCheckout(dir) {
			c.refuse(rules.Refuse(rules.L20, "this would add the record %s to a code branch, which ignores it on purpose", c.show(dir)).
				Try("add without --force, or name only the other files. git claimset has committed the record to its own branch"))
		} else if slices.ContainsFunc(pathspecs, func(spec string) bool { return within(c.abs(spec), private) || within(private, c.abs(spec)) }) {
			c.refuse(rules.Refuse(rules.L20, "this would commit %s, which is kept out of git", c.show(private)).Try("add without --force. git claimset commits all that belongs on the branch"))
		}
	}
}

func (c *checkout) untrack(cmd command) {
	for _, dir := range c.labsMatching(cmd.operands) {
		isPublic := func(spec string) bool { return !within(filepath.Join(dir, record.PrivateDir), c.abs(spec)) }
		if c.inThisCheckout(dir) && (!cmd.has("cached") || slices.ContainsFunc(cmd.operands, isPublic)) {
			c.change(dir)
		}
	}
	if !cmd.has("cached") {
		c.unlink(cmd.operands)
	}
}

// restore checks taking files from a revision.
func (c *checkout) restore(revision string, paths []string) {
	if study := c.studyOf(revision); study != c.study {
		c.refuse(errMixesCode(cmp.Or(study, c.study)))
	}
	c.unlink(paths)
	if revision == "HEAD" {
		c.discard(paths)
		return
	}
	for _, dir := range c.labsMatching(paths) {
		if c.inThisCheckout(dir) {
			c.change(dir)
		}
	}
}

// discard checks throwing away uncommitted changes. In a lab on a code branch
// they may be events that exist nowhere else.
func (c *checkout) discard(pathspecs []string) {
	for _, dir := range c.labsMatching(pathspecs) {
		if !c.inThisCheckout(dir) || c.open() == nil {
			continue
		}
		path, _ := refs.Within(c.top, dir)
		changed, err := c.repo.Status(path)
		if c.err = cmp.Or(c.err, err); len(changed) > 0 {
			c.refuse(rules.Refuse(rules.L1, "the lab record %s has uncommitted changes, which this would discard", c.show(dir)).
				Try("git claimset doctor says what they are. Commit the record first, or name only the other files"))
		}
	}
}

func (c *checkout) clean(cmd command) {
	pathspecs := cmd.operands
	if len(pathspecs) == 0 {
		pathspecs = []string{"."}
	}
	c.discard(pathspecs)
	spared := cmd.has("x") && strings.Contains(strings.Join(cmd.values("e exclude"), " "), refs.Folder)
	if !cmd.has("x X") || spared {
		return
	}
	for _, dir := range c.labsMatching(pathspecs) {
		// Git enters another checkout only when forced twice.
		if c.inThisCheckout(dir) && (c.study != "" || exists(dir, record.PrivateDir)) || !c.inThisCheckout(dir) && len(cmd.values("f force")) > 1 {
			c.refuse(rules.Refuse(rules.L1, "this would delete ignored files of the lab record %s, such as its private sources", c.show(dir)).
				Try("git clean -fdx in the code checkout, with one -f, leaves the studies alone"))
		}
	}
}

func (c *checkout) stash(cmd command) {
	switch action := cmd.operand(0); {
	case cmd.dashes >= 0:
		c.discard(cmd.from(cmd.dashes))
	case action == "push" && len(cmd.operands) > 1:
		c.discard(cmd.from(1))
	case action == "" || action == "push" || action == "save":
		c.discard([]string{c.top})
	case c.study != "" && (action == "pop" || action == "apply"): // all checkouts share one stash
		c.refuse(errMixesCode(c.study))
	}
}

func (c *checkout) apply(cmd command, input string) {
	if cmd.has("check stat numstat summary") && !cmd.has("apply") {
		return
	}
	diffs := []string{content(input)}
	for _, file := range cmd.operands {
		diffs = append(diffs, readText(c.abs(file)))
	}
	for _, diff := range diffs {
		base := c.shell
		if strings.Contains(diff, "diff --git ") { // such names start at the top
			base = c.in(c.top)
		}
		base.in(cmd.value("directory")).applyDiff(diff, cmp.Or(cmd.value("p"), "1"))
	}
}
