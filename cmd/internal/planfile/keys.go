package planfile

import (
	"cmp"
	"iter"
	"maps"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"claimset/cmd/internal/shellwords"
	"claimset/git-claimset/canon"
	"claimset/git-claimset/event"
)

// synonyms gives the usual name of a key that reads better another way.
var synonyms = map[string]string{
	"hypothesis": "hypotheses", "primary": "on", "outcome": "on",
	"parameters": "parameter", "quantities": "quantity", "exclusions": "exclusion", "estimands": "estimand",
	"diagnostics": "diagnostic", "choices": "choice", "settings": "setting", "params": "param", "seeds": "seed", "labels": "label",
}

// OwnKeys are the keys that are not the name of a flag.
var OwnKeys = strings.Fields("terms outcomes primary rule alpha run command")

// checkNodes refuses aliases, which can make a small file huge, deep nesting, and
// a key that is given twice.
func checkNodes(n *yaml.Node, depth int) error {
	const maxDepth = 10
	switch {
	case n.Kind == yaml.AliasNode:
		return errorf(n.Line, "a plan file has no aliases; write the value out")
	case depth > maxDepth:
		return errorf(n.Line, "values are nested more than %d deep", maxDepth)
	}
	seen := map[string]bool{}
	for key := range entries(n) {
		if seen[key.Value] {
			return errorf(key.Line, "%s is given twice", key.Value)
		}
		seen[key.Value] = true
	}
	for _, child := range n.Content {
		if err := checkNodes(child, depth+1); err != nil {
			return err
		}
	}
	return nil
}

// entries yields the keys and values of a mapping, and nothing for another node.
func entries(n *yaml.Node) iter.Seq2[*yaml.Node, *yaml.Node] {
	return func(yield func(key, value *yaml.Node) bool) {
		for i := 0; n.Kind == yaml.MappingNode && i < len(n.Content); i += 2 {
			if !yield(n.Content[i], n.Content[i+1]) {
				return
			}
		}
	}
}

// items returns the items of a list, or else the one value.
func items(n *yaml.Node) []*yaml.Node {
	if n.Kind == yaml.SequenceNode {
		return n.Content
	}
	return []*yaml.Node{n}
}

func nameOf(key *yaml.Node) string {
	name := strings.NewReplacer("_", "-", " ", "-").Replace(strings.ToLower(key.Value))
	return cmp.Or(synonyms[name], name)
}

// text returns a single value as it was typed, so that 3.10 stays 3.10.
func text(what string, n *yaml.Node) (string, error) {
	switch {
	case n.Kind != yaml.ScalarNode:
		return "", errorf(n.Line, "%s takes one value; put quotes around text that has a colon or begins with a bracket", what)
	case strings.TrimSpace(n.Value) == "":
		return "", errorf(n.Line, "%s has no value", what)
	}
	return strings.TrimSpace(n.Value), nil
}

func (f *File) readKeys(n *yaml.Node) error {
	if n.Kind != yaml.MappingNode {
		return errorf(n.Line, "expected lines of the form key: value")
	}
	for key, value := range entries(n) {
		name := nameOf(key)
		if earlier := f.lines[name]; earlier > 0 {
			return errorf(key.Line, "%s is given already, on line %d", key.Value, earlier)
		}
		f.lines[name] = key.Line
		if err := f.readKey(name, value); err != nil {
			return err
		}
	}
	return nil
}

func (f *File) readKey(name string, n *yaml.Node) (err error) {
	switch name {
	case "outcomes", "rule", "run": // these only group their keys
		return f.readKeys(n)
	case "question":
		f.Question.Line = n.Line
		f.Question.Value, err = text(name, n)
		return err
	case "command":
		return f.readCommand(n)
	case "alpha":
		value, err := text(name, n)
		f.Flags = append(f.Flags, Flag{"parameter", Text{"alpha=" + value, n.Line}})
		return err
	}
	for _, item := range items(n) {
		switch {
		case name == "hypotheses":
			err = f.readHypothesis(item)
		case name == "terms":
			err = f.readTerm(item)
		case item.Kind == yaml.MappingNode && name == "on":
			f.Flags = append(f.Flags, Flag{name, Text{string(toJSON(item)), item.Line}})
		case item.Kind == yaml.MappingNode && slices.Contains(pairFlags, name):
			err = f.readPairs(name, item)
		default:
			var value string
			value, err = text(name, item)
			f.Flags = append(f.Flags, Flag{name, Text{value, item.Line}})
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// pairFlags are the flags that take NAME=VALUE, which a file gives as a mapping.
var pairFlags = strings.Fields("parameter param quantity estimand exclusion each for-each compare")

func (f *File) readPairs(flag string, n *yaml.Node) error {
	for key, v := range entries(n) {
		value, err := text(key.Value, v)
		switch {
		case (flag == "each" || flag == "for-each") && v.Kind == yaml.SequenceNode:
			value, err = commaList(key.Value, v)
		case v.Kind != yaml.ScalarNode && flag != "exclusion" && flag != "compare",
			(flag == "parameter" || flag == "param") && v.Style != 0: // "5" in quotes is text
			value, err = string(toJSON(v)), nil
		}
		if err != nil {
			return err
		}
		f.Flags = append(f.Flags, Flag{flag, Text{key.Value + "=" + value, key.Line}})
	}
	return nil
}

func commaList(what string, n *yaml.Node) (string, error) {
	values := make([]string, len(n.Content))
	for i, item := range n.Content {
		var err error
		if values[i], err = text(what, item); err != nil {
			return "", err
		} else if strings.ContainsAny(values[i], `,"`) {
			values[i] = `"` + strings.ReplaceAll(values[i], `"`, `""`) + `"`
		}
	}
	return strings.Join(values, ","), nil
}

func toJSON(n *yaml.Node) canon.Value {
	switch {
	case n.Kind == yaml.MappingNode:
		object := canon.Object{}
		for key, value := range entries(n) {
			object.Set(key.Value, toJSON(value))
		}
		return canon.Marshal(object)
	case n.Kind == yaml.SequenceNode:
		list := make([]canon.Value, len(n.Content))
		for i, item := range n.Content {
			list[i] = toJSON(item)
		}
		return canon.Marshal(list)
	case n.Style != 0:
		return canon.Text(n.Value)
	}
	return canon.AsTyped(n.Value)
}

// readCommand reads a line as a shell would split it, or a list of words.
func (f *File) readCommand(n *yaml.Node) error {
	if n.Kind == yaml.SequenceNode {
		for _, item := range n.Content {
			if item.Kind != yaml.ScalarNode {
				return errorf(item.Line, `put quotes around a word of the command that begins with a bracket, as in "{seed}"`)
			}
			f.Command = append(f.Command, item.Value)
		}
		return nil
	}
	line, err := text("command", n)
	if err != nil {
		return err
	}
	if f.Command, err = shellwords.Split(line); err != nil {
		return errorf(n.Line, "command: %w", err)
	}
	return nil
}

// readFields fills in texts and lists of IDs from a mapping that may have no other keys.
func readFields(what string, n *yaml.Node, texts map[string]*string, ids map[string]*[]event.ID) (err error) {
	for key, value := range entries(n) {
		name := strings.ReplaceAll(strings.ToLower(key.Value), "_", "-")
		switch {
		case texts[name] != nil:
			*texts[name], err = text(name, value)
		case ids[name] != nil:
			for _, item := range items(value) {
				id, badID := text(name, item)
				*ids[name], err = append(*ids[name], event.ID(id)), cmp.Or(err, badID)
			}
		default:
			known := slices.Concat(slices.Sorted(maps.Keys(texts)), slices.Sorted(maps.Keys(ids)))
			err = errorf(key.Line, "%s has no key %q; it can have %s. Put quotes around text that has a colon", what, key.Value, strings.Join(known, ", "))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (f *File) readHypothesis(n *yaml.Node) (err error) {
	h := Hypothesis{Text: Text{Line: n.Line}}
	if n.Kind == yaml.MappingNode {
		err = readFields("a hypothesis", n,
			map[string]*string{"statement": &h.Value, "independence": &h.Independence, "supported": &h.Supported, "not-supported": &h.NotSupported},
			map[string]*[]event.ID{"prompted-by": &h.PromptedBy})
	} else {
		h.Value, err = text("a hypothesis", n)
	}
	f.Hypotheses = append(f.Hypotheses, h)
	return err
}

func (f *File) readTerm(n *yaml.Node) error {
	if n.Kind != yaml.MappingNode {
		return errorf(n.Line, "a term has the keys term, kind and definition")
	}
	t := Term{Line: n.Line}
	err := readFields("a term", n,
		map[string]*string{"term": &t.Term.Term, "kind": &t.Kind, "definition": &t.Definition, "source": &t.Source, "role": &t.Role},
		map[string]*[]event.ID{"broader": &t.Broader})
	f.Terms = append(f.Terms, t)
	return err
}
