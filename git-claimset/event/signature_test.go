package event_test

import (
	"strings"
	"testing"

	"claimset/git-claimset/event"
	"claimset/git-claimset/labtest"
)

func TestExtends(t *testing.T) {
	events := labtest.Begin("0.23").Main.Events
	old, more := event.Lines(events[:3]), event.Lines(events[3:])
	sign := func(log, value string) string {
		return strings.Replace(log, "}\n", `, "signature": {"key": "github-visitor", "alg": "x", "value": "`+value+"\"}}\n", 1)
	}
	for _, c := range []struct {
		name, old, kept string
		ok              bool
	}{
		{"unchanged", old, old, true},
		{"signed", old, sign(old, "a"), true},
		{"signature removed", sign(old, "a"), old, true},
		{"SSH signature removed", strings.Replace(sign(old, "a"), `"x"`, `"sshsig"`, 1), old, false},
		{"signed again", sign(old, "a"), sign(old, "b"), true},
		{"signed and reworded", old, strings.Replace(sign(old, "a"), "Build caching", "Build cashing", 1), false},
		{"signed, with a later line reworded", old, strings.Replace(sign(old, "a"), "Researcher", "Supervisor", 1), false},
		{"signed, with another key added", old, strings.Replace(sign(old, "a"), `"seq"`, `"x":1,"seq"`, 1), false},
		{"signed and cut short", old + more + more, sign(old, "a"), false},
		{"only spelt otherwise", old, strings.Replace(old, `"seq":`, `"seq": `, 1), false},
	} {
		if same, ok := event.Extends(c.kept+more, c.old); ok != c.ok || ok && same != c.kept {
			t.Errorf("%s: got %v, with %q", c.name, ok, same)
		}
	}
}
