package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"claimset/git-claimset/event"
	"claimset/git-claimset/graph"
	"claimset/git-claimset/prose"
	"claimset/git-claimset/record"
	"claimset/git-claimset/verify"
)

// A summary shows at most this many decisions and unrecorded files.
const recentDecisions, maxUnrecorded = 5, 5

// A Summary is the state of a study, for whoever picks up the work (§2).
type Summary struct {
	Title          string            `json:"title"`
	Study          Optional          `json:"study"`
	Version        Optional          `json:"lab_spec_version"`
	Log            string            `json:"log,omitempty"` // set if this is the view from an agent's log
	Events         int               `json:"events"`
	Actors         []Item            `json:"actors"`
	Questions      []Item            `json:"questions"`
	Hypotheses     []Hypothesis      `json:"hypotheses"`
	OpenHypotheses []event.ID        `json:"open_hypotheses"`
	PendingPlans   []event.ID        `json:"pending_plans"`
	Tests          []Verdict         `json:"tests"`
	Approvals      []record.Approval `json:"approvals"`
	Disputes       []Item            `json:"open_disputes"`
	Runs           RunCounts         `json:"runs"`
	Attempts       []record.Attempt  `json:"open_attempts"`
	Decisions      []Item            `json:"recent_decisions"`
	AgentLogs      []verify.AgentLog `json:"agent_logs"`
	Outline
	// Assessment is left for the caller to fill, since it needs the project's files.
	graph.Assessment
	// Unrecorded names result files that no run holds. The caller fills it too.
	Unrecorded []string `json:"unrecorded_files,omitempty"`
}

// An Item is an event's latest ID with its content on one line.
type Item struct {
	ID   event.ID `json:"id"`
	Text string   `json:"text"`
	// Revision is its label, if it has been corrected.
	Revision string `json:"revision,omitempty"`
}

func itemOf(r *record.Record, e *event.Event) Item {
	return Item{e.ID, e.Body().Gist(), r.Revision(e.ID)}
}

func itemsOf(r *record.Record, events []*event.Event) []Item {
	return convert(events, func(e *event.Event) Item { return itemOf(r, e) })
}

// tagged returns the item with a tag before its text: "H1 [open] …".
func (i Item) tagged(tag string) Item {
	i.Text = "[" + tag + "] " + i.Text
	return i
}

func (i Item) String() string {
	return string(i.ID) + when(i.Revision != "", " ("+i.Revision+")") + " " + prose.Brief(i.Text, 2*gistWidth)
}

// A Hypothesis is a hypothesis with its current status.
type Hypothesis struct {
	Item
	Question event.ID       `json:"question,omitempty"` // empty if it is withheld
	Status   event.Standing `json:"status"`
	// Verdict is the outcome of its planned test, if Status contradicts that.
	Verdict event.Standing `json:"verdict,omitempty"`
	// Tested holds the words that the outcome applies to, if Text has replaced them.
	Tested string `json:"tested,omitempty"`
	// Serious counts the serious concerns about it and its tests. Concerns lists
	// those, of either level, that belong to no test.
	Serious  int          `json:"serious_concerns,omitempty"`
	Concerns *ConcernList `json:"concerns,omitempty"` // a pointer keeps the type comparable
}

func (h Hypothesis) concerns() ConcernList {
	if h.Concerns == nil {
		return nil
	}
	return *h.Concerns
}

func hypothesisOf(r *record.Record, e *event.Event) Hypothesis {
	h := Hypothesis{Item: itemOf(r, e)}
	h.Status, _ = r.Standing(e.ID)
	if body := event.As[event.Hypothesis](e); body != nil && r.Get(body.Question) != nil {
		h.Question = r.Latest(body.Question).ID
	}
	return h
}

// RunCounts counts runs by label, and those of either label that did not succeed.
type RunCounts struct {
	Confirmatory int `json:"confirmatory"`
	Exploratory  int `json:"exploratory"`
	Failed       int `json:"failed"`
	Imported     int `json:"imported,omitempty"`
	Withheld     int `json:"withheld,omitempty"`
}

// CountRuns counts the runs of a record.
func CountRuns(r *record.Record) RunCounts {
	var n RunCounts
	for _, e := range r.All(event.TypeRun) {
		run := event.As[event.Run](e)
		switch {
		case run == nil:
			n.Withheld++
			continue
		case run.Label == event.Confirmatory:
			n.Confirmatory++
		default:
			n.Exploratory++
		}
		if run.Imported() {
			n.Imported++
		}
		if run.ExitStatus != event.Success {
			n.Failed++
		}
	}
	return n
}

func (n RunCounts) String() string {
	text := fmt.Sprintf("%d confirmatory, %d exploratory; %d failed", n.Confirmatory, n.Exploratory, n.Failed)
	if n.Imported > 0 {
		text += fmt.Sprintf("; %d imported", n.Imported)
	}
	if n.Withheld > 0 {
		text += fmt.Sprintf("; %d more withheld", n.Withheld)
	}
	return text
}

// Summarise returns the state of r, which is a view of logs. Code may be nil.
func Summarise(logs *record.Logs, r *record.Record, code record.Code, open []record.Attempt) Summary {
	return SummaryOf(ConcernInput{Record: r, Logs: logs, Code: code, Attempts: open})
}

// SummaryOf is like Summarise, and can take the repository's other studies into account.
func SummaryOf(in ConcernInput) Summary {
	r, code, open, found := in.Record, in.Code, in.Attempts, FindConcerns(in)
	decisions := r.Current(event.TypeDecision)
	s := Summary{
		Title: r.Init().WorkingTitle, Study: Optional(r.Study()), Version: Optional(r.Init().LabSpecVersion),
		Log: r.Log, Events: len(r.Events()),
		Actors:         itemsOf(r, r.Current(event.TypeActor)),
		Questions:      itemsOf(r, r.Current(event.TypeQuestion)),
		OpenHypotheses: event.IDs(r.OpenHypotheses()),
		Tests:          convert(r.Tests(), func(t *record.Test) Verdict { return VerdictOf(t, code, open).With(found) }),
		Outline:        OutlineOf(r),
		Runs:           CountRuns(r), Attempts: open,
		Decisions: itemsOf(r, decisions[max(len(decisions)-recentDecisions, 0):]),
		Approvals: r.Approvals(),
	}
	for _, v := range s.Tests {
		if !v.Decided {
			s.PendingPlans = append(s.PendingPlans, v.Plan)
		}
	}
	if in.Logs != nil {
		s.AgentLogs = verify.AgentLogs(in.Logs)
	}
	for _, e := range r.Current(event.TypeHypothesis) {
		s.Hypotheses = append(s.Hypotheses, hypothesisOf(r, e).with(found))
	}
	for _, e := range r.OpenDisputes() {
		c := event.As[event.Check](e)
		s.Disputes = append(s.Disputes, Item{ID: e.ID, Text: c.Gist() + ": " + c.Notes})
	}
	return s
}

// Lines returns the summary as text.
func (s Summary) Lines() []string {
	var l lines
	l.add("%s", cmp.Or(s.Title, "(title withheld)"))
	if s.Study != "" {
		l[0] += " (study " + string(s.Study) + ")"
	}
	l.add("%s; runs: %s", prose.Count(s.Events, "event"), s.Runs)
	if s.Log != "" {
		l.add("As %s sees it, through its own log", s.Log)
	}
	var pending, decided []string
	for _, v := range s.Tests {
		if v.Decided {
			decided = append(decided, v.Brief())
		} else {
			pending = append(pending, v.Brief())
		}
	}
	l.section("Actors", convert(s.Actors, Item.String))
	l.section("Questions and hypotheses", s.questionLines())
	l.section("Tracked elsewhere", convert(s.OtherLinks(), record.RecordedLink.String))
	l.section("Pending plans", pending)
	l.section("Decided plans", decided)
	l.section("Concerns", convert(s.verdictConcerns(), concernLine))
	l.section("Findings", convert(s.Findings, findingLine))
	l.section("For a second look", convert(s.Concerns, graph.Concern.String))
	l.section("Open attempts", convert(s.Attempts, record.Attempt.String))
	l.section("Approvals", convert(s.Approvals, record.Approval.String))
	l.section("Open disputes", convert(s.Disputes, Item.String))
	l.section("Recent decisions", convert(s.Decisions, Item.String))
	l.section("Agent logs", convert(s.AgentLogs, func(log verify.AgentLog) string {
		state := "open"
		if log.Merged {
			state = "merged"
		}
		return fmt.Sprintf("%s %s, %s", log.Actor, state, prose.Count(log.Events, "event"))
	}))
	if n := len(s.Unrecorded); n > 0 {
		named := event.ShellWords(s.Unrecorded[:min(n, maxUnrecorded)]...)
		if n > maxUnrecorded {
			named += fmt.Sprintf(" and %d more", n-maxUnrecorded)
		}
		l.section("Result files that no run holds (run --results-from, or import)", []string{named})
	}
	return l
}

// verdictConcerns returns the concerns about the hypotheses and the tests. It leaves
// out the notes on tests that have not been run.
func (s Summary) verdictConcerns() (all ConcernList) {
	for _, v := range s.Tests {
		if len(v.DecidingRuns) > 0 {
			all = append(all, v.Concerns...)
		} else {
			all = append(all, v.Concerns.Serious()...)
		}
	}
	for _, h := range s.Hypotheses {
		all = append(all, h.concerns()...)
	}
	all.Sort()
	return all
}

func (s Summary) questionLines() []string {
	var l lines
	add := func(depth int, id event.ID, text string) {
		if relations := s.Relations(id); len(relations) > 0 {
			text += " (" + strings.Join(relations, "; ") + ")"
		}
		l.add("%s%s", strings.Repeat("  ", depth), text)
	}
	addHypotheses := func(depth int, question event.ID) {
		for _, h := range s.Hypotheses {
			if h.Question == question {
				add(depth, h.ID, fmt.Sprint(h.headline("")))
			}
		}
	}
	addHypotheses(1, "") // those whose question is not known
	for depth, b := range s.All() {
		i := slices.IndexFunc(s.Questions, func(q Item) bool { return q.ID == b.Question })
		add(depth, b.Question, s.Questions[i].String())
		addHypotheses(depth+1, b.Question)
	}
	return l
}
