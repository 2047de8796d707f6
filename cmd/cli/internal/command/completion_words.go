package command

import (
	"slices"
	"strings"

	"claimset/cmd/internal/app"
	"claimset/git-claimset/event"
	"claimset/git-claimset/report"
	"claimset/refs"
)

// anyFile tells a completion script to offer the names of files.
var anyFile = []Entry{{Term: ":files"}}

// complete returns what the word being typed may become, after the words before it.
func (p Program) complete(before []string, typed string) []Entry {
	v, args, err := p.verbAmong(before)
	switch {
	case err != nil, v.Name == "help" && len(args) == 0:
		return p.verbWords(before, typed)
	case v.Name == "help":
		return p.verbWords(args, typed)
	case slices.Contains(args, "--"):
		return anyFile
	}
	c := &Call{Verb: v}
	c.Flags, _ = v.declare(c)
	open, values := c.openFlag(args)
	awaited := open != nil && len(values) == 0
	if awaited {
		args = args[:len(args)-1]
	}
	positionals, _ := c.Flags.parse(v, unquoted(args)) // an unfinished line may be wrong
	arg := v.argAt(len(positionals))

	switch name, value, joined := strings.Cut(typed, "="); {
	case arg != nil && arg.Command && len(positionals) > 0:
		return anyFile
	case awaited:
		return c.flagValues(open, typed)
	case joined && c.flagNamed(name) != nil:
		return c.flagValues(c.flagNamed(name), value)
	case strings.HasPrefix(typed, "-"):
	case open != nil && open.Several:
		return slices.DeleteFunc(c.flagValues(open, typed), func(e Entry) bool { return slices.Contains(values, e.Term) })
	case arg != nil && len(arg.Choices) > 0:
		return offer(arg.Choices, typed)
	case arg != nil && arg.Command:
		return anyFile
	case arg != nil:
		return c.values(arg.Name, strings.ToLower(arg.Name), typed)
	}
	return c.flagWords(typed)
}

func (p Program) verbAmong(words []string) (*Verb, []string, error) {
	if len(words) == 0 {
		return nil, nil, app.Usagef("no command")
	}
	return p.findVerb(words)
}

// verbWords returns the next word of each verb that begins with the words before.
func (p Program) verbWords(before []string, typed string) []Entry {
	before = slices.DeleteFunc(slices.Clone(before), func(word string) bool { return word == "help" })
	start := strings.Join(append(before, ""), " ")
	var entries []Entry
	for _, v := range p.Visible() {
		rest, begins := strings.CutPrefix(v.Name, start)
		if !begins && start == "lab " { // every verb may follow it
			rest, begins = v.Name, !strings.HasPrefix(v.Name, start)
		}
		word, _, more := strings.Cut(rest, " ")
		if !begins || !strings.HasPrefix(word, typed) || slices.ContainsFunc(entries, func(e Entry) bool { return e.Term == word }) {
			continue
		} else if more {
			entries = append(entries, Entry{word, "a group of commands"})
		} else {
			entries = append(entries, Entry{word, v.Summary})
		}
	}
	return entries
}

// unquoted removes the quotes that bash leaves round a word.
func unquoted(words []string) []string {
	plain := make([]string, len(words))
	for i, word := range words {
		plain[i] = strings.Trim(word, `"'`)
	}
	return plain
}

// argAt returns the argument that the positional at i would be, or nil.
func (v *Verb) argAt(i int) *Arg {
	for n := range v.Args {
		if arg := &v.Args[n]; n == i || arg.Many || arg.Command {
			return arg
		}
	}
	return nil
}

func (c *Call) flagNamed(word string) *Flag {
	for _, flag := range c.Flags.list() {
		if word == "--"+flag.Name || flag.Shorthand != "" && word == "-"+flag.Shorthand {
			return &flag
		}
	}
	return nil
}

// openFlag returns the last flag of a line, if it takes a value, and the words after it.
func (c *Call) openFlag(args []string) (*Flag, []string) {
	for i, word := range slices.Backward(args) {
		if isFlag(word) {
			if flag := c.flagNamed(word); flag != nil && flag.Value != "" {
				return flag, args[i+1:]
			}
			break
		}
	}
	return nil, nil
}

// flagWords returns the flags that may still be given.
func (c *Call) flagWords(typed string) []Entry {
	var entries []Entry
	for _, flag := range c.Flags.list() {
		if word := "--" + flag.Name; strings.HasPrefix(word, typed) && (flag.Repeats || !c.Flags.Changed(flag.Name)) {
			entries = append(entries, Entry{word, flag.Usage})
		}
	}
	return entries
}

func (c *Call) flagValues(flag *Flag, typed string) []Entry {
	switch {
	case len(flag.Choices) > 0:
		return offer(flag.Choices, typed)
	case flag.Name == "study":
		names, _ := refs.StudyNames(c.Session().Where()) // completion shows no errors
		return offer(names, typed)
	case flag.Name == "supersedes":
		return c.values(flag.Value, c.Verb.Name, typed)
	case flag.Value == "SOURCE": // a citation, where the argument of that name is an event
		return nil
	}
	return c.values(flag.Value, flag.Name, typed)
}

func offer(words []string, typed string) []Entry {
	var entries []Entry
	for _, word := range words {
		if strings.HasPrefix(word, typed) {
			entries = append(entries, Entry{Term: word})
		}
	}
	return entries
}

// values completes a value by what help calls it. Its role, which is the name of
// its flag or argument, may narrow down the events that it can be.
func (c *Call) values(called, role, typed string) []Entry {
	switch called {
	case "FILE", "DIR", "PATH", "PATH_OR_URI", "DATA", "BARE-REPO":
		return anyFile
	case "ID", "TARGET":
		return c.eventIDs(typesInRole(role), typed)
	case "ACTOR", "HYPOTHESIS", "PLAN", "RUN", "SOURCE":
		return c.eventIDs(typesInRole(strings.ToLower(called)), typed)
	}
	return nil
}

// typesInRole returns nil if an event of any type will do.
func typesInRole(role string) []event.Type {
	switch role {
	case "hypotheses", "revised-to":
		return []event.Type{event.TypeHypothesis}
	case "questions":
		return []event.Type{event.TypeQuestion}
	case "evidence", "check-evidence":
		return []event.Type{event.TypeRun, event.TypeResult}
	case "codes", "broader", "studied", "cases", "context", "lens", "procedure":
		return []event.Type{event.TypeTerm}
	}
	if t := event.Type(role); t.Prefix() != "" {
		return []event.Type{t}
	}
	return nil
}

// maxDescribed is how many IDs get their gist, which takes decoding a body.
const maxDescribed = 200

// eventIDs completes an ID, or the last of several with commas between them.
func (c *Call) eventIDs(types []event.Type, typed string) []Entry {
	logs, err := refs.Peek(c.Session().Where())
	if err != nil {
		return nil
	}
	cut := strings.LastIndexByte(typed, ',') + 1
	earlier, start := typed[:cut], typed[cut:]
	var events []*event.Event
	for _, log := range append(logs.Unmerged(), logs.Main) {
		for _, e := range log.Events {
			if strings.HasPrefix(string(e.ID), start) && (types == nil || slices.Contains(types, e.Type)) {
				events = append(events, e)
			}
		}
	}
	if start == "" && len(events) > maxDescribed { // thousands of results would bury the rest
		events = slices.DeleteFunc(events, func(e *event.Event) bool { return e.Type == event.TypeResult })
	}
	entries := make([]Entry, len(events))
	for i, e := range events {
		if entries[i].Term = earlier + string(e.ID); len(events) <= maxDescribed {
			entries[i].Meaning = report.Gist(e)
		}
	}
	return entries
}
