package source

import (
	"io/fs"
	"slices"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/event"
	"claimset/git-claimset/record"
)

// PrivateHashes returns the hashes of the files that must never be committed: the
// salt, and the files of private sources unless a public source has the same file.
func PrivateHashes(lab fs.FS, r *record.Record) []canon.Hash {
	var private []canon.Hash
	if salt, err := fs.ReadFile(lab, SaltPath); err == nil {
		private = append(private, canon.Sum(salt))
	}
	public := map[canon.Hash]bool{canon.Sum(nil): true}
	for _, e := range r.Current(event.TypeSource) {
		s := event.As[event.Source](e)
		if s == nil {
			continue
		}
		for _, file := range s.Files {
			if s.Visibility == event.Private {
				private = append(private, file.Hash)
			} else {
				public[file.Hash] = true
			}
		}
	}
	return slices.DeleteFunc(private, func(h canon.Hash) bool { return public[h] })
}
