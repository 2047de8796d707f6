package labfs

import (
	"errors"
	"fmt"
	"io/fs"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/record"
)

// Config is lab/config.json, which says where the record is anchored (§7.1).
type Config struct {
	Record *BranchConfig `json:"record,omitempty"`
	Anchor *AnchorConfig `json:"anchor,omitempty"`
}

// A BranchConfig describes a study branch. Its Remote is nil in desk mode.
type BranchConfig struct {
	Remote *string `json:"remote"`
	Branch string  `json:"branch"`
	Mode   string  `json:"mode,omitempty"`
}

// An AnchorConfig describes the anchor branch of a record without a study branch.
type AnchorConfig struct {
	Service record.Service `json:"service"`
	Remote  string         `json:"remote"`
	Branch  string         `json:"branch,omitempty"`
	Every   string         `json:"every"`
}

// Desk reports whether the record is kept on a branch that is never pushed.
func (c Config) Desk() bool { return c.Record != nil && c.Record.Remote == nil }

// Anchors reports whether the configuration asks for anchoring.
func (c Config) Anchors() bool {
	return c.Record != nil && !c.Desk() || c.Record == nil && c.Anchor != nil
}

// ReadConfig reads a lab's configuration; a lab may have none.
func ReadConfig(lab fs.FS) (Config, error) { return ReadJSON[Config](lab, record.ConfigPath) }

// ReadJSON reads a small JSON file. One that does not exist gives the zero T.
func ReadJSON[T any](dir fs.FS, file string) (T, error) {
	var value T
	data, err := fs.ReadFile(dir, file)
	if errors.Is(err, fs.ErrNotExist) {
		return value, nil
	} else if err == nil {
		err = canon.Read(data, &value)
	}
	if err != nil {
		return value, fmt.Errorf("%s: %w", file, err)
	}
	return value, nil
}
