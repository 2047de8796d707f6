package ci

import (
	"fmt"

	"claimset/git-claimset/prose"
	"claimset/git-claimset/rules"
)

// Lines returns the result as it is shown in a terminal.
func (r *Result) Lines() []string {
	var lines []string
	for _, f := range r.findings() {
		lines = append(lines, f.level+": "+f.subject+": "+f.text())
	}
	if r.Compared && len(r.Mixed) == 0 {
		lines = append(lines, "the pull request keeps record and code apart")
	}
	for _, s := range r.Studies {
		lines = append(lines, s.headline())
		for _, verdict := range s.Verdicts {
			lines = append(lines, "  "+verdict)
		}
	}
	if len(r.Studies) == 0 {
		lines = append(lines, "the remote has no studies")
	}
	return lines
}

func (s Study) headline() string {
	at := s.Commit.Short()
	if s.Since != "" {
		at += ", checked since " + s.Since.Short()
	}
	return fmt.Sprintf("study %s at %s: %s, %s, %s", s.Name, at,
		prose.Count(s.Events, "event"), prose.Count(len(s.Errors), "error"), prose.Count(len(s.Warnings), "warning"))
}

type finding struct {
	level, subject string
	*rules.Violation
	inCode bool // its Log and Line are a place in the code
}

func (f finding) text() string {
	if f.Hint == "" {
		return f.Error()
	}
	return f.Error() + "; " + f.Hint
}

// findings lists errors before warnings, since a host shows only the first few.
func (r *Result) findings() []finding {
	var all []finding
	add := func(level, subject string, violations []*rules.Violation) {
		for _, v := range violations {
			all = append(all, finding{level: level, subject: subject, Violation: v})
		}
	}
	add("error", "pull request", r.Mixed)
	add("error", "code", r.InCode)
	for _, v := range r.Manuscript {
		all = append(all, finding{level: "error", subject: fmt.Sprintf("%s:%d", v.Log, v.Line), Violation: v, inCode: true})
	}
	for _, s := range r.Studies {
		add("error", "study "+s.Name, s.Errors)
	}
	for _, s := range r.Studies {
		add("warning", "study "+s.Name, s.Warnings)
	}
	return all
}
