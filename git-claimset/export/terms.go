package export

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/event"
	"claimset/git-claimset/qualitative"
)

// pattern compiles an expression on first use, which most commands never reach.
func pattern(expr string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expr) })
}

var definitionID = pattern(`^\s*D[0-9]+\s*$`)

func fold(term string) string { return strings.ToLower(strings.TrimSpace(term)) }

func (b *builder) addDefinitions() {
	terms := slices.DeleteFunc(b.record.Current(event.TypeTerm), (*event.Event).Withheld)
	for i, e := range terms { // first, since a correction can name a later term
		b.became(e, nextID("D", terms[:i]))
	}
	b.variables = map[string]string{}
	for _, e := range terms {
		term := event.As[event.Term](e)
		d := Definition{ID: nextID("D", b.Draft.Definitions), Term: term.Term, Kind: term.CurrentKind(), Source: term.Source, Ext: slices.Clone(term.Ext)}
		d.Definition = b.marked("definitions."+d.ID+".definition", term.Definition)
		for _, broader := range term.Broader {
			if id, ok := b.idOf(broader); ok {
				d.Broader = appendNew(d.Broader, id)
			}
		}
		if code := qualitative.CodeOf(term); code != nil {
			d.Ext.Set(qualitative.Name, canon.Marshal(codedBlock{Code: code}))
		}
		if _, taken := b.variables[fold(d.Term)]; d.Kind == "variable" && !taken {
			b.variables[fold(d.Term)] = d.ID
		}
		d.Ext = b.declared(d.Ext)
		b.Draft.Definitions = append(b.Draft.Definitions, d)
	}
}

// term returns a term's definition. A withheld term has none, and stays as it
// is, which breaks the given rule of the field where.
func (b *builder) term(where, rule string, id event.ID) string {
	if definition, ok := b.idOf(id); ok {
		return definition
	}
	if b.record.Get(id) != nil {
		b.breaks(rule, where, "%s is withheld, so it has no definition; add one and name it here", id)
	}
	return string(id)
}

var definitionMark = pattern(`\[\[D[0-9]+:[^\]]+\]\]`)

// marked returns text with its marks naming definitions.
func (b *builder) marked(where, text string) string {
	for _, mark := range definitionMark().FindAllString(text, -1) {
		b.breaks("1", where, "%s is plain text in the record, but a claimset reads it as a mark; reword it", mark)
	}
	return event.ReplaceMarks(text, func(m event.Mark) string {
		if strings.Contains(m.Text, "[[") {
			b.breaks("1", where, "marks cannot nest, as they do in %s", m)
		}
		m.ID = event.ID(b.term(where, "1", m.ID))
		return m.String()
	})
}

// slot returns the definition that text names as a whole, or else text.
func (b *builder) slot(where, rule, text string) string {
	if id, ok := event.TermIn(text); ok {
		return b.term(where, rule, id)
	}
	b.mistakable(where, rule, text)
	return text
}

func (b *builder) mistakable(where, rule, text string) {
	if definitionID().MatchString(text) {
		b.breaks(rule, where, "%q is plain text in the record, but a claimset reads it as a definition's ID; reword it", text)
	}
}

func (b *builder) about(where string, recorded *event.About) *event.About {
	if recorded == nil {
		return nil
	}
	about := *recorded
	about.Object.Slots, about.Conditions = slices.Clone(about.Object.Slots), slices.Clone(about.Conditions)
	if about.Comparator != nil {
		about.Comparator = new(*about.Comparator)
	}
	for _, slot := range about.Slots() {
		*slot = b.slot(where, "64", *slot)
	}
	return &about
}

// A wording writes the variables and conditions of one piece of evidence, and
// those of the quantities that bind in it, so that the two still match.
type wording struct {
	*builder
	where string
	// verbatim keeps the record's words in place of definitions.
	verbatim bool
	// ownRun, if set, replaces a condition of the record's that is called run.
	ownRun string
}

func (w wording) variable(name string) string {
	if id, defined := w.variables[fold(name)]; defined && !w.verbatim {
		return id
	}
	w.mistakable(w.where, "66", name)
	return name
}

func (w wording) conditions(recorded canon.Object) canon.Object {
	var conditions canon.Object
	for _, c := range recorded {
		if c.Key == runKey && w.ownRun != "" {
			c.Key = w.ownRun
		}
		if text, isText := c.Value.Text(); isText {
			c.Value = canon.Text(w.word(text))
		}
		conditions.Set(w.word(c.Key), c.Value.Compact())
	}
	return conditions
}

func (w wording) word(text string) string {
	if w.verbatim {
		return text
	}
	return w.slot(w.where, "66", text)
}
