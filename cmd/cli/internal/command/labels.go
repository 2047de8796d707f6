package command

import (
	"cmp"
	"os"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"claimset/cmd/internal/app"
	"claimset/git-claimset/event"
	"claimset/git-claimset/memo"
)

// idArgs are the names of the positionals that hold an ID.
var idArgs = []string{"ID", "TARGET", "PLAN", "RUN", "HYPOTHESIS", "SOURCE", "APPROVAL", "ACTOR"}

// markedTerm finds what a mark such as [[TM1.R2:hit rate]] names.
var markedTerm = memo.Regexp(`\[\[[\w.-]+:`)

// resolveLabels replaces each revision label on the command line by its ID, so
// that no verb and no log sees one. Without a label it reads nothing.
func (c *Call) resolveLabels() error {
	var failure error
	resolve := func(text *string) {
		if failure == nil {
			*text, failure = c.Session().ResolveLabel(*text)
		}
	}
	if usual := os.Getenv("CLAIMSET_ACTOR"); c.By == "" && c.Flags.Lookup("by") != nil && app.IsLabel(usual) {
		c.By = event.ID(usual)
	}
	resolve((*string)(&c.By)) // first, since it decides which log is seen
	c.updateSession()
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
	c.updateSession()
	return failure
}

// updateSession gives resolved IDs to a session that was made in order to resolve them.
func (c *Call) updateSession() {
	if c.session != nil {
		c.session.By, c.session.Supersedes = c.By, c.Supersedes
	}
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

// resolveLeading resolves a label that stands before a colon, as in "H1.R2: p < 0.05".
func (c *Call) resolveLeading(text string) (string, error) {
	head, _, _ := strings.Cut(text, ":")
	head = strings.TrimSpace(head)
	id, err := c.Session().ResolveLabel(head)
	return strings.Replace(text, head, id, 1), err
}
