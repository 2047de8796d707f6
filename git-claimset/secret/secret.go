// Package secret recognises credentials by their formats and by their names. A
// study branch is never rewritten, so a committed credential stays there, and a
// host that scans pushes would refuse the branch from then on.
package secret

import (
	"iter"
	"regexp"
	"slices"
	"strings"

	"claimset/git-claimset/memo"
)

// A format describes one kind of credential. The pattern rest is tried only after a
// match of prefix, which keeps the search of large outputs fast.
type format struct {
	name, prefix string
	rest         func() *regexp.Regexp
}

var formats = []format{
	{"a GitHub token", "gh", memo.Regexp(`^[pousr]_[A-Za-z0-9]{36,}`)},
	{"a GitHub token", "github_pat_", memo.Regexp(`^\w{40,}`)},
	{"a GitLab token", "glpat-", memo.Regexp(`^[\w-]{20,}`)},
	{"an AWS access key", "AKIA", memo.Regexp(`^[0-9A-Z]{16}\b`)},
	{"an AWS access key", "ASIA", memo.Regexp(`^[0-9A-Z]{16}\b`)},
	{"an API key", "sk-", memo.Regexp(`^(?:(?:ant|proj|svcacct)-[\w-]{32,}|[A-Za-z0-9]{40,})`)},
	{"a Hugging Face token", "hf_", memo.Regexp(`^[A-Za-z0-9]{34,}`)},
	{"a Slack token", "xox", memo.Regexp(`^[abeprs]-[A-Za-z0-9-]{20,}`)},
	{"a Google API key", "AIza", memo.Regexp(`^[\w-]{35}`)},
	{"a Stripe key", "sk_live_", memo.Regexp(`^[A-Za-z0-9]{24,}`)},
	{"an npm token", "npm_", memo.Regexp(`^[A-Za-z0-9]{36}`)},
	{"a PyPI token", "pypi-AgE", memo.Regexp(`^[\w-]{50,}`)},
	{"a private key", "-----BEGIN ", memo.Regexp(`^[A-Z ]*PRIVATE KEY[A-Z ]*-----(?:[^-]|-[^-])*(?:-----END [A-Z ]*-----)?`)},
}

// maxLength limits how many bytes after the prefix a pattern examines.
const maxLength = 16 << 10

// A match is a credential at text[start:end].
type match struct {
	kind       string
	start, end int
}

// offsets yields the offset of each occurrence of word in text.
func offsets(text, word string) iter.Seq[int] {
	return func(yield func(int) bool) {
		for at := 0; ; at += len(word) {
			i := strings.Index(text[at:], word)
			if at += i; i < 0 || !yield(at) {
				return
			}
		}
	}
}

// each calls found for every credential of this format in text.
func (f format) each(text string, found func(match)) {
	done := 0
	for start := range offsets(text, f.prefix) {
		if start < done || !beginsWord(text[:start]) {
			continue
		}
		at := start + len(f.prefix)
		if n := len(f.rest().FindString(text[at:min(len(text), at+maxLength)])); n > 0 {
			done = at + n
			found(match{f.name, start, done})
		}
	}
}

// matches returns the credentials in text, which may overlap. Those with a
// well-known format come first.
func matches(text string) (all []match) {
	add := func(m match) { all = append(all, m) }
	for _, f := range formats {
		f.each(text, add)
	}
	eachNamed(text, add)
	eachFromEnvironment(text, add)
	return all
}

// beginsWord reports whether a new word starts after the text before. An escape
// sequence counts as a word boundary: \n in JSON, %3D in a URL, or a terminal colour
// code.
func beginsWord(before string) bool {
	n := len(before)
	return n == 0 || !isAlphanumeric(before[n-1]) || n > 1 && before[n-2] == '\\' || n > 2 && before[n-3] == '%' ||
		before[n-1] == 'm' && strings.HasSuffix(strings.TrimRight(before[max(n-32, 0):n-1], "0123456789;"), "\x1b[")
}

func isAlphanumeric(c byte) bool { return c-'0' <= 9 || c|0x20-'a' <= 25 }

// Find returns the kind of a credential in text, such as "a GitHub token", or "" if
// there is none.
func Find(text string) string {
	if all := matches(text); len(all) > 0 {
		return all[0].kind
	}
	return ""
}

// FindInFile is like Find, but also reports passwords in URLs. Use it for content that
// cannot be edited to remove them.
func FindInFile(text string) string {
	if strings.Contains(text, "://") && strings.Contains(text, "@") && urlPassword().MatchString(text) {
		return "a password in a URL"
	}
	return Find(text)
}

// Mask returns text with its credentials, and the passwords of its URLs, removed.
func Mask(text string) string {
	all := matches(text)
	if len(all) == 0 {
		return StripURLs(text)
	}
	slices.SortFunc(all, func(a, b match) int { return a.start - b.start })
	var masked strings.Builder
	copied := 0
	for _, m := range all {
		if m.start >= copied {
			masked.WriteString(text[copied:m.start] + "[masked]")
		}
		copied = max(copied, m.end)
	}
	return StripURLs(masked.String() + text[copied:])
}

// urlPassword matches a password in a URL. It stops at column separators, because in a
// table a host and port may be followed by an email address. It also stops at bytes that
// are not text, or it would match by chance in any large binary file.
var urlPassword = memo.Regexp(`://[^` + passwordEnds + `:@]*:[^` + passwordEnds + `]+@`)

var urlCredentials = memo.Regexp(`(?i)(https?://)[^` + hostEnds + `]+@|(://)[^` + hostEnds + `:@]*:[^` + hostEnds + `]+@`)

// The characters that end a match of urlPassword, and of urlCredentials.
const (
	passwordEnds = `\x00-\x20\x7f\x{FFFD}/?#"'<>\\,;|`
	hostEnds     = `\s/?#"'<>\\`
)

// StripURLs removes the credentials from the URLs in text. It keeps the user name of
// an ssh URL, which is not secret.
func StripURLs(text string) string {
	if !strings.Contains(text, "://") || !strings.Contains(text, "@") {
		return text
	}
	return urlCredentials().ReplaceAllString(text, "$1$2")
}
