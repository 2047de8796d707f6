// Package secret recognises credentials by their well-known shapes. A study
// branch is never rewritten, so one that is committed stays for good, and a
// host that scans pushes would refuse the branch from then on.
package secret

import (
	"regexp"
	"strings"
	"sync"
)

// A shape is a kind of credential. Its pattern is tried only where its prefix
// stands, which keeps the search of large outputs quick.
type shape struct{ name, prefix, rest string }

var shapes = []shape{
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

// longest bounds how far a pattern looks past its prefix.
const longest = 16 << 10

var patterns sync.Map // shape → *regexp.Regexp, compiled when first needed

// each calls found with the place of every credential of this shape in text.
func (s shape) each(text string, found func(start, end int)) {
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
		if n := len(pattern.(*regexp.Regexp).FindString(text[at:min(len(text), at+longest)])); n > 0 {
			at += n
			found(start, at)
		}
	}
}

// beginsWord reports whether what follows before is no part of a longer word. The
// letters and digits of an escape do not count: \n in JSON, %3D in a URL, or a
// terminal's colour code.
func beginsWord(before string) bool {
	n := len(before)
	return n == 0 || !isAlphanumeric(before[n-1]) || n > 1 && before[n-2] == '\\' || n > 2 && before[n-3] == '%' ||
		before[n-1] == 'm' && strings.HasSuffix(strings.TrimRight(before[max(n-32, 0):n-1], "0123456789;"), "\x1b[")
}

func isAlphanumeric(c byte) bool { return c-'0' <= 9 || c|0x20-'a' <= 25 }

// Find names a credential that text holds, or returns "".
func Find(text string) string {
	name := ""
	for _, s := range shapes {
		s.each(text, func(int, int) { name = s.name })
	}
	return name
}

// FindInFile is Find for bytes that must stay as they are, so that the password
// of a URL cannot simply be stripped.
func FindInFile(text string) string {
	if strings.Contains(text, "://") && strings.Contains(text, "@") && urlPassword().MatchString(text) {
		return "a password in a URL"
	}
	return Find(text)
}

// Mask returns text with its credentials, and the passwords of its URLs, removed.
func Mask(text string) string {
	for _, s := range shapes {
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

// urlPassword stops at the separators of a table, where an address with a port
// may well be followed by someone's email address.
var urlPassword = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`://[^\s/?#"'<>\\,;|:@]*:[^\s/?#"'<>\\,;|]+@`)
})

var urlCredentials = sync.OnceValue(func() *regexp.Regexp {
	const part = `[^\s/?#"'<>\\]`
	return regexp.MustCompile(`(?i)(https?://)` + part + `+@|(://)[^\s/?#"'<>\\:@]*:` + part + `+@`)
})

// StripURLs removes the credentials from the URLs in text. The user of an ssh
// address is no secret, and stays.
func StripURLs(text string) string {
	if !strings.Contains(text, "://") || !strings.Contains(text, "@") {
		return text
	}
	return urlCredentials().ReplaceAllString(text, "$1$2")
}
