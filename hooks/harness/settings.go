package harness

import (
	"fmt"
	"slices"
	"strings"
)

// A jsonFile is a part that consists of entries in a file of settings.
type jsonFile struct {
	name    string
	entries []jsonEntry
}

// A jsonEntry is one setting in a jsonFile. It never overwrites or removes a value
// that the user has changed.
type jsonEntry interface {
	addTo(*document) error
	removeFrom(*document) error
}

func (f jsonFile) file() string { return f.name }

// maxContainers bounds the depth of nesting, since the parser has no limit of its
// own.
const maxContainers = 10_000

func parseSettings(text string) (*document, error) {
	if strings.Count(text, "{")+strings.Count(text, "[") > maxContainers {
		return nil, fmt.Errorf("it opens more than %d objects and lists", maxContainers)
	}
	if strings.Trim(text, space) == "" {
		text = "{}\n"
	}
	d := new(document)
	if err := d.set(text); err != nil {
		return nil, err
	}
	return d, d.ensure(nil, '{')
}

func (f jsonFile) add(text string) (string, error) {
	d, err := parseSettings(text)
	if err != nil {
		return "", err
	}
	for _, e := range f.entries {
		if err := e.addTo(d); err != nil {
			return "", err
		}
	}
	return d.text, nil
}

func (f jsonFile) remove(text string) (string, error) {
	if !strings.Contains(text, "claimset") {
		return text, nil // nothing of ours, so it need not even be valid
	}
	d, err := parseSettings(text)
	if err != nil {
		return "", err
	}
	for _, e := range slices.Backward(f.entries) {
		if err := e.removeFrom(d); err != nil {
			return "", err
		}
	}
	if strings.Trim(d.text, "{}"+space) == "" {
		return "", nil
	}
	return d.text, nil
}

// A member is a value under a series of keys.
type member struct {
	keys  []string
	value any
}

func (m member) addTo(d *document) error {
	if d.root.at(m.keys...).exists() {
		return nil
	}
	return d.put(m.keys, m.value)
}

func (m member) removeFrom(d *document) error {
	if !d.root.at(m.keys...).equals(m.value) {
		return nil
	}
	return d.drop(m.keys)
}

// An outdated is a member that an earlier version wrote, which is only ever removed.
type outdated member

func (o outdated) addTo(d *document) error      { return o.removeFrom(d) }
func (o outdated) removeFrom(d *document) error { return member(o).removeFrom(d) }

// A formatVersion is the "version" member, which is removed only when nothing else
// is left in the file.
type formatVersion int

func (v formatVersion) member() member { return member{[]string{"version"}, v} }

func (v formatVersion) addTo(d *document) error { return v.member().addTo(d) }

func (v formatVersion) removeFrom(d *document) error {
	if len(d.root.items()) > 1 {
		return nil
	}
	return v.member().removeFrom(d)
}

// A hookEntry is a hook, or a group with one hook, in the list for an event. It
// is known by its command, so the user may change its timeout or add to its group.
type hookEntry struct {
	event, command string
	value          any
}

func (h hookEntry) keys() []string { return []string{"hooks", h.event} }

func (h hookEntry) addTo(d *document) error {
	runs := func(n node) bool { return strings.Contains(n.at("command").string(), h.command) }
	for _, item := range d.root.at(h.keys()...).items() {
		if runs(item) || slices.ContainsFunc(item.at("hooks").items(), runs) {
			return nil
		}
	}
	return d.push(h.keys(), h.value)
}

func (h hookEntry) removeFrom(d *document) error {
	for {
		parent, item := h.locate(d.root.at(h.keys()...))
		if !item.exists() {
			return nil
		}
		if err := d.cut(parent, item); err != nil {
			return err
		}
		if err := d.prune(h.keys()); err != nil {
			return err
		}
	}
}

// locate returns the hook in an event's list, or its group if it is alone in one.
func (h hookEntry) locate(list node) (parent, item node) {
	ours := func(n node) bool { return n.at("command").string() == h.command }
	for _, item := range list.items() {
		group := item.at("hooks").items()
		switch i := slices.IndexFunc(group, ours); {
		case ours(item) || i == 0 && len(group) == 1:
			return list, item
		case i >= 0:
			return item.at("hooks"), group[i]
		}
	}
	return node{}, node{}
}
