package event

import (
	"strings"

	"claimset/git-claimset/canon"
)

// Run records one command and its outputs (§5.9).
type Run struct {
	Plan        ID       `json:"plan,omitempty"`
	PlanVersion ID       `json:"plan_version,omitempty"`
	Label       Label    `json:"label"`
	Command     []string `json:"command"`
	Code
	Parameters  canon.Object  `json:"parameters,omitempty"`
	Seeds       []canon.Value `json:"seeds,omitempty"`
	Data        []File        `json:"data,omitempty"`
	Environment *Environment  `json:"environment,omitempty"`
	StartedAt   Time          `json:"started_at"`
	EndedAt     Time          `json:"ended_at"`
	ExitStatus  ExitStatus    `json:"exit_status"`
	ExitCode    *int          `json:"exit_code,omitempty"`
	Outputs     []File        `json:"outputs"`
	Results     *Rows         `json:"results,omitempty"` // from v0.23
	Codings     canon.Value   `json:"codings,omitempty"` // the qualitative block before v0.20
	Blocks
}

// Type implements Body.
func (*Run) Type() Type { return TypeRun }

// Refs implements Body.
func (b *Run) Refs(v Visitor) {
	v.One("plan", &b.Plan, TypePlan)
	v.One("plan_version", &b.PlanVersion, TypePlan)
}

// Gist implements Body.
func (b *Run) Gist() string {
	return strings.TrimSpace(b.Kind()+" "+string(b.Plan)) + ", " + string(b.ExitStatus) + ": " + b.CommandLine()
}

// Kind returns the run's label, and says if it was imported.
func (b *Run) Kind() string {
	if b.Imported() {
		return string(b.Label) + ", imported"
	}
	return string(b.Label)
}

// CommandLine returns the command as it would be typed at a shell.
func (b *Run) CommandLine() string { return ShellWords(b.Command...) }

// ShellWords joins words so that a POSIX shell reads them back as they are.
func ShellWords(words ...string) string {
	const plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=.,:/@%"
	quoted := make([]string, len(words))
	for i, word := range words {
		if quoted[i] = word; word == "" || strings.Trim(word, plain) != "" {
			quoted[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return strings.Join(quoted, " ")
}

// Output returns the output at path, or nil.
func (b *Run) Output(path string) *File {
	for i := range b.Outputs {
		if b.Outputs[i].Path == path {
			return &b.Outputs[i]
		}
	}
	return nil
}

// IsCounter reports whether the run's code was the tool's own counter.
func (b *Run) IsCounter() bool {
	counter := b.Parameters.Get("counter")
	return !counter.IsNull() && counter != `""`
}

// A File is a path and the hash of its content.
type File struct {
	Path string     `json:"path"`
	Hash canon.Hash `json:"hash"`
	Role string     `json:"role,omitempty"` // in a source: original or text
}

// An Environment describes the machine that made a run.
type Environment struct {
	Software canon.Object `json:"software,omitempty"`
	Hardware canon.Object `json:"hardware,omitempty"`
}

// An Observation is one number with its unit, uncertainty and conditions (§5.10).
// The optional parts stay raw JSON, since real records hold malformed ones.
type Observation struct {
	Named
	Value       canon.Value `json:"value"`
	Unit        canon.Value `json:"unit,omitempty"`
	Interval    canon.Value `json:"interval,omitempty"`
	Uncertainty canon.Value `json:"uncertainty,omitempty"`
	Statistic   canon.Value `json:"statistic,omitempty"`
	Approximate canon.Value `json:"approximate,omitempty"`
	Conditions  canon.Value `json:"conditions,omitempty"`
}

// Label returns the variable with its conditions: "loss [seed=1]".
func (o *Observation) Label() string {
	if conditions := Pairs(o.Conditions.Object()); conditions != "" {
		return o.Name() + " [" + conditions + "]"
	}
	return o.Name()
}

// Pairs formats an object for people to read: "seed=1, split=test".
func Pairs(o canon.Object) string {
	pairs := make([]string, len(o))
	for i, e := range o {
		pairs[i] = e.Key + "=" + e.Value.String()
	}
	return strings.Join(pairs, ", ")
}

// Result is an observation that a run wrote to a file (§5.10).
type Result struct {
	Observation
	Run    ID     `json:"run"`
	Source string `json:"source"`
	Blocks
}

var onlyRuns = []Type{TypeRun} // shared, since most events are results

// Type implements Body.
func (*Result) Type() Type { return TypeResult }

// Refs implements Body.
func (b *Result) Refs(v Visitor) { v.One("run", &b.Run, onlyRuns...) }

// Gist implements Body.
func (b *Result) Gist() string {
	return b.Label() + " = " + b.Value.String() + " (" + string(b.Run) + ")"
}

// ToolName is this tool's key among an environment's software.
const ToolName = "git-claimset"
