package guard

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"runtime"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// A shell interprets a script without running its commands. It takes every branch,
// and tracks the directory, the variables and the text sent through pipes.
type shell struct {
	*checker
	dir, previous string
	pushed        []string
	vars          map[string][]string // a list has several values
	functions     map[string]*syntax.Stmt
}

func newShell(ck *checker, dir string) *shell {
	return &shell{checker: ck, dir: dir, vars: map[string][]string{}, functions: map[string]*syntax.Stmt{}}
}

// sub returns a subshell, whose changes do not affect s.
func (s *shell) sub() *shell {
	return &shell{checker: s.checker, dir: s.dir, previous: s.previous, vars: maps.Clone(s.vars), functions: maps.Clone(s.functions)}
}

// in returns a subshell in another directory; "" is this one.
func (s *shell) in(dir string) *shell {
	sub := s.sub()
	sub.dir = s.abs(dir)
	return sub
}

func (s *shell) abs(path string) string {
	if rest, atHome := strings.CutPrefix(path, "~/"); atHome {
		return absolute(s.getenv("HOME"), rest)
	}
	return absolute(s.dir, path)
}

var errTooDeep = errors.New("it is nested too deeply")

// A depthLimitReader stops the parser, which is recursive and has no limit of its
// own, before it can overflow the stack.
type depthLimitReader struct{ io.Reader }

func (r depthLimitReader) Read(p []byte) (int, error) {
	if runtime.Callers(maxFrames, make([]uintptr, 1)) > 0 {
		return 0, errTooDeep
	}
	return r.Reader.Read(p)
}

// parse parses a script as bash or zsh. If it is valid in neither, parse returns
// the statements before the syntax error, which a shell would still run.
func parse(text string) (longest []*syntax.Stmt, err error) {
	if len(text) > maxScript {
		return nil, fmt.Errorf("it is over %d MB", maxScript>>20)
	}
	for _, language := range []syntax.LangVariant{syntax.LangBash, syntax.LangZsh} {
		file, err := syntax.NewParser(syntax.Variant(language)).Parse(depthLimitReader{strings.NewReader(text)}, "")
		if err == nil {
			return file.Stmts, nil
		} else if errors.Is(err, errTooDeep) {
			return nil, err
		} else if file != nil && len(file.Stmts) > len(longest) {
			longest = file.Stmts
		}
	}
	return longest, nil
}

// script follows a script that is given some input, and returns its output.
func (s *shell) script(text, input string) (output string) {
	stmts, err := parse(text)
	if err != nil {
		s.refuse(tooComplex(err))
	}
	s.nested(func() { output = s.statements(stmts, input) })
	return output
}

func (s *shell) statements(stmts []*syntax.Stmt, input string) string {
	var output strings.Builder
	for _, stmt := range stmts {
		if printed := s.statement(stmt, input); output.Len() < maxScript {
			output.WriteString(printed)
		}
	}
	return output.String()
}

func (s *shell) statement(stmt *syntax.Stmt, input string) string {
	if s.refusal != nil {
		return ""
	}
	s.steps++
	for _, r := range stmt.Redirs {
		switch r.Op {
		case syntax.Hdoc, syntax.DashHdoc:
			input = s.document(r)
		case syntax.WordHdoc:
			input = s.literal(r.Word)
		case syntax.RdrIn:
			input = contentOf + s.abs(s.literal(r.Word))
		case syntax.DplIn:
		default:
			if targets := s.fields(r.Word); r.Op != syntax.DplOut || strings.Trim(strings.Join(targets, ""), "0123456789-") != "" {
				s.write(targets...)
			}
		}
	}
	if stmt.Background {
		s = s.sub()
	}
	return s.compound(stmt.Cmd, input)
}

// contentOf, followed by a path, is a placeholder for the text of that file. The
// file is read only by the few commands that need its text.
const contentOf = "\uE001"

func content(input string) string {
	if path, isFile := strings.CutPrefix(input, contentOf); isFile {
		return readText(path)
	}
	return input
}

func (s *shell) compound(node syntax.Command, input string) string {
	switch node := node.(type) {
	case nil:
	case *syntax.CallExpr:
		return s.call(node, input)
	case *syntax.DeclClause:
		s.assign(node.Args)
	case *syntax.Subshell:
		return s.sub().statements(node.Stmts, input)
	case *syntax.BinaryCmd:
		if node.Op == syntax.Pipe || node.Op == syntax.PipeAll {
			return s.sub().statement(node.Y, s.sub().statement(node.X, input))
		}
		return s.statements([]*syntax.Stmt{node.X, node.Y}, input)
	case *syntax.FuncDecl:
		if node.Name != nil {
			s.functions[node.Name.Value] = node.Body
		}
	case *syntax.ForClause:
		if loop, overWords := node.Loop.(*syntax.WordIter); overWords {
			return s.each(loop.Name.Value, s.fields(loop.Items...), node.Do)
		}
		return s.statements(node.Do, input)
	case *syntax.WhileClause:
		if name := s.readsInto(node.Cond); name != "" {
			return s.each(name, lines(content(input)), node.Do)
		}
		return s.parts(node, input)
	default:
		return s.parts(node, input)
	}
	return ""
}

// parts follows the statements directly within a node, in order.
func (s *shell) parts(node syntax.Node, input string) string {
	var stmts []*syntax.Stmt
	syntax.Walk(node, func(inner syntax.Node) bool {
		stmt, isStmt := inner.(*syntax.Stmt)
		if isStmt {
			stmts = append(stmts, stmt)
		}
		return !isStmt
	})
	return s.statements(stmts, input)
}

// each follows a loop's body for each value.
func (s *shell) each(name string, values []string, body []*syntax.Stmt) string {
	if len(values) == 0 {
		values = []string{unknown}
	}
	for i, value := range values {
		if i > 0 && s.steps > maxSteps {
			break
		}
		s.vars[name] = []string{value}
		s.statements(body, "")
	}
	return unknown
}

// readsInto returns the variable of a condition such as "read -r file", or "".
func (s *shell) readsInto(condition []*syntax.Stmt) string {
	if len(condition) == 1 {
		if call, ok := condition[0].Cmd.(*syntax.CallExpr); ok && len(call.Args) > 1 && call.Args[0].Lit() == "read" {
			return call.Args[len(call.Args)-1].Lit()
		}
	}
	return ""
}

func (s *shell) call(node *syntax.CallExpr, input string) string {
	words := s.fields(node.Args...)
	if len(words) == 0 {
		s.assign(node.Assigns)
		return ""
	}
	if len(node.Assigns) > 0 {
		s = s.sub()
		s.assign(node.Assigns)
	}
	if body := s.functions[words[0]]; body != nil {
		if s.steps > maxSteps {
			return unknown
		}
		outer := s.vars["@"]
		s.vars["@"] = words[1:]
		delete(s.functions, words[0]) // once through a recursive function is enough
		defer func() { s.vars["@"], s.functions[words[0]] = outer, body }()
		return s.statement(body, input)
	}
	return s.run(words, input)
}

func (s *shell) assign(assigns []*syntax.Assign) {
	for _, a := range assigns {
		switch {
		case a.Name == nil || a.Naked:
		case a.Array != nil:
			var values []string
			for _, element := range a.Array.Elems {
				if element.Value != nil {
					values = append(values, s.fields(element.Value)...)
				}
			}
			s.vars[a.Name.Value] = values
		case a.Append:
			s.set(a.Name.Value, s.Get(a.Name.Value).String()+s.literal(a.Value))
		default:
			s.set(a.Name.Value, s.literal(a.Value))
		}
	}
}

// lines splits what a command printed into names.
func lines(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return r == '\n' || r == 0 })
}
