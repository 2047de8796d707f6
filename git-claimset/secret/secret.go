// Package secret recognises credentials by their well-known formats. A study
// branch is never rewritten, so a committed credential stays there, and a
// host that scans pushes would refuse the branch from then on.
package secret

import (
	"regexp"
	"strings"
	"sync"
)

// A format describes one kind of credential. The pattern rest is tried only after a
// match of prefix, which keeps the search of large outputs fast.
type format struct{ name, prefix, rest string }

var formats = []format{
	{"a GitHub token", "gh", `[pousr]_[A-Za-z0-9]{36,}`},
	{"a GitHub token", "github_pat_", `\w{40,}`},
	{"a GitLab token", "glpat-", `[\w-]{20,}`},
	{"an AWS access key", "AKIA", `[0-9A-Z]{16}\b`},
	{"an AWS access key", "ASIA", `[0-9A-Z]{16}\b`},
	{"an API key", "sk-", `(?:(?:ant|proj|svcacct)-[\w-]{32,}|[A-Za-z0-9]{40,})`},
	{"a Hugging Face token", "hf_", `[A-Za-z0-9]{34,}`},
	{"a Slack token", "xox", `[abeprs]-[A-Za-z0-9-]{20,}`},
	{"a Google API key", "AIza", `[\w-]{35}`},
	{"a Stripe key", "sk_live_", `[A-Za-z0-9]{24,}`},
	{"an npm token", "npm_", `[A-Za-z0-9]{36}`},
	{"a PyPI token", "pypi-AgE", `[\w-]{50,}`},
	{"a private key", "-----BEGIN ", `[A-Z ]*PRIVATE KEY[A-Z ]*-----(?:[^-]|-[^-])*(?:-----END [A-Z ]*-----)?`},
}

// maxLength limits how many bytes after the prefix a pattern examines.
const maxLength = 16 << 10

var patterns sync.Map // format → *regexp.Regexp, compiled when first needed

// each calls found with the offsets of every credential of this format in text.
func (s format) each(text string, found func(start, end int)) {
	for at := 0; ; {
		i := strings.Index(text[at:], s.prefix)
		if i < 0 {
			return
		}
		start := at + i
		at = start + len(s.prefix)
		if !beginsWord(text[:start]) {
			continue
		}
		pattern, ok := patterns.Load(s)
		if !ok {
			pattern, _ = patterns.LoadOrStore(s, regexp.MustCompile("^"+s.rest))
		}
		if n := len(pattern.(*regexp.Regexp).FindString(text[at:min(len(text), at+maxLength)])); n > 0 {
			at += n
			found(start, at)
		}
	}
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
	name := ""
	for _, s := range formats {
		s.each(text, func(int, int) { name = s.name })
	}
	return name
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
	for _, s := range formats {
		var masked strings.Builder
		copied := 0
		s.each(text, func(start, end int) {
			masked.WriteString(text[copied:start] + "[masked]")
			copied = end
		})
		if copied > 0 {
			text = masked.String() + text[copied:]
		}
	}
	return StripURLs(text)
}

// urlPassword matches a password in a URL. It stops at column separators, because in a
// table a host and port may be followed by an email address.
var urlPassword = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`://[^\s/?#"'<>\\,;|:@]*:[^\s/?#"'<>\\,;|]+@`)
})

var urlCredentials = sync.OnceValue(func() *regexp.Regexp {
	const part = `[^\s/?#"'<>\\]`
	return regexp.MustCompile(`(?i)(https?://)` + part + `+@|(://)[^\s/?#"'<>\\:@]*:` + part + `+@`)
})

// StripURLs removes the credentials from the URLs in text. It keeps the user name of
// an ssh URL, which is not secret.
func StripURLs(text string) string {
	if !strings.Contains(text, "://") || !strings.Contains(text, "@") {
		return text
	}
	return urlCredentials().ReplaceAllString(text, "$1$2")
}
