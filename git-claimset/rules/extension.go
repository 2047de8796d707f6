package rules

import (
	"slices"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/event"
	"claimset/git-claimset/record"
)

// An Extension describes what an extension of the claimset format adds to the
// lab record (§2.1).
type Extension struct {
	Name, Version string
	// Types are the types of event that it defines.
	Types []event.Type
	// Blocks are the types of event that may carry its block.
	Blocks []event.Type
	// BuiltIn is set if records begun before v0.20 use it without declaring it.
	BuiltIn bool
	// Check applies its own rules. It sees every readable event.
	Check func(*Case)
	// Flags returns its flags for the record as a whole. It may be nil.
	Flags func(*record.Record) []record.Flag
}

var extensions = []Extension{
	{Name: "linguistics", Version: "0.1"}, // may be declared, but adds nothing to the lab record
}

// Register adds an extension.
func Register(x Extension) { extensions = append(extensions, x) }

// Extensions returns the known extensions.
func Extensions() []Extension { return extensions }

// ExtensionNamed returns a known extension, or nil.
func ExtensionNamed(name string) *Extension {
	if i := slices.IndexFunc(extensions, func(x Extension) bool { return x.Name == name }); i >= 0 {
		return &extensions[i]
	}
	return nil
}

// ExtensionNames returns the names of the known extensions, sorted.
func ExtensionNames() []string {
	var names []string
	for _, x := range extensions {
		names = append(names, x.Name)
	}
	slices.Sort(names)
	return names
}

func blocksOf(body event.Body) canon.Object {
	if b, ok := body.(interface{ ExtBlocks() canon.Object }); ok {
		return b.ExtBlocks()
	}
	return nil
}

// ExtensionsUsed returns the known extensions whose types or blocks a body uses.
func ExtensionsUsed(body event.Body) []Extension {
	var used []Extension
	for _, x := range extensions {
		if slices.Contains(x.Types, body.Type()) || blocksOf(body).Get(x.Name) != "" {
			used = append(used, x)
		}
	}
	return used
}

// FlagsOf returns the flags that x raises on a record as a whole.
func (x Extension) FlagsOf(r *record.Record) []record.Flag {
	if x.Flags == nil {
		return nil
	}
	return x.Flags(r)
}

// Implied reports whether records with these features have x without declaring it.
func (x Extension) Implied(f event.Features) bool { return x.BuiltIn && !f.Extensions }

func (c *Case) extensions(body event.Body) {
	if c.Record.Features.Extensions || c.Writing {
		c.declaredUse(body)
	}
	for _, x := range extensions {
		if x.Check != nil {
			x.Check(c)
		}
	}
}

// declaredUse checks that a body uses only declared extensions, as they allow (L30).
func (c *Case) declaredUse(body event.Body) {
	r := c.Record
	for _, x := range ExtensionsUsed(body) {
		mayBeImplied := x.Implied(r.Features) || x.BuiltIn && r.Features.Guessed
		if !r.Declared(x.Name) && !mayBeImplied {
			c.Break(L30, "it uses the extension %s, which the record has not declared", x.Name).
				Try("declare it in the main log, before any agent log that uses it: git claimset extension %s", x.Name)
		}
	}
	for _, block := range blocksOf(body) {
		switch x := ExtensionNamed(block.Key); {
		case x == nil:
			c.Break(L30, "it has a block of %q, an extension that this tool does not know", block.Key)
		case !slices.Contains(x.Blocks, c.Event.Type) || block.Value.Kind() != canon.KindObject:
			c.Break(L30, "the extension %s has no such block on a %s", x.Name, c.Event.Type)
		}
	}
}

func (c *Case) declaration(b *event.Extension) {
	r := c.Record
	x := ExtensionNamed(b.Name)
	again := slices.ContainsFunc(r.All(event.TypeExtension), func(e *event.Event) bool {
		earlier := event.As[event.Extension](e)
		return earlier != nil && earlier.Name == b.Name
	})
	switch {
	case !r.Features.Extensions && !c.Writing:
	case x == nil || x.Version != b.Version:
		c.Break(L30, "this tool does not know version %q of an extension %q; the record may be valid for a newer tool", b.Version, b.Name)
	case again || x.Implied(r.Features):
		c.Break(L30, "the extension %s is already declared", b.Name)
	case c.Event.Supersedes != "":
		c.Break(L30, "the declaration of an extension cannot be corrected")
	}
}
