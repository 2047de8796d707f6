package git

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

func (p *parser) Commit(id OID) (*Commit, error) {
	if c := p.commits[id]; c != nil {
		return c, nil
	}
	id, data, err := p.read(string(id), "commit")
	if err != nil {
		return nil, err
	}
	p.commits[id] = parseCommit(id, string(data))
	return p.commits[id], nil
}

func (p *parser) Tree(id OID) ([]Entry, error) {
	const maxCached = 256 // a path is looked up through the same few trees again and again
	if entries, known := p.trees[id]; known || id == "" {
		return entries, nil
	}
	_, data, err := p.read(string(id), "tree")
	if err != nil {
		return nil, err
	}
	entries, err := parseTree(id, data)
	if len(p.trees) >= maxCached {
		clear(p.trees)
	}
	if err == nil {
		p.trees[id] = entries
	}
	return entries, err
}

func (p *parser) Blob(id OID) ([]byte, error) {
	_, data, err := p.read(string(id), "blob")
	return data, err
}
