package rules

import (
	"errors"
	"fmt"

	"github.com/hashicorp/go-multierror"

	"claimset/git-claimset/event"
)

// A Violation is one rule broken, with a hint on what to do about it.
type Violation struct {
	Rule    Rule     `json:"rule"`
	Seq     int      `json:"seq,omitempty"`
	Event   event.ID `json:"id,omitempty"`
	Message string   `json:"message"`
	Log     string   `json:"log,omitempty"` // the file, unless it is the main log
	Line    int      `json:"line,omitempty"`
	Hint    string   `json:"hint,omitempty"`
	// Commit is where a study's branch broke the rule, if its history was audited.
	Commit string `json:"commit,omitempty"`

	// The check that failed and the values that it failed on. Callers may reword
	// Message, so these are what identify the violation.
	check, values string
}

func (v *Violation) Error() string { return fmt.Sprintf("[%s] %s", v.Rule, v.Message) }

// Refuse returns a violation of rule.
func Refuse(rule Rule, format string, args ...any) *Violation {
	return &Violation{Rule: rule, Message: fmt.Sprintf(format, args...), check: format, values: fmt.Sprintln(args...)}
}

// Same reports whether v and other are the same fault, found twice: one check
// failed on the same values of the same event.
func (v *Violation) Same(other *Violation) bool {
	return v.Rule == other.Rule && v.Event == other.Event && v.check == other.check && v.values == other.values
}

// Try sets the hint.
func (v *Violation) Try(format string, args ...any) *Violation {
	v.Hint = fmt.Sprintf(format, args...)
	return v
}

// At sets the event that broke the rule.
func (v *Violation) At(e *event.Event) *Violation {
	v.Seq, v.Event = e.Seq, e.ID
	return v
}

// A Reported is a violation that has already been added to a list, returned so
// that the caller can fill in details. It does not implement error, so linters
// do not ask for it to be handled.
type Reported Violation

// Try sets the hint.
func (r *Reported) Try(format string, args ...any) *Reported {
	return (*Reported)((*Violation)(r).Try(format, args...))
}

// At sets the event that broke the rule.
func (r *Reported) At(e *event.Event) *Reported { return (*Reported)((*Violation)(r).At(e)) }

// Err returns all the violations as one error, or nil if there are none.
func Err(violations []*Violation) error {
	var all *multierror.Error
	for _, v := range violations {
		all = multierror.Append(all, v)
	}
	if all != nil {
		all.ErrorFormat = func(errs []error) string { return errors.Join(errs...).Error() }
	}
	return all.ErrorOrNil()
}

// Violations returns every violation in err, however it was joined or wrapped.
// Use it to ask whether err is a refusal; to report err, use [Split] or [All],
// which keep the other errors too.
func Violations(err error) []*Violation {
	violations, _ := Split(err)
	return violations
}

// Split separates err into its violations and its other errors, such as those
// of I/O. Nothing is left out.
func Split(err error) (violations []*Violation, others []error) {
	var parts []error
	switch e := err.(type) { //nolint:errorlint // this walks the tree one level at a time
	case nil:
		return nil, nil
	case *Violation:
		return []*Violation{e}, nil
	case *multierror.Error:
		parts = e.Errors
	case interface{ Unwrap() []error }:
		parts = e.Unwrap()
	case interface{ Unwrap() error }:
		parts = []error{e.Unwrap()}
	}
	for _, part := range parts {
		v, o := Split(part)
		violations, others = append(violations, v...), append(others, o...)
	}
	if len(violations) == 0 {
		return nil, []error{err} // whole, with the context that wraps it
	}
	return violations, others
}

// All returns everything in err in the form of violations, for a report. An
// error that breaks no rule has the label [System].
func All(err error) []*Violation {
	all, others := Split(err)
	for _, other := range others {
		all = append(all, Refuse(System, "%v", other))
	}
	return all
}
