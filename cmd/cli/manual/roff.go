package main

import (
	"fmt"
	"strings"
	"unicode"

	"claimset/cmd/cli"
)

type roff struct{ strings.Builder }

func (r *roff) title() {
	fmt.Fprintf(r, `.\" Written by "go generate ./cmd/cli" from the declarations there.
.TH GIT\-CLAIMSET 1 "" "git claimset %s" "Git Manual"
.nh
.ad l
.SH NAME
git\-claimset \- %s
.SH SYNOPSIS
.B git claimset
.I COMMAND
[options]
`, cli.Version, cli.Tagline)
}

func (r *roff) section(name string)   { fmt.Fprintf(r, ".SH %s\n", strings.ToUpper(name)) }
func (r *roff) command(name string)   { fmt.Fprintf(r, ".SS %s\n", plain(name)) }
func (r *roff) paragraph(text string) { fmt.Fprintf(r, ".PP\n%s\n", plain(text)) }
func (r *roff) literal(text string)   { fmt.Fprintf(r, ".PP\n.RS 4\n.nf\n%s\n.fi\n.RE\n", plain(text)) }

func (r *roff) table(_ string, entries []cli.Entry) {
	for _, e := range entries {
		fmt.Fprintf(r, ".TP\n\\fB%s\\fR\n%s\n", plain(e.Term), plain(e.Meaning))
	}
}

var roffEscapes = map[rune]string{'\\': `\e`, '-': `\-`, '\'': `\(aq`, '`': `\(ga`}

// plain escapes text so that it is shown, and can be copied, as it is.
func plain(text string) string {
	var b strings.Builder
	for i, r := range text {
		switch {
		case roffEscapes[r] != "":
			b.WriteString(roffEscapes[r])
		case r == '.' && (i == 0 || text[i-1] == '\n'):
			b.WriteString(`\&.`)
		case r > unicode.MaxASCII:
			fmt.Fprintf(&b, `\[u%04X]`, r)
		default:
			b.WriteRune(r)
		}
	}
	return b.String()
}
