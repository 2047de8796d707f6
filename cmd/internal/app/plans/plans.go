// Package plans holds the use cases that fix a test or an estimate in advance.
package plans

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"claimset/cmd/internal/app"
	"claimset/cmd/internal/app/runs"
	"claimset/cmd/internal/escape"
	"claimset/cmd/internal/planfile"
	"claimset/cmd/internal/privatedata"
	"claimset/git-claimset/canon"
	"claimset/git-claimset/event"
	"claimset/git-claimset/experiment"
	"claimset/git-claimset/lab"
	"claimset/git-claimset/memo"
	"claimset/git-claimset/qualitative"
	"claimset/git-claimset/record"
	"claimset/git-claimset/rules"
	"claimset/refs"
)

// A Request is a plan, with the files that complete it.
type Request struct {
	event.Plan
	DataFiles    []string // each a file, which is hashed, or a description
	PrivateData  []string // files and folders, which are also marked as private
	HoldoutFiles []string
	Settings     []string // each FILE#KEY
	Secondary    []string // the secondary outcomes
	Approver     event.ID // or a registered name
	// Invocation is the command that the plan fixes, if it has a Command.
	Invocation runs.Invocation
	// File, if set, was read from FilePath. It adds the question, terms and hypotheses.
	File     *planfile.File
	FilePath string

	private []event.File // PrivateData, once it is hashed
}

// Written is the outcome of a Request.
type Written struct {
	Change *lab.Change // empty if the plan file was recorded already
	Plan   *event.Event
	// Warnings are those of §5.7.6, and this tool's own.
	Warnings []string
}

// A PartError is a mistake in one part of a plan. If the plan is a file, the
// first of Flags that it has gives the line.
type PartError struct {
	Flags []string
	Err   error
}

func (e *PartError) Error() string { return e.Err.Error() }
func (e *PartError) Unwrap() error { return e.Err }

// InPart returns err as a PartError, or nil.
func InPart(err error, flags ...string) error {
	if err == nil {
		return nil
	}
	return &PartError{flags, err}
}

// Write records a plan at the current state of the code, in one commit with
// whatever else its file adds.
func Write(s *app.Session, p Request) (w Written, err error) {
	if err := p.resolveLabels(s); err != nil {
		return w, err
	}
	if err := p.hashFiles(s); err != nil {
		return w, err
	}
	if err := p.fixSettings(s); err != nil {
		return w, InPart(err, "setting")
	}
	place, err := s.OpenForWrite()
	if err != nil {
		return w, err
	}
	var dirty []string
	if p.Code, dirty, err = place.Code.State(); err != nil {
		return w, err
	}
	extras, warnings, err := p.extras(s)
	if err != nil {
		return w, InPart(err, "run", "command")
	}
	write := s.Write
	if p.File != nil || p.Approver != "" {
		write = s.WriteOnLatest // another clone may have recorded the same file, or registered the approver
	}
	change, err := write(func(tx *lab.Tx, d lab.Draft) (err error) {
		w, err = p.append(tx, d, extras)
		return err
	})
	if w.Change = change; err != nil {
		return w, err
	} else if len(change.Events) == 0 {
		s.Say(lab.Info, "%s is recorded already, as %s; nothing was written", p.FilePath, w.Plan.ID)
		return w, nil
	}
	w.Warnings = append(w.Warnings, warnings...)
	for _, data := range p.private {
		if privatedata.IsCommitted(place, data) {
			w.Warnings = append(w.Warnings, "the private "+escape.Line(data.Path)+" is committed with the code, so git push would publish it")
		}
		if s.DryRun {
			continue
		}
		if err := privatedata.Remember(place, data); err != nil {
			return w, err
		}
	}
	// A plan of counts runs none of the project's code, so its state does not matter.
	if p.Planned() && len(dirty) > 0 && !qualitative.OnlyCounts(&p.Plan) {
		w.Warnings = append(w.Warnings, p.dirtyWarning(dirty, w.Plan.ID))
	}
	return w, nil
}

// extras checks the plan's command, and returns it with the plan's other extras.
func (p *Request) extras(s *app.Session) (x record.PlanExtras, warnings []string, err error) {
	x.Secondary = p.Secondary
	if p.File != nil {
		x.File = event.File{Path: fromTop(s, p.FilePath), Hash: p.File.Hash}
	}
	in := p.Invocation
	if len(in.Command) == 0 {
		if in.String() != (runs.Invocation{}).String() {
			err = app.Usagef("the options of run need the command that they are for").Try("give it after --, or in a plan file as command")
		}
		return x, nil, err
	}
	if warnings, err = in.Check(&p.Plan); err != nil {
		return x, nil, err
	}
	// The program may yet be built, or exist only where the test will run.
	for _, v := range rules.All(in.Startable()) {
		warnings = append(warnings, "the plan's command would not start here: "+v.Message)
	}
	x.Command, x.Directory = in.String(), runs.Directory(s)
	return x, warnings, nil
}

// fromTop returns the path of a file from the top of the code, or only its name if
// it is elsewhere.
func fromTop(s *app.Session, file string) string {
	if code := s.Place().Code; code != nil && code.Top != "" {
		if path, inside := refs.Within(code.Top, file); inside {
			return filepath.ToSlash(path)
		}
	}
	return filepath.Base(file)
}

// append adds the plan to a change. It leaves p as it is, since it may be called again.
func (p *Request) append(tx *lab.Tx, d lab.Draft, extras record.PlanExtras) (w Written, err error) {
	draft := new(event.Plan)
	if err := canon.Unmarshal(canon.Marshal(&p.Plan), draft); err != nil {
		return w, err
	}
	if p.File != nil {
		if err := (document{p.File, tx, d.By}).complete(draft); err != nil {
			return w, err
		}
	}
	view := tx.ViewOf(d.By)
	plan, err := forVersionOf(view, *draft)
	if err != nil {
		return w, InPart(err, "hypotheses")
	}
	extras.AddTo(plan, view.ActorKind(d.By))
	if p.File != nil && d.Supersedes == "" {
		if earlier, same := earlierPlan(view, plan); same {
			return Written{Plan: earlier}, nil
		} else if corrects(view, plan, earlier) {
			d.Supersedes = earlier.ID
		}
	}
	w.Warnings = append(view.PlanWarnings(plan, d.By), experiment.Forecast(view, plan, p.Invocation.Options)...)
	if t := view.Test(d.Supersedes); t != nil && len(t.Runs) > 0 {
		w.Warnings = append(w.Warnings, string(t.ID())+" has been run, so this correction does not change its verdict: to test again, write a new plan")
	}
	w.Warnings = append(w.Warnings, keepApproval(tx, d, plan)...)
	approver, err := findApprover(view, p.Approver)
	if err != nil {
		return w, InPart(err, "approver")
	}
	if err := privatedata.Mark(tx, d.By, p.private); err != nil {
		return w, err
	}
	w.Plan, err = appendPlan(tx, d, plan, approver)
	return w, InPart(err, partsAtFault(err)...)
}

// partsAtFault returns the flags that a refused plan most likely has wrong.
func partsAtFault(err error) []string {
	switch violations := rules.Violations(err); {
	case len(violations) == 0:
	case violations[0].Rule == rules.L15:
		return []string{"rule", "supported", "on"}
	case violations[0].Rule == rules.L32:
		return []string{"estimand"}
	}
	return nil
}

// fileName matches a description of data that was probably meant as a file's name.
var fileName = memo.Regexp(`^[^\s:]+\.[A-Za-z]\w*$`)

func (p *Request) hashFiles(s *app.Session) error {
	place, err := s.OpenForWrite()
	if err != nil {
		return err
	}
	for _, text := range p.DataFiles {
		data := event.DataSet{Description: text}
		if info, err := os.Stat(text); err == nil && (info.Mode().IsRegular() || info.IsDir()) {
			if data.Hash, err = place.HashData(text, false); err != nil {
				return InPart(err, "data")
			}
			data.Description = place.DataPath(text)
		} else if fileName().MatchString(text) {
			s.Say(lab.Warning, "there is no file %s, so the plan only describes that data, and nothing will be compared with it", text)
		}
		p.Data = append(p.Data, data)
	}
	for _, path := range p.PrivateData {
		hash, err := place.HashData(path, false)
		if err != nil {
			return InPart(rules.Refuse(rules.Schema, "--private-data must name a file or folder: %v", err), "private-data")
		}
		p.private = append(p.private, event.File{Path: place.DataPath(path), Hash: hash})
		if data := (event.DataSet{Description: place.DataPath(path), Hash: hash}); !slices.Contains(p.Data, data) {
			p.Data = append(p.Data, data)
		}
	}
	for _, path := range p.HoldoutFiles {
		hash, err := place.HashData(path, false)
		if err != nil {
			return InPart(rules.Refuse(rules.Schema, "--holdout must name a file or folder: %v", err), "holdout")
		}
		p.Holdout = append(p.Holdout, event.File{Path: place.DataPath(path), Hash: hash})
	}
	return nil
}

// fixSettings adds the settings' current values to the plan's rule.
func (p *Request) fixSettings(s *app.Session) error {
	if len(p.Settings) > 0 && p.Decision == nil {
		return app.Usagef("a setting is fixed as a parameter of the decision rule, and this plan has none").Try("give --setting to its runs instead")
	}
	settings, err := runs.ReadSettings(s, p.Settings)
	for _, setting := range settings {
		setting.FixIn(p.Decision)
	}
	return err
}

// forVersionOf returns the plan in the form that r's version of the specification has.
func forVersionOf(r *record.Record, plan event.Plan) (*event.Plan, error) {
	features := r.Features
	switch {
	case features.DecisionRules && plan.Criterion != "":
		return nil, rules.Refuse(rules.Schema, "only a record begun before v0.5 has a criterion").Try("give --supported and --not-supported")
	case !features.DecisionRules && (plan.Decision != nil || plan.Runs != ""):
		return nil, rules.Refuse(rules.Schema, "a v%s record has no decision rules", features.Version).Try("give --criterion")
	}
	for i, h := range plan.Hypotheses {
		if _, twice := r.Among(plan.Hypotheses[:i], h); twice {
			return nil, rules.Refuse(rules.Schema, "the plan names the hypothesis %s twice", h)
		}
	}
	if plan.Decision != nil {
		rule := *plan.Decision
		plan.Decision, rule.Quantities = &rule, slices.Clone(rule.Quantities)
		for i, q := range rule.Quantities {
			rule.Quantities[i].Value.Named = features.Name(q.Value.Name())
		}
		qualitative.PlaceCounts(&plan, features)
	}
	return &plan, nil
}

func (p *Request) dirtyWarning(files []string, plan event.ID) string {
	const shown = 10
	lines := []string{"these files have uncommitted changes, so the test will be flagged " + string(record.CodeChanged) + ":"}
	for _, file := range files[:min(len(files), shown)] {
		lines = append(lines, escape.Line(file))
	}
	if len(files) > shown {
		lines = append(lines, "and others, which git status lists")
	}
	advice := "to avoid that, commit or ignore them, and repeat this command"
	if p.File == nil {
		advice += " with --supersedes " + string(plan)
	}
	return strings.Join(append(lines, advice), "\n")
}
