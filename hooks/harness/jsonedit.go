package harness

import (
	"bytes"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
)

const space = " \t\r\n"

// A document is a user's JSON file, which may have comments and trailing commas.
// It is edited as text, so every byte that is not ours stays as it is.
type document struct {
	text string
	root node
}

// A node is a value in a document. It is valid until the next edit.
type node struct {
	*hujson.Value        // nil if there is no such value
	key           string // if it is a member of an object
	start         int    // where it, or its key, begins
}

func (d *document) set(text string) error {
	root, err := hujson.Parse([]byte(text))
	if err != nil {
		return fmt.Errorf("it is not valid JSON: %s", strings.TrimPrefix(err.Error(), "hujson: "))
	}
	d.text, d.root = text, node{Value: &root}
	return nil
}

func (n node) exists() bool { return n.Value != nil }

func (n node) is(kind hujson.Kind) bool { return n.exists() && n.Value.Value.Kind() == kind }

// items returns the members of an object or the elements of a list.
func (n node) items() (items []node) {
	if !n.exists() {
		return nil
	}
	switch v := n.Value.Value.(type) {
	case *hujson.Object:
		for i, m := range v.Members {
			items = append(items, node{&v.Members[i].Value, m.Name.Value.(hujson.Literal).String(), m.Name.StartOffset})
		}
	case *hujson.Array:
		for i, e := range v.Elements {
			items = append(items, node{Value: &v.Elements[i], start: e.StartOffset})
		}
	}
	return items
}

// at follows keys from n. Of a repeated key the last counts, as in the harnesses.
func (n node) at(keys ...string) node {
	if len(keys) == 0 {
		return n
	}
	for _, item := range slices.Backward(n.items()) {
		if item.key == keys[0] {
			return item.at(keys[1:]...)
		}
	}
	return node{}
}

// string returns the text of a JSON string, and "" for anything else.
func (n node) string() string {
	if !n.is('"') {
		return ""
	}
	return n.Value.Value.(hujson.Literal).String()
}

// equals reports whether n means the same as value.
func (n node) equals(value any) bool {
	if !n.exists() {
		return false
	}
	plain := n.Clone()
	plain.Standardize()
	var a, b any
	return json.Unmarshal(plain.Pack(), &a) == nil && json.Unmarshal(marshal(value), &b) == nil && reflect.DeepEqual(a, b)
}

// comma returns the place of the comma after n.
func (n node) comma() int { return n.EndOffset + len(n.AfterExtra) }

func marshal(value any) []byte { return marshalIndented(value, "", "") }

func marshalIndented(value any, prefix, indent string) []byte {
	var b bytes.Buffer
	e := json.NewEncoder(&b)
	e.SetEscapeHTML(false)
	e.SetIndent(prefix, indent)
	if err := e.Encode(value); err != nil {
		panic(err) // this package marshals only its own types
	}
	return bytes.TrimSpace(b.Bytes())
}

// ensure makes sure that keys lead to an object, kind '{', or a list, kind '['.
func (d *document) ensure(keys []string, kind hujson.Kind) error {
	n := d.root.at(keys...)
	what := map[hujson.Kind]json.RawMessage{'{': []byte("{}"), '[': []byte("[]")}[kind]
	switch {
	case n.is(kind):
		return nil
	case !n.exists():
		return d.put(keys, what)
	}
	return fmt.Errorf("line %d: expected %c…%c at /%s", 1+strings.Count(d.text[:n.StartOffset], "\n"), what[0], what[1], strings.Join(keys, "/"))
}

// put adds the member that keys lead to, and the objects on the way.
func (d *document) put(keys []string, value any) error {
	parent, key := keys[:len(keys)-1], keys[len(keys)-1]
	if err := d.ensure(parent, '{'); err != nil {
		return err
	}
	return d.insert(parent, string(marshal(key))+": ", value)
}

// push adds an element to the list that keys lead to.
func (d *document) push(keys []string, value any) error {
	if err := d.ensure(keys, '['); err != nil {
		return err
	}
	return d.insert(keys, "", value)
}

// insert adds the last item of an object or a list, in the layout of the rest.
func (d *document) insert(keys []string, label string, value any) error {
	parent := d.root.at(keys...)
	items, closing := parent.items(), parent.EndOffset-1
	head := strings.TrimRight(d.text[:closing], space) // ends after any comment on the last item
	gap, trailing := d.text[len(head):closing], ""
	if len(items) > 0 {
		if last := items[len(items)-1]; last.AfterExtra != nil {
			trailing = ","
		} else {
			head = head[:last.EndOffset] + "," + head[last.EndOffset:]
		}
	}
	unit := d.indentation()
	outer := strings.Repeat(unit, len(keys))
	item := matchLineEnds(d.text, "\n"+outer+unit+label+string(marshalIndented(value, outer+unit, unit)))
	switch {
	case strings.Contains(gap, "\n"):
	case len(items) == 0:
		gap = lineEnd(d.text) + outer
	default:
		item = " " + label + string(marshal(value))
	}
	return d.set(head + item + trailing + gap + d.text[closing:])
}

// indentation returns what the top-level members are indented with.
func (d *document) indentation() string {
	for _, member := range d.root.items() {
		line := d.text[strings.LastIndexByte(d.text[:member.start], '\n')+1 : member.start]
		if line != "" && strings.Trim(line, space) == "" {
			return line
		}
	}
	return "  "
}

// cut takes an item out of parent, with its comma and the space before it.
func (d *document) cut(parent, item node) error {
	items := parent.items()
	i := slices.Index(items, item)
	before, after := d.text[:item.start], d.text[item.EndOffset:]
	switch {
	case i < len(items)-1 || item.AfterExtra != nil:
		after = d.text[item.EndOffset:item.comma()] + d.text[item.comma()+1:]
	case i > 0:
		comma := items[i-1].comma()
		before = before[:comma] + before[comma+1:]
	}
	// A line break stays if more follows on the item's line, since it may end a comment.
	trimmed := strings.TrimRight(before, space)
	if !strings.Contains(before[len(trimmed):], "\n") || strings.HasPrefix(strings.TrimLeft(after, " \t\r"), "\n") {
		before = trimmed
	}
	return d.set(before + after)
}

// empty reports whether n is an object or a list with no items and no comments.
func (d *document) empty(n node) bool {
	return (n.is('{') || n.is('[')) && strings.Trim(d.text[n.StartOffset+1:n.EndOffset-1], space) == ""
}

// drop takes out the member that keys lead to, and those above it that this leaves empty.
func (d *document) drop(keys []string) error {
	parent := keys[:len(keys)-1]
	if err := d.cut(d.root.at(parent...), d.root.at(keys...)); err != nil {
		return err
	}
	return d.prune(parent)
}

// prune drops the member that keys lead to, if it is empty.
func (d *document) prune(keys []string) error {
	if len(keys) == 0 || !d.empty(d.root.at(keys...)) {
		return nil
	}
	return d.drop(keys)
}
