package secret

import (
	"os"
	"slices"
	"strings"
	"sync"

	"claimset/git-claimset/memo"
)

// Many credentials have no format of their own: a key of 40 hexadecimal digits
// looks like a commit hash. They are recognised by the name that they are given.

// lastWords are the words that a credential's name can end in. Searching for them
// first keeps the search of large outputs fast.
var lastWords = []string{
	"key", "Key", "KEY", "token", "Token", "TOKEN", "secret", "Secret", "SECRET",
	"password", "Password", "PASSWORD", "passwd", "PASSWD", "Bearer",
}

// clearNames are endings that mean a credential wherever they appear.
var clearNames = []string{
	"apikey", "accesskey", "secretkey", "privatekey", "apitoken", "accesstoken", "authtoken",
	"refreshtoken", "clientsecret", "apisecret", "password", "passwd",
}

// minLength returns how long a value must be to count as a credential under this
// name, or 0 if the name does not suggest one. In data files "token" is an ordinary
// field, so it counts only in an option or an environment variable.
func minLength(name string) int {
	plain := strings.ToLower(strings.NewReplacer("-", "", "_", "").Replace(name))
	endsIn := func(ending string) bool { return strings.HasSuffix(plain, ending) }
	switch {
	case slices.ContainsFunc(clearNames, endsIn):
		return 8
	case name == "Bearer", (endsIn("token") || endsIn("secret")) && (name[0] == '-' || name == strings.ToUpper(name)):
		return 16
	}
	return 0
}

// looksSecret rules out numbers, words, paths and references to variables.
func looksSecret(name, value string) bool {
	least := minLength(name)
	return least > 0 && len(value) >= least && !strings.ContainsAny(value[:1], "$%/~.") && !strings.Contains(value, "://") &&
		strings.ContainsAny(value, "0123456789") && strings.ToLower(value) != strings.ToUpper(value)
}

// afterName matches what follows a name: NAME=VALUE, "NAME": "VALUE", --NAME VALUE
// or "--NAME","VALUE". The quotes may be escaped, as they are inside JSON.
var afterName = memo.Regexp(`^\\?["']?(?: ?[=:] ?|( |, ?))\\?["']?([^\x00-\x20"'\\,;&<>(){}\[\]` + "`" + `]+)([(\[])?`)

// maxNamed limits the length of a name, and of a value.
const maxNamed = 2 << 10

func isNameByte(c byte) bool { return isAlphanumeric(c) || c == '_' || c == '-' }

// nameStart returns where the name that includes text[at] begins.
func nameStart(text string, at int) int {
	for limit := at - maxNamed; at > max(limit, 0) && isNameByte(text[at-1]); {
		at--
	}
	return at
}

// eachNamed calls found for every value in text that follows a credential's name.
func eachNamed(text string, found func(match)) {
	for _, word := range lastWords {
		for at := range offsets(text, word) {
			end := at + len(word)
			if end < len(text) && isNameByte(text[end]) {
				continue
			}
			name := text[nameStart(text, at):end]
			if minLength(name) == 0 {
				continue
			}
			m := afterName().FindStringSubmatchIndex(text[end:min(len(text), end+maxNamed)])
			if m == nil {
				continue
			}
			separateWord, isCode := m[2] >= 0, m[6] >= 0
			if separateWord && name[0] != '-' && name != "Bearer" || isCode {
				continue
			}
			if looksSecret(name, text[end+m[4]:end+m[5]]) {
				found(match{"a credential, given as " + name, end + m[4], end + m[5]})
			}
		}
	}
}

// A variable is an environment variable that holds a credential.
type variable struct{ name, value string }

var environment = sync.OnceValue(func() []variable { return secretVariables(os.Environ()) })

func secretVariables(environ []string) (found []variable) {
	for _, entry := range environ {
		if name, value, _ := strings.Cut(entry, "="); name != "" && looksSecret(name, value) {
			found = append(found, variable{name, value})
		}
	}
	return found
}

// eachFromEnvironment calls found wherever text has the value of a secret variable
// of this process, which a run's command inherits.
func eachFromEnvironment(text string, found func(match)) {
	for _, v := range environment() {
		for at := range offsets(text, v.value) {
			found(match{"a credential, the value of $" + v.name, at, at + len(v.value)})
		}
	}
}
