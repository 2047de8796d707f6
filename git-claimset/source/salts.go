package source

import (
	"io/fs"
	"strings"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/event"
	"claimset/git-claimset/record"
	"claimset/git-claimset/rules"
)

// Two clones can each generate a salt. One author then gets two pseudonyms, and the
// log does not show it. To detect this, each pseudonym has a committed file with the
// fingerprint of its salt.
const fingerprintsDir = "pseudonyms"

// FingerprintFile returns the path and content of the file that records which salt
// made a pseudonym.
func FingerprintFile(pseudonym, salt string) (file string, data []byte) {
	return fingerprintsDir + "/" + pseudonym, []byte(fingerprint(salt) + "\n")
}

// fingerprint tells salts apart. It does not reveal a salt, which has 128 random bits.
func fingerprint(salt string) string { return canon.Sum([]byte("salt " + salt)).Hex()[:16] }

// groupBySalt groups the current sources by the fingerprints of their authors' salts.
// Pseudonyms that another tool made have no fingerprint, and are left out.
func groupBySalt(lab fs.FS, r *record.Record) (groups canon.Map[[]event.ID]) {
	for _, e := range r.Current(event.TypeSource) {
		if s := event.As[event.Source](e); s != nil && isPseudonym(s.Author) {
			if data, err := fs.ReadFile(lab, fingerprintsDir+"/"+s.Author); err == nil {
				key := strings.TrimSpace(string(data))
				groups.Set(key, append(groups.Get(key), e.ID))
			}
		}
	}
	return groups
}

// CheckSalt fails if the record has pseudonyms and none was made with salt.
func CheckSalt(lab fs.FS, r *record.Record, salt string) error {
	if groups := groupBySalt(lab, r); len(groups) > 0 && groups.Get(fingerprint(salt)) == nil {
		return rules.Refuse(rules.Record, "this checkout's salt is not the one that made the record's pseudonyms, and would give the same author another name").Try(copySaltHint)
	}
	return nil
}

// MixedSalts reports pseudonyms that were made with different salts. It returns nil if
// there are none.
func MixedSalts(lab fs.FS, r *record.Record) *rules.Violation {
	groups := groupBySalt(lab, r)
	if len(groups) < 2 {
		return nil
	}
	var lists []string
	for _, group := range groups {
		lists = append(lists, event.Join(group.Value, " "))
	}
	return rules.Refuse(rules.Record, "the pseudonyms were made with %d different salts (%s), so one author may count as several", len(groups), strings.Join(lists, "; ")).
		Try("give every clone the same lab/%s, then name the other sources' authors again: git claimset capture --supersedes %s --author HANDLE", SaltPath, groups[1].Value[0])
}
