package cli

import (
	"cmp"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/spf13/pflag"

	"claimset/git-claimset/event"
	"claimset/git-claimset/lab"
	"claimset/git-claimset/record"
	"claimset/git-claimset/rules"
)

// idArgs are the names of the positionals that hold an ID.
var idArgs = []string{"ID", "TARGET", "PLAN", "RUN", "HYPOTHESIS", "SOURCE", "APPROVAL", "ACTOR"}

// markedTerm finds what a mark such as [[TM1.R2:hit rate]] names.
var markedTerm = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\[\[[\w.-]+:`) })

// resolveLabels replaces each revision label on the command line by its ID, so
// that no verb and no log sees one. Without a label it reads nothing.
func (c *Call) resolveLabels() error {
	var failure error
	resolve := func(text *string) {
		if failure == nil {
			*text, failure = c.resolveLabel(*text)
		}
	}
	if usual := os.Getenv("CLAIMSET_ACTOR"); c.By == "" && c.Flags.Lookup("by") != nil && isLabel(usual) {
		c.By = event.ID(usual)
	}
	resolve((*string)(&c.By)) // first, since it decides which log is seen
	c.Flags.Visit(func(flag *pflag.Flag) {
		if marked(flag, markLabels) {
			failure = cmp.Or(failure, rewriteFlag(flag, c.resolveLeading))
		}
	})
	for i := range c.Args {
		switch arg := c.Verb.Args[min(i, len(c.Verb.Args)-1)]; {
		case slices.Contains(idArgs, arg.Name):
			resolve(&c.Args[i])
		case arg.Name == "STATEMENT":
			c.Args[i] = markedTerm().ReplaceAllStringFunc(c.Args[i], func(mark string) string {
				term := strings.Trim(mark, "[:")
				resolve(&term)
				return "[[" + term + ":"
			})
		}
	}
	return failure
}

func isLabel(text string) bool {
	_, ok := event.ParseRevision(text)
	return ok
}

// Labelled declares that a flag's value is text which may be an ID, or may begin
// with one and a colon. Flags declared by ID and IDs need not say so.
func (f *Flags) Labelled(names ...string) {
	for _, name := range names {
		f.mark(name, markLabels)
	}
}

// rewriteFlag replaces each value of a flag by what rewrite makes of it.
func rewriteFlag(flag *pflag.Flag, rewrite func(string) (string, error)) error {
	list, isList := flag.Value.(pflag.SliceValue)
	if !isList {
		value, err := rewrite(flag.Value.String())
		return cmp.Or(err, flag.Value.Set(value))
	}
	values := list.GetSlice()
	for i := range values {
		var err error
		if values[i], err = rewrite(values[i]); err != nil {
			return err
		}
	}
	return list.Replace(values)
}

// resolveLeading is resolveLabel for what stands before any colon: "H1.R2: p < 0.05".
func (c *Call) resolveLeading(text string) (string, error) {
	head, _, _ := strings.Cut(text, ":")
	head = strings.TrimSpace(head)
	id, err := c.resolveLabel(head)
	return strings.Replace(text, head, id, 1), err
}

// resolveLabel returns the ID that a label stands for, and any other text as it is.
func (c *Call) resolveLabel(text string) (string, error) {
	label, ok := event.ParseRevision(text)
	if !ok {
		return text, nil
	}
	find := func() (event.ID, error) {
		r, err := c.loadHolding(label.Root)
		if err != nil {
			return "", err
		}
		return revisionIn(r, label)
	}
	id, err := find()
	// Another clone may have written that revision.
	if len(rules.Violations(err)) > 0 && c.place != nil && c.Verb.Access == Writes && !c.DryRun && c.place.Keeper.Refresh() {
		id, err = find()
	}
	c.Flags.exact = append(c.Flags.exact, id)
	return string(id), err
}

// resolveRefs resolves the labels among the references that a body was given as JSON.
func (c *Call) resolveRefs(body event.Body) (failure error) {
	body.Refs(func(ref event.Ref) event.ID {
		id, err := c.resolveLabel(string(ref.ID))
		failure = cmp.Or(failure, err)
		return event.ID(id)
	})
	return failure
}

func revisionIn(r *record.Record, label event.Revision) (event.ID, error) {
	switch chain := r.Chain(label.Root); {
	case len(chain) == 0:
		return "", rules.Refuse("L12", "%s is a revision of %s, and there is no such event", label, label.Root).Try("git claimset list")
	case chain[0].ID != label.Root:
		return "", rules.Refuse("L12", "revisions are counted from the first version, and %s is itself %s", label.Root, r.Revision(label.Root)).
			Try("git claimset show %s --diff", chain[0].ID)
	case label.Number < 1 || label.Number > len(chain):
		return "", rules.Refuse("L12", "there is no %s: revisions count from R1, and the latest is R%d", label, len(chain)).
			Try("git claimset show %s --diff", label.Root)
	default:
		return chain[label.Number-1].ID, nil
	}
}

// namedExactly reports whether id was typed as a label. It then means that one
// version, whereas a plain ID leads on to the latest.
func (c *Call) namedExactly(id event.ID) bool { return slices.Contains(c.Flags.exact, id) }

// sayRevisions gives the label of each correction written. Standard output keeps
// the ID, which is what logs and run folders hold, and what scripts read.
func (c *Call) sayRevisions(r *record.Record, written []*event.Event) {
	for _, e := range written {
		if label := r.Revision(e.ID); e.Supersedes != "" && e.Origin == nil && label != "" {
			c.Say(lab.Info, "%s is revision %s", e.ID, label)
		}
	}
}
