package event

import (
	"strings"

	"claimset/git-claimset/memo"
)

const gitHubPrefix = "github-"

var (
	orcidPattern   = memo.Regexp(`^(\d{4}-){3}\d{3}[\dX]$`)
	accountPattern = memo.Regexp(`^[a-z0-9][a-z0-9_-]*$`)
)

// IsORCID reports whether s has the form of an ORCID iD.
func IsORCID(s string) bool {
	return len(s) == len("0000-0002-1825-0097") && orcidPattern().MatchString(s)
}

// IsKey reports whether s can be a contributor's key: an ORCID iD, or github-
// and an account in lower case (L34).
func IsKey(s string) bool {
	if account, ok := strings.CutPrefix(s, gitHubPrefix); ok {
		return accountPattern().MatchString(account)
	}
	return IsORCID(s)
}

// HasKey reports whether key is made from one of the actor's identifiers.
func (b *Actor) HasKey(key string) bool {
	return key == b.ORCID || key == gitHubPrefix+strings.ToLower(b.GitHub)
}

// Contributor returns the key that id begins with, or "" if it has none.
func (id ID) Contributor() string {
	if key := id.Log(); IsKey(key) {
		return key
	}
	return ""
}
