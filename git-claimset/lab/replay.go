package lab

import (
	"cmp"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"claimset/git-claimset/event"
	"claimset/git-claimset/record"
	"claimset/git-claimset/rules"
)

// A Step is what one unpushed commit added to the record.
type Step struct {
	Started  []string // the logs that it opened
	Events   []*event.Event
	Receipts []record.Receipt
	KeptOut  []record.KeptOut
	Opens    *record.Attempt
	Closes   string
	// Unreported is set if the step's command has yet to print its IDs, although
	// earlier steps were reported.
	Unreported bool
}

// A Replayer applies steps on top of another clone's commits, in memory, much as
// git rebase does.
type Replayer struct {
	Texts Texts
	// Renamed maps each replayed event's old ID to its new one.
	Renamed map[event.ID]event.ID
	// Fates holds the result for each replayed event and each refused attempt.
	Fates []ReplayResult
	// Remarks tell the user which events changed in more than their IDs.
	Remarks []string

	logs         *record.Logs
	open         []record.Attempt
	lostAttempts map[string]bool // by nonce: another clone reserved the plan first
	reported     bool
	signer       *signer
	firstSeq     int // where this clone's main log parted from the remote's
}

// withdrawn stands for the ID of an event that was refused on replay.
const withdrawn event.ID = "WITHDRAWN1"

// NewReplayer starts from the remote's texts, receipts and open attempts. Reported
// says whether the user has already been told that the steps are recorded. If so,
// an event that now breaks a rule is kept as a note that quotes it. If not, its
// step is withdrawn and the command that wrote it fails.
func NewReplayer(texts Texts, receipts []record.Receipt, open []record.Attempt, reported bool) (*Replayer, error) {
	logs, err := texts.Usable()
	if err != nil {
		return nil, err
	}
	p := &Replayer{Texts: maps.Clone(texts), Renamed: map[event.ID]event.ID{}, logs: logs, open: open, lostAttempts: map[string]bool{}, reported: reported}
	p.logs.Receipts = append(logs.Receipts, record.NewReceipts(logs.Receipts, receipts)...)
	return p, nil
}

// ReadRowsFrom tells p where to read the rows of runs. A replayed run's rows are
// in ours, under its old ID; all others are in theirs.
func (p *Replayer) ReadRowsFrom(theirs, ours fs.FS) {
	p.logs.Rows = func(id event.ID, run *event.Run) ([]event.Observation, error) {
		for was, now := range p.Renamed {
			if now == id {
				return RowsIn(ours)(was, run)
			}
		}
		return RowsIn(theirs)(id, run)
	}
}

// SignFor lets p sign the replayed events again, with the keys of l's user.
func (p *Replayer) SignFor(l *Lab) { p.signer = l.signer() }

// AddReceipt makes a receipt known to the steps that follow, and has the next one
// record it.
func (p *Replayer) AddReceipt(r record.Receipt) { p.logs.Receipts = append(p.logs.Receipts, r) }

// Skip notes that the remote already has a step, in the form theirs, so that later
// steps refer to the remote's copies of its events.
func (p *Replayer) Skip(ours, theirs Step) {
	p.noteFork(ours)
	rest := theirs.Events
	for _, e := range ours.Events {
		if len(rest) == 0 {
			return
		}
		// A replay may have added a note, or turned the event into one.
		i := max(0, slices.IndexFunc(rest, func(t *event.Event) bool { return t.Type == e.Type }))
		if e.Origin == nil {
			p.Renamed[e.ID] = rest[i].ID
			p.Fates = append(p.Fates, ReplayResult{Was: string(e.Hash()), Line: rest[i].Line})
		}
		rest = rest[i+1:]
	}
}

// Replay returns the change that a step becomes, or nil if it is withdrawn.
func (p *Replayer) Replay(s Step) (*Change, error) {
	tx := NewTx(p.logs, p.Texts, rules.Env{
		Anchored: rules.AnchoredBy(p.logs.Receipts),
		Attempts: func() ([]record.Attempt, error) { return p.open, nil },
	})
	tx.allowSecrets = true
	if p.signer != nil {
		tx.useSigner(p.signer)
	}
	p.noteFork(s)
	before := len(p.Fates)
	if err := p.replay(tx, s); err != nil {
		refusal := rules.Violations(err)
		if p.reported && !s.Unreported || len(refusal) == 0 || slices.ContainsFunc(s.Events, isRun) {
			return nil, err
		}
		p.Fates = p.Fates[:before]
		for _, e := range s.Events {
			p.Renamed[e.ID] = withdrawn
			p.Fates = append(p.Fates, ReplayResult{Was: string(e.Hash()), Refusal: refusal})
		}
		return nil, nil
	}
	if err := tx.sign(); err != nil {
		return nil, err
	}
	for i, result := range p.Fates[before:] {
		p.Fates[before+i].Line = cmp.Or(tx.signed[result.Line], result.Line)
	}
	filed, err := record.ParseLines[record.Receipt](p.Texts[record.ReceiptsPath])
	if err != nil {
		return nil, err
	}
	stale := func(r record.Receipt) bool { return len(rules.Receipt(p.logs, r)) > 0 }
	if tx.empty() && len(s.Events) == 0 && s.Opens != nil {
		return nil, nil
	}
	tx.AddReceipts(record.NewReceipts(filed, slices.DeleteFunc(slices.Concat(p.logs.Receipts, s.Receipts), stale)))
	c := tx.Finish()
	p.logs = tx.Logs
	c.ApplyTo(p.Texts)
	return c, nil
}

func isRun(e *event.Event) bool { return e.Type == event.TypeRun }

func (p *Replayer) replay(tx *Tx, s Step) error {
	for _, name := range s.Started {
		if key, _ := record.ContributorOf(name); key != "" {
			tx.contributorLog(key)
			continue
		}
		// If another clone opened the same log, its events simply join that one.
		if actor := event.Rename(event.ID(name), p.Renamed); tx.Logs.Log(string(actor)) == nil {
			if _, err := tx.Start(actor); err != nil {
				return err
			}
		}
	}
	if s.Opens != nil {
		p.replayAttempt(tx, *s.Opens)
	}
	for _, e := range s.Events {
		if e.Origin != nil {
			continue // written again by its merge
		}
		now, err := p.replayEvent(tx, s, e)
		if err != nil {
			return err
		}
		if e.Signature != now.Signature && len(tx.Main().SigningKeys(now)) == 0 {
			p.Remarks = append(p.Remarks, fmt.Sprintf("%s has a new header, so its signature would not hold and is left out", now.ID))
		}
		p.Renamed[e.ID] = now.ID
		p.Fates = append(p.Fates, ReplayResult{Was: string(e.Hash()), Line: now.Line})
	}
	for _, k := range s.KeptOut {
		k.Path = p.Path(k.Path)
		tx.AddText(record.KeptOutPath, record.FormatLines([]record.KeptOut{k}))
	}
	return nil
}

// Path returns where a file of the lab belongs after the renaming: the folders
// of runs and sources are named by their IDs.
func (p *Replayer) Path(file string) string {
	parts := strings.Split(file, "/")
	for i := 1; i < min(len(parts), 3); i++ {
		if parts[i-1] == record.RunsDir || parts[i-1] == record.SourcesDir {
			parts[i] = string(event.Rename(event.ID(parts[i]), p.Renamed))
			break
		}
	}
	return strings.Join(parts, "/")
}

func (p *Replayer) replayAttempt(tx *Tx, a record.Attempt) {
	a.Plan, a.By = event.Rename(a.Plan, p.Renamed), event.Rename(a.By, p.Renamed)
	if v := rules.Attempt(tx.ViewOf(a.By), p.open, a); v != nil {
		p.lostAttempts[a.Nonce] = true
		p.Fates = append(p.Fates, ReplayResult{Was: a.Nonce, Refusal: []*rules.Violation{v}})
		return
	}
	tx.Reserve(a)
	p.open = append(p.open, a)
}

func (p *Replayer) replayEvent(tx *Tx, s Step, e *event.Event) (*event.Event, error) {
	d := Draft{By: event.Rename(e.By, p.Renamed), Supersedes: event.Rename(e.Supersedes, p.Renamed), At: e.At}
	if e.By == e.ID {
		d.By = Self
	}
	if key, _ := record.ContributorOf(e.Log); key != "" {
		log := tx.contributorLog(key)
		if tx.appendUnchanged(log, e) {
			return e, nil
		} else if d.By == Self {
			d.By = tx.nextID(tx.View(log), e.Type)
		}
	}
	raw := event.Rewrite(e.Type, e.Raw, p.Renamed)
	var now *event.Event
	var err error
	switch body := event.Decode(e.Type, raw).(type) {
	case *event.Run:
		d.Body = body
		return p.replayRun(tx, s, d)
	case *event.Merge:
		if err := tx.sign(); err != nil {
			return nil, err
		}
		trial := NewTx(tx.Logs, tx.texts, tx.Env)
		if _, err = trial.Merge(d, record.MergedLogs(body)); err == nil {
			return tx.Merge(d, record.MergedLogs(body))
		}
	case *event.Approval:
		if err = p.checkSeen(tx.ViewOf(d.By), body); err == nil {
			now, err = tx.appendRaw(d, e.Type, raw)
		}
	case *event.Extension:
		for _, earlier := range tx.Main().All(event.TypeExtension) {
			if earlier.ContentHash == e.ContentHash {
				return earlier, nil
			}
		}
		now, err = tx.appendRaw(d, e.Type, raw)
	default:
		now, err = tx.appendRaw(d, e.Type, raw)
	}
	if err == nil || !p.reported || s.Unreported || len(rules.Violations(err)) == 0 {
		return now, err
	}
	d.Supersedes = ""
	d.Body = &event.Note{Text: fmt.Sprintf("Written offline as the %s %s, which no longer passes on top of the remote's events (%v). It read: %s", e.Type, e.ID, err, e.Raw)}
	if now, err = tx.Append(d); err == nil {
		p.Remarks = append(p.Remarks, fmt.Sprintf("the %s %s no longer passes, and is quoted in the note %s", e.Type, e.ID, now.ID))
	}
	return now, err
}

func (p *Replayer) noteFork(s Step) {
	if i := slices.IndexFunc(s.Events, func(e *event.Event) bool { return e.Log == "" }); i >= 0 && p.firstSeq == 0 {
		p.firstSeq = s.Events[i].Seq
	}
}

// checkSeen refuses an approval whose target another clone has corrected. An approval
// applies to the version that it follows, and its writer has not seen that one.
func (p *Replayer) checkSeen(view *record.Record, a *event.Approval) error {
	latest := view.Latest(a.Target)
	if view.Log != "" || latest == nil || p.firstSeq == 0 || latest.Seq < p.firstSeq || slices.Contains(slices.Collect(maps.Values(p.Renamed)), latest.ID) {
		return nil
	}
	return rules.Refuse(rules.L23, "%s has been corrected in another clone, and this approval was for the earlier version", a.Target).
		Try("read git claimset show %s --diff, and approve it again", a.Target)
}

func (p *Replayer) replayRun(tx *Tx, s Step, d Draft) (*event.Event, error) {
	var lost error
	run := d.Body.(*event.Run)
	view := tx.ViewOf(d.By)
	own := func(a record.Attempt) bool { return a.Nonce == s.Closes }
	if p.lostAttempts[s.Closes] || run.Label == event.Confirmatory && !slices.ContainsFunc(p.open, own) {
		if v := rules.Attempt(view, p.open, record.Attempt{Plan: run.Plan}); v != nil {
			lost = v
		}
	}
	if view.Test(run.Plan) == nil { // its plan has become a note
		run.Plan, run.PlanVersion = "", ""
	}
	was := run.Label
	e, err := tx.AppendRun(d, lost)
	if err != nil {
		return nil, err
	}
	if was != event.As[event.Run](e).Label {
		p.Remarks = append(p.Remarks, fmt.Sprintf("%s is now exploratory: it can no longer be the test of its plan", e.ID))
	}
	if tx.Close(p.open, s.Closes, e) {
		p.open = slices.DeleteFunc(p.open, own)
	}
	return e, nil
}
