package refs

import (
	"os"

	"claimset/git-claimset/lab"
	"claimset/git-claimset/secret"
)

// DefaultMaxFileSize is where the common hosts begin to warn; they refuse twice that.
const DefaultMaxFileSize = 50 << 20

// MaxFileSize returns the size above which a file is kept out of git.
func (p *Place) MaxFileSize() int64 {
	if p.Code == nil {
		return DefaultMaxFileSize
	}
	size, err := p.Code.Number("claimset.maxfilesize", DefaultMaxFileSize)
	if err != nil {
		p.Say(lab.Warning, "%v", err)
	}
	return size
}

// warnOfSize says when a log outgrows MaxFileSize, since no log can be kept out of git.
func (s *Study) warnOfSize(c *lab.Change) {
	limit := s.place().MaxFileSize()
	for _, w := range c.Writes {
		if before := int64(w.Offset); w.Append && before <= limit && limit < before+int64(len(w.Text)) {
			s.lab.Say(lab.Warning, "%s is now larger than claimset.maxFileSize, and many hosts refuse a file over 100 MB; keep bulk measurements in output files, or go on in a new study", w.Path)
		}
	}
}

// unfit says why a file must not go on a branch that is never rewritten.
func (s *Study) unfit(path string) (reason string, err error) {
	info, err := os.Lstat(path)
	switch {
	case err != nil:
		return "", err
	case !info.Mode().IsRegular():
		return "it is not a plain file", nil
	case info.Size() > s.place().MaxFileSize():
		return "it is larger than claimset.maxFileSize", nil
	}
	data, err := os.ReadFile(path)
	if found := secret.FindInFile(string(data)); found != "" && !s.lab.AllowSecrets {
		return "it holds what looks like " + found, nil
	}
	return "", err
}
