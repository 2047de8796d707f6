package checks

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"claimset/cmd/internal/app"
	"claimset/git-claimset/lab"
	"claimset/git-claimset/record"
	"claimset/git-claimset/report"
	"claimset/git-claimset/rules"
	"claimset/git-claimset/verify"
	"claimset/refs"
	"claimset/refs/git"
)

// Audit verifies the studies of the repository at url, or of this clone if that is
// "", and reports on each claim. It changes nothing.
func Audit(s *app.Session, url string, noFiles bool) (report.Audit, error) {
	a := auditor{session: s, noFiles: noFiles}
	var err error
	switch where := s.Where(); {
	case url != "" && s.Lab != "":
		err = app.Usagef("give a URL or --lab, not both")
	case url != "" && (lab.Exists(url) || lab.Exists(filepath.Join(url, refs.LabDir))):
		s.Lab = url
		err = a.auditFolder(s)
	case url != "":
		err = a.auditURL(url)
	case where.Lab != "":
		err = a.auditFolder(s)
	default:
		err = a.auditClone()
	}
	if err == nil && len(a.studies) == 0 {
		err = rules.Refuse(rules.Layout, "there is no study %s, so nothing was audited", cmp.Or(s.Study, "in this repository")).
			Try("a study is a branch named claimset/NAME; for a lab in a folder, give --lab DIR")
	}
	return report.AuditOf(a.studies), err
}

type auditor struct {
	session *app.Session
	noFiles bool
	studies []report.AuditedStudy

	checkouts map[string]*checkout // by study; complete once verifying is done
	verifying sync.WaitGroup
}

// wanted reports whether the user asked for a study. $CLAIMSET_STUDY does not narrow
// an audit, which could otherwise pass by overlooking a study.
func (a *auditor) wanted(study string) bool { return a.session.Study == "" || a.session.Study == study }

func (a *auditor) scope() string {
	if a.noFiles {
		return "the hash chain and the rules, but not the files"
	}
	return "the hash chain, the rules and the files"
}

func (a *auditor) auditURL(url string) error {
	review, err := refs.ReviewURL(url)
	if err != nil {
		return err
	}
	defer review.Remove()
	return a.auditBranches(review)
}

func (a *auditor) auditClone() error {
	listed, err := refs.Studies(refs.Where{Dir: "."})
	if err != nil {
		return err
	}
	a.verifyCheckouts(listed)
	defer a.verifying.Wait()
	review, err := refs.ReviewClone(".")
	if err != nil {
		return err
	}
	if review != nil {
		defer review.Remove()
		if review.Unreachable != nil {
			a.session.Say(lab.Warning, "the remote could not be read, so only this clone's copy is audited: %v", review.Unreachable)
		}
		if err := a.auditBranches(review); err != nil {
			return err
		}
	}
	for _, study := range listed {
		if !study.OnBranch && study.Attached && a.wanted(study.Name) {
			if err := a.auditFolder(a.session.ForStudy(study.Name)); err != nil {
				return err
			}
		}
	}
	if len(a.studies) == 0 && a.session.Study == "" && (lab.Exists(".") || lab.Exists(refs.LabDir)) {
		return a.auditFolder(a.session)
	}
	return nil
}

// auditBranches audits the studies of a review.
func (a *auditor) auditBranches(review *refs.Review) error {
	// A study's concerns depend on the others, so all are read first.
	reports, logs := map[string]*verify.Report{}, map[string]*record.Logs{}
	for _, tip := range review.Studies {
		found, err := refs.AuditStudy(review.Repo, tip.Study, "", tip.Commit, refs.AuditOptions{NoFiles: a.noFiles})
		if err != nil {
			found = &verify.Report{Record: record.New(0), Logs: &record.Logs{Main: new(record.Log)}}
			found.Fail(rules.Refuse(rules.System, "the study could not be audited: %v", err))
		}
		reports[tip.Study], logs[tip.Study] = found, found.Logs
	}
	a.verifying.Wait()
	for _, tip := range review.Studies {
		if !a.wanted(tip.Study) {
			continue
		}
		found := reports[tip.Study]
		found.Fail(tip.Lost)
		if c := a.checkouts[tip.Study]; c != nil {
			c.addErrorsTo(found)
		}
		attempts, err := refs.OpenAttempts(review.Repo, tip.Commit)
		if err != nil {
			return err
		}
		in := report.ConcernInput{Others: logs, Code: refs.CodeOf(&refs.Checkout{Repo: review.Repo}), Attempts: attempts, Now: time.Now()}
		study := report.AuditStudy(tip.Study, found, in, fmt.Sprintf("%s, and the branch's whole history up to %s", a.scope(), tip.Commit.Short()))
		study.Keys = a.describeKeys(found.Record, review.Repo)
		if study.Commit = string(tip.Commit); review.Unreachable != nil {
			study.NoteOrder("the remote could not be read, so it may have events that this clone lacks")
		} else if !tip.Pushed {
			study.NoteOrder("the latest commits are only in this clone, where they can still be rewritten")
		}
		a.studies = append(a.studies, study)
	}
	return nil
}

// describeKeys looks a record's keys up in the reader's allowed signers file. That is
// named by the settings of their own clone or, outside one, by those that repo has.
func (a *auditor) describeKeys(r *record.Record, repo *git.Repo) []string {
	if len(r.Bindings()) == 0 {
		return nil
	}
	if own, err := git.Open("."); err == nil {
		defer own.Close()
		repo = own
	}
	allowed, err := verify.ReadAllowedSigners(repo.Config(verify.AllowedSignersSetting))
	if err != nil {
		a.session.Say(lab.Warning, "%v", err)
	}
	return verify.DescribeKeys(r, allowed)
}

// A checkout is the verification of a study's checked-out files, which are what the
// other commands show.
type checkout struct {
	found *verify.Report
	err   error
}

// verifyCheckouts starts to verify the checkouts of the study branches. That takes about as
// long as auditing the branches, so the two are done side by side.
func (a *auditor) verifyCheckouts(listed []refs.Listed) {
	a.checkouts = map[string]*checkout{}
	for _, study := range listed {
		if !study.OnBranch || !study.Attached || !a.wanted(study.Name) {
			continue
		}
		place, err := a.session.ForStudy(study.Name).OpenReadOnly()
		c := &checkout{err: err}
		if a.checkouts[study.Name] = c; err == nil {
			a.verifying.Go(func() { c.found, c.err = place.Verify(refs.VerifyOptions{NoFiles: a.noFiles}) })
		}
	}
}

// addErrorsTo adds the errors that the audit of the branch has not found too.
func (c *checkout) addErrorsTo(branch *verify.Report) {
	if c.err != nil {
		branch.Warn(rules.Layout, "the study's checkout could not be compared with its branch: %v", c.err)
		return
	}
	for _, v := range c.found.Errors {
		if !slices.ContainsFunc(branch.Errors, v.Same) {
			v.Message = "in this checkout, " + v.Message
			branch.Fail(v)
		}
	}
}

// auditFolder audits a lab from its files alone.
func (a *auditor) auditFolder(s *app.Session) error {
	place, err := s.OpenReadOnly()
	if err != nil {
		return err
	}
	found, err := place.Verify(refs.VerifyOptions{NoFiles: a.noFiles})
	if err != nil {
		return err
	}
	in := place.ConcernInput(found.Logs, found.Record)
	in.Now = time.Now()
	study := report.AuditStudy(place.Name, found, in, a.scope()+", and no history")
	if study.Keys = verify.DescribeKeys(found.Record, nil); place.Code != nil {
		study.Keys = a.describeKeys(found.Record, place.Code.Repo)
	}
	study.NoteOrder("only a folder was checked, so events may have been removed from the end of its log, or the whole log replaced")
	a.studies = append(a.studies, study)
	return nil
}
