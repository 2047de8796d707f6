package source

import (
	"errors"
	"io/fs"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/event"
	"claimset/git-claimset/record"
	"claimset/git-claimset/rules"
)

// Latest returns the latest version of a source. It fails if the source is withheld.
func Latest(r *record.Record, id event.ID) (*event.Event, error) {
	switch e := r.Latest(id); {
	case e == nil || e.Type != event.TypeSource:
		return nil, rules.Refuse(rules.L12, "there is no source %s", id).Try("git claimset list --type source")
	case event.As[event.Source](e) == nil:
		return nil, rules.Refuse(rules.L24, "the source %s is withheld", e.ID)
	default:
		return e, nil
	}
}

// ReadFile returns one of a source's files, after checking its recorded hash.
func ReadFile(lab fs.FS, e *event.Event, file event.File) ([]byte, error) {
	dir, present := Find(lab, e)
	if !present {
		hint := "git claimset doctor --fix restores them"
		if event.As[event.Source](e).Visibility == event.Private {
			hint = "they are private: copy lab/private from the checkout that captured them"
		}
		return nil, rules.Refuse(rules.L24, "the files of %s are not in this checkout", e.ID).Try("%s", hint)
	}
	data, err := fs.ReadFile(lab, dir+"/"+file.Path)
	if err == nil && canon.Sum(data) != file.Hash {
		err = errors.New(dir + "/" + file.Path + " does not match its recorded hash")
	}
	if err != nil {
		return nil, rules.Refuse(rules.L24, "%s is not as it was captured: %v", e.ID, err).Try("git claimset verify")
	}
	return data, nil
}

// An Excerpt is the first occurrence of some words in a source.
type Excerpt struct {
	Source event.ID `json:"source"`
	Quote
	Occurrences int `json:"occurrences"`
}

// Cite finds words in the text of the source e (L25).
func Cite(lab fs.FS, e *event.Event, words string) (*Excerpt, error) {
	s := event.As[event.Source](e)
	file, err := textFile(s)
	if err != nil {
		return nil, rules.Refuse(rules.L25, "%s cannot be quoted: %v", e.ID, err).Try("capture it again, with its text as --text FILE")
	}
	data, err := ReadFile(lab, e, *file)
	if err != nil {
		return nil, err
	}
	text, err := textOf(s, file, data)
	if err != nil {
		return nil, err
	}
	x := &Excerpt{Source: e.ID}
	if x.Quote, x.Occurrences, err = Locate(text, words); err != nil {
		dir, _ := Find(lab, e)
		return nil, rules.Refuse(rules.L25, "%s: %v", e.ID, err).Try("copy them from lab/%s/%s; only white space may differ", dir, file.Path)
	}
	return x, nil
}
