package decision

import (
	"errors"
	"fmt"
	"math/big"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode/utf8"

	"claimset/git-claimset/canon"
)

// MaxExprLength is the longest rule expression, in characters.
const MaxExprLength = 1000

// An Expr is a parsed rule expression: a subset of Python's (§5.7.3).
type Expr struct {
	op       string // an operator, or "number", "name", "compare", "neg", "pos", "abs"
	operands []*Expr
	relops   []string // between the operands of "compare"
	name     string
	literal  number
}

var tokenPattern = sync.OnceValue(func() *regexp.Regexp {
	const digits = `[0-9](?:_?[0-9])*`
	return regexp.MustCompile(`^(?:0[xXoObB][0-9a-fA-F_]+|(?:` + digits + `(?:\.(?:` + digits + `)?)?|\.` + digits + `)(?:[eE][+-]?` + digits + `)?` +
		`|[A-Za-z][A-Za-z0-9_]*|\*\*|//|<>|[<>=!]=|[-+*/()<>,])`)
})

var (
	relops   = []string{"<", "<=", ">", ">=", "==", "!="}
	reserved = strings.Fields(`False None True and as assert async await break class continue def del elif else except
		finally for from global if import in is lambda nonlocal not or pass raise return try while with yield`)
)

// ParseExpr parses a rule. Beyond the grammar it accepts what records written
// through Python's own parser can hold: 1_000, 0x10, abs(x,), a trailing
// comment, and line breaks in parentheses.
func ParseExpr(text string) (*Expr, error) {
	if utf8.RuneCountInString(text) > MaxExprLength {
		return nil, fmt.Errorf("it is longer than %d characters", MaxExprLength)
	}
	tokens, err := tokenize(strings.TrimSpace(text))
	if err != nil {
		return nil, err
	}
	p := parser{tokens: tokens}
	e := p.disjunction()
	if len(p.tokens) > 0 {
		p.unexpected()
	}
	return e, p.err
}

func tokenize(text string) ([]string, error) {
	var tokens []string
	for depth := 0; text != ""; {
		size := 1
		switch c := text[0]; {
		case c == ' ' || c == '\t' || (c == '\n' || c == '\r') && depth > 0:
		case strings.HasPrefix(text, "\\\n"):
			size = 2
		case c == '#':
			size = strings.IndexByte(text+"\n", '\n')
		default:
			token := tokenPattern().FindString(text)
			if token == "" {
				r, _ := utf8.DecodeRuneInString(text)
				return nil, fmt.Errorf("%q is not allowed (use + - * / abs() < <= > >= == != and or not)", r)
			}
			depth += strings.Count(token, "(") - strings.Count(token, ")")
			tokens, size = append(tokens, token), len(token)
		}
		text = text[size:]
	}
	return tokens, nil
}

type parser struct {
	tokens []string
	err    error
}

func (p *parser) fail(err error) {
	if p.err == nil {
		p.err = err
	}
	p.tokens = nil
}

func (p *parser) unexpected() {
	if len(p.tokens) == 0 {
		p.fail(errors.New("it ends too soon"))
		return
	}
	p.fail(fmt.Errorf("%q is not expected there", p.tokens[0]))
}

// take consumes and returns the next token if it is one of those given.
func (p *parser) take(wanted ...string) string {
	if len(p.tokens) == 0 || !slices.Contains(wanted, p.tokens[0]) {
		return ""
	}
	token := p.tokens[0]
	p.tokens = p.tokens[1:]
	return token
}

func (p *parser) expect(token string) {
	if p.take(token) == "" {
		p.unexpected()
	}
}

func (p *parser) leftToRight(operand func() *Expr, ops ...string) *Expr {
	e := operand()
	for op := p.take(ops...); op != ""; op = p.take(ops...) {
		e = &Expr{op: op, operands: []*Expr{e, operand()}}
	}
	return e
}

func (p *parser) disjunction() *Expr { return p.leftToRight(p.conjunction, "or") }
func (p *parser) conjunction() *Expr { return p.leftToRight(p.negation, "and") }
func (p *parser) sum() *Expr         { return p.leftToRight(p.product, "+", "-") }
func (p *parser) product() *Expr     { return p.leftToRight(p.signed, "*", "/") }

func (p *parser) negation() *Expr {
	if p.take("not") != "" {
		return &Expr{op: "not", operands: []*Expr{p.negation()}}
	}
	chain := &Expr{op: "compare", operands: []*Expr{p.sum()}}
	for op := p.take(relops...); op != ""; op = p.take(relops...) {
		chain.relops = append(chain.relops, op)
		chain.operands = append(chain.operands, p.sum())
	}
	if len(chain.relops) == 0 {
		return chain.operands[0]
	}
	return chain
}

func (p *parser) signed() *Expr {
	switch p.take("-", "+") {
	case "-":
		return &Expr{op: "neg", operands: []*Expr{p.signed()}}
	case "+":
		return &Expr{op: "pos", operands: []*Expr{p.signed()}}
	}
	e := p.primary()
	if p.take("(") == "" {
		return e
	}
	if e.name != "abs" {
		p.fail(errors.New("abs is the only function"))
	}
	e = &Expr{op: "abs", operands: []*Expr{p.disjunction()}}
	p.take(",")
	p.expect(")")
	return e
}

func (p *parser) primary() *Expr {
	if p.take("(") != "" {
		defer p.expect(")")
		return p.disjunction()
	}
	if len(p.tokens) > 0 {
		switch token := p.tokens[0]; {
		case IsName(token) && !slices.Contains(reserved, token):
			return &Expr{op: "name", name: p.take(token)}
		case token[0] == '.' || token[0]-'0' <= 9:
			return &Expr{op: "number", literal: p.number(p.take(token))}
		}
	}
	p.unexpected()
	return &Expr{}
}

func (p *parser) number(token string) number {
	radix := len(token) > 1 && strings.ContainsAny(token[1:2], "xXoObB")
	if !radix && !strings.ContainsAny(token, ".eE") && token[0] == '0' && strings.Trim(token, "0_") != "" {
		p.fail(fmt.Errorf("%s has a leading zero", token))
	}
	if n, ok := new(big.Int).SetString(token, 0); ok {
		token = n.String()
	} else if f, err := strconv.ParseFloat(strings.ReplaceAll(token, "_", ""), 64); err == nil {
		token = string(canon.Float(f))
	}
	f, ok := canon.Value(token).Float()
	if !ok {
		p.fail(fmt.Errorf("%s is not a finite number", token))
		return number{float: f}
	}
	return numberOf(canon.Value(token))
}

// IsName reports whether s can name a quantity or a parameter in a rule.
func IsName(s string) bool {
	for i, c := range s {
		letter := 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z'
		if !letter && (i == 0 || c != '_' && (c < '0' || c > '9')) {
			return false
		}
	}
	return s != ""
}

// Names returns the names that e uses, each once, in order.
func (e *Expr) Names() []string {
	if e.op == "name" {
		return []string{e.name}
	}
	var names []string
	for _, operand := range e.operands {
		for _, name := range operand.Names() {
			if !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
	}
	return names
}
