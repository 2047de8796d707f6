// Package permalink builds the web address of a file at a commit, for the common
// git hosts.
package permalink

import (
	"net/url"
	"strings"

	"claimset/git-claimset/memo"
)

// File returns the address of a file in a repository, and whether it is pinned
// to commit. If the repository is a local path, it returns file unchanged.
func File(repository, commit, file string) (address string, pinned bool) {
	u := parseRepository(repository)
	if u == nil {
		return file, false
	}
	route := commitRoute(strings.ToLower(u.Hostname()))
	if route != "" && u.Scheme != "http" && u.Scheme != "https" {
		u.Scheme, u.Host = "https", u.Hostname() // these hosts serve under the same path
	}
	if route == "" || commit == "" {
		return u.JoinPath(file).String(), false
	}
	return u.JoinPath(route, commit, file).String(), true
}

var scpLike = memo.Regexp(`^(?:[^@/]+@)?([^:/\\]{2,}):([^/].*)$`)

// parseRepository reads a remote's address without its user and its .git, or
// returns nil if it names no host.
func parseRepository(repository string) *url.URL {
	repository = scpLike().ReplaceAllString(repository, "ssh://$1/$2")
	u, err := url.Parse(strings.TrimSuffix(strings.TrimRight(repository, "/"), ".git"))
	if err != nil || u.Host == "" {
		return nil
	}
	u.User = nil
	return u
}

// commitRoute returns the part of a host's URLs between the repository and the commit.
func commitRoute(host string) string {
	switch {
	case host == "github.com":
		return "blob"
	case strings.Contains(host, "gitlab"):
		return "-/blob"
	case host == "codeberg.org" || strings.Contains(host, "gitea") || strings.Contains(host, "forgejo"):
		return "src/commit"
	case host == "bitbucket.org":
		return "src"
	}
	return ""
}
