package source

import (
	"io/fs"
	"strings"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/event"
	"claimset/git-claimset/record"
	"claimset/git-claimset/rules"
)

// Clones that work apart can each make a salt, and the record cannot show it:
// one author then counts as two. So each pseudonym has a committed stamp, a
// file that holds a fingerprint of its salt. Stamps are named by pseudonym, so
// that no two clones write different ones and no renumbering moves them.
const stampsDir = "pseudonyms"

// Stamp returns the path and content of the stamp of a pseudonym made with salt.
func Stamp(pseudonym, salt string) (file string, data []byte) {
	return stampsDir + "/" + pseudonym, []byte(fingerprint(salt) + "\n")
}

// fingerprint tells salts apart. A salt is 128 random bits, so it cannot be
// found from this.
func fingerprint(salt string) string { return canon.Sum([]byte("salt " + salt)).Hex()[:16] }

// bySalt groups the current sources by the fingerprints of their authors' salts.
// Pseudonyms that another tool made have no stamp, and are left out.
func bySalt(lab fs.FS, r *record.Record) (groups canon.Map[[]event.ID]) {
	for _, e := range r.Current(event.TypeSource) {
		if s := event.As[event.Source](e); s != nil && isPseudonym(s.Author) {
			if stamp, err := fs.ReadFile(lab, stampsDir+"/"+s.Author); err == nil {
				key := strings.TrimSpace(string(stamp))
				groups.Set(key, append(groups.Get(key), e.ID))
			}
		}
	}
	return groups
}

// CheckSalt refuses a salt that made none of the record's pseudonyms.
func CheckSalt(lab fs.FS, r *record.Record, salt string) error {
	if groups := bySalt(lab, r); len(groups) > 0 && groups.Get(fingerprint(salt)) == nil {
		return rules.Refuse(rules.Record, "this checkout's salt is not the one that made the record's pseudonyms, and would give the same author another name").Try(copySalt)
	}
	return nil
}

// MixedSalts says which sources have pseudonyms that cannot be compared, or
// returns nil if all can.
func MixedSalts(lab fs.FS, r *record.Record) *rules.Violation {
	groups := bySalt(lab, r)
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
