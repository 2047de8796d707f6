package export

import (
	"slices"
	"strings"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/event"
	"claimset/git-claimset/internal/evidence"
	"claimset/git-claimset/memo"
	"claimset/git-claimset/qualitative"
)

var definitionID = memo.Regexp(`^\s*D[0-9]+\s*$`)

func fold(term string) string { return strings.ToLower(strings.TrimSpace(term)) }

func (b *builder) addDefinitions() {
	terms := slices.DeleteFunc(b.record.Current(event.TypeTerm), (*event.Event).Withheld)
	for i, e := range terms { // first, since a correction can name a later term
		b.mapID(e, nextID("D", terms[:i]))
	}
	b.variables = map[string]string{}
	for _, e := range terms {
		term := event.As[event.Term](e)
		d := Definition{ID: nextID("D", b.Draft.Definitions), Term: term.Term, Kind: term.CurrentKind(), Source: term.Source, Ext: slices.Clone(term.Ext)}
		d.Definition = b.rewriteMarks("definitions."+d.ID+".definition", term.Definition)
		for _, broader := range term.Broader {
			if id, ok := b.idOf(broader); ok {
				d.Broader = appendNew(d.Broader, id)
			}
		}
		if code := qualitative.CodeOf(term); code != nil {
			d.Ext.Set(qualitative.Name, canon.Marshal(qualitativeBlock{Code: code}))
		}
		if _, taken := b.variables[fold(d.Term)]; d.Kind == "variable" && !taken {
			b.variables[fold(d.Term)] = d.ID
		}
		d.Ext = b.declareExtensions(d.Ext)
		b.Draft.Definitions = append(b.Draft.Definitions, d)
	}
}

// term returns the ID of a term's definition. A withheld term has no definition,
// so its own ID is returned, and rule is listed as broken at the field where.
func (b *builder) term(where, rule string, id event.ID) string {
	if definition, ok := b.idOf(id); ok {
		return definition
	}
	if b.record.Get(id) != nil {
		b.ruleBroken(rule, where, "%s is withheld, so it has no definition; add one and name it here", id)
	}
	return string(id)
}

var definitionMark = memo.Regexp(`\[\[D[0-9]+:[^\]]+\]\]`)

// rewriteMarks replaces the term IDs in text's [[ID:words]] marks with definition IDs.
func (b *builder) rewriteMarks(where, text string) string {
	for _, mark := range definitionMark().FindAllString(text, -1) {
		b.ruleBroken("1", where, "%s is plain text in the record, but a claimset reads it as a mark; reword it", mark)
	}
	return event.ReplaceMarks(text, func(m event.Mark) string {
		if strings.Contains(m.Text, "[[") {
			b.ruleBroken("1", where, "marks cannot nest, as they do in %s", m)
		}
		m.ID = event.ID(b.term(where, "1", m.ID))
		return m.String()
	})
}

// termOrText returns a definition's ID if all of text refers to a term, and
// otherwise text.
func (b *builder) termOrText(where, rule, text string) string {
	if id, ok := event.TermIn(text); ok {
		return b.term(where, rule, id)
	}
	b.checkNotDefinitionID(where, rule, text)
	return text
}

func (b *builder) checkNotDefinitionID(where, rule, text string) {
	if definitionID().MatchString(text) {
		b.ruleBroken(rule, where, "%q is plain text in the record, but a claimset reads it as a definition's ID; reword it", text)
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
		*slot = b.termOrText(where, "64", *slot)
	}
	return &about
}

// A termMapper replaces terms with definition IDs. One mapper is used for a piece
// of evidence and for the quantities that refer to it, so that they still match.
type termMapper struct {
	*builder
	where string
	// verbatim keeps the record's words in place of definitions.
	verbatim bool
	// renamedRunKey, if set, is the new name for a recorded condition called "run".
	renamedRunKey string
}

func (w termMapper) variable(name string) string {
	if id, defined := w.variables[fold(name)]; defined && !w.verbatim {
		return id
	}
	w.checkNotDefinitionID(w.where, "66", name)
	return name
}

func (w termMapper) conditions(recorded canon.Object) canon.Object {
	var conditions canon.Object
	for _, c := range recorded {
		if c.Key == evidence.RunKey && w.renamedRunKey != "" {
			c.Key = w.renamedRunKey
		}
		if text, isText := c.Value.Text(); isText {
			c.Value = canon.Text(w.word(text))
		}
		conditions.Set(w.word(c.Key), c.Value.Compact())
	}
	return conditions
}

func (w termMapper) word(text string) string {
	if w.verbatim {
		return text
	}
	return w.termOrText(w.where, "66", text)
}
