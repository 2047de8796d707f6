// Package shellwords splits a command line into words, as a shell would.
package shellwords

import (
	"errors"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"
)

var errNeedsShell = errors.New(`a command runs without a shell, so it cannot have variables, pipes, redirections or several parts; use a script, or sh -c '…'`)

// Split returns the words of one simple command, without their quotes. It expands
// nothing, and refuses a line that only a shell could run.
func Split(line string) ([]string, error) {
	file, err := syntax.NewParser().Parse(strings.NewReader(line), "")
	if err != nil {
		return nil, err
	} else if len(file.Stmts) == 0 {
		return nil, errors.New("it is empty")
	}
	stmt := file.Stmts[0]
	call, simple := stmt.Cmd.(*syntax.CallExpr)
	if !simple || len(file.Stmts) > 1 || len(call.Assigns)+len(stmt.Redirs) > 0 || stmt.Background || stmt.Negated {
		return nil, errNeedsShell
	}
	words := make([]string, len(call.Args))
	for i, arg := range call.Args {
		for _, part := range arg.Parts {
			text, err := unquote(part)
			if err != nil {
				return nil, err
			}
			words[i] += text
		}
	}
	return words, nil
}

func unquote(part syntax.WordPart) (string, error) {
	switch part := part.(type) {
	case *syntax.Lit:
		var text strings.Builder
		for i := 0; i < len(part.Value); i++ {
			if part.Value[i] == '\\' && i+1 < len(part.Value) {
				i++
			}
			text.WriteByte(part.Value[i])
		}
		return text.String(), nil
	case *syntax.DblQuoted:
		for _, inner := range part.Parts {
			if _, literal := inner.(*syntax.Lit); !literal {
				return "", errNeedsShell
			}
		}
	case *syntax.SglQuoted:
	default:
		return "", errNeedsShell
	}
	return expand.Literal(nil, &syntax.Word{Parts: []syntax.WordPart{part}})
}
