package guard

import (
	"cmp"
	"strings"

	"claimset/git-claimset/rules"
	"claimset/refs"
)

// refs checks the git commands that make, move or delete refs by name, and
// reports whether name is one.
func (c *checkout) refs(name string, args []string) bool {
	switch name {
	case "branch":
		c.branchCommand(scan(args, "u set-upstream-to contains no-contains merged no-merged points-at sort format"))
	case "tag":
		if cmd := scan(args, "m F u message file"); cmd.has("d delete f force") {
			c.dropRefs(cmd.operands)
		}
	case "update-ref":
		cmd := scan(args, "m")
		if ref := cmd.operand(0); ref == "HEAD" {
			c.setRef(c.branch, cmd.operand(1), true)
		} else if !strings.HasPrefix(ref, "refs/remotes/") {
			c.setRef(ref, cmd.operand(1), true)
		}
	case "symbolic-ref":
		if cmd := scan(args, "m"); len(cmd.operands) == 2 && cmd.operand(0) == "HEAD" {
			c.checkOut("switch", command{operands: []string{strings.TrimPrefix(cmd.operand(1), "refs/heads/")}})
		}
	case "push":
		c.push(scan(args, "o push-option repo receive-pack"))
	case "fetch":
		cmd := scan(args, "depth j")
		for _, refspec := range cmd.from(1) {
			source, target, _ := strings.Cut(strings.TrimPrefix(refspec, "+"), ":")
			if target != "" && !strings.HasPrefix(target, "refs/remotes/") {
				c.setRef(target, source, cmd.has("f force") || refspec[0] == '+')
			}
		}
	case "worktree":
		c.worktree(scan(args, "b B reason"))
	default:
		return false
	}
	return true
}

// setRef checks pointing a ref at a revision.
func (c *checkout) setRef(ref, revision string, forced bool) {
	to, from := studyNamed(ref), c.studyOf(revision)
	switch {
	case to != "" && (forced || from != "" && from != to):
		c.refuse(errRewritesStudy(to))
	case to != "" && from == "":
		c.refuse(rules.Refuse(rules.L20, "this would put code on %s, and branches under %s hold only studies", ref, refs.BranchPrefix).
			Try(`give a code branch another name. A study is begun by git claimset setup --study %s --title "What it is about"`, to))
	case to == "" && from != "":
		c.refuse(errMixesCode(from))
	}
}

// dropRefs checks deleting, renaming or overwriting refs.
func (c *checkout) dropRefs(names []string) {
	for _, name := range names {
		if study := studyNamed(name); study != "" {
			c.refuse(errRewritesStudy(study))
		}
	}
}

func (c *checkout) branchCommand(cmd command) {
	names := cmd.operands
	if len(names) == 1 && cmd.has("m M move c C copy") {
		names = []string{c.branch, names[0]}
	}
	switch {
	case cmd.has("d D delete m M move c C copy"):
		c.dropRefs(names)
	case len(names) > 0 && !cmd.has("l list a all r remotes v verbose u set-upstream-to unset-upstream edit-description contains no-contains merged no-merged points-at"):
		c.setRef(names[0], cmp.Or(cmd.operand(1), "HEAD"), cmd.has("f force"))
	}
}

func (c *checkout) push(cmd command) {
	if cmd.has("n dry-run") {
		return
	}
	forced, refspecs := cmd.has("f force force-with-lease"), cmd.from(1)
	if cmd.has("mirror") || cmd.has("all branches") && (forced || cmd.has("prune")) {
		c.forceAll()
	} else if len(refspecs) == 0 && c.study != "" {
		refspecs = []string{"HEAD"}
	}
	for _, refspec := range refspecs {
		source, target, _ := strings.Cut(strings.TrimPrefix(refspec, "+"), ":")
		force := forced || strings.HasPrefix(refspec, "+")
		if target == "" {
			target = source
		}
		if target == "HEAD" || target == "@" {
			target = c.branch
		}
		switch {
		case source == "" || cmd.has("d delete"):
			c.dropRefs([]string{target})
		case target == "refs/heads/*" || target == "refs/*":
			if force || cmd.has("prune") {
				c.forceAll()
			}
		default:
			c.setRef(target, source, force)
		}
	}
}

// forceAll checks forcing every branch of a remote.
func (c *checkout) forceAll() {
	if studies := c.studies(); len(studies) > 0 {
		c.refuse(errRewritesStudy(studies[0]).Try("name the code branches to push; git claimset sync pushes the studies"))
	}
}

func (c *checkout) worktree(cmd command) {
	switch cmd.operand(0) {
	case "remove", "move":
		c.remove(cmd.operand(1))
		if cmd.operand(1) != "" && !exists(c.abs(cmd.operand(1))) { // git also takes the last part of the path
			c.remove(absolute(c.project(), refs.Folder+"/"+cmd.operand(1)))
		}
	case "add":
		c.write(cmd.operand(1))
		if created := cmd.value("b B"); created != "" {
			c.setRef(created, cmp.Or(cmd.operand(2), "HEAD"), cmd.has("B"))
		}
	}
}
