package hooks

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"strings"

	"claimset/git-claimset/rules"
	"claimset/refs"
	"claimset/refs/git"
)

// prePush checks a push, and then does the work of Git LFS's hook.
func (c Call) prePush() error {
	if os.Getenv(git.OwnPush) != "" {
		return nil
	}
	var input strings.Builder
	c.Stdin = io.TeeReader(c.Stdin, &input)
	if err := c.checkPush(); err != nil {
		return err
	}
	return c.uploadLFS(input.String())
}

// uploadLFS uploads a push's large files if the shim is where Git LFS would have
// installed its own hook. Git LFS never replaces a hook, and does not say so.
func (c Call) uploadLFS(input string) error {
	if len(c.Args) < 2 || !c.Repo.UsesLFS() {
		return nil
	}
	dir, err := c.Repo.HooksDir()
	if err != nil {
		return err
	}
	shim := Shim{PrePush, filepath.Join(dir, string(PrePush))}
	earlier, _ := os.ReadFile(shim.Earlier()) // most often there is none
	if !shim.Installed() || bytes.Contains(earlier, []byte("lfs pre-push")) && executable(shim.Earlier()) {
		return nil
	}
	return c.Repo.RunLFSPrePush(c.Args[0], c.Args[1], input)
}

// checkPush checks what a push would add to the remote.
func (c Call) checkPush() error {
	remote, updates, err := c.readPush()
	if err != nil {
		return err
	}
	all, err := c.Repo.Refs("refs/heads", "refs/remotes")
	if err != nil {
		return err
	}
	studies, _ := refs.SortRefs(all)
	maps.DeleteFunc(all, func(ref string, _ git.OID) bool { return !strings.HasPrefix(ref, "refs/remotes/"+remote+"/") })
	_, published := refs.SortRefs(all)

	var found []*rules.Violation
	for _, u := range updates {
		var more []*rules.Violation
		if study, ok := refs.StudyOf(u.ref); ok {
			more, err = c.checkStudy(study, u.old, u.tip)
		} else if refs.IsCode(u.ref) {
			more, err = refs.Separation(c.Repo, studies, refs.CodeRange{Ref: u.ref, Tip: u.tip, Known: append(published, u.old)})
		} else {
			more, err = c.auditRecordRef(u, "")
		}
		if err != nil {
			return err
		}
		found = append(found, more...)
	}
	return rules.Err(found)
}

func (c Call) readPush() (remote string, updates []refUpdate, err error) {
	// The pre-commit framework consumes git's input, and passes on one ref in variables.
	if ref := os.Getenv("PRE_COMMIT_REMOTE_BRANCH"); ref != "" && len(c.Args) == 0 {
		remote = os.Getenv("PRE_COMMIT_REMOTE_NAME")
		tip, errTip := c.Repo.Resolve(cmp.Or(os.Getenv("PRE_COMMIT_TO_REF"), os.Getenv("PRE_COMMIT_LOCAL_BRANCH")))
		old, errOld := c.Repo.Resolve("refs/remotes/" + remote + "/" + strings.TrimPrefix(ref, "refs/heads/"))
		return remote, []refUpdate{{ref, old, tip}}, cmp.Or(errTip, errOld)
	}
	if len(c.Args) == 0 {
		return "", nil, errors.New(`pre-push needs the arguments that git gave the hook: git claimset hook pre-push -- "$@"`)
	}
	text, err := io.ReadAll(c.Stdin)
	for line := range strings.Lines(string(text)) {
		// The first field is what the user typed, and may hold spaces.
		f := strings.Fields(line)
		n := len(f)
		if n < 4 || !git.OID(f[n-1]).Valid() || !git.OID(f[n-3]).Valid() {
			return "", nil, fmt.Errorf("pre-push was given %q, which is not one of git's lines", line)
		}
		updates = append(updates, refUpdate{f[n-2], git.ParseOID(f[n-1]), git.ParseOID(f[n-3])})
	}
	return c.Args[0], updates, err
}

// checkStudy checks an update of a study's branch that this tool did not make.
func (c Call) checkStudy(study string, old, tip git.OID) ([]*rules.Violation, error) {
	ref := refs.Ref(study)
	// Only the remote knows whether it is a mirror, so the order of pushes is left to it.
	report, err := refs.AuditStudy(c.Repo, study, old, tip, refs.AuditOptions{Push: true, Mirror: true, Brief: true})
	if err != nil {
		return nil, err
	}
	for _, v := range report.Errors {
		v.Message, v.Hint = ref+": "+v.Message, cmp.Or(v.Hint, "git claimset doctor --fix puts the branch back, and keeps those commits")
	}
	return report.Errors, nil
}
