package hooks

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"strings"

	"claimset/git-claimset/lab"
	"claimset/git-claimset/rules"
	"claimset/git-claimset/verify"
	"claimset/refs"
	"claimset/refs/git"
)

// readReceive parses the input of pre-receive. Each update is checked against the
// old tip given there, and not the ref's current value: if the two differ, git
// rejects the update itself.
func readReceive(stdin io.Reader) ([]refUpdate, error) {
	text, err := io.ReadAll(stdin)
	var updates []refUpdate
	for line := range strings.Lines(string(text)) {
		f := strings.Split(strings.TrimSuffix(line, "\n"), " ")
		if len(f) != 3 || !git.OID(f[0]).Valid() || !git.OID(f[1]).Valid() {
			return nil, fmt.Errorf("pre-receive was given %q, which is not one of git's lines", line)
		}
		updates = append(updates, refUpdate{f[2], git.ParseOID(f[0]), git.ParseOID(f[1])})
	}
	return updates, err
}

// checkReceive checks each ref of a push; git refuses them all if one fails.
func (c Call) checkReceive() error {
	updates, err := readReceive(c.Stdin)
	if err != nil {
		return err
	}
	before, err := c.Repo.Refs("refs/heads", "refs/tags")
	if err != nil {
		return err
	}
	after := maps.Clone(before)
	for _, u := range updates {
		after[u.ref] = cmp.Or(u.tip, before[u.ref])
	}
	_, code := refs.SortRefs(before)
	studies, _ := refs.SortRefs(after)
	var refusals []*rules.Violation
	for _, u := range updates {
		var found []*rules.Violation
		if refs.IsCode(u.ref) {
			found, err = refs.Separation(c.Repo, studies, refs.CodeRange{Ref: u.ref, Tip: u.tip, Known: code})
		} else {
			found, err = c.auditRecordRef(u, c.Repo.Config(verify.AllowedSignersSetting))
		}
		if err != nil {
			return fmt.Errorf("%s could not be checked, and so is refused: %w", u.ref, err)
		}
		refusals = append(refusals, found...)
	}
	return rules.Err(refusals)
}

// auditRecordRef checks a study branch, an anchor branch or a paper tag. A server
// may give a file of the keys that can be bound.
func (c Call) auditRecordRef(u refUpdate, allowedSignersFile string) (found []*rules.Violation, err error) {
	switch study, isStudy := refs.StudyOf(u.ref); {
	case isStudy:
		report, err := refs.AuditStudy(c.Repo, study, u.old, u.tip, refs.AuditOptions{Push: true, Mirror: c.Repo.Enabled("claimset.mirror")})
		if err != nil {
			return nil, err
		}
		if err := report.RequireKnownKeys(allowedSignersFile); err != nil {
			return nil, err
		}
		for _, w := range report.Warnings {
			c.Tell(lab.Notice{Level: lab.Warning, Text: u.ref + ": " + w.Error()})
		}
		found = report.Errors
	case refs.IsAnchorBranch(u.ref):
		found, err = refs.AuditAnchors(c.Repo, u.old, u.tip)
	case strings.HasPrefix(u.ref, "refs/tags/") && (u.old != "" || u.tip == ""):
		v := rules.Refuse(rules.L1, "a paper's tag is never moved or deleted").Try("tag the next version")
		v.Commit, found = string(u.old), append(found, v)
	}
	for _, v := range found {
		where := u.ref + ", commit " + cmp.Or(git.OID(v.Commit), u.tip).Short()
		if v.Event != "" {
			where += ", event " + string(v.Event)
		}
		v.Message = where + ": " + v.Message
		v.Hint = cmp.Or(v.Hint, "take that commit out, and write the record only with git claimset; git claimset doctor says how")
	}
	return found, err
}
