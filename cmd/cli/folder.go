package cli

import (
	"cmp"

	"claimset/git-claimset/lab"
	"claimset/git-claimset/rules"
)

// Until package refs exists, a lab is a plain folder. Its Where, Place, Find and
// git.Backend replace this file, in call.go and version.go.

const backend = "portable"

// Where says which lab is meant.
type Where struct {
	Dir, Lab, Study string
	Tell            func(lab.Notice)
}

// A Place is an opened lab.
type Place struct{ *lab.Lab }

func find(w Where) (*Place, error) {
	l := lab.At(cmp.Or(w.Lab, "lab"))
	if !lab.Exists(l.Dir) {
		return nil, rules.Refuse(rules.Layout, "there is no lab at %s", l.Dir)
	}
	l.Tell = w.Tell
	return &Place{l}, nil
}
