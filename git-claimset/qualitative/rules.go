package qualitative

import (
	"slices"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/event"
	"claimset/git-claimset/rules"
)

// ruleNames are the names under which a record's version knows the rules.
type ruleNames struct{ codings, quotes, countForm, countCodes rules.Rule }

var (
	currentNames = ruleNames{"qualitative.L1", "qualitative.L2", "qualitative.L3", "qualitative.L3"}
	// Before v0.20 the rules were the specification's own.
	oldNames = ruleNames{rules.L27, rules.L25, rules.L15, rules.L27}
)

const blockRule rules.Rule = "qualitative.L4"

// A checker applies the extension's rules to one event.
type checker struct {
	*rules.Case
	rule ruleNames
}

func check(c *rules.Case) {
	ck := checker{c, oldNames}
	if c.Record.Features.Extensions {
		ck.rule = currentNames
	}
	switch b := c.Event.Body().(type) {
	case *Coding:
		ck.coding(b)
	case *event.Term:
		ck.block(b.Blocks, codeKey)
		ck.oldForm(rules.Schema, codeKey, !b.Code.IsNull())
		ck.code(b)
	case *event.Run:
		ck.block(b.Blocks, codingsKey)
		ck.oldForm(rules.Schema, codingsKey, !b.Codings.IsNull())
	case *event.Plan:
		ck.block(b.Blocks, countsKey)
		ck.oldForm(rules.L15, countsKey, len(oldCounts(b)) > 0)
		ck.counts(b)
	}
}

// block checks that the extension's block holds nothing but key.
func (ck checker) block(b event.Blocks, key string) {
	block := b.Ext.Get(Name)
	for other := range block.Members() {
		if other != key {
			ck.Break(blockRule, "the %s block of a %s holds only %q, not %q", Name, ck.Event.Type, key, other)
		}
	}
	if f := ck.Record.Features; ck.Writing && block != "" && !f.Extensions {
		ck.Break(rules.Schema, "a record begun under v%s has no ext blocks", f.Version)
	}
}

// oldForm refuses the form from before v0.20 in a record known to be later.
func (ck checker) oldForm(rule rules.Rule, key string, used bool) {
	if f := ck.Record.Features; used && f.Extensions && !f.Guessed {
		ck.Break(rule, "in a record begun under v%s, a %s keeps its %s in ext.%s.%s", f.Version, ck.Event.Type, key, Name, key)
	}
}

func (ck checker) code(term *event.Term) {
	written := codePart(term)
	if written.IsNull() {
		return
	}
	if term.Kind != codeKind {
		ck.Break(rules.Schema, "a code is a term of kind %s, not %s", codeKind, term.Kind).Try("give --kind %s", codeKind)
	}
	var code Code
	if err := canon.Unmarshal(written, &code); err != nil {
		ck.Break(rules.Schema, "code: %v", err)
		return
	}
	for _, key := range canon.UnknownKeys[Code](written) {
		ck.Break(rules.Schema, "a code has no part called %q", key)
	}
	if event.Blank(code.Include) {
		ck.Break(rules.Schema, "a code says when it applies").Try("give --include")
	}
	if !written.Get("exclude").IsNull() && event.Blank(code.Exclude) {
		ck.Break(rules.Schema, "a code's exclude cannot be blank")
	}
}

func (ck checker) coding(b *Coding) {
	ck.codingForm(b)
	r := ck.Record
	if e := r.Get(b.Source); e == nil || e.Type != event.TypeSource {
		ck.Break(ck.rule.codings, "a coding names a captured source").Try("git claimset list --type source")
	}
	if len(b.Codes) == 0 && !b.Withdrawn && !b.NoneApply {
		ck.Break(ck.rule.codings, "a coding applies at least one code, or says that none applies")
	}
	ck.needCodes(ck.rule.codings, b.Codes)
	for i, id := range b.Codes {
		if earlier, repeated := r.Among(b.Codes[:i], id); repeated {
			ck.Break(ck.rule.codings, "%s and %s are the same code", earlier, id)
		}
	}
	for _, version := range b.CodeVersions {
		if !r.Same(event.ID(version.Key), version.Value) {
			ck.Break(ck.rule.codings, "%s is not a version of the code %s", version.Value, version.Key)
		}
	}
	if b.Quote != nil {
		b.Quote.Check(ck.Case, b.Source, rules.Schema, ck.rule.quotes)
	}
}

func (ck checker) codingForm(b *Coding) {
	if b.NoneApply && (len(b.Codes) > 0 || b.Quote != nil || b.Withdrawn) {
		ck.Break(rules.Schema, "a coding that says no code applies has no codes and no quote, and is not withdrawn")
	}
	if ck.Writing && b.Withdrawn && (ck.Event.Supersedes == "" || len(b.Codes) > 0) {
		ck.Break(rules.Schema, "a coding is withdrawn by a correction of it that has no codes")
	}
	for _, remark := range (canon.Object{{Key: "unit", Value: b.Unit}, {Key: "pass", Value: b.Pass}, {Key: "memo", Value: b.Memo}}) {
		if text, _ := remark.Value.Text(); !remark.Value.IsNull() && !remark.Value.IsInt() && event.Blank(text) {
			ck.Break(rules.Schema, "a coding's %s is some text or a whole number, not %s", remark.Key, remark.Value.Compact())
		}
	}
	unversioned := func(id event.ID) bool { return b.CodeVersions.Get(string(id)) == "" }
	unapplied := func(key string) bool { return !slices.Contains(b.Codes, event.ID(key)) }
	if b.CodeVersions != nil && (slices.ContainsFunc(b.Codes, unversioned) || slices.ContainsFunc(b.CodeVersions.Keys(), unapplied)) {
		ck.Break(rules.Schema, "code_versions gives a version for each of the codes, and for nothing else")
	}
}

func (ck checker) needCodes(rule rules.Rule, ids []event.ID) {
	for _, id := range ids {
		if !mayBeCode(ck.Record, id) {
			ck.Break(rule, "%s is not a code", id).Try("a code is a term that says when it applies: git claimset term --kind %s --include …", codeKind)
		}
	}
}

func (ck checker) counts(plan *event.Plan) {
	block := part(plan.Blocks, countsKey, "")
	if !block.IsNull() && len(block.Object()) == 0 {
		ck.Break(ck.rule.countForm, "counts is an object that holds at least one count")
	}
	for name := range block.Members() {
		if plan.Quantities().Get(name).Name() != Variable(name) {
			ck.Break(ck.rule.countForm, "the count %s needs a quantity of that name whose variable is %q", name, Variable(name))
		}
	}
	for _, old := range oldCounts(plan) {
		for key := range ck.Event.Raw.Get("decision").Get("quantities").Get(old.Key).Members() {
			if key != "count" && key != "run" {
				ck.Break(rules.L15, "the quantity %s is a count, and cannot have %q", old.Key, key)
			}
		}
	}
	for _, written := range countParts(plan) {
		count, problems := ParseCount(written.Value)
		for _, problem := range problems {
			ck.Break(ck.rule.countForm, "the count %s: %s", written.Key, problem)
		}
		ck.needCodes(ck.rule.countCodes, count.Codes)
	}
}
