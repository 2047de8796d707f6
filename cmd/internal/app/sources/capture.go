// Package sources holds the use cases for outside material: capturing, quoting,
// coding and counting it, and registering other files.
package sources

import (
	"cmp"
	"io/fs"

	"claimset/cmd/internal/app"
	"claimset/git-claimset/capture"
	"claimset/git-claimset/event"
	"claimset/git-claimset/lab"
	"claimset/git-claimset/record"
	"claimset/git-claimset/source"
)

// A Capture asks for a source to be kept, or for its details to be corrected.
type Capture struct {
	capture.Request
	File     string // the file as it was saved
	Fetch    bool   // fetch Given.URI instead
	TextFile string // the text of a file that the tool cannot read
	Encoding string
	Limits   capture.Limits
}

// Add records a source.
func Add(s *app.Session, c Capture) (*lab.Change, error) {
	place, err := s.OpenForWrite()
	if err != nil {
		return nil, err
	}
	if s.Supersedes == "" {
		if err := c.readFiles(s); err != nil {
			return nil, err
		}
	}
	if _, noSalt := fs.Stat(place.FS(), source.SaltPath); noSalt != nil && c.Handle != "" {
		s.Fetch() // another clone may have made the study's salt
	}
	c.MaxPublicSize = place.MaxFileSize()
	var warnings []string
	change, err := s.Write(func(tx *lab.Tx, d lab.Draft) (err error) {
		warnings, err = c.Append(place.Lab, tx, d)
		return err
	})
	if err != nil {
		return nil, err
	}
	s.Warn(warnings...)
	if e := app.Last(change); event.As[event.Source](e).Visibility == event.Private && !s.DryRun {
		s.Say(lab.Info, "%s is private: its files are in no commit, so back up %s", e.ID, place.Path(record.PrivateDir))
	}
	return change, nil
}

// readFiles reads or fetches the files of a new source, before the lab is locked.
func (c *Capture) readFiles(s *app.Session) (err error) {
	var original, text *capture.File
	if c.TextFile != "" {
		if text, err = capture.Read(c.TextFile); err != nil {
			return err
		}
	}
	if c.Fetch {
		original, err = capture.Fetch(c.Given.URI, event.ToolName+"/"+s.Version, c.Limits)
		c.Given.Method = "fetched"
	} else {
		original, err = capture.Read(c.File)
	}
	if err == nil && c.Given.Format != "" {
		err = original.SetFormat(c.Given.Format)
	}
	if err != nil {
		return err
	}
	if c.Fetch && original.Name != c.Given.URI {
		s.Say(lab.Info, "the page came from %s", original.Name)
	}
	if c.Encoding != "" {
		cmp.Or(text, original).Encoding = c.Encoding
	}
	return c.SetFiles(original, text)
}
