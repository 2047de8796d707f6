package guard

import (
	"cmp"
	"io"
	"os"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"
)

// Get implements expand.Environ. A variable that the script has not set, and the
// guard's own environment lacks, may still be set in the agent's shell.
func (s *shell) Get(name string) expand.Variable {
	values, set := s.vars[name]
	position, notNumber := strconv.Atoi(name)
	switch {
	case name == "IFS":
		return expand.Variable{}
	case name == "PWD":
		values = []string{s.dir}
	case notNumber == nil && position > 0 && position <= len(s.vars["@"]):
		values = s.vars["@"][position-1 : position]
	case !set:
		values = []string{cmp.Or(s.getenv(name), unknown)}
	}
	if len(values) == 1 && name != "@" {
		return expand.Variable{Set: true, Kind: expand.String, Str: values[0]}
	}
	return expand.Variable{Set: true, Kind: expand.Indexed, List: values}
}

// Each implements expand.Environ.
func (*shell) Each(func(string, expand.Variable) bool) {}

func (s *shell) set(name, value string) {
	if len(value) > maxScript {
		value = unknown
	}
	s.vars[name] = []string{value}
}

// expansion expands words as the shell would, but follows a substituted command
// instead of running it.
func (s *shell) expansion() *expand.Config {
	return &expand.Config{
		Env:      s,
		ReadDir2: os.ReadDir,
		CmdSubst: func(w io.Writer, inner *syntax.CmdSubst) error {
			output := s.sub().statements(inner.Stmts, "")
			if strings.Contains(output, contentOf) {
				output = unknown
			}
			_, err := io.WriteString(w, cmp.Or(output, unknown))
			return err
		},
		ProcSubst: func(inner *syntax.ProcSubst) (string, error) {
			s.sub().statements(inner.Stmts, "")
			return unknown, nil
		},
	}
}

func (s *shell) fields(words ...*syntax.Word) []string {
	var all []string
	for _, word := range words {
		fields, err := expand.Fields(s.expansion(), word)
		if err != nil {
			fields = []string{unknown}
		}
		all = append(all, fields...)
	}
	return all
}

func (s *shell) literal(word *syntax.Word) string {
	return orUnknown(expand.Literal(s.expansion(), word))
}

func (s *shell) document(r *syntax.Redirect) string {
	if r.Hdoc != nil && r.Word.Lit() == "" { // a quoted delimiter: nothing is expanded
		return r.Hdoc.Lit()
	}
	return orUnknown(expand.Document(s.expansion(), r.Hdoc))
}

func orUnknown(text string, err error) string {
	if err != nil {
		return unknown
	}
	return text
}
