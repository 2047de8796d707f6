package study

import (
	"os"

	"claimset/git-claimset/lab"
	"claimset/git-claimset/secret"
	"claimset/refs/internal/checkout"
)

// warnIfLarge says when a log outgrows MaxFileSize, since no log can be kept out of git.
func (s *Study) warnIfLarge(c *lab.Change) {
	limit := checkout.MaxFileSize(s.Code, s.Lab)
	for _, w := range c.Writes {
		if before := int64(w.Offset); w.Append && before <= limit && limit < before+int64(len(w.Text)) {
			s.Lab.Say(lab.Warning, "%s is now larger than claimset.maxFileSize, and many hosts refuse a file over 100 MB; keep bulk measurements in output files, or go on in a new study", w.Path)
		}
	}
}

// ReasonToKeepOut returns the reason why a file must not be committed, or "". A
// study branch is never rewritten, so a mistake would be permanent.
func (s *Study) ReasonToKeepOut(path string) (reason string, err error) {
	info, err := os.Lstat(path)
	switch {
	case err != nil:
		return "", err
	case !info.Mode().IsRegular():
		return "it is not a plain file", nil
	case info.Size() > checkout.MaxFileSize(s.Code, s.Lab):
		return "it is larger than claimset.maxFileSize", nil
	}
	data, err := os.ReadFile(path)
	if found := secret.FindInFile(string(data)); found != "" && !s.Lab.AllowSecrets {
		return "it holds what looks like " + found, nil
	}
	return "", err
}
