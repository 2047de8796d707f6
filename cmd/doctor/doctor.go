// Package doctor finds what is wrong with a study's checkout, and restores what it
// can from git. It keeps a copy of whatever it replaces, and uses the network only
// to fix a push that the remote has declined.
package doctor

import (
	"fmt"
	"slices"

	"claimset/git-claimset/rules"
	"claimset/refs"
)

// A Level says how much a finding matters.
type Level string

// The levels.
const (
	// Problem keeps the record from being written or from verifying.
	Problem Level = "problem"
	// Advice is worth acting on, but nothing is broken.
	Advice Level = "advice"
	// Fixed marks something that this run of doctor has repaired.
	Fixed Level = "fixed"
)

// A Finding is one thing that is, or was, wrong.
type Finding struct {
	Study   string `json:"study,omitempty"`
	Level   Level  `json:"level"`
	Check   string `json:"check"`
	Message string `json:"message"`
	Detail  string `json:"detail,omitempty"`
	Remedy  string `json:"remedy,omitempty"`
}

const fixCommand = "git claimset doctor --fix"

// A checker collects the findings for one lab.
type checker struct {
	*refs.Place
	fix   bool
	found []Finding
}

// Examine checks the lab that w names, or every study if it names none.
func Examine(w refs.Where, fix bool) ([]Finding, error) { return examine(w, fix, false) }

// DryRun is like Examine without fix, and also leaves alone what an interrupted
// command left behind: its lock, its uncommitted changes and its run.
func DryRun(w refs.Where) ([]Finding, error) { return examine(w, false, true) }

func examine(w refs.Where, fix, dryRun bool) ([]Finding, error) {
	listed, err := refs.Studies(w)
	if err != nil {
		return nil, err
	}
	if w.Lab != "" || len(listed) == 0 {
		listed = []refs.Listed{{Name: w.Study, Attached: true}}
	}
	var found []Finding
	var last *checker
	for _, study := range listed {
		if w.Study != "" && w.Study != study.Name {
			continue
		}
		one := w
		one.Study = study.Name
		place, err := refs.Find(one)
		if refusals := rules.Violations(err); len(refusals) > 0 && study.Dir != "" {
			found = append(found, Finding{study.Name, Problem, "checkout", refusals[0].Message, "", refusals[0].Hint})
			continue
		} else if err != nil {
			return found, err
		}
		defer place.Close()
		place.DryRun = dryRun
		last = &checker{Place: place, fix: fix}
		if !study.Attached {
			last.add(Fixed, "checkout", "", "the checkout was missing, and is now at %s", place.Dir)
		}
		err = last.examine()
		if found = append(found, last.found...); err != nil {
			return found, err
		}
	}
	if last != nil && last.Study != nil {
		last.found = nil // the hooks serve every study
		err := last.hooks()
		return append(found, last.found...), err
	}
	if last == nil && len(found) == 0 {
		_, err := refs.Find(w) // says that there is no such study
		return nil, err
	}
	return found, nil
}

// examine checks causes before their effects, because some checks are skipped once a
// problem has been found.
func (c *checker) examine() error {
	checks := []func() error{c.lock, c.branch, c.files, c.uncommitted, c.runs, c.pushes, c.separation, c.validity}
	if c.Study == nil {
		checks = []func() error{c.lock, c.uncommitted, c.runs, c.validity}
	}
	for _, check := range checks {
		if err := check(); err != nil {
			return err
		}
	}
	return nil
}

func (c *checker) add(level Level, check, remedy, format string, args ...any) *Finding {
	c.found = append(c.found, Finding{Study: c.Name, Level: level, Check: check, Message: fmt.Sprintf(format, args...), Remedy: remedy})
	return &c.found[len(c.found)-1]
}

// addFixable adds a problem that --fix repairs.
func (c *checker) addFixable(check, format string, args ...any) *Finding {
	if c.fix {
		return c.add(Fixed, check, "", format, args...)
	}
	return c.add(Problem, check, fixCommand, format, args...)
}

// AnyProblem reports whether a problem remains.
func AnyProblem(found []Finding) bool {
	return slices.ContainsFunc(found, func(f Finding) bool { return f.Level == Problem })
}
