package hooks

import (
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"strings"

	"claimset/git-claimset/lab"
	"claimset/git-claimset/rules"
	"claimset/refs"
	"claimset/refs/git"
)

// InstallServer installs pre-receive in a bare repository, and returns its path.
func InstallServer(dir string) (string, error) {
	repo, err := git.Open(dir)
	if err != nil {
		return "", err
	}
	defer repo.Close()
	if repo.Top != "" {
		return "", rules.Refuse(rules.Layout, "%s is a checkout, not a bare repository", repo.Top).Try("name the repository that is pushed to")
	}
	hooks, err := repo.HooksDir()
	if err != nil {
		return "", err
	} else if !isOwnDir(repo, hooks) {
		return "", rules.Refuse(rules.Layout, "%s may serve other repositories too", hooks).Try("have its pre-receive run: git claimset hook pre-receive")
	}
	shim := Shim{PreReceive, filepath.Join(hooks, string(PreReceive))}
	if exists(shim.Path + ".d/gitea") { // which writes pre-receive itself, again and again
		shim.Path = filepath.Join(shim.Path+".d", "claimset")
	}
	if err := os.MkdirAll(hooks, 0o777); err != nil {
		return "", err
	}
	return shim.Path, shim.Install()
}

// checkReceive judges each ref of a push; git refuses them all if one fails.
func (c Call) checkReceive() error {
	input, err := io.ReadAll(c.Stdin)
	if err != nil {
		return err
	}
	before, err := c.Repo.Refs("refs/heads", "refs/tags")
	if err != nil {
		return err
	}
	pushed := map[string]git.OID{}
	var order []string
	for line := range strings.Lines(string(input)) {
		fields := strings.Split(strings.TrimSuffix(line, "\n"), " ")
		if len(fields) != 3 || !git.OID(fields[1]).Valid() {
			return fmt.Errorf("%q is not a ref update", line)
		}
		pushed[fields[2]], order = git.ParseOID(fields[1]), append(order, fields[2])
	}
	_, code := refs.SortRefs(before)
	after := maps.Clone(pushed)
	for ref, tip := range before {
		if after[ref] == "" {
			after[ref] = tip
		}
	}
	studies, _ := refs.SortRefs(after)
	var refusals []*rules.Violation
	for _, ref := range order {
		var found []*rules.Violation
		if refs.IsCode(ref) {
			found, err = refs.Separation(c.Repo, studies, refs.CodeRange{Ref: ref, Tip: pushed[ref], Known: code})
		} else {
			found, err = c.auditReceived(ref, before[ref], pushed[ref])
		}
		if err != nil {
			return fmt.Errorf("%s could not be checked: %w", ref, err)
		}
		refusals = append(refusals, found...)
	}
	return rules.Err(refusals)
}

// auditReceived judges a study branch, an anchor branch or a paper tag.
func (c Call) auditReceived(ref string, old, tip git.OID) (found []*rules.Violation, err error) {
	switch study, isStudy := refs.StudyOf(ref); {
	case isStudy:
		report, err := refs.AuditStudy(c.Repo, study, old, tip, refs.AuditOptions{Push: true, Mirror: c.Repo.Enabled("claimset.mirror")})
		if err != nil {
			return nil, err
		}
		for _, w := range report.Warnings {
			c.Tell(lab.Notice{Level: lab.Warning, Text: ref + ": " + w.Error()})
		}
		found = report.Errors
	case refs.IsAnchorBranch(ref):
		found, err = refs.AuditAnchors(c.Repo, old, tip)
	case strings.HasPrefix(ref, "refs/tags/") && old != "" && old != tip:
		v := rules.Refuse("L1", "a paper's tag is never moved or deleted").Try("tag the next version")
		v.Commit, found = string(old), append(found, v)
	}
	for _, v := range found {
		v.Message = fmt.Sprintf("%s, commit %s: %s", ref, git.OID(v.Commit).Short(), v.Message)
		if v.Hint == "" {
			v.Try("take that commit out, and write the record with git claimset")
		}
	}
	return found, err
}
