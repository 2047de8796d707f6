// Package capture brings outside material into a lab as a source (§5.20): it
// reads or fetches a file, makes its text, and writes both with their event.
package capture

import (
	"cmp"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"claimset/git-claimset/event"
	"claimset/git-claimset/lab"
	"claimset/git-claimset/prose"
	"claimset/git-claimset/rules"
	"claimset/git-claimset/secret"
	"claimset/git-claimset/source"
)

// A Request describes a new source, or a correction of one.
type Request struct {
	// Given holds the fields that the researcher supplied. In a correction, empty fields
	// keep their previous values.
	Given event.Source
	// Handle is the author's name, of which only a pseudonym is recorded.
	Handle string
	// MaxPublicSize is the size of the largest file that may be committed; 0 is no limit.
	MaxPublicSize int64

	parts []part
}

// SetFiles sets the original file of a new source, and an optional transcription.
func (r *Request) SetFiles(original, text *File) (err error) {
	r.Given.Format = original.Format
	r.parts, err = partsOf(original, text)
	return err
}

// Append adds the source's event and files to tx, and returns warnings for the user.
func (r *Request) Append(l *lab.Lab, tx *lab.Tx, d lab.Draft) (warnings []string, err error) {
	view := tx.ViewOf(d.By)
	was, parts := defaults(), r.parts
	if d.Supersedes != "" {
		e, err := source.Latest(view, d.Supersedes)
		if err != nil {
			return nil, err
		}
		if parts, err = readParts(l.FS(), e); err != nil {
			return nil, err
		}
		was = *event.As[event.Source](e)
	}
	s := overlay(was, r.Given)
	for _, p := range parts {
		s.Files = append(s.Files, p.File)
	}
	if r.Handle != "" {
		if s.Author, err = pseudonym(l.FS(), tx, d.By, r.Handle); err != nil {
			return nil, err
		}
	}
	d.Body = &s
	e, err := tx.Append(d)
	if err != nil {
		return nil, err
	}
	if err := r.putFiles(l, tx, source.Dir(e.ID, s.Visibility), parts); err != nil {
		return nil, err
	}
	if d.Supersedes != "" && was.Visibility == event.Public && s.Visibility == event.Private {
		warnings = append(warnings, "the files were committed while the source was public, and stay in the branch's history")
	}
	if r.Handle != "" && strings.Contains(strings.ToLower(s.URI+"\n"+s.Title+"\n"+s.Description), strings.ToLower(source.Collapse(r.Handle))) {
		warnings = append(warnings, "the author's handle is in the source's address, title or description, which are recorded as given")
	}
	if d.Supersedes == "" {
		warnings = append(warnings, codingWarnings(view.Current(event.TypeSource), e, parts)...)
	}
	return warnings, nil
}

// defaults returns the default fields of a source. Even the study's own material is
// private by default, because a commit cannot be undone.
func defaults() event.Source {
	return event.Source{Method: "saved", RetrievedAt: event.Now(), Visibility: event.Private, Rights: event.Rights{Holder: event.HeldByThirdParty}}
}

// overlay returns was, with each non-empty field of given in place of its own.
func overlay(was, given event.Source) event.Source {
	return event.Source{
		URI: cmp.Or(given.URI, was.URI), Title: cmp.Or(given.Title, was.Title), Method: cmp.Or(given.Method, was.Method),
		RetrievedAt: cmp.Or(given.RetrievedAt, was.RetrievedAt), Format: cmp.Or(given.Format, was.Format),
		Visibility: cmp.Or(given.Visibility, was.Visibility),
		Rights: event.Rights{
			Holder:  cmp.Or(given.Rights.Holder, was.Rights.Holder),
			Licence: cmp.Or(given.Rights.Licence, was.Rights.Licence), Terms: cmp.Or(given.Rights.Terms, was.Rights.Terms),
		},
		ArchiveURI: cmp.Or(given.ArchiveURI, was.ArchiveURI), Author: cmp.Or(given.Author, was.Author), Venue: cmp.Or(given.Venue, was.Venue),
		PublishedAt: cmp.Or(given.PublishedAt, was.PublishedAt), Description: cmp.Or(given.Description, was.Description),
		Blocks: was.Blocks,
	}
}

func readParts(files fs.FS, e *event.Event) (parts []part, err error) {
	for _, file := range event.As[event.Source](e).Files {
		data, err := source.ReadFile(files, e, file)
		if err != nil {
			return nil, err
		}
		parts = append(parts, part{file, data})
	}
	return parts, nil
}

// pseudonym returns an author's pseudonym, and adds the salt and its fingerprint to
// tx.
func pseudonym(files fs.FS, tx *lab.Tx, by event.ID, handle string) (string, error) {
	salt, _, err := source.Salt(files, tx.Logs)
	if err != nil {
		return "", err
	}
	// Write the salt even if it was copied here by hand, so that it gets a backup copy.
	if _, err := fs.Stat(files, source.OldSaltPath); err != nil {
		tx.Put(source.SaltPath, []byte(salt+"\n"))
	}
	name := source.Pseudonym(salt, handle)
	tx.Put(source.FingerprintFile(name, salt))
	return name, source.CheckSalt(files, tx.ViewOf(by), salt)
}

// putFiles adds a source's files to tx. Commits cannot be undone, so it refuses a
// public file that is too large to push or that contains a credential.
func (r *Request) putFiles(l *lab.Lab, tx *lab.Tx, dir string, parts []part) error {
	if _, err := fs.Stat(l.FS(), dir); err == nil {
		return rules.Refuse(rules.L12, "lab/%s holds the files of a source that this record does not have yet", dir).
			Try("git claimset sync, if another clone captured it; else move the folder away")
	}
	for _, p := range parts {
		file := dir + "/" + p.Path
		tx.Put(file, p.data)
		if lab.IsPrivate(file) {
			continue
		}
		if r.MaxPublicSize > 0 && int64(len(p.data)) > r.MaxPublicSize {
			return rules.Refuse(rules.Limit, "a public source is committed, and its %s is larger than %s", p.Role, prose.Megabytes(r.MaxPublicSize)).
				Try("capture it with --private, or raise git config claimset.maxFileSize if the remote allows")
		}
		if found := secret.Find(string(p.data)); found != "" && !l.AllowSecrets {
			return rules.Refuse(rules.Secret, "a public source is committed, and its %s holds what looks like %s", p.Role, found).
				Try("capture it with --private; if it is no secret, add --allow-secrets")
		}
	}
	return nil
}

// codingWarnings returns warnings for those who will code the new source e: it has no
// text, or it duplicates another source.
func codingWarnings(sources []*event.Event, e *event.Event, parts []part) (warnings []string) {
	s, last := event.As[event.Source](e), parts[len(parts)-1]
	switch {
	case last.Role == event.RoleOriginal && !source.HasText(s.Format):
		warnings = append(warnings, fmt.Sprintf("a file of type %s has no text: it can be coded as a whole, and quoted only if captured with --text", s.Format))
	case event.Blank(string(last.data)):
		warnings = append(warnings, "the source has no visible text; a page that scripts fill in must be saved from a browser")
	}
	if i := slices.IndexFunc(sources, func(other *event.Event) bool {
		earlier := event.As[event.Source](other)
		return other != e && earlier != nil && slices.ContainsFunc(earlier.Files, parts[0].sameAs)
	}); i >= 0 {
		warnings = append(warnings, fmt.Sprintf("%s is the same file; if both are coded, both are counted", sources[i].ID))
	}
	return warnings
}
