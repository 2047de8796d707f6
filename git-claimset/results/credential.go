package results

import (
	"claimset/git-claimset/canon"
	"claimset/git-claimset/secret"
)

// Credential names a credential that the entry's result would put in the log,
// or returns "".
func (e *Entry) Credential() string { return secret.FindInFile(string(canon.Marshal(&e.Observation))) }
