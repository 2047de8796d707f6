// Package doctor finds what is wrong with a study's checkout, and mends what git
// holds the truth about. It uses no network, and destroys nothing.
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
	// Fixed was a problem, or advice, until a moment ago.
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

const fixIt = "git claimset doctor --fix"

// A visit is the examination of one lab.
type visit struct {
	*refs.Place
	fix   bool
	found []Finding
}

// Examine looks at the lab that w names or, if it names none, at every study.
func Examine(w refs.Where, fix bool) ([]Finding, error) {
	listed, err := refs.Studies(w)
	if err != nil {
		return nil, err
	}
	if w.Lab != "" || len(listed) == 0 {
		listed = []refs.Listed{{Name: w.Study, Attached: true}}
	}
	var found []Finding
	var last *visit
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
		last = &visit{Place: place, fix: fix}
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

// examine goes from cause to effect: a check may be skipped once another has found a problem.
func (v *visit) examine() error {
	checks := []func() error{v.lock, v.branch, v.files, v.waiting, v.runs, v.pushes, v.apart, v.validity}
	if v.Study == nil {
		checks = []func() error{v.lock, v.waiting, v.runs, v.validity}
	}
	for _, check := range checks {
		if err := check(); err != nil {
			return err
		}
	}
	return nil
}

func (v *visit) add(level Level, check, remedy, format string, args ...any) *Finding {
	v.found = append(v.found, Finding{Study: v.Name, Level: level, Check: check, Message: fmt.Sprintf(format, args...), Remedy: remedy})
	return &v.found[len(v.found)-1]
}

// mendable adds a finding that --fix deals with.
func (v *visit) mendable(level Level, check, format string, args ...any) *Finding {
	if v.fix {
		return v.add(Fixed, check, "", format, args...)
	}
	return v.add(level, check, fixIt, format, args...)
}

// AnyProblem reports whether a problem remains.
func AnyProblem(found []Finding) bool {
	return slices.ContainsFunc(found, func(f Finding) bool { return f.Level == Problem })
}
