package notes

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"claimset/git-claimset/event"
	"claimset/git-claimset/prose"
	"claimset/git-claimset/record"
	"claimset/git-claimset/report"
	"claimset/refs/git"
)

// commandWidth is how much of a run's command a note shows.
const commandWidth = 80

// Commits returns the code commits that runs used, each once.
func Commits(runs ...*event.Event) []git.OID {
	var commits []git.OID
	for _, e := range runs {
		run := event.As[event.Run](e)
		if run == nil { // withheld
			continue
		}
		if commit := git.OID(run.CodeVersion); commit.Valid() && !slices.Contains(commits, commit) {
			commits = append(commits, commit)
		}
	}
	return commits
}

// linesOf returns a study's note lines for each wanted commit: runs, then verdicts with
// their serious concerns.
func linesOf(study string, r *record.Record, input func() report.ConcernInput, wanted func(git.OID) bool) map[git.OID][]string {
	lines := map[git.OID][]string{}
	add := func(text string, runs ...*event.Event) {
		for _, commit := range Commits(runs...) {
			lines[commit] = append(lines[commit], study+": "+text+"\n")
		}
	}
	retractions := r.Retractions()
	for _, e := range r.All(event.TypeRun) {
		if run := event.As[event.Run](e); run != nil {
			add(describeRun(e.ID, run), e)
		}
		if retraction, ok := retractions[e.ID]; ok {
			add(fmt.Sprintf("%s is retracted by %s", e.ID, retraction.Decision), e)
		}
	}
	found := sync.OnceValue(func() *report.Concerns { return report.FindConcerns(input()) })
	for _, test := range r.Tests() {
		if !slices.ContainsFunc(Commits(test.Runs...), wanted) {
			continue
		}
		verdict := report.Verdict{Plan: test.ID(), Test: test}.With(found())
		if void := test.Void(); void != nil {
			add(void.String(), test.Runs...)
		}
		for _, v := range test.Verdicts() {
			if v.Recorded != nil {
				add(fmt.Sprintf("%s verdict of %s: %s %s", v.Recorded.ID, test.ID(), v.Hypothesis, v.Result()), test.Runs...)
			}
		}
		if codes := verdict.SeriousCodes(); codes != "" {
			add(fmt.Sprintf("%s has %s; see git claimset audit", test.ID(), codes), test.Runs...)
		}
	}
	return lines
}

func describeRun(id event.ID, run *event.Run) string {
	text := fmt.Sprintf("%s %s run", id, run.Label)
	if run.Plan != "" {
		text += " of " + string(run.Plan)
	}
	text += ", " + string(run.ExitStatus)
	if run.IsDirty() {
		text += ", with uncommitted changes"
	}
	return prose.Brief(text+": "+run.CommandLine(), len(text)+commandWidth)
}

func studyOf(line string) string {
	study, _, _ := strings.Cut(line, ": ")
	return study
}

// joinLines orders lines by study, so that a note does not depend on who wrote first.
func joinLines(lines []string) string {
	slices.SortStableFunc(lines, func(a, b string) int { return strings.Compare(studyOf(a), studyOf(b)) })
	return strings.Join(lines, "")
}
