package harness

import "slices"

// Options choose what Add sets up besides the instructions and the MCP entry.
type Options struct {
	Guard    bool // the guard and the opening briefing
	NoSkills bool
}

// Among reports whether h is one of harnesses.
func (h Harness) Among(harnesses []Harness) bool {
	return slices.ContainsFunc(harnesses, func(other Harness) bool { return other.Name == h.Name })
}

func filter(keep func(Harness) bool) []Harness {
	return slices.DeleteFunc(All(), func(h Harness) bool { return !keep(h) })
}

// Installed returns the harnesses that the project is set up for.
func (p *Project) Installed() ([]Harness, error) {
	agents, err := p.file(agentsFile)
	if err != nil {
		return nil, err
	}
	return namedIn(agents.new), nil
}

// InUse returns the harnesses that the project is set up for or, if there are
// none, those whose files it has. It always includes the harness whose Title is
// running.
func (p *Project) InUse(running string) ([]Harness, error) {
	installed, err := p.Installed()
	return filter(func(h Harness) bool {
		return h.Title == running || h.Among(installed) || len(installed) == 0 && slices.ContainsFunc(h.markers, p.has)
	}), err
}

// Guarded reports whether the files on disk hold h's hooks, as Add would leave them.
func (p *Project) Guarded(h Harness) bool {
	saved := &Project{top: p.top}
	return !slices.ContainsFunc(h.hooks, func(hook part) bool {
		e, err := saved.file(hook.file())
		if err != nil {
			return true
		}
		text, err := hook.add(e.new)
		return err != nil || text != e.new
	})
}

// Add sets the project up for more harnesses. With none, it writes what most
// harnesses read: AGENTS.md and the shared skill.
func (p *Project) Add(harnesses []Harness, o Options) error {
	installed, err := p.Installed()
	if err != nil {
		return err
	}
	var parts []part
	if len(harnesses) == 0 && !o.NoSkills {
		parts = append(parts, skill(sharedSkills))
	}
	for _, h := range harnesses {
		if !o.NoSkills {
			parts = append(parts, skill(h.Skills))
		}
		parts = append(parts, p.ownParts(h, o.Guard)...)
	}
	if err := p.apply(part.add, parts...); err != nil {
		return err
	}
	return p.writeInstructions(filter(func(h Harness) bool { return h.Among(installed) || h.Among(harnesses) }))
}

// Remove undoes Add for some harnesses or, given none, for all. What they share
// with a harness that stays is kept.
func (p *Project) Remove(harnesses []Harness) error {
	installed, err := p.Installed()
	if err != nil {
		return err
	}
	if len(harnesses) == 0 {
		harnesses = All() // not only those installed: the block that names them may be lost
	}
	kept := filter(func(h Harness) bool { return h.Among(installed) && !h.Among(harnesses) })
	parts := []part{skill(sharedSkills)}
	for _, h := range harnesses {
		parts = append(append(parts, p.ownParts(h, true)...), skill(h.Skills))
	}
	// Add never writes through a link that leaves the project, so skip those files.
	parts = slices.DeleteFunc(parts, func(removed part) bool {
		_, _, err := p.locate(removed.file())
		return err != nil
	})
	if len(kept) == 0 {
		return p.apply(part.remove, append(parts, block{name: agentsFile})...)
	}
	// Compared as files, not as names: one harness's may link to another's.
	for _, h := range kept {
		parts = slices.DeleteFunc(parts, func(removed part) bool {
			return p.sameFile(removed.file(), skill(h.Skills).name) || p.sameFile(removed.file(), h.Instructions)
		})
	}
	if err := p.apply(part.remove, parts...); err != nil {
		return err
	}
	return p.writeInstructions(kept)
}

func (p *Project) sameFile(a, b string) bool {
	first, _ := p.file(a)
	second, _ := p.file(b)
	return first != nil && first == second
}

// ownParts returns the parts that h shares with no other harness.
func (p *Project) ownParts(h Harness, guard bool) []part {
	var parts []part
	if h.imports != "" && !p.sameFile(h.Instructions, agentsFile) {
		parts = append(parts, importLine{block{name: h.Instructions, body: h.imports}})
	}
	if guard {
		parts = append(parts, h.hooks...)
	}
	if h.mcp != nil {
		parts = append(parts, h.mcp)
	}
	return parts
}

// writeInstructions writes the block in AGENTS.md, naming a copy of the skill if there is one.
func (p *Project) writeInstructions(harnesses []Harness) error {
	folders := []string{sharedSkills}
	for _, h := range harnesses {
		folders = append(folders, h.Skills)
	}
	for _, folder := range folders {
		name := skill(folder).name
		if e, err := p.file(name); err == nil && e.new != "" {
			return p.apply(part.add, instructions(harnesses, name))
		}
	}
	return p.apply(part.add, instructions(harnesses, ""))
}
