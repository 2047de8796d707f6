package source

import (
	"crypto/rand"
	"encoding/hex"
	"errors"
	"io/fs"
	"slices"
	"strings"

	"golang.org/x/text/cases"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/event"
	"claimset/git-claimset/record"
	"claimset/git-claimset/rules"
)

// Where the salt of a study's pseudonyms is kept, now and before v0.19.
const (
	SaltPath    = record.PrivateDir + "/" + OldSaltPath
	OldSaltPath = "pseudonym-salt"
)

// Pseudonym returns the name under which an author appears in a study.
func Pseudonym(salt, handle string) string {
	return "a-" + canon.Sum([]byte(salt + ":" + cases.Fold().String(Collapse(handle)))).Hex()[:12]
}

func isPseudonym(author string) bool {
	digits, prefixed := strings.CutPrefix(author, "a-")
	return prefixed && len(digits) == 12 && strings.Trim(digits, "0123456789abcdef") == ""
}

const copySaltHint = "copy lab/private from the checkout that captured the sources"

// Salt returns the study's salt. If it had to generate one, fresh is true and the
// caller must store it.
func Salt(lab fs.FS, logs *record.Logs) (salt string, fresh bool, err error) {
	for _, file := range []string{OldSaltPath, SaltPath} {
		if data, err := fs.ReadFile(lab, file); !errors.Is(err, fs.ErrNotExist) {
			if salt = strings.TrimSpace(string(data)); salt == "" && err == nil {
				err = rules.Refuse(rules.Record, "lab/%s is empty, and without a salt anyone could tell whose a pseudonym is", file).Try(copySaltHint)
			}
			return salt, false, err
		}
	}
	for _, log := range logs.All() {
		if slices.ContainsFunc(log.Events, func(e *event.Event) bool {
			return e.Type == event.TypeSource && isPseudonym(e.Raw.Get("author").String())
		}) {
			return "", false, rules.Refuse(rules.Record, "the record has pseudonyms, and this checkout lacks their salt: a new one would give the same author another name").
				Try(copySaltHint)
		}
	}
	var random [16]byte
	_, err = rand.Read(random[:])
	return hex.EncodeToString(random[:]), true, err
}
