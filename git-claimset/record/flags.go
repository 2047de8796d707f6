package record

import (
	"slices"
	"strings"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/decision"
	"claimset/git-claimset/event"
)

// A Flag names something that weakens a test without making it invalid (§5.7.5).
type Flag string

// The flags of the specification, in the order they are reported.
const (
	CodeChanged         Flag = "code_changed_after_plan"
	HoldoutUsed         Flag = "holdout_used_elsewhere"
	ReproducesPrompting Flag = "reproduces_prompting_result"
	SourcesCaptured     Flag = "sources_captured_after_plan"
	DiagnosticMissing   Flag = "diagnostic_missing"
)

// Words returns the flag as it is printed.
func (f Flag) Words() string { return strings.ReplaceAll(string(f), "_", " ") }

// Code gives access to the project's commits.
type Code interface {
	// ChangedFiles lists the files that differ between two commits, or fails
	// if they cannot be compared.
	ChangedFiles(from, to string) ([]string, error)
	// RecordFolder is where the record lies in the code's checkout, or "".
	RecordFolder() string
}

var extensionFlags []func(*Test) []Flag

// RegisterFlags adds an extension's flags to those of every decided test.
func RegisterFlags(flags func(*Test) []Flag) { extensionFlags = append(extensionFlags, flags) }

// Flags returns all the flags of a decided test. Code may be nil.
func (t *Test) Flags(code Code) []Flag {
	flags := t.CoreFlags(code)
	if t.Decided() {
		for _, more := range extensionFlags {
			flags = append(flags, more(t)...)
		}
	}
	return flags
}

// CoreFlags is Flags without those of extensions.
func (t *Test) CoreFlags(code Code) []Flag {
	var flags []Flag
	if !t.Decided() {
		return nil
	}
	raise := func(f Flag, holds bool) {
		if holds {
			flags = append(flags, f)
		}
	}
	raise(CodeChanged, t.codeChanged(code))
	raise(HoldoutUsed, t.holdoutUsed())
	raise(ReproducesPrompting, t.reproducesPrompting())
	raise(SourcesCaptured, t.sourcesCaptured())
	raise(DiagnosticMissing, len(t.MissingDiagnostics()) > 0)
	return flags
}

func anyRun(runs []*event.Event, holds func(*event.Event, *event.Run) bool) bool {
	return slices.ContainsFunc(runs, func(e *event.Event) bool {
		run := event.As[event.Run](e)
		return run != nil && holds(e, run)
	})
}

func (t *Test) codeChanged(code Code) bool {
	// Plans have recorded their commit since they have had a decision rule.
	return t.record.Features.DecisionRules && anyRun(t.Runs, func(_ *event.Event, run *event.Run) bool {
		switch {
		case run.IsCounter():
			return false
		case run.IsDirty() || t.Plan.IsDirty():
			return true
		case run.CodeVersion == t.Plan.CodeVersion:
			return false
		case code == nil:
			return true
		}
		// The specification was amended to say that the record's own files are not code.
		folders := []string{code.RecordFolder()}
		for _, move := range t.record.Relocations() {
			folders = append(folders, move.From)
		}
		files, err := code.ChangedFiles(t.Plan.CodeVersion, run.CodeVersion)
		return err != nil || slices.ContainsFunc(files, func(file string) bool {
			return !slices.ContainsFunc(folders, func(folder string) bool { return strings.HasPrefix(file, folder+"/") })
		})
	})
}

// SharesFile reports whether a file of a has the hash of a file of b.
func SharesFile(a, b []event.File) bool {
	return slices.ContainsFunc(a, func(x event.File) bool {
		return slices.ContainsFunc(b, func(y event.File) bool { return x.Hash == y.Hash })
	})
}

func (t *Test) holdoutUsed() bool {
	return len(t.Plan.Holdout) > 0 && anyRun(t.record.All(event.TypeRun), func(e *event.Event, run *event.Run) bool {
		return !slices.Contains(t.Runs, e) && SharesFile(run.Data, t.Plan.Holdout)
	})
}

func (t *Test) reproducesPrompting() bool {
	r := t.record
	var prompts []event.ID
	for _, id := range t.Plan.Hypotheses {
		// A later correction of the hypothesis does not lift the flag.
		for _, version := range []*event.Event{r.AsOf(id, t.ID()), r.Latest(id)} {
			if h := event.As[event.Hypothesis](version); h != nil && h.Origin == event.FromExploration {
				prompts = append(prompts, h.PromptedBy...)
			}
		}
	}
	earlier, _ := r.Candidates(r.RunsBehind(prompts))
	if len(earlier) == 0 {
		return false
	}
	compared, _ := r.Candidates(t.Runs)
	if bindings := t.Bindings(); len(bindings) > 0 {
		compared = nil
		for _, b := range bindings {
			compared = append(compared, b.Matches...)
		}
	}
	found := map[string][]canon.Value{}
	for _, e := range earlier {
		found[e.Subject()] = append(found[e.Subject()], e.Value)
	}
	return slices.ContainsFunc(compared, func(c decision.Candidate) bool {
		return !canon.Equal(c.Value, "0") && slices.ContainsFunc(found[c.Subject()], func(v canon.Value) bool { return canon.Equal(c.Value, v) })
	})
}

func (t *Test) sourcesCaptured() bool {
	r := t.record
	return slices.ContainsFunc(r.All(event.TypeSource), func(e *event.Event) bool {
		source := event.As[event.Source](e)
		return source != nil && r.Before(t.ID(), r.Root(e.ID)) &&
			anyRun(t.Runs, func(_ *event.Event, run *event.Run) bool { return SharesFile(run.Data, source.Files) })
	})
}
