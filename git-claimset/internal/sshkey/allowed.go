package sshkey

import "strings"

// AllowedSigners maps each key of an allowed signers file to its principals, which
// are usually email addresses.
type AllowedSigners map[Key]string

// ParseAllowedSigners reads the format that ssh-keygen(1) describes. It only asks
// whose a key is, so it ignores namespaces and dates. It skips certificate
// authorities, and lines that hold no key.
func ParseAllowedSigners(text string) AllowedSigners {
	allowed := AllowedSigners{}
	for line := range strings.Lines(strings.TrimPrefix(text, "\ufeff")) {
		line = strings.TrimSpace(line)
		end := strings.IndexAny(line, " \t")
		if strings.HasPrefix(line, `"`) {
			end = strings.Index(line[1:], `"`) + 2
		}
		if end < 0 || line[0] == '#' {
			continue
		}
		key, err := Parse(line[end:])
		if options, _, _ := strings.Cut(line[end:], string(key)); err == nil && !strings.Contains(strings.ToLower(options), "cert-authority") {
			allowed[key] = strings.TrimPrefix(allowed[key]+","+strings.Trim(line[:end], `"`), ",")
		}
	}
	return allowed
}
