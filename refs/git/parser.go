package git

import "fmt"

// A parser turns raw objects into commits and trees. Both readers use it, so that
// the two builds interpret every object alike.
type parser struct {
	read func(name, kind string) (OID, []byte, error)
	// Objects never change, so those that are read again and again are kept.
	commits map[OID]*Commit
	trees   map[OID][]Entry
}

func newParser(read func(name, kind string) (OID, []byte, error)) parser {
	return parser{read, map[OID]*Commit{}, map[OID][]Entry{}}
}

// keep parses a commit or a tree. A damaged tree is not kept.
func (p *parser) keep(id OID, kind string, data []byte) {
	const maxTrees = 256 // a path is looked up through the same few trees
	switch kind {
	case "commit":
		p.commits[id] = parseCommit(id, string(data))
	case "tree":
		if len(p.trees) >= maxTrees {
			clear(p.trees)
		}
		if entries, ok := parseTree(id, data); ok {
			p.trees[id] = entries
		}
	}
}

func (p *parser) Commit(id OID) (*Commit, error) {
	if c := p.commits[id]; c != nil {
		return c, nil
	}
	id, data, err := p.read(string(id), "commit")
	if err != nil {
		return nil, err
	}
	p.keep(id, "commit", data)
	return p.commits[id], nil
}

func (p *parser) Tree(id OID) ([]Entry, error) {
	if entries, known := p.trees[id]; known || id == "" {
		return entries, nil
	}
	_, data, err := p.read(string(id), "tree")
	if err != nil {
		return nil, err
	}
	p.keep(id, "tree", data)
	entries, known := p.trees[id]
	if !known {
		return nil, fmt.Errorf("the tree %s is damaged", id.Short())
	}
	return entries, nil
}

func (p *parser) Blob(id OID) ([]byte, error) {
	_, data, err := p.read(string(id), "blob")
	return data, err
}
