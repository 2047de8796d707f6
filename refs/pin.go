package refs

import (
	"cmp"

	"claimset/git-claimset/lab"
	"claimset/git-claimset/report"
	"claimset/git-claimset/rules"
	"claimset/refs/git"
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

// MayRun refuses a run that would start in the record rather than in the code (§4.5).
func (p *Place) MayRun(dir string) error {
	if p.Holds(dir) || p.Code != nil && p.Code.fromStudy != "" {
		return rules.Refuse("L20", "a run starts in the code's checkout, and this is the record's").Try("change to the project's folder, and run it there")
	}
	return nil
}

// Pinnable reports whether a run's commit can have this code commit as a parent.
// Pushing the study then publishes it, so the user is told what that would send.
func (p *Place) Pinnable(commit string) bool {
	if p.Study == nil || commit == "" {
		return false
	}
	commits, ok := p.canPin(git.OID(commit), cmp.Or(p.Study.Remote(), DefaultRemote)) // it may be pushed one day
	if commits > 0 && p.Study.Anchors() {
		p.Say(lab.Warning, "this run publishes %s to %s with the study; --no-pin leaves the code out", report.Count(commits, "unpushed code commit"), p.Study.Remote())
	}
	return ok
}

// canPin reports whether a code commit can be pushed with the study, and how
// many commits that would publish.
func (p *Place) canPin(commit git.OID, remote string) (unpublished int, ok bool) {
	refuse := func(why string, args ...any) (int, bool) {
		p.Say(lab.Warning, "the code commit is recorded, but not kept with the study: "+why, args...)
		return 0, false
	}
	commits, oversized, err := p.Code.Unpublished(commit, remote, p.MaxFileSize())
	if err != nil {
		return refuse("%v", err)
	}
	cut, err := p.Code.CutShort(commit, remote)
	switch {
	case err != nil:
		return refuse("%v", err)
	case cut:
		return refuse("this clone is shallow, and %s may lack the history before it", remote)
	case oversized != "":
		return refuse("its history holds %s, which is larger than claimset.maxFileSize and could make the study impossible to push", oversized)
	}
	return commits, true
}
