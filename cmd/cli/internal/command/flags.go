package command

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"claimset/cmd/internal/app"
	"claimset/git-claimset/event"
)

// Flags are the flags of one verb. As in package flag, a word in back quotes in
// a usage text names the flag's value.
type Flags struct {
	*pflag.FlagSet
}

// What this package knows of a flag is kept in its annotations.
const (
	markRequired = "required"
	markCommon   = "common"
	markChoices  = "choices"
	markSeveral  = "several" // several values may follow the flag
	markIDs      = "ids"     // of those values, only the ones that look like IDs belong to it
	markPaths    = "paths"   // further paths may follow it, as a shell pattern gives them
	markLabels   = "labels"  // a revision label in its value is resolved
)

// NewFlags returns an empty set, which keeps its flags in the order of declaration.
func NewFlags() *Flags {
	f := &Flags{FlagSet: pflag.NewFlagSet("", pflag.ContinueOnError)}
	f.SortFlags = false
	return f
}

func (f *Flags) mark(name, key string, values ...string) {
	if err := f.SetAnnotation(name, key, values); err != nil {
		panic(err) // a verb names a flag that it did not declare
	}
}

func marked(flag *pflag.Flag, key string) bool {
	_, ok := flag.Annotations[key]
	return ok
}

// Require makes it bad usage to leave out any of the named flags.
func (f *Flags) Require(names ...string) {
	for _, name := range names {
		f.mark(name, markRequired)
	}
}

// Several lets more values follow a flag, up to the next flag.
func (f *Flags) Several(name string) { f.mark(name, markSeveral) }

// OneOf limits the values of a flag to a closed list.
func (f *Flags) OneOf(name string, choices ...string) { f.mark(name, markChoices, choices...) }

// AnyGiven reports whether the command line gave any of the named flags.
func (f *Flags) AnyGiven(names ...string) bool { return slices.ContainsFunc(names, f.Changed) }

// Text declares a flag that takes one value. Its default is what p holds.
func (f *Flags) Text(p *string, name, usage string) { f.StringVar(p, name, *p, usage) }

// Switch declares a flag that takes no value.
func (f *Flags) Switch(p *bool, name, usage string) { f.BoolVar(p, name, false, usage) }

// ID declares a flag that names one event.
func (f *Flags) ID(p *event.ID, name, usage string) {
	f.Text((*string)(p), name, usage)
	f.Labelled(name)
}

// Each declares a flag that takes one value, and may be repeated.
func (f *Flags) Each(p *[]string, name, usage string) { f.StringArrayVar(p, name, nil, usage) }

// Paths is like Each for a flag that names files, and may come before a command.
// It takes all the files that the shell expands a pattern to.
func (f *Flags) Paths(p *[]string, name, usage string) {
	f.Each(p, name, usage)
	f.mark(name, markPaths)
}

// Words declares a flag that takes every value up to the next flag.
func (f *Flags) Words(p *[]string, name, usage string) {
	f.Each(p, name, usage)
	f.mark(name, markSeveral)
}

// IDs declares a flag that takes the IDs which follow it, with spaces or commas
// between them.
func (f *Flags) IDs(p *[]event.ID, name, usage string) {
	f.Var((*idList)(p), name, usage)
	f.mark(name, markSeveral)
	f.mark(name, markIDs)
	f.Labelled(name)
}

// Choice declares a flag that takes one of a closed list of values. Its default
// is what p holds.
func Choice[S ~string](f *Flags, p *S, name string, choices []S, usage string) {
	f.Var(textValue[S]{p}, name, usage)
	f.mark(name, markChoices, Strings(choices)...)
}

// Strings converts words of any string type, such as the choices of an argument.
func Strings[S ~string](words []S) []string {
	plain := make([]string, len(words))
	for i, word := range words {
		plain[i] = string(word)
	}
	return plain
}

type textValue[S ~string] struct{ p *S }

func (v textValue[S]) Set(s string) error { *v.p = S(s); return nil }
func (v textValue[S]) String() string     { return string(*v.p) }
func (textValue[S]) Type() string         { return "string" }

type idList []event.ID

func (l *idList) Set(s string) error {
	ids := splitIDs(s)
	if len(ids) == 0 {
		return fmt.Errorf("%q names no event", s)
	}
	*l = append(*l, ids...)
	return nil
}

func (l *idList) String() string { return event.Join(*l, " ") }
func (*idList) Type() string     { return "stringArray" }

// These three make an idList a pflag.SliceValue.

func (l *idList) Append(s string) error      { return l.Set(s) }
func (l *idList) GetSlice() []string         { return Strings(*l) }
func (l *idList) Replace(ids []string) error { *l = splitIDs(strings.Join(ids, " ")); return nil }

func splitIDs(s string) []event.ID {
	var ids []event.ID
	for word := range strings.FieldsSeq(strings.ReplaceAll(s, ",", " ")) {
		ids = append(ids, event.ID(word))
	}
	return ids
}

func looksLikeIDs(s string) bool {
	ids := splitIDs(s)
	return len(ids) > 0 && !slices.ContainsFunc(ids, func(id event.ID) bool {
		_, wellFormed := id.Parts()
		return !wellFormed && id != event.InitID && !app.IsLabel(string(id))
	})
}

// addCommon adds the common flags, except those that the verb declares itself or does without.
func (f *Flags) addCommon(common *Flags, without []string) {
	common.VisitAll(func(flag *pflag.Flag) {
		if f.Lookup(flag.Name) == nil && !slices.Contains(without, flag.Name) {
			f.AddFlag(flag)
			f.mark(flag.Name, markCommon)
		}
	})
}

// A Flag describes one flag of a verb.
type Flag struct {
	Name      string
	Shorthand string
	Value     string // what its value is called; empty for a switch
	Type      string // pflag's name for the type: bool, int, string, stringArray
	Usage     string
	Default   string
	Choices   []string
	Required  bool
	Repeats   bool // it may be given more than once
	Several   bool // several values may follow it
	Common    bool // it comes with the verb's Access
}

func (f *Flags) list() []Flag {
	var flags []Flag
	f.VisitAll(func(flag *pflag.Flag) {
		if !flag.Hidden {
			flags = append(flags, describeFlag(flag))
		}
	})
	return flags
}

func describeFlag(flag *pflag.Flag) Flag {
	d := Flag{
		Name: flag.Name, Shorthand: flag.Shorthand, Type: flag.Value.Type(), Choices: flag.Annotations[markChoices],
		Required: marked(flag, markRequired), Several: marked(flag, markSeveral), Common: marked(flag, markCommon),
	}
	d.Repeats = strings.HasSuffix(d.Type, "Array") || strings.HasSuffix(d.Type, "Slice")
	d.Value, d.Usage = pflag.UnquoteUsage(flag)
	switch {
	case d.Type == "bool":
		d.Value = ""
	case d.Usage != flag.Usage: // the usage names the value
	case marked(flag, markIDs):
		d.Value = "ID"
	default:
		d.Value = strings.ToUpper(flag.Name)
	}
	if !slices.Contains([]string{"false", "0", "0s", "[]"}, flag.DefValue) {
		d.Default = flag.DefValue
	}
	return d
}

func (f Flag) String() string {
	s := strings.TrimSpace("--" + f.Name + " " + f.Value)
	if f.Several {
		s += "..."
	}
	return s
}
