package git

import (
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode/utf8"
)

// WriteCommit stores a commit as the user, signed if the user signs commits.
// If git has no identity for the user, the author is "claimset".
func (r *Repo) WriteCommit(tree OID, parents []OID, message string) (OID, error) {
	signs := r.Enabled("commit.gpgsign")
	if user := r.plainIdentity(); user != "" && !signs && utf8.ValidString(message) && !strings.Contains(message, "\x00") {
		return r.writePlainCommit(tree, parents, user, message)
	}
	args := []string{"commit-tree", string(tree)}
	for _, parent := range parents {
		args = append(args, "-p", string(parent))
	}
	if signs {
		args = append(args, "-S")
	}
	commit := func(env ...string) (string, error) {
		cmd := r.command(args...).WithConfig(fsyncConfig).WithConfig("i18n.commitEncoding=UTF-8").Input(message + "\n")
		if cmd.Env = append(cmd.Env, env...); signs {
			stdout, _, err := r.runWithTimeout(cmd)
			return strings.TrimSpace(stdout), err
		}
		return cmd.Text()
	}
	id, err := commit()
	if failedWith(err, "identity unknown", "empty ident") {
		id, err = commit("GIT_AUTHOR_NAME=claimset", "GIT_AUTHOR_EMAIL=claimset@localhost",
			"GIT_COMMITTER_NAME=claimset", "GIT_COMMITTER_EMAIL=claimset@localhost")
	}
	return OID(id), err
}

// plainIdentity returns "Name <address>" if the identity comes from user.name and
// user.email alone, and git would use both unchanged. Otherwise it returns "".
func (r *Repo) plainIdentity() string {
	const trimmed = " \t.,:;\"\\'"
	name, email := r.Config("user.name"), r.Config("user.email")
	plain := func(s string) bool {
		return s != "" && s == strings.Trim(s, trimmed) && !strings.ContainsAny(s, "<>\r\n")
	}
	overridden := r.Config("author.name")+r.Config("author.email")+r.Config("committer.name")+r.Config("committer.email") != "" ||
		slices.ContainsFunc(r.env, func(v string) bool {
			return strings.HasPrefix(v, "GIT_AUTHOR_") || strings.HasPrefix(v, "GIT_COMMITTER_")
		})
	if overridden || !plain(name) || !plain(email) || !utf8.ValidString(name+email) {
		return ""
	}
	return name + " <" + email + ">"
}

// writePlainCommit does what git commit-tree would, without starting a process.
func (r *Repo) writePlainCommit(tree OID, parents []OID, user, message string) (OID, error) {
	var data strings.Builder
	fmt.Fprintf(&data, "tree %s\n", tree)
	for _, parent := range parents {
		fmt.Fprintf(&data, "parent %s\n", parent)
	}
	now := time.Now()
	fmt.Fprintf(&data, "author %[1]s %[2]d %[3]s\ncommitter %[1]s %[2]d %[3]s\n\n%[4]s\n", user, now.Unix(), now.Format("-0700"), message)
	return r.writeObject("commit", strings.NewReader(data.String()), int64(data.Len()))
}
